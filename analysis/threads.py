"""Spread numpy work over the cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from contextvars import ContextVar, copy_context
from functools import cache

from threadpoolctl import ThreadpoolController

from analysis.progress import checkpoint, report, silently, stage, steps

MAX_THREADS = 8
_inside: ContextVar[bool] = ContextVar("inside_thread_map", default=False)


def thread_count() -> int:
    """Return the number of cores that this process may use, up to ``MAX_THREADS``."""
    return min(os.process_cpu_count() or 1, MAX_THREADS)


@cache
def _pools() -> ThreadpoolController:
    import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be found)

    return ThreadpoolController()


class _OneBlasThread:
    """Holds BLAS to one thread for as long as any job, on any thread, is inside."""

    def __init__(self) -> None:
        self._lock, self._users, self._limit = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._limit.enter_context(_pools().limit(limits=1))
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._limit.close()


one_blas_thread = _OneBlasThread()


def thread_map[T, R](
    function: Callable[[T], R], items: Iterable[T], label: str = "", threads: int | None = None
) -> list[R]:
    """Apply ``function`` to the items on all cores, in order, with progress and cancellation.

    A call inside another one runs serially. BLAS keeps to one thread throughout, which avoids
    oversubscription and makes the results independent of the thread count.
    """
    work = list(items)
    if _inside.get():
        return [function(item) for item in steps(work, label)]

    def run(item: T) -> R:
        _inside.set(True)
        with silently():
            checkpoint()
            return function(item)

    pool = ThreadPoolExecutor(threads or thread_count())
    with one_blas_thread, stage(label):
        try:
            futures = [pool.submit(copy_context().run, run, item) for item in work]
            results = []
            for future in futures:
                results.append(future.result())
                report(len(results) / len(work))
            return results
        finally:
            pool.shutdown(cancel_futures=True)
