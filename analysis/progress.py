"""Progress and cancellation for every analysis.

A caller wraps a job in :func:`watching`. Code at any depth below, scikit-learn estimators
included, reports through :func:`steps` and :func:`stage` without passing callbacks down.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

from analysis.errors import Cancelled


@dataclass(frozen=True)
class _Watch:
    progress: Callable[[float, str], None] | None = None
    cancel: Callable[[], bool] | None = None
    start: float = 0.0
    width: float = 1.0
    label: str = ""


_UNWATCHED = _Watch()
_watch: ContextVar[_Watch] = ContextVar("watch", default=_UNWATCHED)


@contextmanager
def _using(watch: _Watch) -> Iterator[None]:
    outer = _watch.get()
    _watch.set(watch)
    try:
        yield
    finally:
        # A generator that an error left open is closed later, under some other job's watch.
        if _watch.get() is watch:
            _watch.set(outer)


@contextmanager
def watching(
    progress: Callable[[float, str], None] | None = None, cancel: Callable[[], bool] | None = None
) -> Iterator[None]:
    """Report the enclosed job to ``progress(fraction, label)``; stop it once ``cancel()`` holds."""
    token = _watch.set(_Watch(progress, cancel))
    try:
        yield
    finally:
        _watch.reset(token)


def silently() -> AbstractContextManager[None]:
    """Keep cancellation but report no progress, for work that runs beside other work."""
    return watching(cancel=_watch.get().cancel)


def checkpoint() -> None:
    """Raise :class:`Cancelled` if the user asked to stop. Call it at least twice a second."""
    cancel = _watch.get().cancel
    if cancel is not None and cancel():
        raise Cancelled


def report(fraction: float) -> None:
    """Say how much of the current stage is done. This is also a checkpoint."""
    checkpoint()
    watch = _watch.get()
    if watch.progress is not None:
        watch.progress(watch.start + watch.width * fraction, watch.label)


@contextmanager
def stage(label: str = "", start: float = 0.0, end: float = 1.0) -> Iterator[None]:
    """Give the enclosed work a label and the share ``start`` to ``end`` of the current stage."""
    outer = _watch.get()
    inner = replace(
        outer,
        start=outer.start + outer.width * start,
        width=outer.width * (end - start),
        label=label or outer.label,
    )
    with _using(inner):
        report(0.0)
        yield


def steps[T](items: Collection[T], label: str = "") -> Iterator[T]:
    """Yield the items, each as an equal stage of the current one."""
    for done, item in enumerate(items):
        with stage(label, done / len(items), (done + 1) / len(items)):
            yield item
