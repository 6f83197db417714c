"""The window's handle on a log, which another process reads and holds."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from cacheworth.errors import InputError
from cacheworth.logs.ledger.holding import ask, hold
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.source import Source
from cacheworth.ui.background import Background, ProcessLost

_KEPT_ANSWERS = 40


class _Call(NamedTuple):
    """Identifies an answer by its question and arguments."""

    question: Callable[..., Any]
    arguments: tuple[object, ...]


class OpenLog(QObject):
    """Keeps the log on show until another has been read, so a cancel or a fault loses nothing."""

    changed = Signal()
    progressed = Signal()
    refused = Signal(object, object)
    """Carries the `Source` that could not be read, and the `InputError` that says why."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source | None = None
        self.arriving: Source | None = None
        self._reader, self._holder = Background(self), Background(self)
        self._lost: ProcessLost | None = None
        self._answers: deque[tuple[_Call, Any]] = deque(maxlen=_KEPT_ANSWERS)
        self._last_shown: dict[Callable[..., Any], Any] = {}
        self._wanted: dict[Callable[..., Any], _Call] = {}
        self._running: _Call | None = None
        for process in (self._reader, self._holder):
            process.progressed.connect(self.progressed)

    @property
    def busy(self) -> bool:
        return self._reader.busy or self._holder.busy

    @property
    def progress(self) -> float | None:
        return self._reader.progress

    def read(self, source: Source) -> None:
        self._reader.cancel()
        self.arriving = source
        self._reader.run(partial(hold, source), lambda _: self._show(source), self._refuse)
        self.changed.emit()

    def cancel(self) -> None:
        """Stops reading. The log on show stays."""
        self._reader.cancel()
        self.arriving = None
        self.changed.emit()

    def close(self) -> None:
        self._reader.cancel()
        self._show(None)

    def _show(self, source: Source | None) -> None:
        self._reader, self._holder = self._holder, self._reader
        self.source, self._lost, self._running = source, None, None
        for known in (self._answers, self._last_shown, self._wanted):
            known.clear()
        self.cancel()

    def _refuse(self, refusal: InputError) -> None:
        source = self.arriving
        self.cancel()
        # The listener opens a dialog, which must not run inside the polling timer's own slot.
        QTimer.singleShot(0, self, lambda: self.refused.emit(source, refusal))

    def knows[*Arguments](
        self, question: Callable[[LoadedLog, *Arguments], object], *arguments: *Arguments
    ) -> bool:
        """Says whether `answer` gives the answer for exactly these arguments."""
        return any(call == (question, arguments) for call, _ in self._answers)

    def answer[*Arguments, Answer](
        self, question: Callable[[LoadedLog, *Arguments], Answer], *arguments: *Arguments
    ) -> Answer | None:
        """Gives what `question(log, *arguments)` returns, or raises its `InputError`.

        It never waits: `changed` is emitted when a new answer arrives. Until then the last answer
        to the same question stands in, so that an edit does not blank the page, or else `None`.
        """
        wanted = _Call(question, arguments)
        if known := [answer for call, answer in self._answers if call == wanted]:
            self._last_shown[question] = known[0]
        elif self._lost:
            raise InputError(f"{self._lost}: open the log again")
        elif self.source and wanted != self._running:
            # A drag asks many times, and only its latest arguments are worth answering.
            self._wanted[question] = wanted
            self._ask_next()
        shown: Answer | InputError | None = self._last_shown.get(question)
        if isinstance(shown, InputError):
            raise InputError(str(shown))
        return shown

    def _ask_next(self) -> None:
        if self._wanted and not self._running:
            self._running = call = self._wanted.pop(next(iter(self._wanted)))
            keep = partial(self._keep, call)
            self._holder.run(partial(ask, call.question, *call.arguments), keep, keep)

    def _keep(self, call: _Call, answer: object) -> None:
        self._running = None
        if isinstance(answer, ProcessLost):
            self._lost = answer
            self._wanted.clear()
        else:
            self._answers.append((call, answer))
            self._ask_next()
        self.changed.emit()
