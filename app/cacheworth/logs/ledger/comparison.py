"""Before against after: the checklist, the split of the change, and the grounds of the verdict."""

from collections.abc import Mapping
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from cacheworth.errors import InputError
from cacheworth.model.buckets import price
from cacheworth.model.contract import Contract
from cacheworth.model.findings import Checklist, Comparison, Side, Verdict
from cacheworth.model.outcome import change_between

COMPARABLE = ("same_model", "same_tier", "same_kinds_of_task", "same_prompt_sizes")
LIKE_PRODUCTION = ("parallel_load", "idle_gaps", "cold_caches", "edited_prompts")
PARTS = ("tasks", "attempts_a_task", "prompt_length", "output_length", "prices", "caching")

SAME_MIX_WITHIN = 0.1
SAME_SIZE_WITHIN = 0.15
COMPLETE_WITHIN = 0.01

Mix = Mapping[str, float]
"""The share of records that has each name. It is empty where a log does not tell."""


class Profile(NamedTuple):
    """One side as a log tells it."""

    side: Side
    currency: str
    models: Mix
    tiers: Mix
    kinds: Mix
    prompt_tokens: float | None
    sample: Checklist
    """Only the questions of `LIKE_PRODUCTION`."""


def _same_mix(before: Mix, after: Mix) -> bool | None:
    if not before or not after:
        return None
    moved = sum(abs(before.get(name, 0) - after.get(name, 0)) for name in {*before, *after}) / 2
    return moved <= SAME_MIX_WITHIN


def _same_size(before: float | None, after: float | None) -> bool | None:
    return abs(after / before - 1) <= SAME_SIZE_WITHIN if before and after else None


def of_logs(before: Profile, after: Profile) -> Comparison:
    told = after.sample.but(
        same_model=_same_mix(before.models, after.models),
        same_tier=_same_mix(before.tiers, after.tiers),
        same_kinds_of_task=_same_mix(before.kinds, after.kinds),
        same_prompt_sizes=_same_size(before.prompt_tokens, after.prompt_tokens),
    )
    return Comparison(before=before.side, after=after.side, from_logs=told, currency=after.currency)


def of_totals(before: Side, after: Side, contract: Contract, currency: str) -> Comparison:
    if not before.input_tokens or not after.input_tokens:
        raise InputError("Each side needs some input tokens")
    if any((one.attempts or 0) < (one.tasks or 0) for one in (before, after)):
        raise InputError("Every task takes at least one attempt")
    sizes = (one.input_tokens / (one.attempts or 1) for one in (before, after))
    return Comparison(
        before=_priced_by(before, contract),
        after=_priced_by(after, contract),
        from_logs=Checklist(same_prompt_sizes=_same_size(*sizes)),
        currency=currency,
        typed=True,
    )


def same_measurements(one: Comparison, other: Comparison) -> bool:
    """Whether they differ only in what a user says about them."""
    pairs = (one.before, other.before), (one.after, other.after)
    return all(a.but(accepted=None) == b.but(accepted=None) for a, b in pairs)


def _priced_by(side: Side, contract: Contract) -> Side:
    """Typed totals with their costs. They are totals, so no long-context tier applies."""
    rates, written = contract.rates(), {contract.lifetime_in_use.name: side.written_tokens}
    bill = price(rates, side.ordinary_tokens, written, side.read_tokens, side.output_tokens)
    return side.but(
        input_cost=bill.input,
        output_cost=bill.output,
        input_cost_without_cache=price(rates, side.input_tokens, {}, 0, 0).input,
    )


def change(comparison: Comparison) -> float | None:
    """In cost per accepted task. Positive is dearer."""
    before, after = (one.cost_per_accepted_task for one in (comparison.before, comparison.after))
    return None if before is None or after is None else change_between(before, after)


def split(comparison: Comparison) -> dict[str, float] | None:
    """The change in total cost, as each of `PARTS` takes its after value in turn.

    Other charges an attempt count as a price. It takes both sides' tasks and attempts.
    """
    sides = comparison.before, comparison.after
    if not all(one.tasks and one.attempts and one.cost is not None for one in sides):
        return None

    def each(above: str, below: str) -> list[float]:
        """A ratio that one side lacks is the other's, so that it explains nothing."""
        known = [getattr(one, above) / getattr(one, below) for one in sides if getattr(one, below)]
        return [known[0], known[-1]] if known else [0, 0]

    tasks, attempts = [one.tasks or 0 for one in sides], each("attempts", "tasks")
    prompt, output = each("input_tokens", "attempts"), each("output_tokens", "attempts")
    input_price = each("input_cost_without_cache", "input_tokens")
    output_price, other = each("output_cost", "output_tokens"), each("other_charges", "attempts")
    caching = each("input_cost", "input_cost_without_cache")

    def cost(moved: int) -> float:
        t, a, i, o, p, c = (int(part < moved) for part in range(len(PARTS)))
        attempt = prompt[i] * input_price[p] * caching[c] + output[o] * output_price[p] + other[p]
        return tasks[t] * attempts[a] * attempt

    costs = [sides[0].cost or 0, *map(cost, range(1, len(PARTS))), sides[1].cost or 0]
    return {
        part: now - was if abs(now - was) > 1e-12 * max(costs) else 0.0
        for part, (was, now) in zip(PARTS, pairwise(costs), strict=True)
    }


class Ground(Enum):
    """Why the verdict is what it is, in the order in which it is decided."""

    NOT_COMPARABLE = auto()
    COST_INCOMPLETE = auto()
    ACCEPTED_UNKNOWN = auto()
    TOO_FEW = auto()
    RATE_UNKNOWN = auto()
    ACCEPTANCE_FELL = auto()
    NOT_CHEAPER = auto()
    CHEAPER = auto()

    @property
    def verdict(self) -> Verdict:
        if self is Ground.CHEAPER:
            return "adopt"
        return "inspect" if self in (Ground.ACCEPTANCE_FELL, Ground.NOT_CHEAPER) else "provisional"


def ground(comparison: Comparison) -> Ground:
    before, after = comparison.before, comparison.after
    if any(comparison.answer(question) is False for question in COMPARABLE):
        return Ground.NOT_COMPARABLE
    if max(before.left_out_share, after.left_out_share) > COMPLETE_WITHIN:
        return Ground.COST_INCOMPLETE
    if before.accepted is None or after.accepted is None:
        return Ground.ACCEPTED_UNKNOWN
    if min(before.accepted, after.accepted) < comparison.least_accepted:
        return Ground.TOO_FEW
    if before.acceptance_rate is None or after.acceptance_rate is None:
        return Ground.RATE_UNKNOWN
    if after.acceptance_rate < before.acceptance_rate - 1e-12:
        return Ground.ACCEPTANCE_FELL
    return Ground.CHEAPER if (change(comparison) or 0) < 0 else Ground.NOT_CHEAPER
