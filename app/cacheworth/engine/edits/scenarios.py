"""Adds, renames, combines and removes scenarios."""

from collections.abc import Iterable, Mapping

from cacheworth.engine.edits.inputs import make_true_today, set_fields
from cacheworth.engine.edits.names import appended, replaced
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Scenario, Work


def add_scenario(plan: Plan, scenario: Scenario) -> Plan:
    """It goes last, under a free name. Adding one that the plan has makes a duplicate."""
    return plan.but(scenarios=appended(plan.scenarios, scenario, plan.today))


def replace_scenario(plan: Plan, name: str, new: Scenario) -> Plan:
    return plan.but(
        scenarios=replaced(plan.scenarios, name, new),
        opens_first=new.name if plan.opens_first == name else plan.opens_first,
    )


def rename_today(plan: Plan, name: str) -> Plan:
    opens_first = None if plan.opens_first == plan.today else plan.opens_first
    return plan.but(today=name, opens_first=opens_first)


def delete_scenario(plan: Plan, name: str) -> Plan:
    return plan.but(
        scenarios=[scenario for scenario in plan.scenarios if scenario.name != name],
        opens_first=None if plan.opens_first == name else plan.opens_first,
    )


def make_today(plan: Plan, name: str) -> Plan:
    """The scenario has shipped: its changes become Today, and it leaves the plan."""
    for change in plan.scenario(name).changes:
        plan = make_true_today(plan, Focus(name, change.workload))
    return delete_scenario(plan, name)


def combine(plan: Plan, names: Iterable[str]) -> Plan:
    """Adds one scenario that does the work of several. It ships when the last of them does."""
    scenarios = [plan.scenario(name) for name in names]
    changes = [change for scenario in scenarios for change in scenario.changes if change.fields]
    if len({change.workload for change in changes}) < len(changes):
        raise InputError("Scenarios that change the same workload cannot be combined")
    works = [scenario.work or Work() for scenario in scenarios]
    costs = [work.one_off_cost for work in works if work.one_off_cost is not None]
    work = Work.checked(
        summary=" ".join(work.summary for work in works if work.summary),
        one_off_cost=sum(costs) if len(costs) == len(works) else None,
        monthly_upkeep=sum(work.monthly_upkeep for work in works),
        owner=", ".join(dict.fromkeys(work.owner for work in works if work.owner))[:200],
        weeks_to_ship=max(work.weeks_to_ship for work in works),
    )
    combined = Scenario.checked(name="Combined", work=work, changes=changes)
    name = " + ".join(scenario.name for scenario in scenarios)
    return add_scenario(plan, combined.but(name=name) if len(name) <= 60 else combined)


def add_mixed(plan: Plan, contracts: Mapping[str, str], name: str = "Mixed") -> Plan:
    """Adds a scenario that puts each named workload on the given contract."""
    moves = {key: to for key, to in contracts.items() if plan.workload(key).contract != to}
    if not moves:
        raise InputError("Every workload is already on the contract that you picked")
    summary = "; ".join(f"{workload} to {contract}" for workload, contract in moves.items())
    plan = add_scenario(plan, Scenario.checked(name=name, work=Work(summary=f"Move {summary}.")))
    for workload, contract in moves.items():
        plan = set_fields(plan, Focus(plan.scenarios[-1].name, workload), contract=contract)
    return plan
