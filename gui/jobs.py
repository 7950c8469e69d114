"""The jobs that are running or waiting, and the delivery of their results."""

import gc
import sys
from collections.abc import Callable, Generator
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from analysis.errors import InputError
from gui.workers import Job, SteppedJob, ThreadJob

#: The key of the job that imports libraries. Every other job waits for it, because two threads
#: that import one package can each be handed half of it.
LIBRARIES = "libraries"

#: The window needs the GIL hundreds of times for one repaint, and waits this long for it each time.
_SWITCH_SECONDS = 0.0002


def explain(error: Exception) -> str | None:
    """Return the cause and remedy of a failure, or nothing if it is a fault in Panelsmith."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Close other programs, or use fewer samples."
    if isinstance(error, OSError):
        return (
            f"{error.filename or 'The file'} could not be used: {error.strerror or error}. Check "
            "that the folder allows it, that the disk has room and that no other program has it."
        )
    return None


class Jobs(QObject):
    """Jobs by key. Starting a key again cancels its earlier job and drops that job's result."""

    #: A job was added or has ended.
    changed = Signal()
    #: Sent ten times a second while any job runs.
    progressed = Signal()
    #: The message of a failed job that has no ``failed`` callback.
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.active: dict[str, Job] = {}
        self._begun: list[Job] = []
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._tick)
        self._switch_seconds = sys.getswitchinterval()

    def __contains__(self, key: str) -> bool:
        return key in self.active

    @property
    def idle(self) -> bool:
        """Whether nothing runs or waits, cancelled jobs included."""
        return not self.active and not self._begun

    def start(
        self,
        key: str,
        work: Callable[[], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        *,
        label: str = "",
        after: tuple[str, ...] = (),
    ) -> None:
        """Run ``work()`` in a thread, then ``done(result)`` or ``failed(message)`` in this one.

        ``work`` must touch no widget. A job with a ``label`` shows progress and can be cancelled
        by the user. It first waits for any earlier job whose key is in ``after``.
        """
        self._add(key, ThreadJob(work, done, failed, label, (LIBRARIES, *after)))

    def start_steps(
        self,
        key: str,
        steps: Generator[float, None, Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        *,
        label: str = "",
    ) -> None:
        """Like :meth:`start`, for drawing: short steps on this thread that yield their progress."""
        self._add(key, SteppedJob(steps, done, failed, label, ()))

    def _add(self, key: str, job: Job) -> None:
        self._drop(key)
        self.active[key] = job
        self._advance()

    def cancel(self, *keys: str) -> None:
        """Stop some jobs. Their callbacks are never called."""
        for key in keys:
            self._drop(key)
        self._advance()

    def shut_down(self) -> None:
        """Cancel everything and wait for the threads to end."""
        self.cancel(*self.active)
        while self._begun:
            self._begun.pop().wait()
        self._advance()

    def _drop(self, key: str) -> None:
        if key in self.active:
            self.active.pop(key).cancelled = True

    def _advance(self) -> None:
        earlier: set[str] = set()
        for key, job in self.active.items():
            if job not in self._begun and earlier.isdisjoint(job.after):
                self._begun.append(job)
                self._share_interpreter(True)
                job.ended.connect(self._collect, Qt.ConnectionType.QueuedConnection)
                job.start()
            earlier.add(key)
        self._share_interpreter(bool(self._begun))
        self.changed.emit()

    def _share_interpreter(self, shared: bool) -> None:
        if shared and not self._timer.isActive():
            # Python collects garbage on whichever thread allocates, and a Qt object that is
            # deleted on a worker crashes the program. So the timer collects, on this thread.
            gc.disable()
            sys.setswitchinterval(_SWITCH_SECONDS)
            self._timer.start()
        elif not shared and self._timer.isActive():
            self._timer.stop()
            sys.setswitchinterval(self._switch_seconds)
            gc.enable()

    def _tick(self) -> None:
        if LIBRARIES not in self.active and gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1)
        self.progressed.emit()

    def _collect(self, job: Job) -> None:
        if job not in self._begun:
            return
        job.wait()
        self._begun.remove(job)
        self.active = {key: other for key, other in self.active.items() if other is not job}
        # A callback may open a dialog, and the status bar must not wait for that.
        self.progressed.emit()
        try:
            if not job.cancelled:
                self._deliver(job)
        finally:
            job.release()
            self._advance()

    def _deliver(self, job: Job) -> None:
        if job.error is None:
            if job.done:
                job.done(job.result)
            return
        message = explain(job.error)
        (job.failed or self.failed.emit)(
            message
            or "This stopped on an unexpected error. Your data and earlier results are safe."
        )
        if message is None:
            sys.excepthook(type(job.error), job.error, job.error.__traceback__)
