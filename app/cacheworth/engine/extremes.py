"""Finds the worst and the best that a workload can do within its ranges.

Most inputs can cut either way, since a longer prefix or more traffic deepens a loss. So every
corner of the ranges is priced, along with the places between the ends where a curve can turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.drivers import TERMS, Driver, can_move
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.gain import WorkloadGain
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.errors import InputError
from cacheworth.model.inputs import Input, Range

_VOLUME_SAMPLES = 12
_MOST_STEPS = 8
_HAIR = 1e-7


def _prefix_steps(resolved: ResolvedWorkload) -> list[float]:
    """Gives the prefix shares on each side of the minimum, where the bill jumps."""
    own, minimum = resolved.prefix_share, resolved.contract.minimum_prefix_tokens or 0
    steps = [
        own * minimum / prefix
        if prefix >= minimum
        else own + (1 - own) * (minimum - prefix) / (size - prefix)
        for prefix, size in zip(resolved.turns.prefix, resolved.turns.input, strict=True)
        if 0 < minimum <= size
    ][:_MOST_STEPS]
    return [*steps, *(step * (1 - _HAIR) for step in steps)]


def _values_to_try(driver: Driver, gain: WorkloadGain) -> list[float]:
    low, high, changed = driver.low, driver.high, gain.changed.resolved
    inner = []
    if driver.which is Input.PREFIX_SHARE:
        inner = [driver.value, *_prefix_steps(changed)]
    elif driver.which is Input.REQUESTS_PER_DAY:
        estimated = Origin.TRAFFIC in (changed.rate.origin, gain.today.resolved.rate.origin)
        # Thin traffic misses, so the deepest loss can lie between the ends.
        steps = range(1, _VOLUME_SAMPLES) if estimated else ()
        inner = [driver.value, *(low * (high / low) ** (n / _VOLUME_SAMPLES) for n in steps)]
    elif driver.moves_today and driver.which is not Input.OUTPUT_SHARE:
        # The gain turns where a cache starts to lose, since it would then be switched off.
        turns = (cost.break_even_hit_rate or 0 for cost in (gain.today, gain.changed))
        inner = [driver.value, *(turns if driver.which is Input.HIT_RATE else ())]
    return [low, high, *(value for value in inner if low < value < high)]


def possible_gains(gain: WorkloadGain, drivers: Sequence[Driver]) -> list[WorkloadGain]:
    """Prices a workload at each combination of its drivers' values that could be an extreme."""
    gains = [gain]
    # A typed hit rate must come after the volume, which would estimate the rate again.
    for driver in sorted(drivers, key=lambda driver: driver.which is Input.HIT_RATE):
        if gain.name in driver.workloads:
            values = _values_to_try(driver, gain)
            gains = [driver.moved(each, value, gain) for each in gains for value in values]
    return gains


class Band(NamedTuple):
    """The saving, as a share of the bill, lies in this band within a workload's ranges."""

    corners: Sequence[WorkloadCost]
    hit_rates: tuple[float, float]
    lowest: tuple[float, float]
    """This is a hit rate and its saving, and so is `highest`."""
    highest: tuple[float, float]

    def at(self, hit_rate: float) -> tuple[float, float]:
        savings = [corner.saving_at(hit_rate) for corner in self.corners]
        return min(savings), max(savings)


def _corners(resolved: ResolvedWorkload, ranges: list[Range]) -> list[WorkloadCost]:
    """A higher discount and a cheaper write always help, so the terms need only two corners."""
    terms = [span for span in ranges if span.input in TERMS]
    corners = []
    for helps in (False, True) if terms else (False,):
        corner = resolved
        for span in terms:
            high = helps == (span.input is Input.READ_DISCOUNT)
            corner = corner.moved(span.input, span.high if high else span.low)
        corners.append(corner)
    for span in ranges:
        if span.input not in (*TERMS, Input.HIT_RATE):
            ends = (span.low, span.high)
            corners = [corner.moved(span.input, end) for corner in corners for end in ends]
    return [cost_of(corner) for corner in corners]


def band(evaluation: Evaluation) -> Band | None:
    """A scenario has Today's range for each input that it has not changed."""
    resolved, change = evaluation.resolved, evaluation.change
    changed = change.fields if change else {}
    inherited = [span for span in resolved.workload.ranges if span.input.field not in changed]
    spans = {
        span.input: span
        for span in (*inherited, *(change.ranges if change else ()))
        if can_move(resolved, span.input)
    }
    if not spans:
        return None
    try:
        corners = _corners(resolved, list(spans.values()))
    except InputError:
        # An output share can stand for more tokens than a plan may hold.
        return None
    hits = spans.get(Input.HIT_RATE)
    points = [
        (hit_rate, corner.saving_at(hit_rate))
        for corner in corners
        for hit_rate in ((hits.low, hits.high) if hits else (corner.resolved.hit_rate,))
    ]
    by_saving = sorted(points, key=lambda point: point[1])
    return Band(corners, (min(points)[0], max(points)[0]), by_saving[0], by_saving[-1])
