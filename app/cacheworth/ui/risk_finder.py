"""Works out What matters for Propose and Present, without holding the window on a large plan."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.charts.risks import Risks, find_risks, risks_in_plan, without_risks
from cacheworth.report.formats import Formats
from cacheworth.ui.background import Background

# The work grows with the workloads that a scenario changes, and with its rivals.
_INSTANT_WORKLOADS, _INSTANT_RIVALS = 8, 6

type _Question = tuple[Plan, str, Formats]


class RiskFinder(Background):
    """It asks one question at a time, and calls `arrived` so that the latest is asked again."""

    def __init__(self, parent: QObject, arrived: Callable[[], object]) -> None:
        super().__init__(parent)
        self._arrived = arrived
        self._known: tuple[_Question, Risks] | None = None

    def risks(self, appraisal: Appraisal, option: Option, formats: Formats) -> Risks:
        """Never waits. Until a large answer arrives, the sentence says that it is coming."""
        rivals = appraisal.rivals(option)
        if len(option.gains) <= _INSTANT_WORKLOADS and len(rivals) <= _INSTANT_RIVALS:
            return find_risks(appraisal, option, formats)
        question = appraisal.plan, option.name, formats
        if self._known and self._known[0] == question:
            return self._known[1]
        if not self.busy:
            job = partial(risks_in_plan, *question)
            self.run(job, partial(self._take, question), partial(self._refused, question))
        return without_risks("Working out what matters most…")

    def _take(self, question: _Question, risks: Risks) -> None:
        self._known = question, risks
        self._arrived()

    def _refused(self, question: _Question, error: InputError) -> None:
        self._take(question, without_risks(f"{error}."))
