"""Adds, renames, combines and removes scenarios."""

from collections.abc import Iterable, Mapping

from cacheworth.engine.edits.inputs import make_true_today
from cacheworth.engine.edits.names import appended, replaced
from cacheworth.engine.evaluation import Focus
from cacheworth.engine.grid import change_on
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change, Scenario, Work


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
    plan = delete_scenario(plan, name)
    # A name such as "As shipped" described the old Today.
    taken = any(scenario.name.casefold() == "today" for scenario in plan.scenarios)
    return rename_today(plan, name if taken else "Today")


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
        up_to=any(work.up_to for work in works),
    )
    # A fix from a log keeps its caveats in its notes, and the memo must still repeat them.
    notes = "\n\n".join(dict.fromkeys(scenario.notes for scenario in scenarios if scenario.notes))
    combined = Scenario.checked(name="Combined", notes=notes, work=work, changes=changes)
    name = " + ".join(scenario.name for scenario in scenarios)
    return add_scenario(plan, combined.but(name=name) if len(name) <= 60 else combined)


def add_mixed(plan: Plan, contracts: Mapping[str, str], base_name: str | None = None) -> Plan:
    """Adds a scenario that puts each named workload on a contract, on top of any base scenario."""
    base = plan.scenario(base_name) if base_name else Scenario(name="Mixed")
    changes, moves = {change.workload: change for change in base.changes}, []
    for name, contract in contracts.items():
        old = changes.get(name) or Change(workload=name)
        if (new := change_on(plan.contract(contract), plan.workload(name), old)) is not old:
            changes[name] = new
            moves.append(f"{name} to {contract}")
    if not moves:
        raise InputError("Every workload is already on the contract that you picked")
    summary = f"Move {'; '.join(moves)}."
    summary += f" The rest is as in “{base_name}”." if base_name else ""
    kept = [change for change in changes.values() if change.fields]
    work = Work.checked(summary=summary, up_to=bool(base.work and base.work.up_to))
    return add_scenario(plan, Scenario.checked(name="Mixed", work=work, changes=kept))
