"""Turns a format 1 workload, as one of its scenarios ran it, into format 2's terms."""

from itertools import takewhile
from typing import Any, NamedTuple

from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.prompt import Part
from cacheworth.model.scenario import Change
from cacheworth.model.traffic import Traffic
from cacheworth.model.workload import Workload
from cacheworth.storage.format_1 import (
    Conversation,
    Counts,
    Edits,
    OldPart,
    OldTraffic,
    OldWorkload,
    PartList,
)

_SET_UP = ("contract", "lifetime", "writes", "order", "breakpoints", "prefix_tokens")
_FOLLOWS = {
    "prefix_tokens": ("order", "breakpoints", "writes"),
    "read_discount": ("contract",),
    "write_multiplier": ("contract", "lifetime"),
}


class Run(NamedTuple):
    """A pairing gives these fields. `linked` holds what each detachable one would else be."""

    fields: dict[str, Any]
    linked: dict[str, float]
    mode_when_on: str


def _parts(old: OldWorkload) -> list[Part]:
    prompt = old.prompt
    shared = "tenant" if old.traffic.distinct_prefixes > 1 else "everyone"
    if isinstance(prompt, Counts):
        return [
            Part.checked(name="Prefix", tokens=prompt.prefix_tokens, shared_by=shared),
            Part.checked(name="Rest", tokens=prompt.variable_tokens, shared_by="request"),
        ]
    if isinstance(prompt, PartList):
        return [
            Part.checked(name=p.name, tokens=p.tokens, shared_by=shared if p.stable else "request")
            for p in prompt.parts
        ]
    common = prompt.common_share * prompt.first_turn_tokens
    opening = Part.checked(
        name="Shared opening", tokens=common, shared_by="everyone" if prompt.turns > 1 else shared
    )
    history = Part.checked(
        name="History",
        tokens=prompt.first_turn_tokens - common,
        growth_tokens=prompt.growth_tokens,
        shared_by="conversation",
    )
    return [opening, history] if common else [history]


def _arranged(prompt: PartList, edits: Edits) -> tuple[list[OldPart], int]:
    if edits.order is None:
        return list(prompt.parts), prompt.breakpoint
    by_name, names = {part.name: part for part in prompt.parts}, edits.order.before
    if sorted(names + edits.order.after) != sorted(by_name):
        raise InputError(f"its order must name each part once: {', '.join(by_name)}")
    return [by_name[name] for name in names + edits.order.after], len(names)


def run_of(old: OldWorkload, contract: Contract, edits: Edits) -> Run:
    prompt = old.prompt
    mode = old.writes if edits.writes in (None, "nothing") else edits.writes
    hit_rate = old.hit_rate if edits.hit_rate is None else edits.hit_rate
    prefix_tokens, order = edits.prefix_tokens, [part.name for part in _parts(old)]
    if edits.order and not isinstance(prompt, PartList):
        raise InputError("it has an order, but its workload has no parts")
    if isinstance(prompt, Counts):
        breakpoints, prefix = order[:1], prompt.prefix_tokens
    elif isinstance(prompt, Conversation):
        mode, later = "prompt" if prompt.turns > 1 else mode, prompt.turns - 1
        resent = later * (prompt.first_turn_tokens + (later - 1) / 2 * prompt.growth_tokens)
        breakpoints = order[:-1]
        prefix = (prompt.common_share * prompt.first_turn_tokens + resent) / prompt.turns
    else:
        parts, before = _arranged(prompt, edits)
        order, automatic = [part.name for part in parts], mode == "prompt" and not before
        in_prefix = list(takewhile(lambda p: p.stable, parts)) if automatic else parts[:before]
        breakpoints, prefix = order[:before][-1:], sum(part.tokens for part in in_prefix)
        all_stable = all(part.stable for part in (parts if automatic else in_prefix))
        if not all_stable and not isinstance(edits.hit_rate, float):
            hit_rate = prompt.retry_rate
        # Format 2 counts later shared parts into an automatic mode's prefix. This keeps the old.
        stranded = any(part.stable for part in parts[len(in_prefix) :])
        if prefix_tokens is None and mode == "prompt" and stranded:
            prefix_tokens = prefix
    name = edits.lifetime or contract.lifetime_in_use.name
    fields = {
        "contract": contract.name,
        "lifetime": name,
        "writes": "nothing" if edits.writes == "nothing" else mode,
        "order": tuple(order),
        "breakpoints": tuple(breakpoints),
        "prefix_tokens": prefix_tokens,
        "hit_rate": hit_rate,
        "read_discount": edits.read_discount,
        "write_multiplier": edits.write_multiplier,
        "requests_per_day": edits.requests_per_day or old.requests_per_day,
        "output_tokens": old.output_tokens if edits.output_tokens is None else edits.output_tokens,
    }
    linked = {
        "prefix_tokens": prefix,
        "read_discount": contract.read_discount,
        "write_multiplier": contract.lifetime_named(name).write_multiplier,
    }
    return Run(fields, linked, mode)


def today_of(old: OldWorkload, run: Run, *, uses_traffic: bool) -> Workload:
    prompt, spread = old.prompt, old.traffic
    by_name = {part.name: part for part in _parts(old)}
    traffic = Traffic(
        active_hours=spread.active_hours,
        tenants=spread.distinct_prefixes,
        routing_loss=spread.routing_loss,
    )
    return Workload.checked(
        **run.fields | {"order": None},
        name=old.name,
        parts=[by_name[name] for name in run.fields["order"]],
        writes_when_on=run.mode_when_on if run.fields["writes"] == "nothing" else None,
        turns=prompt.turns if isinstance(prompt, Conversation) else 1,
        retry_rate=prompt.retry_rate if isinstance(prompt, PartList) else 0,
        pooled=isinstance(prompt, Counts) and prompt.pooled,
        prefix_known=not isinstance(prompt, Counts) or prompt.prefix_known,
        batch=old.batch,
        other_charges_per_request=old.other_charges_per_request,
        included=old.proposed,
        measured_from=old.measured_from,
        notes=old.notes,
        traffic=traffic if uses_traffic or spread != OldTraffic() else None,
    )


def change_between(name: str, today: Run, run: Run) -> Change:
    """Format 2 converts an inherited hit rate, so a change of set-up must state its own."""
    differing = {field for field, value in run.fields.items() if value != today.fields[field]}
    stated = set(differing)
    if "contract" in differing:
        stated.add("lifetime")
    if differing & set(_SET_UP):
        stated.add("hit_rate")
    fields = {field: run.fields[field] for field in stated}
    if run.fields["writes"] == "nothing" and run.mode_when_on != today.mode_when_on:
        fields |= {"writes": "nothing", "writes_when_on": run.mode_when_on}
        fields["hit_rate"] = run.fields["hit_rate"]
    for field, causes in _FOLLOWS.items():
        own, inherited = run.fields[field], today.fields[field]
        if field in differing or (inherited is not None and differing & set(causes)):
            fields[field] = run.linked[field] if own is None else own
    return Change.checked(workload=name, **fields)
