"""Builds a before-and-after comparison, and splits its change in cost into parts."""

from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple

from cacheworth.errors import InputError
from cacheworth.model.buckets import price
from cacheworth.model.contract import Contract
from cacheworth.model.findings import Checklist, Comparison, Side

COMPARABLE = ("same_model", "same_tier", "same_kinds_of_task", "same_prompt_sizes", "same_weekdays")
LIKE_PRODUCTION = ("parallel_load", "idle_gaps", "cold_caches", "edited_prompts")
PARTS = ("tasks", "attempts_a_task", "prompt_length", "output_length", "prices", "caching")

SAME_MIX_WITHIN = 0.1
SAME_SIZE_WITHIN = 0.15
SAME_WEEKEND_WITHIN = 0.25
LEAST_TASKS_TO_CUT = 100

Mix = Mapping[str, float]
"""The share of records that has each name. It is empty where a log does not tell."""


class Profile(NamedTuple):
    """Holds one side's totals, and what the log shows of the traffic behind them."""

    side: Side
    currency: str
    models: Mix
    tiers: Mix
    kinds: Mix
    prompt_tokens: float | None
    tasks_by_weekday: tuple[float, ...]
    sample: Checklist
    """It answers only the questions of `LIKE_PRODUCTION`."""


def _same_mix(before: Mix, after: Mix) -> bool | None:
    if not before or not after:
        return None
    moved = sum(abs(before.get(name, 0) - after.get(name, 0)) for name in {*before, *after}) / 2
    return moved <= SAME_MIX_WITHIN


def _same_size(before: float | None, after: float | None) -> bool | None:
    return abs(after / before - 1) <= SAME_SIZE_WITHIN if before and after else None


def _weekdays(profile: Profile) -> set[int]:
    return {day for day, tasks in enumerate(profile.tasks_by_weekday) if tasks}


def shared_weekdays(before: Profile, after: Profile) -> tuple[int, ...]:
    """Gives the days to cut both sides to, or none if they match or too little would be left."""
    shared = _weekdays(before) & _weekdays(after)
    left = min(sum(side.tasks_by_weekday[day] for day in shared) for side in (before, after))
    if _weekdays(before) == _weekdays(after) or left < LEAST_TASKS_TO_CUT:
        return ()
    return tuple(sorted(shared))


def _same_weekdays(before: Profile, after: Profile) -> bool | None:
    """One working day may stand for another, but a weekend may not."""
    weeks = before.tasks_by_weekday, after.tasks_by_weekday
    if not all(map(any, weeks)):
        return None
    weekend_before, weekend_after = (sum(week[5:]) / sum(week) for week in weeks)
    if abs(weekend_before - weekend_after) > SAME_WEEKEND_WITHIN:
        return False
    return _weekdays(before) == _weekdays(after) or None


def of_logs(before: Profile, after: Profile, cut_to: tuple[int, ...] = ()) -> Comparison:
    told = after.sample.but(
        same_model=_same_mix(before.models, after.models),
        same_tier=_same_mix(before.tiers, after.tiers),
        same_kinds_of_task=_same_mix(before.kinds, after.kinds),
        same_prompt_sizes=_same_size(before.prompt_tokens, after.prompt_tokens),
        same_weekdays=_same_weekdays(before, after),
    )
    return Comparison(
        before=before.side,
        after=after.side,
        weekdays=cut_to,
        from_logs=told,
        currency=after.currency,
    )


def of_totals(before: Side, after: Side, contract: Contract, currency: str) -> Comparison:
    if not before.input_tokens or not after.input_tokens:
        raise InputError("Each side needs some input tokens")
    if any((side.attempts or 0) < (side.tasks or 0) for side in (before, after)):
        raise InputError("Every task takes at least one attempt")
    sizes = (side.input_tokens / (side.attempts or 1) for side in (before, after))
    return Comparison(
        before=_priced_by(before, contract),
        after=_priced_by(after, contract),
        from_logs=Checklist(same_prompt_sizes=_same_size(*sizes)),
        currency=currency,
        typed=True,
    )


def same_measurements(first: Comparison, second: Comparison) -> bool:
    """Says whether two comparisons differ only in what a user typed about them."""
    pairs = zip(first.sides, second.sides, strict=True)
    return all(ours.with_accepted(None) == theirs.with_accepted(None) for ours, theirs in pairs)


def _priced_by(side: Side, contract: Contract) -> Side:
    """Prices typed totals. No long-context tier applies to a total."""
    rates, written = contract.rates(), {contract.lifetime_in_use.name: side.written_tokens}
    bill = price(rates, side.ordinary_tokens, written, side.read_tokens, side.output_tokens)
    return side.but(
        input_cost=bill.input,
        output_cost=bill.output,
        input_cost_without_cache=price(rates, side.input_tokens, {}, 0, 0).input,
    )


def split(comparison: Comparison) -> dict[str, float] | None:
    """Splits the change in total cost by giving each of `PARTS` its after value in turn.

    An attempt's other charges count as a price. It needs both sides' tasks and attempts.
    """
    sides = comparison.sides
    if not all(side.tasks and side.attempts and side.cost is not None for side in sides):
        return None

    def each(above: str, below: str) -> list[float]:
        """A ratio that one side lacks is the other's, so that it explains nothing."""
        known = [
            getattr(side, above) / getattr(side, below) for side in sides if getattr(side, below)
        ]
        return [known[0], known[-1]] if known else [0, 0]

    tasks, attempts = [side.tasks or 0 for side in sides], each("attempts", "tasks")
    prompt, output = each("input_tokens", "attempts"), each("output_tokens", "attempts")
    input_price = each("input_cost_without_cache", "input_tokens")
    output_price, other = each("output_cost", "output_tokens"), each("other_charges", "attempts")
    caching = each("input_cost", "input_cost_without_cache")

    def cost(moved: int) -> float:
        side_of = {part: int(place < moved) for place, part in enumerate(PARTS)}
        prices = side_of["prices"]
        attempt = (
            prompt[side_of["prompt_length"]] * input_price[prices] * caching[side_of["caching"]]
            + output[side_of["output_length"]] * output_price[prices]
            + other[prices]
        )
        return tasks[side_of["tasks"]] * attempts[side_of["attempts_a_task"]] * attempt

    costs = [sides[0].cost or 0, *map(cost, range(1, len(PARTS))), sides[1].cost or 0]
    return {
        part: now - was if abs(now - was) > 1e-12 * max(costs) else 0.0
        for part, (was, now) in zip(PARTS, pairwise(costs), strict=True)
    }
