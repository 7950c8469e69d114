"""The per-user folders, and the few choices that outlast a session."""

from pathlib import Path

from platformdirs import PlatformDirs
from PySide6.QtCore import QSettings

_SYSTEM = PlatformDirs("Panelsmith", appauthor=False)
_MOST_RECENT = 8
_elsewhere: Path | None = None


def keep_in(folder: Path | None) -> None:
    """Keep settings, log and recovery files in one folder, or with ``None`` in the usual ones."""
    global _elsewhere
    _elsewhere = folder


def log_file() -> Path:
    """Return the file that records unexpected errors."""
    return (_elsewhere or _SYSTEM.user_log_path) / "panelsmith.log"


def recovery_folder() -> Path:
    """Return the folder for autosaved projects. It may not exist yet."""
    return (_elsewhere or _SYSTEM.user_state_path) / "recovery"


def _store() -> QSettings:
    folder = _elsewhere or _SYSTEM.user_config_path
    return QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)


def preference(key: str, default: str = "") -> str:
    """Return a remembered choice."""
    return str(_store().value(key, default))


def remember(key: str, value: str) -> None:
    """Keep a choice for later sessions."""
    _store().setValue(key, value)


def recent_projects() -> list[Path]:
    """Return the projects that were last opened or saved, newest first."""
    return [Path(line) for line in preference("recent").splitlines()]


def remember_project(path: Path) -> None:
    """Put a project at the head of the recent ones."""
    paths = dict.fromkeys([path.absolute(), *recent_projects()])
    remember("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))


def remember_place(project: Path, title: str, tab: str) -> None:
    """Keep the page and the tab at which the window was closed on a project."""
    remember("place", "\n".join([title, tab, str(project)]))


def last_place(project: Path | None) -> tuple[str, str]:
    """Return that page and tab, if they were of this project."""
    title, _, rest = preference("place").partition("\n")
    tab, _, path = rest.partition("\n")
    return (title, tab) if path == str(project) else ("", "")
