"""From launch to a usable first screen, beside an empty Qt window with pyqtgraph imported."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Race, timed

_EMPTY = """
import pyqtgraph
from PySide6.QtWidgets import QApplication, QMainWindow
app = QApplication([])
window = QMainWindow()
window.show()
app.processEvents()
"""
_OURS = """
import main, gui.app, gui.preferences, pathlib
gui.preferences.keep_in(pathlib.Path(sys.argv[1]))
window = gui.app.open_window()
assert window.welcome.files_button.isVisible()
"""


def _launch(script: str, folder: str) -> None:
    """Return as soon as the window is up: the script ends without tidying."""
    program = f"import os, sys\n{script}\nos._exit(0)"
    platform = {} if "DISPLAY" in os.environ else {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(
        [sys.executable, "-c", program, folder],
        check=True,
        cwd=Path(__file__).parents[2],
        env=os.environ | platform,
        capture_output=True,
    )


def races() -> Iterator[Race]:
    """Time both, each in a new process."""
    with tempfile.TemporaryDirectory() as folder:
        theirs = timed(lambda: _launch(_EMPTY, folder), 7)
        ours = timed(lambda: _launch(_OURS, folder), 7)
    peer = "an empty Qt window with pyqtgraph"
    yield Race("launch to a usable window", peer, ours, theirs, 1 / 1.5, "both windows were shown")
