"""Time a piece of work, and compare it with a peer's."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

#: The folder of public cohorts, laid out as ``docs/papers.md`` describes.
DATA = Path(os.environ.get("PANELSMITH_DATA", Path(__file__).parents[2] / "shared" / "data"))


#: One line of a table, as it is kept in JSON.
Row = dict[str, Any]


class Unavailable(Exception):
    """A peer or a cohort is not on this machine. The message says how to get it."""


@dataclass(frozen=True)
class Timing:
    """The best wall time, the peak memory of this process and its children, and the result."""

    seconds: float
    peak_megabytes: float
    result: Any = None


@dataclass(frozen=True)
class Race:
    """Our time beside a peer's, on work whose results were checked to agree.

    ``goal`` is the wanted ratio of the peer's time to ours; ``agreement`` says what was checked.
    """

    work: str
    peer: str
    ours: Timing
    theirs: Timing
    goal: float
    agreement: str


def resident_megabytes(with_own: bool = True) -> float:
    """Return the memory in use by this process and its children, or by the children alone."""
    total, own = 0, psutil.Process()
    for process in [*[own] * with_own, *own.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total / 1e6


def timed(work: Callable[[], Any], repeats: int = 1, with_own: bool = True) -> Timing:
    """Run ``work`` and keep its best time. Memory is sampled ten times a second."""
    peak, done = [resident_megabytes(with_own)], threading.Event()

    def sample() -> None:
        while not done.wait(0.1):
            peak.append(resident_megabytes(with_own))

    sampler = threading.Thread(target=sample, daemon=True)
    sampler.start()
    times = []
    try:
        for _ in range(repeats):
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
    finally:
        done.set()
        sampler.join()
    return Timing(min(times), max(*peak, resident_megabytes(with_own)), result)


def figures(work: str, timing: Timing) -> Row:
    """Return a timing as the start of a row."""
    return {"work": work, "seconds": timing.seconds, "megabytes": timing.peak_megabytes}


def cohort_file(relative: str, data: Path = DATA) -> Path:
    """Return a public file, such as ``expression/luad/samples.tsv``."""
    if not (data / relative).exists():
        raise Unavailable(f"{relative} is not in {data}; set PANELSMITH_DATA.")
    return data / relative
