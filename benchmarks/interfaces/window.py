"""Every feature in the real window, with its longest stall and the time that Cancel takes."""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from benchmarks.driving import cancel_latency, go_to, longest_stall, new_window
from benchmarks.timing import Row, figures, timed
from benchmarks.workloads import READING, REPORT, Feature, Files, features
from gui.plots.canvas import Canvas
from gui.window import MainWindow

#: Cancel is pressed at a random moment of a job, but no later than this.
_LATEST_CANCEL = 6.0
_ZOOM_KEYS = [Qt.Key.Key_Plus] * 3 + [Qt.Key.Key_Right, Qt.Key.Key_Minus, Qt.Key.Key_0]


def rows(size: str, files: Files) -> Iterator[Row]:
    """Yield each feature's time until its result is drawn, peak memory, stall and Cancel."""
    with new_window() as window:
        session = window.session
        longest_stall(window)
        read = partial(window.open_files, [files.expression, files.samples])
        yield _job(window, READING, read, read)
        for feature in features(size):
            if feature.analysis == "predict":
                model = session.project.results["validate"].model  # type: ignore[attr-defined]
                session.set_project(session.project.changed(model=model))
                drop = partial(session.files_passed.emit, "Score patient", [files.patient])
                longest_stall(window, drop)
            elif feature.analysis == "subtype":
                layers = {"expression": session.project.dataset}
                session.set_project(session.project.changed(layers=layers))
            yield feature_row(window, feature)
        timing = timed(partial(go_to, window, "Report"))
        yield figures(REPORT, timing) | {"stall": timing.result}


def feature_row(window: MainWindow, feature: Feature) -> Row:
    """Go to a feature's page, run it, and look at every section of its result."""
    session = window.session
    arriving = go_to(window, *feature.place)
    settings: Any = feature.settings(session.project)
    # Under another seed, nothing that the first run left behind is reused.
    other = replace(settings, seed=1) if hasattr(settings, "seed") else settings
    session.set_settings(feature.analysis, settings)
    first, again = (partial(session.run, feature.analysis, each) for each in (settings, other))
    row = _job(window, feature.title, first, again)
    return row | {"stall": max(arriving, row["stall"], *_browse(window))}


def _job(
    window: MainWindow, title: str, start: Callable[[], object], again: Callable[[], object]
) -> Row:
    timing = timed(partial(longest_stall, window, start))
    moment = random.uniform(0.1, 0.7) * min(timing.seconds, _LATEST_CANCEL / 0.7)
    cancel = cancel_latency(window, again, moment)
    return figures(title, timing) | {"stall": timing.result, "cancel": cancel}


def _browse(window: MainWindow) -> Iterator[float]:
    """Yield the stall of opening each section, and of each step of zooming its first figure."""
    page: Any = getattr(window.page, "current", window.page)
    for place in range(page.view.tabs.count()):
        yield longest_stall(window, partial(page.view.tabs.setCurrentIndex, place))
        for canvas in [each for each in page.findChildren(Canvas) if each.isVisible()][:1]:
            for key in _ZOOM_KEYS:
                yield longest_stall(window, partial(QTest.keyClick, canvas, key))
    longest_stall(window, partial(page.view.tabs.setCurrentIndex, 0))
