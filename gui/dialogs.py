"""Ask questions, and ask for files, starting in the folder that was last used."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QProgressDialog, QWidget

from gui.jobs import Jobs
from gui.preferences import preference, remember

ANY_FILE = "All files (*)"


def _folder() -> str:
    return preference("folder", str(Path.home()))


def _noted(names: list[str]) -> list[Path]:
    paths = [Path(name) for name in names if name]
    if paths:
        remember("folder", str(paths[0].parent))
    return paths


def choose_files(parent: QWidget, title: str, kinds: str = ANY_FILE) -> list[Path]:
    """Ask for any number of existing files."""
    return _noted(QFileDialog.getOpenFileNames(parent, title, _folder(), kinds)[0])


def choose_file(parent: QWidget, title: str, kinds: str = ANY_FILE) -> Path | None:
    """Ask for one existing file."""
    name = QFileDialog.getOpenFileName(parent, title, _folder(), kinds)[0]
    return next(iter(_noted([name])), None)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    """Ask for an existing folder."""
    return next(iter(_noted([QFileDialog.getExistingDirectory(parent, title, _folder())])), None)


def choose_target(parent: QWidget, title: str, name: str, kinds: dict[str, str]) -> Path | None:
    """Ask where to save. ``kinds`` maps suffixes to descriptions; the answer has one of them."""
    filters = {f"{text} (*{suffix})": suffix for suffix, text in kinds.items()}
    stem = "".join(letter if letter.isalnum() else " " for letter in name).split()
    proposal = Path(_folder()) / ("-".join(stem).lower() + next(iter(kinds)))
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(proposal), ";;".join(filters))
    if not chosen:
        return None
    path = _noted([chosen])[0]
    if path.suffix.lower() in kinds:
        return path
    path = path.with_name(path.name + filters.get(kind, next(iter(kinds))))
    # The dialog asked about the name as typed, not about this one.
    replace = not path.exists() or ask(parent, f"{path.name} already exists.", "Replace")
    return path if replace else None


def ask(parent: QWidget, question: str, *actions: str) -> str:
    """Return the action that the user chose, or ``""`` for Cancel."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Panelsmith", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = {box.addButton(text, QMessageBox.ButtonRole.AcceptRole): text for text in actions}
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return next((text for each, text in buttons.items() if each is box.clickedButton()), "")


def dropped_paths(data: QMimeData) -> list[Path]:
    """Return the local files and folders of a drag."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def wait_while(parent: QWidget, text: str, jobs: Jobs, busy: Callable[[], bool]) -> None:
    """Block the window until ``busy()`` is false of the jobs, or the user cancels the wait."""
    if not busy():
        return
    dialog = QProgressDialog(text, "Cancel", 0, 0, parent)

    def follow() -> None:
        if not busy():
            dialog.accept()

    jobs.changed.connect(follow)
    dialog.exec()
    jobs.changed.disconnect(follow)
    dialog.deleteLater()
