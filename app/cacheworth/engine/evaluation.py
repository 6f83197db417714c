"""Evaluates a plan once, for the scenario and workload that a page or command shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, change_between, remembered_cost, saving_of
from cacheworth.engine.resolved import ResolvedWorkload, resolve_change, resolve_today
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change, Scenario


class Focus(NamedTuple):
    """The user looks at, and edits, one workload in one scenario. `None` is Today."""

    scenario: str | None
    workload: str

    @classmethod
    def of(cls, plan: Plan, name: str | None, workload: str | None = None) -> Focus:
        """Takes a scenario's name or Today's. It starts on a workload that the scenario changes."""
        scenario = None if name in (None, plan.today) else plan.scenario(name or "")
        if workload is None:
            changed = [change.workload for change in scenario.changes] if scenario else []
            included = [each.name for each in plan.workloads if each.included]
            workload = (changed or included or [plan.workloads[0].name])[0]
        return cls(scenario.name if scenario else None, plan.workload(workload).name)

    @classmethod
    def opening(cls, plan: Plan) -> Focus:
        return cls.of(plan, plan.opens_first)

    def within(self, plan: Plan) -> Focus:
        """Keeps as much of this focus as an edited plan still has."""
        scenario = next((each.name for each in plan.scenarios if each.name == self.scenario), None)
        workload = next((each.name for each in plan.workloads if each.name == self.workload), None)
        return Focus.of(plan, scenario, workload)


def resolve(plan: Plan, workload_name: str, change: Change | None = None) -> ResolvedWorkload:
    """Resolves a workload Today, or with a change that need not be in the plan."""
    workload = plan.workload(workload_name)
    today = resolve_today(workload, plan.contract(workload.contract))
    if change is None:
        return today
    return resolve_change(today, change, plan.contract(change.contract or workload.contract))


def company_costs(plan: Plan, scenario: Scenario | None) -> list[WorkloadCost]:
    """Prices every included workload, Today or in a scenario."""
    contracts = {contract.name: contract for contract in plan.contracts}
    changes = {change.workload: change for change in scenario.changes} if scenario else {}
    costs = []
    for workload in plan.workloads:
        if workload.included:
            resolved = resolve_today(workload, contracts[workload.contract])
            if change := changes.get(workload.name):
                contract = contracts[change.contract or workload.contract]
                resolved = resolve_change(resolved, change, contract)
            costs.append(remembered_cost(resolved))
    return costs


class Total(NamedTuple):
    """Money is for a day, and it is summed before any share is taken."""

    bill: float
    uncached: float

    @classmethod
    def of(cls, costs: Iterable[WorkloadCost]) -> Total:
        bills = [(cost.bill.total, cost.uncached.total) for cost in costs]
        return cls(sum(bill for bill, _ in bills), sum(uncached for _, uncached in bills))

    @property
    def saving(self) -> float:
        return saving_of(self.bill, self.uncached) if self.uncached else 0.0

    @property
    def saving_per_day(self) -> float:
        return self.saving * self.uncached


@dataclass(frozen=True)
class Evaluation:
    """Explore, Present and `calc` all show this. Propose shows an `Appraisal`."""

    plan: Plan
    focus: Focus
    cost: WorkloadCost
    today: WorkloadCost
    """This prices the same workload Today."""

    @classmethod
    def of(cls, plan: Plan, focus: Focus | None = None) -> Evaluation:
        focus = focus or Focus.opening(plan)
        cost, today = (
            remembered_cost(resolve(plan, focus.workload, change))
            for change in (plan.change(*focus), None)
        )
        return cls(plan, focus, cost, today)

    @property
    def resolved(self) -> ResolvedWorkload:
        return self.cost.resolved

    @property
    def name(self) -> str:
        """Gives the open scenario's name, or Today's."""
        return self.focus.scenario or self.plan.today

    @property
    def scenario(self) -> Scenario | None:
        return self.plan.scenario(self.focus.scenario) if self.focus.scenario else None

    @property
    def change(self) -> Change | None:
        return self.plan.change(*self.focus)

    @property
    def change_from_today(self) -> float | None:
        """Gives the workload's invoice change, as a share. Positive is dearer."""
        return change_between(self.today.bill.total, self.cost.bill.total)

    @cached_property
    def costs(self) -> list[WorkloadCost]:
        """Prices every included workload in the open scenario."""
        return company_costs(self.plan, self.scenario) if self.scenario else self.costs_today

    @cached_property
    def costs_today(self) -> list[WorkloadCost]:
        return company_costs(self.plan, None)

    @cached_property
    def company(self) -> Total:
        return Total.of(self.costs)

    @cached_property
    def company_today(self) -> Total:
        return Total.of(self.costs_today)
