"""Unexpected errors: a log entry that holds no data, and a dialog with details to copy."""

import platform
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from gui.preferences import log_file
from gui.widgets import button, column, label, row
from resources import program_version


def code_locations(error: BaseException) -> str:
    """Return an error's type and call stack. Its message may quote patient data, so is left out."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"  {Path(*Path(f.filename).parts[-2:])}:{f.lineno} in {f.name}\n" for f in frames]
    return f"{type(error).__name__}\n{''.join(lines)}"


def _log(error: BaseException) -> None:
    with suppress(OSError):
        log_file().parent.mkdir(parents=True, exist_ok=True)
        with log_file().open("a", encoding="utf-8") as log:
            log.write(f"{datetime.now():%Y-%m-%d %H:%M:%S} {code_locations(error)}")


class CrashDialog(QDialog):
    """Shows the latest unexpected error, without blocking the window."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.resize(640, 420)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        advice = (
            "Your data and results are still open, and you can go on or save them. If you report "
            "this, send the details below, but read them first: they may name one of your samples."
        )
        copy = button("Copy details", self._copy)
        self.setLayout(
            column(
                label("Panelsmith met an error that it did not expect", "headline"),
                label(advice),
                self.details,
                row(copy, None, button("Close", self.accept, "primary")),
                margin=18,
            )
        )

    def report(
        self, kind: type[BaseException], error: BaseException, stack: TracebackType | None
    ) -> None:
        """Log and show an error. This has the form of ``sys.excepthook``."""
        _log(error)
        heading = f"Panelsmith {program_version()} on {platform.platform()}\n\n"
        self.details.setPlainText(heading + "".join(traceback.format_exception(kind, error, stack)))
        self.show()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
