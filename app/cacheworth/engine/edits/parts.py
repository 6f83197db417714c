"""Edits a prompt's parts, and keeps every order and breakpoint that names them whole."""

from collections.abc import Iterable, Mapping
from typing import Any

from cacheworth.engine.edits.inputs import goes_to_today, rate_to_store, set_fields
from cacheworth.engine.edits.names import free_name, replaced
from cacheworth.engine.edits.workloads import with_each_change
from cacheworth.engine.evaluation import Focus, resolve
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import Part
from cacheworth.model.scenario import Change
from cacheworth.model.workload import CarriedRate, SetUp, Workload

_NEW_PART_TOKENS = 100


def _following(
    holder: Workload | Change | SetUp, parts: list[Part], renamed: Mapping[str, str]
) -> dict[str, Any]:
    """Gives the fields that name parts, once parts have been added, removed or renamed."""
    names = [part.name for part in parts]

    def kept(old: Iterable[str]) -> list[str]:
        return [new for name in old if (new := renamed.get(name, name)) in names]

    fields: dict[str, Any] = {}
    if holder.order is not None:
        fields["order"] = tuple(dict.fromkeys([*kept(holder.order), *names]))
    if holder.breakpoints is not None:
        fields["breakpoints"] = tuple(kept(holder.breakpoints))
    if not isinstance(holder, SetUp) and isinstance(rate := holder.hit_rate, CarriedRate):
        given_for = rate.given_for.but(**_following(rate.given_for, parts, renamed))
        fields["hit_rate"] = rate.but(given_for=given_for)
    return fields


def set_parts(
    plan: Plan,
    focus: Focus,
    parts: list[Part],
    renamed: Mapping[str, str] = {},
    *,
    override: bool = False,
) -> Plan:
    """`renamed` maps old names to new ones. Parts are a fact, so they change Today by default."""
    if not parts:
        raise InputError("A prompt needs at least one part")
    if focus.scenario and (override or not goes_to_today(plan, focus, "parts")):
        shown = resolve(plan, focus.workload, plan.change(*focus)).workload
        fields = _following(shown.but(order=shown.part_names, hit_rate=0), parts, renamed)
        return set_fields(plan, focus, override=True, parts=tuple(parts), **fields)

    before = resolve(plan, focus.workload)
    old = before.workload
    same_sizes = [part.tokens for part in old.parts] == [part.tokens for part in parts]
    today = old.but(
        parts=parts,
        prefix_tokens=old.prefix_tokens if same_sizes else None,
        **_following(old, parts, renamed),
    )
    if not renamed and not isinstance(old.hit_rate, CarriedRate):
        today = today.but(hit_rate=rate_to_store(before, plan, today))

    def follow(change: Change) -> Change:
        if change.workload != old.name:
            return change
        if change.parts is None:
            return change.but(**_following(change, parts, renamed))
        if [part.name for part in parts] == [part.name for part in old.parts]:
            return change
        # A scenario with its own parts can no longer take their names from Today.
        own = resolve(plan, old.name, change).workload
        return change.but(order=own.part_names, breakpoints=own.breakpoints)

    return plan.but(
        workloads=replaced(plan.workloads, old.name, today),
        scenarios=with_each_change(plan, follow),
    )


def _shown(plan: Plan, focus: Focus) -> Workload:
    return resolve(plan, focus.workload, plan.change(*focus)).workload


def add_part(plan: Plan, focus: Focus) -> Plan:
    parts = _shown(plan, focus).parts
    name = free_name("New part", (part.name for part in parts))
    return set_parts(
        plan, focus, [*parts, Part(name=name, tokens=_NEW_PART_TOKENS, shared_by="request")]
    )


def edit_part(plan: Plan, focus: Focus, part_name: str, /, **changes: Any) -> Plan:
    parts = list(_shown(plan, focus).parts)
    place = [part.name for part in parts].index(part_name)
    parts[place] = new = parts[place].but(**changes)
    return set_parts(plan, focus, parts, {part_name: new.name} if new.name != part_name else {})


def delete_part(plan: Plan, focus: Focus, part_name: str) -> Plan:
    parts = [part for part in _shown(plan, focus).parts if part.name != part_name]
    return set_parts(plan, focus, parts)


def move_part(plan: Plan, focus: Focus, part_name: str, place: int) -> Plan:
    """A breakpoint moves with the part that it follows."""
    order = [name for name in _shown(plan, focus).part_names if name != part_name]
    order.insert(max(place, 0), part_name)
    return set_fields(plan, focus, order=tuple(order))


def set_breakpoint(plan: Plan, focus: Focus, part_name: str, placed: bool) -> Plan:
    shown = _shown(plan, focus)
    names = {*shown.breakpoints, part_name} if placed else set(shown.breakpoints) - {part_name}
    return set_fields(plan, focus, breakpoints=tuple(n for n in shown.part_names if n in names))


def copy_for_each_tenant(plan: Plan, focus: Focus, *, override: bool = False) -> Plan:
    """Gives each tenant its own copy of every part that everyone shared."""
    parts = [
        part.but(shared_by="tenant") if part.shared_by == "everyone" else part
        for part in _shown(plan, focus).parts
    ]
    return set_parts(plan, focus, parts, override=override)
