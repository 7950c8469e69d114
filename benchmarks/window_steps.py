"""Time the main job through the real window, with the longest stall of each step.

Run ``python -m benchmarks.window_steps FILE...``; with no files it opens the LUAD cohort.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer

from benchmarks.timing import Timing, cohort_file, timed
from gui import preferences
from gui.app import open_window
from gui.window import MainWindow

_PAGES = ("Profiles", "Panel", "Validation", "Report")
_QUIET_TICKS = 10


@dataclass(frozen=True)
class Step:
    """One action of a user, and the longest time that the window did not answer during it."""

    name: str
    timing: Timing
    stall_seconds: float


def _until_quiet(window: MainWindow, action: Callable[[], object]) -> float:
    """Do something, wait until no job is left, and return the longest gap between timer ticks."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    ticks, idle = [time.perf_counter()], [False]

    def tick() -> None:
        ticks.append(time.perf_counter())
        idle.append(window.session.jobs.idle)
        if all(idle[-_QUIET_TICKS:]):
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    action()
    loop.exec()
    timer.stop()
    return max(after - before for before, after in pairwise(ticks))


def window_steps(paths: list[Path]) -> Iterator[Step]:
    """Open files and go through the pages of the main job, showing every section."""
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        preferences.keep_in(Path(folder))
        window = open_window()

        def step(name: str, action: Callable[[], object]) -> Step:
            timing = timed(lambda: _until_quiet(window, action))
            return Step(name, timing, timing.result)

        def sections() -> Iterator[Step]:
            tabs = window.page.current.view.tabs
            for place in range(1, tabs.count()):
                yield step(f"  {tabs.tabText(place)}", partial(tabs.setCurrentIndex, place))

        try:
            yield step("Load the libraries", lambda: None)
            yield step("Data", lambda: window.open_files(paths))
            for title in _PAGES:
                yield from sections()
                yield step(title, partial(window.session.page_wanted.emit, title, True))
        finally:
            window.session.may_discard = lambda: True
            window.close()
            preferences.keep_in(None)


if __name__ == "__main__":
    files = [*map(Path, sys.argv[1:])] or sorted(cohort_file("expression/luad").iterdir())
    for each in window_steps(files):
        print(
            f"{each.name:28} {each.timing.seconds:6.2f} s  {each.timing.peak_megabytes:6.0f} MB"
            f"  longest stall {each.stall_seconds * 1000:4.0f} ms"
        )
