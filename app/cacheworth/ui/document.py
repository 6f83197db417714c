"""The document holds the open plan, its evaluation and its history. Widgets only show it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from cacheworth.engine.edits import inputs
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats

# Qt merges a step into the one before it when their ids match, unless the id is this.
_NEVER_MERGED = -1


class Step(QUndoCommand):
    """An undo step is the plan before and after one gesture."""

    def __init__(
        self,
        label: str,
        before: Evaluation,
        after: Evaluation,
        gesture: int,
        show: Callable[[Evaluation], None],
    ) -> None:
        super().__init__(label)
        self.before, self.after = before, after
        self._gesture, self._show = gesture, show

    def id(self) -> int:
        return self._gesture

    def mergeWith(self, later: QUndoCommand) -> bool:
        assert isinstance(later, Step)
        self.after = later.after
        # A drag that ends where it began leaves nothing to undo.
        self.setObsolete(self.after.plan == self.before.plan)
        return True

    def undo(self) -> None:
        self._show(self.before)

    def redo(self) -> None:
        self._show(self.after)


def local_formats() -> Formats:
    locale = QLocale()
    # Digits are always Latin here, so the marks of other scripts would look wrong beside them.
    if locale.decimalPoint() != ",":
        return Formats()
    return Formats(decimal_mark=",", group_mark=locale.groupSeparator() or ".")


class Document(QObject):
    """Every edit goes through `apply`, which evaluates the new plan once for all the views."""

    changed = Signal()
    """The plan, the focus or the period has changed, or a gesture has ended."""
    announced = Signal(str)
    """The foot of the window shows this short message. An empty one takes it down."""

    def __init__(self, plan: Plan, focus: Focus | None = None) -> None:
        super().__init__()
        self.formats = local_formats()
        self.history = QUndoStack(self)
        self._gestures = 0
        self.load(plan, focus)

    def load(self, plan: Plan, focus: Focus | None = None) -> None:
        """Starts afresh on another plan."""
        evaluation = Evaluation.of(plan, focus)
        self.saved = plan
        self.history.clear()
        self.held = False
        self.formats = self.formats.opening(plan)
        self._set(evaluation)
        self.changed.emit()

    @property
    def plan(self) -> Plan:
        return self.evaluation.plan

    @property
    def focus(self) -> Focus:
        return self.evaluation.focus

    @property
    def unsaved(self) -> bool:
        return self.plan != self.saved

    @property
    def last_step(self) -> Step | None:
        """Gives the edit that made what is on show, until the user looks elsewhere."""
        step = self.history.command(self.history.index() - 1)
        return step if isinstance(step, Step) and step.after is self.evaluation else None

    @contextmanager
    def working(self, on_what: str) -> Iterator[None]:
        """Says what the window is busy with, for as long as it cannot answer."""
        self.announced.emit(f"{on_what}…")
        try:
            yield
        finally:
            self.announced.emit("")

    def mark_saved(self) -> None:
        self.saved = self.plan
        self.changed.emit()

    def _set(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.formats = self.formats.for_plan(evaluation.plan)

    def select(self, focus: Focus) -> None:
        self._set(Evaluation.of(self.plan, focus))
        self.changed.emit()

    def set_period(self, period: Period) -> None:
        self.formats = replace(self.formats, period=period)
        self.changed.emit()

    def apply(self, plan: Plan, label: str, focus: Focus | None = None) -> None:
        """Makes an edit, as one undo step or as part of the gesture in progress."""
        evaluation = Evaluation.of(plan, (focus or self.focus).within(plan))
        if plan != self.plan:
            gesture = self._gestures if self.held else _NEVER_MERGED
            self.history.push(Step(label, self.evaluation, evaluation, gesture, self._set))
        elif evaluation.focus != self.focus:
            self._set(evaluation)
        self.changed.emit()

    def set_fields(self, label: str, /, **fields: Any) -> None:
        """Edits the workload on show. A fact goes to Today, and a choice to the open scenario."""
        self.apply(inputs.set_fields(self.plan, self.focus, **fields), label)

    def move(self, which: Input, value: float) -> None:
        self.apply(inputs.move(self.plan, self.focus, which, value), which.label)

    def hold(self, held: bool) -> None:
        """Starts or ends a gesture. Its edits are one step, and axes keep still until it ends."""
        if held != self.held:
            self.held = held
            self._gestures += 1
            if not held:
                self.changed.emit()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, go: Callable[[], None]) -> None:
        # The rest of a gesture in progress must not merge into an older step.
        self._gestures += 1
        go()
        self.changed.emit()
