import gc
import sys
import threading
import time

import pytest

from analysis.errors import InputError
from analysis.progress import checkpoint, stage
from gui.jobs import Jobs


@pytest.fixture
def jobs(qtbot):
    jobs = Jobs()
    yield jobs
    jobs.shut_down()


def endless():
    with stage("Spinning", 0.5):
        while True:
            checkpoint()
            time.sleep(0.002)


def test_work_runs_in_a_thread_and_its_result_arrives_on_the_main_one(jobs, qtbot):
    seen = []
    jobs.start(
        "a", threading.get_ident, lambda worker: seen.extend([worker, threading.get_ident()])
    )
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen[0] != seen[1] == threading.get_ident()


def test_a_replaced_job_is_dropped_even_if_it_finishes(jobs, qtbot):
    seen, release = [], threading.Event()
    jobs.start("a", lambda: release.wait() and "old", seen.append)
    jobs.start("a", lambda: "new", seen.append)
    qtbot.waitUntil(lambda: seen == ["new"])
    release.set()
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen == ["new"]


def test_a_job_waits_for_the_earlier_one_that_it_names(jobs, qtbot):
    seen = []
    jobs.start("first", endless)
    jobs.start("second", lambda: seen.append("second"), after=("first",))
    jobs.start("other", lambda: seen.append("other"))
    qtbot.waitUntil(lambda: "other" not in jobs and jobs.active["first"].fraction == 0.5)
    assert seen == ["other"]
    jobs.cancel("first")
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen == ["other", "second"]


@pytest.mark.parametrize(
    ("error", "words"),
    [(InputError("Fix it."), "Fix it."), (MemoryError(), "memory"), (OSError(28, "Full"), "Full")],
)
def test_failures_that_the_user_can_mend_become_messages(jobs, qtbot, error, words):
    def fail():
        raise error

    seen = []
    jobs.start("a", fail, failed=seen.append)
    qtbot.waitUntil(lambda: jobs.idle)
    assert words in seen[0]


def test_garbage_is_never_collected_on_a_worker(jobs, qtbot):
    collectors, interval = set(), sys.getswitchinterval()

    def note(*_):
        collectors.add(threading.get_ident())

    gc.callbacks.append(note)
    jobs.start("a", lambda: [[] for _ in range(50_000)])
    qtbot.waitUntil(lambda: jobs.idle)
    gc.callbacks.remove(note)
    assert collectors <= {threading.get_ident()}
    assert gc.isenabled() and sys.getswitchinterval() == interval


def test_steps_return_their_value_and_are_closed_when_cancelled(jobs, qtbot):
    seen = []

    def steps(count):
        try:
            yield from range(count)
            return "whole"
        finally:
            seen.append(count)

    jobs.start_steps("long", steps(10**9), seen.append)
    jobs.start_steps("short", steps(3), seen.append)
    qtbot.waitUntil(lambda: "short" not in jobs)
    jobs.cancel("long")
    qtbot.waitUntil(lambda: jobs.idle)
    assert seen == [3, "whole", 10**9]
