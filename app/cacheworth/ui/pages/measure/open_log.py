"""A log as the window sees it: read in another process, and known only by its answers."""

import multiprocessing
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from cacheworth.errors import InputError
from cacheworth.logs.ledger.worker import Source, Worker

_POLL_MS = 15
_REAP_MS = 1500
_KEPT_ANSWERS = 40
LOST = "The process that reads the log ended unexpectedly. Your plan is unharmed"

Question = tuple[str, tuple[object, ...]]


class OpenLog(QObject):
    """The log on show stays until another has been read, so a cancel or a fault loses nothing."""

    changed = Signal()
    progressed = Signal()
    refused = Signal(object, object)
    """The `Source` that could not be read, and the `InputError` that says why."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self.arriving: Source | None = None
        self.progress: float | None = None
        self.routes: dict[str, str] = {}
        self.reader: Worker | None = None
        self.holder: Worker | None = None
        self._answers: dict[Question, Any] = {}
        self._latest: dict[str, Any] = {}
        self._wanted: dict[str, tuple[object, ...]] = {}
        self._asked: Question | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return bool(self.reader or self._asked or self._wanted)

    def read(self, source: Source) -> None:
        self._end(self.reader)
        self.reader, self.arriving, self.progress = Worker(source), source, None
        self._timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        self._end(self.reader)
        self.reader = self.arriving = None
        self.changed.emit()

    def close(self) -> None:
        self._hold(None, None)
        self.cancel()

    def _end(self, worker: Worker | None) -> None:
        if worker:
            worker.stop()
            QTimer.singleShot(_REAP_MS, self, multiprocessing.active_children)

    def _hold(self, worker: Worker | None, source: Source | None) -> None:
        self._end(self.holder)
        self.holder, self.source, self._asked = worker, source, None
        self._answers, self._latest, self._wanted = {}, {}, {}

    def knows(self, question: str, *arguments: object) -> bool:
        return (question, arguments) in self._answers

    def answer(self, question: str, *arguments: object) -> Any:
        """What that method of `Desk` gives, or raises. Until it is known, the last answer to the
        same method stands in, so that an edit does not blank the page; at first that is `None`."""
        if self.knows(question, *arguments):
            self._latest[question] = self._answers[question, arguments]
        elif self.holder and self._asked != (question, arguments):
            self._wanted[question] = arguments
            self._ask_next()
        elif self.source and not self.holder:
            raise InputError(f"{LOST}: open the log again")
        found = self._latest.get(question)
        if isinstance(found, InputError):
            raise InputError(str(found))
        return found

    def _ask_next(self) -> None:
        if self.holder and self._wanted and not self._asked:
            question = next(iter(self._wanted))
            self._asked = question, self._wanted.pop(question)
            self.holder.ask(*self._asked)
            self._timer.start()

    def _poll(self) -> None:
        for kind, value in self.holder.messages() if self.holder else ():
            if kind == "lost":
                self.holder, self._asked, self._wanted = None, None, {}
            elif self._asked:
                self._answers[self._asked], self._asked = value, None
                if len(self._answers) > _KEPT_ANSWERS:
                    del self._answers[next(iter(self._answers))]
                self._ask_next()
            self.changed.emit()
        for kind, value in self.reader.messages() if self.reader else ():
            if kind == "routes":
                self.routes = value
            elif kind == "progress":
                self.progress = value
                self.progressed.emit()
            else:
                self._finish(InputError(f"{LOST}.") if kind == "lost" else value)
                break
        if not self.busy:
            self._timer.stop()

    def _finish(self, refusal: InputError | None) -> None:
        source = self.arriving
        if refusal is None:
            self._hold(self.reader, source)
            self.reader = None
        self.cancel()
        if refusal is not None:
            # The answer is a dialog, which must not run inside this timer's own slot.
            QTimer.singleShot(0, self, lambda: self.refused.emit(source, refusal))
