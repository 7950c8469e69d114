"""The parts of the benchmark. Each runs in a process of its own and leaves its rows in a cache."""

import json
import os
import pkgutil
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import psutil
from joblib.externals.loky import get_reusable_executor

from benchmarks import interfaces, peers
from benchmarks.timing import Row, Unavailable, figures

CACHE = Path(
    os.environ.get("PANELSMITH_TIMINGS", Path(tempfile.gettempdir(), "panelsmith-timings"))
)

AREAS = [m.name for m in pkgutil.iter_modules(peers.__path__) if not m.name.startswith("plain_")]
INTERFACES = [module.name for module in pkgutil.iter_modules(interfaces.__path__)]
LIMITS = ["growth", "layers", "main_job"]


def apart[T](function: Callable[..., T], *arguments: Any) -> T:
    """Call a function in a new process, so that memory and imports start from nothing."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def race_rows(area: str) -> Iterator[Row]:
    """Yield the races of one module of ``peers``."""
    for race in pkgutil.resolve_name(f"benchmarks.peers.{area}:races")():
        theirs = {"peer": race.peer, "theirs": figures(race.work, race.theirs)}
        yield figures(race.work, race.ours) | theirs | {"goal": race.goal, "note": race.agreement}


def _collect(address: str, *arguments: Any) -> list[Row]:
    rows = []
    try:
        for row in pkgutil.resolve_name(address)(*arguments):
            print(" ", json.dumps(row, ensure_ascii=False), flush=True)
            rows.append(row)
    except Unavailable as why:
        print("  Left out:", why)
    finally:
        # A peer's pool of workers would otherwise hold this process open for minutes.
        get_reusable_executor(reuse=True).shutdown(kill_workers=True)
    return rows


def _cpu_of_others() -> float:
    machine, own = psutil.cpu_times(), os.times()
    return machine.user + machine.system + getattr(machine, "nice", 0) - sum(own[:4])


def measure(part: str, address: str, *arguments: Any) -> None:
    """Keep the rows that a function yields, with the cores that other programs used meanwhile."""
    print(part, flush=True)
    start, others = time.perf_counter(), _cpu_of_others()
    rows = apart(_collect, address, *arguments)
    seconds = time.perf_counter() - start
    load = (_cpu_of_others() - others) / seconds
    print(f"  {part} took {seconds:.0f} s; other programs used {load:.2f} cores", flush=True)
    CACHE.mkdir(exist_ok=True)
    (CACHE / f"{part}.json").write_text(json.dumps({"rows": rows, "load": load}))


def measured(part: str) -> Row:
    """Return the ``rows`` and ``load`` that a part left when it last ran."""
    path = CACHE / f"{part}.json"
    return json.loads(path.read_text()) if path.exists() else {"rows": [], "load": 0}
