"""Start the application and show its window."""

import sys
from pathlib import Path

# Importing it resolves every Qt class, which is not safe to do in a worker beside a live window.
import pyqtgraph  # noqa: F401
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from gui.crashes import CrashDialog
from gui.window import MainWindow
from resources import FOLDER


class _FileOpener(QObject):
    """macOS sends a double-clicked file as an event, not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_files([Path(event.file())])
        return False


def open_window() -> MainWindow:
    """Show the first screen, making the application if there is none yet."""
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Panelsmith")
    QApplication.setDesktopFileName("panelsmith")
    QApplication.setWindowIcon(QIcon(str(FOLDER / "icon.png")))
    window = MainWindow()
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpener(window))
    window.show()
    app.processEvents()
    window.load_libraries()
    return window


def run(project_path: Path | None = None) -> int:
    """Open the window, on a project if one is given, and return the exit status."""
    window = open_window()
    sys.excepthook = CrashDialog(window).report
    if project_path is not None:
        QTimer.singleShot(0, window, lambda: window.open_files([project_path]))
    return QApplication.exec()
