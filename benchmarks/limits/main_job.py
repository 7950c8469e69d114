"""The main job on LUAD in the window: once, with changes of mind, 50 times, and cut short."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import psutil

from benchmarks.driving import go_to, longest_stall, new_window, work_for
from benchmarks.limits import against
from benchmarks.timing import Row, cohort_file, resident_megabytes, timed
from gui.review.reviewer import Reviewer
from gui.window import MainWindow

RUNS = 50
_WARM_RUNS = 5


def rows() -> Iterator[Row]:
    """Do it all in one window."""
    files = sorted(cohort_file("expression/luad").iterdir())
    with new_window() as window:

        def whole_job() -> float:
            stalls = [
                longest_stall(window),
                longest_stall(window, lambda: window.open_files(files)),
            ]
            for title in ("Profiles", "Panel", "Validation", "Report"):
                go_on = partial(window.session.page_wanted.emit, title, True)
                stalls.append(longest_stall(window, go_on))
            return max(stalls)

        job = timed(whole_job)
        work = "LUAD from launch to the report"
        yield against(f"{work} ({job.seconds:.1f} s): memory", job.peak_megabytes, 1_500, "MB")
        yield against(f"{work}: longest stall", 1000 * job.result, 100, "ms")

        go_to(window, "Validation")
        for change, value in (("size", 7), ("sensitivity", 0.95)):
            again = timed(partial(_run, window, "validate", **{change: value}))
            yield against(f"Validating again with another {change}", again.seconds, 1, "s")
        yield _review(window)

        go_to(window, "Panel", "Selection")
        memory = []
        for run in range(RUNS):
            _run(window, "select", threshold=2 + run / RUNS)
            memory.append(resident_megabytes())
        growth = max(memory[-_WARM_RUNS:]) - max(memory[:_WARM_RUNS])
        yield against(f"Memory gained over {RUNS} new selections", growth, 50, "MB")
        yield from _closing(window)


def _run(window: MainWindow, name: str, **changes: Any) -> None:
    settings = replace(window.session.settings(name), **changes)
    longest_stall(window, partial(window.session.run, name, settings))


def _review(window: MainWindow) -> Row:
    """Reject a gene, and wait for the panel's new figures."""
    go_to(window, "Panel", "Review")
    [reviewer] = window.session.findChildren(Reviewer)
    panel = reviewer.worksheet.panel
    reject = partial(reviewer.edit_panel, panel.decided(panel.members[0].gene, "rejected"))
    timing = timed(partial(longest_stall, window, reject))
    assert reviewer.review and reviewer.review.of_genes(reviewer.worksheet.panel)
    return against("New figures after rejecting a gene", timing.seconds, 1, "s")


def _closing(window: MainWindow) -> Iterator[Row]:
    """Close while one job works in threads and another in a child process."""
    session = window.session

    def start() -> None:
        session.run("compare", session.settings("compare"))
        session.run("de", replace(session.settings("de"), method="deseq2"))  # type: ignore[call-arg]

    work_for(window, start, 3)
    assert psutil.Process().children() and "compare" in session.jobs
    yield against("Closing in mid-job", timed(window.close).seconds, 1, "s")
    # Unlike ``threading``, this does not go on listing a QThread that has ended.
    threads = len(sys._current_frames()) - 1
    left = len(psutil.Process().children(recursive=True)) + threads
    yield against("Threads and processes left after that", left, 0, "")
