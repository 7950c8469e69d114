"""The guard against quitting while a file or a printout is being made."""

from PySide6.QtWidgets import QWidget

from gui import dialogs
from gui.jobs import Jobs

#: How the key of every such job begins.
EXPORT = "export"
_FINISH, _ABANDON = "Finish, then quit", "Quit now"


def may_quit(window: QWidget, jobs: Jobs) -> bool:
    """Offer to finish any export, and tell whether it is safe to quit."""
    failures: list[str] = []

    def busy() -> bool:
        return any(key.startswith(EXPORT) for key in jobs.active)

    if not busy():
        return True
    note = failures.append
    jobs.failed.connect(note)
    answer = dialogs.ask(window, "A file or a printout is not finished.", _FINISH, _ABANDON)
    if answer == _FINISH:
        dialogs.wait_while(window, "Finishing…", jobs, busy)
    jobs.failed.disconnect(note)
    return answer == _ABANDON or (answer == _FINISH and not busy() and not failures)
