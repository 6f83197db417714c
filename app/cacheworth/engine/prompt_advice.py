"""What a prompt's order, length and way of writing cost. Money is for a day."""

from typing import NamedTuple

from cacheworth.model.case import Case
from cacheworth.model.editing import reordered
from cacheworth.model.outcome import NO_SAVING, Outcome, day_bill
from cacheworth.model.prompt import Counts, Order, Part


def _cost(case: Case) -> float:
    return day_bill(case, case.hit_rate).total


def _names(parts: list[Part]) -> tuple[str, ...]:
    return tuple(part.name for part in parts)


class OrderAdvice(NamedTuple):
    """The faults' costs add up to what the stable-first order recovers."""

    varying_in_prefix: tuple[Part, ...]
    lacks_breakpoint: bool
    retries_cost: float
    """What it costs that only retries hit, for either reason above."""
    stranded: tuple[Part, ...]
    """Stable parts outside the prefix."""
    stranded_cost: float
    best: Order
    recovered: float


def advise_order(case: Case) -> OrderAdvice:
    layout = case.layout
    assert layout is not None
    prefix = layout.prefix_parts(case.writes)
    kept = [part for part in prefix if part.stable]
    rest = [part for part in layout.parts if part not in kept]
    stranded = [part for part in rest if part.stable]
    varying = [part for part in rest if not part.stable]

    stable_first = Order(before=_names(kept + stranded), after=_names(varying))
    no_breakpoint = Order(before=(), after=stable_first.before + stable_first.after)
    now, mended, sorted_, uncached = (
        _cost(reordered(case, order))
        for order in (
            layout.order,
            Order(before=_names(kept), after=_names(rest)),
            stable_first,
            no_breakpoint,
        )
    )
    # Below break-even, the cheapest breakpoint is none at all.
    drop_breakpoint = uncached < sorted_ * (1 - NO_SAVING)
    return OrderAdvice(
        varying_in_prefix=tuple(part for part in prefix if not part.stable),
        lacks_breakpoint=bool(kept) and not layout.breakpoint and layout.only_retries_hit("prompt"),
        retries_cost=now - mended,
        stranded=tuple(stranded),
        stranded_cost=mended - sorted_,
        best=no_breakpoint if drop_breakpoint else stable_first,
        recovered=_cost(case) - (uncached if drop_breakpoint else sorted_),
    )


class Padding(NamedTuple):
    tokens: float
    saving: float
    """Against the unpadded bill, at this hit rate; negative when padding costs more."""
    pays_from_hit_rate: float | None


def under_minimum(outcome: Outcome) -> bool:
    """Whether a prefix exists but no request's is long enough to be read."""
    return outcome.case.prefix_tokens > 0 and not outcome.cacheable_share


def advise_padding(outcome: Outcome) -> Padding | None:
    """Whether lengthening a single request's prefix to the minimum would pay."""
    case = outcome.case
    minimum = case.contract.minimum_prefix_tokens
    if not minimum or not under_minimum(outcome) or len(case.turns.input) > 1:
        return None
    prompt = Counts(prefix_tokens=minimum, variable_tokens=case.input_tokens - case.prefix_tokens)
    scenario = case.scenario.edited(order=None, prefix_tokens=None, hit_rate=case.hit_rate)
    padded = Outcome.of(Case.of(scenario, case.workload.but(prompt=prompt), case.named_contract))
    now = _cost(case)
    return Padding(
        tokens=minimum - case.prefix_tokens,
        saving=now - _cost(padded.case),
        pays_from_hit_rate=padded.hit_rate_for(1 - now / padded.uncached.total),
    )


class DefaultWritesCost(NamedTuple):
    with_breakpoint: float
    without_breakpoint: float | None
    """None for a conversation, whose turns hit without one."""


def cost_of_default_writes(case: Case) -> DefaultWritesCost | None:
    """What it would add to leave on a model's default of writing the whole prompt."""
    if case.contract.default_writes != "prompt" or case.writes == "prompt" or not case.caching:
        return None
    now, automatic = _cost(case), case.edited(writes="prompt")
    retry_rate = case.layout.retry_rate if case.layout else 0
    single = len(case.turns.input) == 1 and case.prefix_share < 1
    return DefaultWritesCost(
        _cost(automatic) - now, day_bill(automatic, retry_rate).total - now if single else None
    )
