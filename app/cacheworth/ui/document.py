"""The open plan, its result and its history: the one place that the window's state lives."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QLocale, QObject, Signal

from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.editing import with_case
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats


class _Step(NamedTuple):
    label: str
    before: Evaluation
    after: Evaluation


def local_formats() -> Formats:
    locale = QLocale()
    # Digits are always Latin here, so other scripts' marks would not sit with them.
    if locale.decimalPoint() != ",":
        return Formats()
    return Formats(decimal_mark=",", group_mark=locale.groupSeparator() or ".")


class Document(QObject):
    changed = Signal()
    """The plan, the scenario shown or the period changed, or a gesture ended."""
    announced = Signal(str)
    """A short word on something just done, for the foot of the window. Empty takes it down."""

    def __init__(self, plan: Plan) -> None:
        super().__init__()
        self.formats = local_formats()
        self.load(plan)

    def load(self, plan: Plan) -> None:
        """Starts afresh on another plan."""
        self.saved = plan
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self.held = self._gesture_has_step = False
        self.formats = self.formats.opening(plan)
        self._show(Evaluation.of(plan))

    @property
    def plan(self) -> Plan:
        return self.result.plan

    @property
    def scenario_name(self) -> str:
        return self.result.resolved.name

    @property
    def unsaved(self) -> bool:
        return self.plan != self.saved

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

    def _show(self, result: Evaluation) -> None:
        self.result = result
        self.formats = self.formats.for_plan(result.plan)
        self.changed.emit()

    def select(self, scenario_name: str) -> None:
        self._show(Evaluation.of(self.plan, scenario_name))

    def set_period(self, period: Period) -> None:
        self.formats = replace(self.formats, period=period)
        self.changed.emit()

    def apply(self, plan: Plan, label: str, select: str | None = None) -> None:
        """Makes an edit, as one undo step or as part of the gesture in progress."""
        result = Evaluation.of(plan, select or self.scenario_name)
        if plan != self.plan:
            before = self._done.pop().before if self._gesture_has_step else self.result
            changed = before.plan != plan
            if changed:
                self._done.append(_Step(label, before, result))
            self._gesture_has_step = self.held and changed
            self._undone.clear()
        self._show(result)

    def apply_case(self, resolved: ResolvedWorkload, label: str) -> None:
        self.apply(with_case(self.plan, resolved), label)

    def move(self, which: Input, value: float) -> None:
        self.apply_case(self.result.resolved.moved(which, value), which.label)

    def hold(self, held: bool) -> None:
        """Brackets a gesture: its edits are one step, and axes keep still until it ends."""
        if held != self.held:
            self.held, self._gesture_has_step = held, False
            if not held:
                self.changed.emit()

    @property
    def undo_label(self) -> str | None:
        return self._done[-1].label if self._done else None

    @property
    def redo_label(self) -> str | None:
        return self._undone[-1].label if self._undone else None

    def undo(self) -> None:
        if self._done:
            self._gesture_has_step = False
            self._undone.append(self._done.pop())
            self._show(self._undone[-1].before)

    def redo(self) -> None:
        if self._undone:
            self._gesture_has_step = False
            self._done.append(self._undone.pop())
            self._show(self._done[-1].after)
