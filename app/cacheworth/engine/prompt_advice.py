"""Finds what a prompt's order, length and way of writing cost. Money is for a day."""

from typing import Any, NamedTuple

from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.layout import CONVERSATION, REQUEST, scopes_of
from cacheworth.engine.resolved import ResolvedWorkload, resolve_change, resolve_today
from cacheworth.model.prompt import SHARED_BY, Part, simple_parts
from cacheworth.model.scenario import Change


class OrderFaults(NamedTuple):
    """Shared text is wasted if it follows text that fewer share, or the last breakpoint."""

    blocker: Part | None
    """This is the first part that narrows who can read some later part."""
    blocked: tuple[Part, ...]
    stranded: tuple[Part, ...]
    """These parts could be read, but no breakpoint lets them."""


def order_faults(resolved: ResolvedWorkload) -> OrderFaults:
    workload = resolved.workload
    parts = workload.ordered_parts
    scopes = scopes_of(parts, workload.turns)
    widest_useless = REQUEST if workload.turns > 1 else CONVERSATION
    blocked = [
        place
        for place, part in enumerate(parts)
        if part.tokens and SHARED_BY.index(part.shared_by) < min(scopes[place], widest_useless)
    ]
    blocker = None
    if blocked:
        scope = scopes[blocked[0]]
        first = scopes.index(scope)
        # A part that grows does its harm to the parts after it, and not to itself.
        grown = SHARED_BY.index(parts[first].shared_by) < scope and parts[first - 1].growth_tokens
        blocker = parts[first - 1 if first and grown else first]
    finds_them = resolved.writes == "prompt" and (
        resolved.set_up.finds_longest_prefix or scopes[-1] != REQUEST
    )
    placed = [place for place, part in enumerate(parts) if part.name in workload.breakpoints]
    stranded = [
        parts[place]
        for place in range(max(placed, default=-1) + 1, len(parts))
        if scopes[place] != REQUEST and parts[place].tokens and not finds_them
    ]
    return OrderFaults(blocker, tuple(parts[place] for place in blocked), tuple(stranded))


class Padding(NamedTuple):
    """Filler makes a prefix long enough to be cached."""

    tokens: float
    saving_per_day: float
    """This is against the bill now, at the present hit rate. It is negative if padding loses."""
    pays_from_hit_rate: float | None


def advise_padding(cost: WorkloadCost) -> Padding | None:
    """It applies to one turn of one size, whose prefix could be read if it were longer."""
    resolved, workload = cost.resolved, cost.resolved.workload
    minimum = resolved.contract.minimum_prefix_tokens
    too_short = minimum and resolved.prefix_tokens and not cost.cacheable_share
    if not (minimum and too_short) or workload.turns > 1 or workload.sizes:
        return None
    if resolved.only_retries_hit:
        return None
    padded_workload = workload.but(
        parts=simple_parts(minimum, resolved.input_tokens - resolved.prefix_tokens),
        order=None,
        breakpoints=("Prefix",),
        prefix_tokens=None,
        token_factor=1,
        output_tokens=resolved.output_tokens,
        writes=resolved.writes,
        hit_rate=resolved.hit_rate,
    )
    padded = cost_of(resolve_today(padded_workload, resolved.named_contract))
    return Padding(
        tokens=minimum - resolved.prefix_tokens,
        saving_per_day=cost.bill.total - padded.bill.total,
        pays_from_hit_rate=padded.hit_rate_for(1 - cost.bill.total / padded.uncached.total),
    )


class DefaultWrites(NamedTuple):
    """Leaving a model's default mode on would add this much to the bill."""

    with_breakpoints: float
    without_breakpoints: float


def cost_of_default_writes(cost: WorkloadCost) -> DefaultWrites | None:
    """It applies where the model writes the whole prompt unless a request says otherwise."""
    resolved, workload = cost.resolved, cost.resolved.workload
    if resolved.contract.default_writes != "prompt" or workload.writes != "prefix":
        return None
    at_this_rate = resolve_today(workload.but(hit_rate=resolved.hit_rate), resolved.named_contract)

    def added(**fields: Any) -> float:
        change = Change(workload=workload.name, writes="prompt", **fields)
        automatic = resolve_change(at_this_rate, change, resolved.named_contract)
        return cost_of(automatic).bill.total - cost.bill.total

    return DefaultWrites(added(), added(breakpoints=(), prefix_tokens=workload.prefix_tokens))
