"""Which file the project belongs to, whether it has changed, and the guard against losing it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from gui import dialogs
from gui.preferences import remember_project
from gui.projects.recovery import RecoveryCopy
from gui.session import Session

if TYPE_CHECKING:
    from analysis.project import Project

SUFFIX = ".panelsmith"
_KIND = "Panelsmith project"
_SAVE, _AUTOSAVE = "save project", "autosave"
_AUTOSAVE_MILLISECONDS = 2000


def _load(path: Path) -> Project:
    from analysis.project_file import load_project

    return load_project(path)


def _save(project: Project, path: Path) -> None:
    from analysis.project_file import save_project

    save_project(project, path)


def _work_in(project: Project) -> tuple:
    """Return what a user would miss. The overview is redrawn unasked, and so is no part of it."""
    results = {name: result for name, result in project.results.items() if name != "overview"}
    data = project.dataset, project.layers, project.new_samples, project.model
    return data, project.study_settings, project.worksheet.panels, results


class ProjectKeeper(QObject):
    """Opens and saves the window's project, and copies unsaved work in the background."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.window, self.session = window, session
        self.path: Path | None = None
        self.copy = RecoveryCopy()
        self.autosave = QTimer(self, singleShot=True, interval=_AUTOSAVE_MILLISECONDS)
        self._saved: tuple | None = None
        self._arriving: tuple[Path | None, RecoveryCopy | None] = None, None
        self.autosave.timeout.connect(self._copy_work)
        session.may_discard = self.may_discard
        session.changed.connect(self._note_change)
        session.opened.connect(self._adopt)
        self._show_title()

    @property
    def is_modified(self) -> bool:
        """Whether closing would lose work. Scoring a patient with no study open is none."""
        if not self.session.is_open:
            return False
        project = self.session.project
        is_study = self.path or project.dataset or project.layers
        return bool(is_study) and _work_in(project) != self._saved

    def choose(self) -> None:
        """Ask for a project, and open it."""
        if path := dialogs.choose_file(self.window, "Open a project", f"{_KIND} (*{SUFFIX})"):
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a saved project."""

        def arrive() -> None:
            self._arriving = path.absolute(), None
            remember_project(path)

        if self.session.may_discard():
            self.session.open(lambda: _load(path), f"Opening {path.name}", arrive)

    def recover(self, copy: RecoveryCopy, done: Callable[[], object]) -> None:
        """Open the work in a claimed copy, which then becomes this window's own."""

        def arrive() -> None:
            self._arriving = copy.origin, copy
            done()

        if self.session.may_discard():
            self.session.open(lambda: copy.journal.read(), "Recovering", arrive)

    def save(self) -> None:
        """Write the project to its file, asking for one if it has none."""
        if self.path is None:
            self.save_as()
        else:
            self._write(self.path)

    def save_as(self) -> None:
        """Ask for a file, and write the project to it."""
        name = self.path.stem if self.path else "study"
        if path := dialogs.choose_target(self.window, "Save the project", name, {SUFFIX: _KIND}):
            self._write(path.absolute())

    def may_discard(self) -> bool:
        """Offer to save any changes, and tell whether it is safe to go on."""
        self._wait_for_save()
        if not self.is_modified:
            return True
        what = self.path.name if self.path else "This project"
        answer = dialogs.ask(self.window, f"{what} has unsaved changes.", "Save", "Don't save")
        if answer == "Save":
            self.save()
            self._wait_for_save()
        return answer == "Don't save" or not self.is_modified

    def close(self) -> None:
        """Delete the recovery copy, once every job has ended."""
        self.autosave.stop()
        self.copy.discard()

    def _write(self, path: Path) -> None:
        project = self.session.snapshot()

        def note_saved(_: None) -> None:
            self.path, self._saved = path, _work_in(project)
            remember_project(path)
            self._show_title()
            self._copy_work()
            self.session.announced.emit(f"Saved {path}")

        label = f"Saving {path.name}"
        self.session.jobs.start(_SAVE, lambda: _save(project, path), note_saved, label=label)

    def _wait_for_save(self) -> None:
        jobs = self.session.jobs
        dialogs.wait_while(self.window, "Saving the project…", jobs, lambda: _SAVE in jobs)
        jobs.cancel(_SAVE)

    def _adopt(self) -> None:
        # A save that was begun while this project was being read belongs to the last one.
        self.session.jobs.cancel(_SAVE)
        (self.path, recovered), self._arriving = self._arriving, (None, None)
        self._saved = None if recovered else _work_in(self.session.project)
        last, self.copy = self.copy, recovered or RecoveryCopy()
        self.session.jobs.start(f"discard {last.folder}", last.discard, after=(_AUTOSAVE,))
        self._show_title()

    def _note_change(self) -> None:
        self._show_title()
        if not self.autosave.isActive():
            self.autosave.start()

    def _copy_work(self) -> None:
        copy, path, jobs = self.copy, self.path, self.session.jobs
        if _AUTOSAVE in jobs:
            self.autosave.start()
        elif self.is_modified:
            project = self.session.snapshot()
            jobs.start(_AUTOSAVE, lambda: copy.write(project, path), failed=self._warn)
        else:
            copy.withdraw()

    def _warn(self, why: str) -> None:
        self.session.announced.emit(f"Autosave failed, so save your work soon. {why}")

    def _show_title(self) -> None:
        modified = self.is_modified
        name = self.path.stem if self.path else "Untitled" * modified
        # Qt shows its modified mark at [*], and takes a doubled one literally.
        title = f"{name.replace('[*]', '[*][*]')}[*] – Panelsmith" if name else "Panelsmith"
        self.window.setWindowTitle(title)
        self.window.setWindowModified(modified)
