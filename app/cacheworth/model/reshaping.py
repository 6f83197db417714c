"""Changes to how a workload's prompt is described."""

import math
from enum import StrEnum

from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.model.case import Case
from cacheworth.model.editing import free_name, replace_workload, with_case
from cacheworth.model.outcome import Outcome
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import Conversation, Counts, Layout, Part
from cacheworth.model.scenario import Edits
from cacheworth.model.workload import Workload

_FIRST_TURNS = 10
_FIRST_PART_TOKENS = 100


class Shape(StrEnum):
    COUNTS = "Token counts"
    PARTS = "Parts"
    CONVERSATION = "Conversation"
    TOTALS = "Bucket totals"

    @classmethod
    def of(cls, workload: Workload) -> Shape:
        if isinstance(workload.prompt, Counts):
            return cls.TOTALS if workload.pooled else cls.COUNTS
        return cls.PARTS if isinstance(workload.prompt, Layout) else cls.CONVERSATION


def day_totals(case: Case) -> Buckets:
    """A day's buckets for the named workload, without the scenario's edits."""
    plain = Case.of(case.scenario.but(edits=Edits()), case.workload, case.named_contract)
    return Outcome.of(plain).buckets_per_day


def reshaped(case: Case, shape: Shape) -> Workload:
    """The named workload described another way, starting from the figures that it has."""
    workload = case.workload
    if shape is Shape.of(workload):
        return workload
    if shape is Shape.TOTALS:
        totals = workload.with_totals(day_totals(case), workload.requests_per_day)
        return totals.but(measured_from=workload.measured_from)
    if workload.requests_per_day is None:
        raise InputError("Type the number of requests first, so that the totals can be shared out")
    turns = workload.prompt.by_turn(workload.writes)
    prefix, variable = turns.mean_prefix, turns.mean_input - turns.mean_prefix
    if shape is Shape.COUNTS:
        return workload.but(prompt=Counts.checked(prefix_tokens=prefix, variable_tokens=variable))
    if shape is Shape.PARTS:
        parts = (
            Part.checked(name="Instructions", tokens=prefix, stable=True),
            Part.checked(name="The request", tokens=variable, stable=False),
        )
        return workload.but(prompt=Layout.checked(parts=parts, breakpoint=1))
    conversation = Conversation.checked(
        turns=_FIRST_TURNS, first_turn_tokens=turns.mean_input, growth_tokens=workload.output_tokens
    )
    # Each conversation has an entry of its own, and is taken to stay open for an hour.
    open_at_once = round(workload.requests_per_day / _FIRST_TURNS / workload.traffic.active_hours)
    traffic = workload.traffic.but(distinct_prefixes=min(max(open_at_once, 1), 1e12))
    return workload.but(prompt=conversation, writes="prompt", measured_from="", traffic=traffic)


def with_shape(plan: Plan, case: Case, shape: Shape) -> Plan:
    """What a scenario owed to the order of its parts stays with it as edits, so its bill holds."""
    after = replace_workload(plan, case.workload.name, reshaped(case, shape), case.name)
    if case.layout is None or shape not in (Shape.COUNTS, Shape.TOTALS):
        return after
    for name in (one.name for one in plan.scenarios if one.workload == case.workload.name):
        was, now = plan.case(name), after.case(name)
        kept = {
            field: getattr(was, field)
            for field in ("hit_rate", "prefix_tokens")
            if not math.isclose(getattr(was, field), getattr(now, field))
        }
        if kept:
            after = with_case(after, now.edited(**kept))
    return after


def with_turns(workload: Workload, turns: float) -> Workload:
    """Conversations a day stay as they are, so requests follow the turns."""
    prompt = workload.prompt
    assert isinstance(prompt, Conversation) and workload.requests_per_day
    longer = prompt.but(turns=turns)
    return workload.but(
        prompt=longer, requests_per_day=workload.requests_per_day / prompt.turns * longer.turns
    )


def with_new_part(layout: Layout) -> Layout:
    name = free_name("New part", (part.name for part in layout.parts))
    return layout.but(
        parts=(*layout.parts, Part(name=name, tokens=_FIRST_PART_TOKENS, stable=False))
    )


def with_part(layout: Layout, name: str, /, **changes: object) -> Layout:
    return layout.but(
        parts=[one.but(**changes) if one.name == name else one for one in layout.parts]
    )


def without_part(layout: Layout, name: str) -> Layout:
    if len(layout.parts) == 1:
        raise InputError("A prompt needs at least one part")
    parts = [part for part in layout.parts if part.name != name]
    return layout.but(parts=parts, breakpoint=layout.breakpoint - (name in layout.order.before))
