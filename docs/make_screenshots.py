"""Make the manual's screenshots by following the tutorial on the simulated example.

Run ``python docs/make_screenshots.py``. It needs no display, and leaves your own settings alone.
"""

import os
import tempfile
from pathlib import Path

from cli.checks.window import settle
from cli.commands import run_command
from gui import preferences
from gui.app import open_window
from gui.window import MainWindow

IMAGES = Path(__file__).resolve().parent / "images"


def shoot(window: MainWindow, name: str) -> None:
    """Save the window once it is still."""
    settle(window)
    window.grab()
    settle(window)
    window.grab().save(str(IMAGES / f"{name}.png"))


def follow_tutorial(window: MainWindow, files: Path) -> None:
    """Go from the example's files to a patient's call."""
    window.open_files([files / "expression.tsv", files / "samples.tsv"])
    shoot(window, "data")
    window.session.page_wanted.emit("Panel", True)
    shoot(window, "panel")
    window.session.page_wanted.emit("Validation", True)
    shoot(window, "validation")
    window.show_page("Panel", lambda page: page.show_tab("Review").run())
    shoot(window, "review")
    window.show_page("Score patient", lambda page: page.take_files([files / "new_patient.tsv"]))
    shoot(window, "patient")


def main() -> None:
    """Write every picture in ``docs/images``."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        run_command(["example", "--out", folder])
        preferences.keep_in(Path(folder))
        window = open_window()
        window.set_appearance("light")
        window.resize(1280, 720)
        window.session.may_discard = lambda: True
        try:
            follow_tutorial(window, Path(folder))
        finally:
            window.close()


if __name__ == "__main__":
    main()
