"""A plan evaluated for one of its scenarios: what every page, export and command shows."""

from dataclasses import dataclass

from cacheworth.model.case import Case
from cacheworth.model.outcome import Outcome, change_between
from cacheworth.model.plan import Plan


@dataclass(frozen=True)
class Result:
    plan: Plan
    outcome: Outcome
    reference: Outcome | None

    @classmethod
    def of(cls, plan: Plan, scenario_name: str | None = None) -> Result:
        outcome = Outcome.of(plan.case(scenario_name or plan.first_scenario))
        if plan.reference in (None, outcome.case.name):
            return cls(plan, outcome, outcome if plan.reference else None)
        return cls(plan, outcome, Outcome.of(plan.case(plan.reference)))

    @property
    def case(self) -> Case:
        return self.outcome.case

    @property
    def other_reference(self) -> Outcome | None:
        """The reference, unless it is this very scenario."""
        return None if self.reference is self.outcome else self.reference

    @property
    def change_from_reference(self) -> float | None:
        if self.reference is None:
            return None
        return change_between(self.reference.bill.total, self.outcome.bill.total)
