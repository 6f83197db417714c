"""Edits what a proposal rests on: a scenario's work, its ranges, and the caches that lose."""

from collections.abc import Iterable
from typing import Any

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.drivers import CashInput, Driver, suggested_range
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.scenarios import replace_scenario
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.model.inputs import Input, Range
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Work


def set_work(plan: Plan, scenario_name: str, **fields: Any) -> Plan:
    """A what-if becomes an option as soon as it has any work."""
    scenario = plan.scenario(scenario_name)
    work = (scenario.work or Work()).but(**fields)
    return replace_scenario(plan, scenario_name, scenario.but(work=work))


def drop_work(plan: Plan, scenario_name: str) -> Plan:
    return replace_scenario(plan, scenario_name, plan.scenario(scenario_name).but(work=None))


def switch_off(plan: Plan, workload_names: Iterable[str]) -> Plan:
    """Switches caches off Today. A scenario that counts on one of them switches it on again."""
    names, scenarios = list(workload_names), []
    for option in Appraisal.of(plan).options:
        modes = {
            gain.name: gain.changed.resolved.workload.writes
            for gain in option.gains
            if gain.name in names and not (gain.leaves_cache_alone and gain.changed.saving <= 0)
        }
        changes = [
            change.but(writes=modes[change.workload]) if change.workload in modes else change
            for change in option.scenario.changes
        ]
        scenarios.append(option.scenario.but(changes=changes))
    plan = plan.but(scenarios=scenarios)
    for name in names:
        plan = set_fields(plan, Focus(None, name), writes="nothing")
    return plan


def _with_span(ranges: tuple[Range, ...], which: Input, span: Range | None) -> list[Range]:
    return [*(old for old in ranges if old.input is not which), *filter(None, [span])]


def set_range(
    plan: Plan, scenario_name: str, driver: Driver, ends: tuple[float, float] | None
) -> Plan:
    """Stores or clears a range. It goes to Today if the scenario takes that input from Today."""
    if ends and ends[0] > ends[1]:
        raise InputError("The low value cannot be above the high one")
    which, fields = driver.which, {"low": ends[0], "high": ends[1]} if ends else None
    if which is CashInput.GROWTH:
        return plan.but(growth_range=fields)
    if isinstance(which, CashInput):
        return set_work(plan, scenario_name, **{which.range_field: fields})
    span = Range.checked(input=which, **fields) if fields else None
    scenario, own = plan.scenario(scenario_name), None if driver.moves_today else span
    changes = [
        change.but(ranges=_with_span(change.ranges, which, own))
        if change.workload in driver.workloads
        else change
        for change in scenario.changes
    ]
    plan = replace_scenario(plan, scenario_name, scenario.but(changes=changes))
    if not driver.moves_today:
        return plan
    return plan.but(
        workloads=[
            workload.but(ranges=_with_span(workload.ranges, which, span))
            if workload.name in driver.workloads
            else workload
            for workload in plan.workloads
        ]
    )


def set_range_end(
    plan: Plan, scenario_name: str, driver: Driver, value: float, *, high: bool
) -> Plan:
    """Types one end of a range. A suggested other end gives way to it, and a typed one does not."""
    low, top = driver.low, driver.high
    if not driver.typed:
        if value <= low if high else value >= top:
            low, top = suggested_range(driver.which, value)
        low, top = min(low, value), max(top, value)
    return set_range(plan, scenario_name, driver, (low, value) if high else (value, top))
