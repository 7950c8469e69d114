"""What every page shares: the project, the settings being edited, the focus and the jobs."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from analysis.catalogue import ANALYSES
from gui.content import Focus
from gui.jobs import Jobs
from gui.theme import LIGHT, Theme

if TYPE_CHECKING:
    from analysis.project import Project
    from analysis.results import Result
    from analysis.settings import Settings
    from analysis.study_settings import StudySettings

#: The keys of the jobs that read data and that apply study settings. Analyses wait for both.
DATA, STUDY = "data", "study"


class Session(QObject):
    """Holds the current frozen project, and swaps it only when a job has succeeded."""

    #: The project was replaced, by any change at all.
    changed = Signal()
    #: Another project took the place of the last one. Follows ``changed``.
    opened = Signal()
    #: The settings of the named analysis were edited.
    settings_changed = Signal(str)
    #: The selected gene or sample changed.
    focus_changed = Signal()
    theme_changed = Signal()
    #: The key of a job and why it failed. An empty message clears the last one.
    failed = Signal(str, str)
    #: A page's title, and whether to run its analysis on arrival.
    page_wanted = Signal(str, bool)
    #: A page's title, and files for it to take.
    files_passed = Signal(str, list)
    #: A short confirmation for the status bar.
    announced = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.focus = Focus()
        self.theme = LIGHT
        #: Asked before the project is replaced or closed. It may offer to save first.
        self.may_discard: Callable[[], bool] = lambda: True
        self._drafts: dict[str, Settings] = {}
        self._wanted_study: StudySettings

    @cached_property
    def project(self) -> Project:
        """The current project. Its study is always computed already."""
        from analysis.project import Project  # the first screen must not wait for pandas

        return Project()

    @property
    def is_open(self) -> bool:
        """Whether ``project`` exists yet, and so can be read without loading any library."""
        return "project" in vars(self)

    @property
    def has_dataset(self) -> bool:
        """Whether expression data is open."""
        return self.is_open and self.project.dataset is not None

    def snapshot(self) -> Project:
        """Return the project with the settings that are being edited, as a file keeps it."""
        return self.project.changed(drafts=dict(self._drafts))

    def set_project(self, project: Project) -> None:
        """Make a change that leaves the study as it is, such as a new result or a note."""
        self.project = project
        self.changed.emit()

    def open(
        self, read: Callable[[], Project], label: str, done: Callable[[], object] | None = None
    ) -> None:
        """Replace the whole project by the one that ``read()`` returns in a worker."""

        def adopt(project: Project) -> None:
            self.jobs.cancel(STUDY, *ANALYSES)
            self._drafts = dict(project.drafts)
            self.set_focus(gene="", sample="", group="")
            self.set_project(project)
            if done:
                done()
            self.opened.emit()

        self._start(DATA, lambda: _warmed(read()), adopt, label)

    def change(
        self,
        work: Callable[[Project], dict[str, Any]],
        label: str,
        done: Callable[[], object] | None = None,
        key: str = DATA,
    ) -> None:
        """Replace the project's fields by those that ``work(project)`` returns in a worker.

        Results that arrive meanwhile are kept.
        """

        def draft() -> tuple[Project, dict[str, Any]]:
            project = self.project
            changes = work(project)
            return _warmed(project.changed(**changes)), changes

        def adopt(outcome: tuple[Project, dict[str, Any]]) -> None:
            drafted, changes = outcome
            project = self.project.changed(**changes)
            if changes.keys() & {"dataset", "study_settings"}:
                # The same fields, on the copy that holds the new study.
                project = drafted.changed(
                    **{f.name: getattr(project, f.name) for f in fields(project)}
                )
            self.set_project(project)
            if done:
                done()

        self._start(key, draft, adopt, label)

    @property
    def study_settings(self) -> StudySettings:
        """The study settings, with any change that is still being applied."""
        return self._wanted_study if STUDY in self.jobs else self.project.study_settings

    def change_study(self, **changes: Any) -> None:
        """Change some study settings. If they are refused, the earlier ones stay."""
        wanted = self._wanted_study = replace(self.study_settings, **changes)
        self.change(lambda _: {"study_settings": wanted}, "Applying the settings", key=STUDY)

    def run(self, name: str, settings: Settings) -> None:
        """Run an analysis of the catalogue, and keep its result in the project."""
        analysis = ANALYSES[name]

        def keep(result: Result) -> None:
            self.set_project(self.project.with_result(name, result, settings))

        def work() -> Result:
            return analysis.run(self.project, settings)

        self._start(name, work, keep, analysis.title)

    def _start(
        self, key: str, work: Callable[[], Any], done: Callable[[Any], None], label: str
    ) -> None:
        def fail(why: str) -> None:
            self.failed.emit(key, why)

        fail("")
        self.jobs.start(key, work, done, fail, label=label, after=(DATA, STUDY))

    def drop_result(self, name: str) -> None:
        """Stop an analysis, and forget its result."""
        self.jobs.cancel(name)
        kept = {other: result for other, result in self.project.results.items() if other != name}
        self.set_project(self.project.changed(results=kept))

    def settings(self, name: str) -> Settings:
        """Return an analysis's settings as last edited, else as last run, else its defaults."""
        return self._drafts.get(name) or self.asked(name) or ANALYSES[name].settings_type()

    def asked(self, name: str) -> Settings | None:
        """Return the settings that an analysis's result was asked with, if it has a result."""
        return self.project.settings_of(name) if name in self.project.results else None

    def set_settings(self, name: str, settings: Settings) -> None:
        """Keep edited settings, without running anything."""
        self._drafts[name] = settings
        self.settings_changed.emit(name)

    def set_focus(self, **ids: str) -> None:
        """Select a ``gene``, ``sample`` or ``group`` on every page. ``""`` selects none."""
        focus = replace(self.focus, **ids)
        if focus != self.focus:
            self.focus = focus
            self.focus_changed.emit()

    def set_theme(self, theme: Theme) -> None:
        """Give every figure other colours."""
        self.theme = theme
        self.theme_changed.emit()

    def toggle_excluded(self, sample: str) -> None:
        """Leave a sample out of the study, or restore it."""
        self.change_study(exclude=tuple(sorted(set(self.study_settings.exclude) ^ {sample})))


def _warmed(project: Project) -> Project:
    if project.dataset is not None:
        _ = project.study.summary
    for name in project.results:
        project.is_current(name)
    return project
