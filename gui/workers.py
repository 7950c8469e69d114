"""The two ways to do long work while the window stays alive: in a thread, or in short steps."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from analysis.errors import Cancelled
from analysis.progress import watching


class Job(QObject):
    """One piece of work, its progress and what came of it."""

    ended = Signal(object)

    def __init__(
        self,
        work: Any,
        done: Callable[[Any], object] | None,
        failed: Callable[[str], object] | None,
        label: str,
        after: tuple[str, ...],
    ) -> None:
        super().__init__()
        self.work, self.done, self.failed = work, done, failed
        self.label, self.after = label, after
        self.fraction, self.stage = 0.0, ""
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None

    def start(self) -> None:
        """Begin, and send ``ended`` when the work has finished, failed or been cancelled."""
        raise NotImplementedError

    def wait(self) -> None:
        """Return once no more of the work will run."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of the data, which a traceback would otherwise hold until a full collection."""
        self.work = self.done = self.failed = self.result = self.error = None


class _Worker(QThread):
    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def run(self) -> None:
        job = self._job
        try:
            with watching(self._note_progress, lambda: job.cancelled):
                job.result = job.work()
        except Cancelled:
            job.cancelled = True
        except Exception as error:
            job.error = error
        job.ended.emit(job)

    def _note_progress(self, fraction: float, stage: str) -> None:
        self._job.fraction, self._job.stage = fraction, stage


class ThreadJob(Job):
    """Runs a plain function in a QThread."""

    def start(self) -> None:
        self._worker = _Worker(self)
        self._worker.start()

    def wait(self) -> None:
        self._worker.wait()
        del self._worker


class SteppedJob(Job):
    """Advances a generator on the main thread, one step each time the window is idle."""

    def start(self) -> None:
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._step)
        self._timer.start()

    def wait(self) -> None:
        self._timer.stop()
        self.work.close()

    def _step(self) -> None:
        try:
            if not self.cancelled:
                self.fraction = next(self.work)
                return
        except StopIteration as end:
            self.result = end.value
        except Exception as error:
            self.error = error
        self._timer.stop()
        self.ended.emit(self)
