"""Adds, renames and removes workloads, and sets their size."""

from collections.abc import Callable

from cacheworth.engine.cost import cost_of
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.names import replaced
from cacheworth.engine.evaluation import Focus, resolve
from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.model.contract import Contract, Lifetime
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import simple_parts
from cacheworth.model.scenario import Change, Scenario
from cacheworth.model.workload import Workload

UNTITLED = "Untitled plan"
PLACEHOLDER_RATES = "Placeholder rates: pick a model, or type your own prices"
# A prompt that is written whole still leaves a few closing tokens as ordinary input.
STRAY_SHARE = 0.02


def starter_workload(contract_name: str, name: str = "Workload") -> Workload:
    return Workload(
        name=name,
        contract=contract_name,
        requests_per_day=10_000,
        output_tokens=300,
        hit_rate=0.7,
        parts=simple_parts(2000, 2000),
        breakpoints=("Prefix",),
    )


def starter_plan() -> Plan:
    contract = Contract(
        name="Contract",
        input_price=3,
        output_price=12,
        read_discount=0.9,
        minimum_prefix_tokens=0,
        notes=PLACEHOLDER_RATES,
        lifetimes=(Lifetime(name="5m", write_multiplier=1.25, minutes=5, read_renews=True),),
    )
    return Plan(name=UNTITLED, workloads=(starter_workload(contract.name),), contracts=(contract,))


def with_each_change(plan: Plan, follow: Callable[[Change], Change | None]) -> list[Scenario]:
    """Gives the plan's scenarios with every change replaced, or dropped where it gives None."""
    return [
        scenario.but(changes=list(filter(None, map(follow, scenario.changes))))
        for scenario in plan.scenarios
    ]


def rename_workload(plan: Plan, name: str, new_name: str) -> Plan:
    renamed = plan.workload(name).but(name=new_name)
    return plan.but(
        workloads=replaced(plan.workloads, name, renamed),
        scenarios=with_each_change(
            plan, lambda c: c.but(workload=renamed.name) if c.workload == name else c
        ),
    )


def delete_workload(plan: Plan, name: str) -> Plan:
    if len(plan.workloads) == 1:
        raise InputError("A plan needs at least one workload")
    return plan.but(
        workloads=[workload for workload in plan.workloads if workload.name != name],
        scenarios=with_each_change(plan, lambda c: None if c.workload == name else c),
    )


def set_monthly_bill(plan: Plan, workload_name: str, bill: float) -> Plan:
    """Finds the volume at which Today's bill is this, for someone who knows only the bill."""
    today, wanted = resolve(plan, workload_name), bill / Period.MONTH.days

    def priced(requests: float) -> float:
        return cost_of(today.moved(Input.REQUESTS_PER_DAY, requests)).bill.total

    low, high = 1e-6, 1e12
    if not priced(low) <= wanted <= priced(high):
        raise InputError("No volume gives that bill at these sizes and prices")
    # More traffic warms the cache, so the bill is not always in step with the volume.
    for _ in range(60):
        middle = (low * high) ** 0.5
        low, high = (middle, high) if priced(middle) < wanted else (low, middle)
    plan = set_fields(plan, Focus(None, workload_name), requests_per_day=high)
    return set_fields(plan, Focus(None, workload_name), sized_by_bill=True)


def keeping_bills(before: Plan, after: Plan) -> Plan:
    """Sizes each workload that was given by its bill again, after Today's prices were corrected."""
    for name in (workload.name for workload in before.workloads if workload.sized_by_bill):
        was, now = (cost_of(resolve(plan, name)).bill.total for plan in (before, after))
        # No volume gives a bill at prices of nothing.
        if was and now and was != now:
            after = set_monthly_bill(after, name, was * Period.MONTH.days)
    return after


def from_totals(workload: Workload, day: Buckets, requests_per_day: float | None) -> Workload:
    """Gives the workload that bills as a day's bucket totals, if misses wrote just the prefix."""
    if not day.input:
        raise InputError("The totals need some input tokens")
    requests, prefix = requests_per_day or 1, day.written + day.read
    return workload.but(
        requests_per_day=requests_per_day,
        output_tokens=day.output / requests,
        hit_rate=day.read / prefix if prefix else 0,
        writes="prefix",
        turns=1,
        parts=simple_parts(prefix / requests, day.ordinary / requests),
        order=None,
        breakpoints=("Prefix",),
        prefix_tokens=None,
        keep_alive_minutes=0,
        sizes=(),
        replayed_hit_rates={},
        measured_from="bucket totals",
        typed_over=(),
        pooled=True,
        # With no writes, a missed prefix hides in the ordinary bucket. With nothing ordinary,
        # whole prompts were written, and the writes hold more than the prefix.
        prefix_known=day.written > 0 and day.ordinary > STRAY_SHARE * day.input,
    )
