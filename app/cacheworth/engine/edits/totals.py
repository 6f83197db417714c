"""Describes a workload by the bucket totals on an invoice."""

import math
from typing import Any

from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.names import replaced
from cacheworth.engine.edits.workloads import from_totals, with_each_change
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import simple_parts
from cacheworth.model.scenario import Change
from cacheworth.model.workload import Workload

_SCENARIO_FIELDS = ("output_tokens", "hit_rate", "writes", "turns", "parts", "breakpoints")
_PER_REQUEST = ("output_tokens", "prefix_tokens", "other_charges_per_request")


def _as_workload(shown: Evaluation, day: Buckets, requests_per_day: float | None) -> Workload:
    resolved = shown.resolved
    workload = from_totals(resolved.workload, day, requests_per_day).but(token_factor=1)
    if day.written or day.read:
        return workload
    # These totals say nothing of a prefix, so the scenarios keep the share that they count on.
    tokens, share = day.input / (requests_per_day or 1), resolved.prefix_share
    return workload.but(
        parts=simple_parts(tokens * share, tokens * (1 - share)),
        writes="nothing",
        hit_rate=resolved.hit_rate,
        prefix_known=resolved.workload.prefix_known,
    )


def _in_scenario(shown: Evaluation, day: Buckets, requests_per_day: float | None) -> Plan:
    old, new = shown.resolved.workload, _as_workload(shown, day, requests_per_day)
    if (requests_per_day is None) != (old.requests_per_day is None):
        raise InputError(f"Open {shown.plan.today} to add or remove the request count")
    fields: dict[str, Any] = {field: getattr(new, field) for field in _SCENARIO_FIELDS}
    fields |= {"order": new.part_names, "keep_alive_minutes": 0, "token_factor": 1}
    fields |= {"prefix_tokens": new.parts[0].tokens}
    fields |= {"requests_per_day": requests_per_day} if requests_per_day else {}
    plan = set_fields(shown.plan, shown.focus, override=True, **fields)
    billed = Evaluation.of(plan, shown.focus).cost.buckets_per_day
    if not math.isclose(billed.ordinary, day.ordinary, abs_tol=day.input * 1e-9):
        raise InputError(f"That prefix is under the minimum. Give {plan.today} as totals first")
    return plan


def set_totals(plan: Plan, focus: Focus, day: Buckets, requests_per_day: float | None) -> Plan:
    """An open scenario takes the totals as its own, and leaves Today alone."""
    shown = Evaluation.of(plan, focus)
    if focus.scenario:
        return _in_scenario(shown, day, requests_per_day)
    old, new = shown.resolved.workload, _as_workload(shown, day, requests_per_day)
    # The same totals over more requests make each request smaller, in every scenario too.
    factor = (old.requests_per_day or 1) / (requests_per_day or 1)

    def scaled(holder: Workload | Change, *fields: str) -> dict[str, Any]:
        return {field: size * factor for field in fields if (size := getattr(holder, field))}

    def follow(change: Change) -> Change:
        if change.workload != old.name:
            return change
        fields = scaled(change, *_PER_REQUEST)
        if change.requests_per_day:
            fields["requests_per_day"] = requests_per_day and change.requests_per_day / factor
        if change.parts:
            fields["parts"] = [part.but(tokens=part.tokens * factor) for part in change.parts]
            if change.breakpoints is None:
                fields["breakpoints"] = old.breakpoints
        elif old.part_names != new.part_names:
            fields |= {"order": None, "breakpoints": None}
        return change.but(**fields)

    new = new.but(**scaled(old, "other_charges_per_request"))
    return plan.but(
        workloads=replaced(plan.workloads, old.name, new), scenarios=with_each_change(plan, follow)
    )
