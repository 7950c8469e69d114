"""Work the real window, and watch how long it goes without answering."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

from PySide6.QtCore import QEventLoop, QTimer

from gui import preferences
from gui.app import open_window
from gui.window import MainWindow

_QUIET_TICKS = 10


@contextmanager
def new_window() -> Iterator[MainWindow]:
    """Open a window that leaves the user's settings alone. A failed job is an error."""
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    failures: list[str] = []
    with tempfile.TemporaryDirectory() as folder:
        preferences.keep_in(Path(folder))
        window = open_window()
        window.resize(1366, 700)
        window.session.may_discard = lambda: True
        window.session.failed.connect(lambda _, why: failures.append(why))
        try:
            yield window
        finally:
            window.close()
            preferences.keep_in(None)
    assert not any(failures), [*filter(None, failures)]


def _is_done(window: MainWindow) -> bool:
    """Tell whether every job has ended but the autosave, for which nobody waits."""
    jobs = window.session.jobs
    return jobs.idle or set(jobs.active) == {"autosave"}


def longest_stall(
    window: MainWindow,
    action: Callable[[], object] = lambda: None,
    until: Callable[[], bool] = lambda: False,
) -> float:
    """Do something, wait until no job is left, and return the longest gap between timer ticks."""
    loop, timer = QEventLoop(), QTimer(interval=2)
    ticks, idle = [time.perf_counter()], [False]

    def tick() -> None:
        ticks.append(time.perf_counter())
        idle.append(_is_done(window))
        if all(idle[-_QUIET_TICKS:]) or until():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    action()
    loop.exec()
    timer.stop()
    return max(after - before for before, after in pairwise(ticks))


def work_for(window: MainWindow, action: Callable[[], object], seconds: float) -> None:
    """Do something, and return after some seconds even if its job has not ended."""
    end = time.perf_counter() + seconds
    longest_stall(window, action, lambda: time.perf_counter() > end)


def cancel_latency(window: MainWindow, action: Callable[[], object], after: float) -> float | None:
    """Start a job, cancel it, and return how long it takes to stop; nothing if it ended first."""
    jobs = window.session.jobs
    work_for(window, action, after)
    if _is_done(window):
        return None
    start = time.perf_counter()
    longest_stall(window, lambda: jobs.cancel(*jobs.active), lambda: jobs.idle)
    return time.perf_counter() - start


def go_to(window: MainWindow, title: str, tab: str | None = None) -> float:
    """Click a page, then one of its tabs, and return the longest stall."""
    stall = longest_stall(window, lambda: window.show_page(title))
    page: Any = window.page
    return max(stall, longest_stall(window, lambda: page.show_tab(tab))) if tab else stall
