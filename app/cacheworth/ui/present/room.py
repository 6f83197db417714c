"""The room sees a copy of the plan, so that a passing question never edits the real one."""

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.what_if import WhatIf
from cacheworth.model.inputs import Input
from cacheworth.report.meeting.what_if import question
from cacheworth.report.text import shortened
from cacheworth.ui.document import Document


class Room(Document):
    """Every slider move here is a what-if. Only keeping one, or deciding, reaches the plan."""

    def __init__(self, real: Document) -> None:
        super().__init__(real.plan, real.focus)
        self.real, self.formats = real, real.formats
        self.what_if = WhatIf(real.plan, real.focus.scenario)
        real.changed.connect(self._follow)

    @property
    def before(self) -> Evaluation:
        """Shows the same workload without the what-if."""
        return self.real.evaluation

    def _follow(self) -> None:
        real = self.real
        if (self.what_if.plan, self.what_if.scenario) != (real.plan, real.focus.scenario):
            self.what_if = WhatIf(real.plan, real.focus.scenario)
        self._show(self.what_if)

    def _show(self, what_if: WhatIf) -> None:
        self._set(Evaluation.of(what_if.tried(), self.real.focus))
        self.what_if = what_if
        self.changed.emit()

    def select(self, focus: Focus) -> None:
        """A what-if carries on to another workload, and ends with its scenario."""
        self.real.select(focus)

    def move(self, which: Input, value: float) -> None:
        self._show(self.what_if.with_move(self.focus.workload, which, value))

    def drop(self) -> None:
        self._show(WhatIf(self.real.plan, self.focus.scenario))

    def keep(self) -> None:
        if self.what_if.moves:
            name = question(self.what_if, self.formats)
            start = f"{shortened(self.focus.scenario)}: " if self.focus.scenario else ""
            plan = self.what_if.kept(start + name)
            self.real.apply(
                plan, "Keep what-if", Focus(plan.scenarios[-1].name, self.focus.workload)
            )

    def undo(self) -> None:
        self.drop() if self.what_if.moves else self.real.undo()

    def redo(self) -> None:
        self.real.redo()
