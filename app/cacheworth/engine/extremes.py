"""The worst and the best that one case can do within its ranges.

A higher discount and a cheaper write always help. Any other input can cut either way: a longer
prefix or more traffic deepens a loss. So every corner of those is priced.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.payback import follows_traffic, monthly_savings
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.scenario import EDIT_OF, Input, Range, Scenario
from cacheworth.model.workload import Workload

TERMS = (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER)

_SAMPLES = 16
_REFINEMENTS = 5
_MOST_STEPS = 16
_HAIR = 1e-7


def can_move(resolved: ResolvedWorkload, which: Input) -> bool:
    if which is Input.REQUESTS_PER_DAY:
        return resolved.workload.requests_per_day is not None
    return which is not Input.OUTPUT_SHARE or resolved.contract.output_price > 0


def _prefix_shares(resolved: ResolvedWorkload, span: Range) -> list[float]:
    """The saving is a straight line in the tokens that can be read, and those never fall as the
    prefix grows, even at the minimum's step. So the ends are the extremes, unless turns are
    priced in different tiers and pull opposite ways."""
    if all(group.rates == resolved.groups[0].rates for group in resolved.groups):
        return [span.low, span.high]
    turns = resolved.linked(Input.PREFIX_SHARE).turns
    own, minimum = (
        turns.mean_prefix / turns.mean_input,
        resolved.contract.minimum_prefix_tokens or 0,
    )
    steps = [
        own * minimum / prefix
        if prefix >= minimum
        else own + (1 - own) * (minimum - prefix) / (size - prefix)
        for prefix, size in zip(*turns, strict=True)
        if 0 < minimum <= size
    ]
    steps = [step for step in steps if span.low < step <= span.high][:_MOST_STEPS]
    inner = [own, *steps, *(step * (1 - _HAIR) for step in steps)]
    return [span.low, span.high, *(share for share in inner if span.low < share < span.high)]


def _corners(
    resolved: ResolvedWorkload, ranges: Iterable[Range], *, best: bool
) -> list[WorkloadCost]:
    cases = [resolved]
    # The terms come first, while there is still one case to move.
    for span in sorted(ranges, key=lambda one: one.input not in TERMS):
        if span.input in TERMS:
            values = [span.high if best == (span.input is Input.READ_DISCOUNT) else span.low]
        elif span.input is Input.PREFIX_SHARE:
            values = _prefix_shares(resolved, span)
        else:
            values = [span.low, span.high]
        if can_move(resolved, span.input):
            cases = [one.moved(span.input, value) for one in cases for value in values]
    return [WorkloadCost.of(one) for one in cases]


def _peak(height: Callable[[float], float], low: float, high: float) -> float:
    """Where a smooth curve is highest, sought on a log scale."""
    for _ in range(_REFINEMENTS):
        points: list[float] = [low * (high / low) ** (n / _SAMPLES) for n in range(_SAMPLES)] + [
            high
        ]
        top = max(range(len(points)), key=lambda n: height(points[n]))
        low, high = points[max(top - 1, 0)], points[min(top + 1, _SAMPLES)]
    return points[top]


@lru_cache(maxsize=1024)
def extreme(
    resolved: ResolvedWorkload,
    ranges: tuple[Range, ...],
    multiples: tuple[float, ...],
    *,
    best: bool,
) -> WorkloadCost:
    """The outcome that saves the most or the least money over months of this traffic."""

    def merit(cost: WorkloadCost, scale: float = 1) -> float:
        saved = sum(monthly_savings(cost, [scale * multiple for multiple in multiples]))
        return saved if best else -saved

    def at_extreme_volume(cost: WorkloadCost, span: Range) -> WorkloadCost:
        today = cost.resolved.requests_per_day
        volume = max((span.low, span.high), key=lambda n: merit(cost, n / today))
        # Thin traffic misses, so the deepest loss can lie between the ends.
        if follows_traffic(cost):
            volume = _peak(lambda n: merit(cost, n / today), span.low, span.high)
        return WorkloadCost.of(cost.resolved.moved(Input.REQUESTS_PER_DAY, volume))

    spans = {one.input: one for one in ranges if can_move(resolved, one.input)}
    # Output costs the same with and without a cache.
    spans.pop(Input.OUTPUT_SHARE, None)
    volumes = spans.pop(Input.REQUESTS_PER_DAY, None)
    outcomes = _corners(resolved, spans.values(), best=best)
    if volumes:
        outcomes = [at_extreme_volume(one, volumes) for one in outcomes]
    return max(outcomes, key=merit)


class Band(NamedTuple):
    """The saving, as a share of the bill, within a scenario's ranges."""

    worst: Sequence[WorkloadCost]
    best: Sequence[WorkloadCost]
    hit_rates: tuple[float, float]
    lowest: tuple[float, float]
    """A hit rate and its saving; so is `highest`."""
    highest: tuple[float, float]

    def at(self, hit_rate: float) -> tuple[float, float]:
        return (
            min(one.saving_at(hit_rate) for one in self.worst),
            max(one.saving_at(hit_rate) for one in self.best),
        )


@lru_cache(maxsize=4)
def _band_corners(
    scenario: Scenario, workload: Workload, contract: Contract
) -> tuple[list[WorkloadCost], list[WorkloadCost]]:
    resolved = ResolvedWorkload.of(scenario, workload, contract)
    ranges = [one for one in scenario.ranges if one.input is not Input.HIT_RATE]
    return _corners(resolved, ranges, best=False), _corners(resolved, ranges, best=True)


def band(resolved: ResolvedWorkload) -> Band | None:
    spans = {one.input: one for one in resolved.scenario.ranges if can_move(resolved, one.input)}
    if not spans:
        return None
    hits = spans.get(Input.HIT_RATE)
    linked = hits is None and resolved.origin(Input.HIT_RATE) is Origin.TRAFFIC
    # Edits that the corners do not depend on are cleared, so a drag finds them already priced.
    cleared: dict[str, object] = {EDIT_OF[which]: None for which in spans}
    cleared["hit_rate"] = "traffic" if linked else 0.0
    scenario = resolved.scenario.edited(**cleared)
    try:
        worst, best = _band_corners(scenario, resolved.workload, resolved.named_contract)
    except InputError:
        # An output share can stand for more tokens than a plan may hold.
        return None
    points = [
        (hit_rate, one.saving_at(hit_rate))
        for one in (*worst, *best)
        for hit_rate in (
            (hits.low, hits.high) if hits else ((one.resolved if linked else resolved).hit_rate,)
        )
    ]
    by_saving = sorted(points, key=lambda point: point[1])
    return Band(worst, best, (min(points)[0], max(points)[0]), by_saving[0], by_saving[-1])
