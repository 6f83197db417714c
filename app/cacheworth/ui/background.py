"""Runs slow work in another process, so that the window keeps painting."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from cacheworth.errors import InputError
from cacheworth.processes import shared_progress, start_pool

_POLL_MS = 10


class ProcessLost(InputError):
    """The other process died, and whatever it held is gone."""

    def __init__(self) -> None:
        super().__init__("The process doing the work ended unexpectedly. Your plan is unharmed")


class _Job(NamedTuple):
    """Pairs a running function with the callbacks that wait for it."""

    future: Future[Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], object]


class Background(QObject):
    """Owns one process, which starts with the first job and runs jobs in order.

    A thread would not do, because Python code in it holds up every frame.
    """

    progressed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool: ProcessPoolExecutor | None = None
        self._jobs: deque[_Job] = deque()
        self._progress = shared_progress()
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def progress(self) -> float | None:
        """The share that the running job has reported as done, if it has reported any."""
        return self._progress.value or None

    def run[Answer](
        self,
        job: Callable[[], Answer],
        done: Callable[[Answer], object],
        failed: Callable[[InputError], object],
    ) -> None:
        """Starts `job`, a `partial` of a module's function. Its arguments and answer are pickled.

        `done` or `failed` is called later, on the window's thread.
        """
        self._pool = self._pool or start_pool(1, self._progress)
        try:
            future = self._pool.submit(job)
        except BrokenExecutor as error:
            future = Future()
            future.set_exception(error)
        self._jobs.append(_Job(future, done, failed))
        self._timer.start()

    def cancel(self) -> None:
        """Kills the process. No callback is called, and the next job starts a new process."""
        self._jobs.clear()
        if self._pool:
            self._pool.kill_workers()
        self._pool, self._progress.value = None, 0

    def _poll(self) -> None:
        if self._jobs and not self._jobs[0].future.done():
            self.progressed.emit()
            return
        job = self._jobs.popleft() if self._jobs else None
        if not self._jobs:
            self._timer.stop()
        if job:
            self._progress.value = 0
            self._deliver(job)

    def _deliver(self, job: _Job) -> None:
        match job.future.exception():
            case None:
                job.done(job.future.result())
            case InputError() as refusal:
                job.failed(refusal)
            case BrokenExecutor() | MemoryError():
                lost = [job, *self._jobs]
                self.cancel()
                for waiting in lost:
                    waiting.failed(ProcessLost())
            case fault:
                job.failed(InputError(f"The work stopped on a {type(fault).__name__}"))
                raise fault
