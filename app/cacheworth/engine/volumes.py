"""Estimates what each lifetime would save at other volumes, and where the winner changes."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cacheworth.engine.cost import cost_of
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.engine.set_ups import NEGLIGIBLE, Rules, Variants
from cacheworth.model.contract import Lifetime
from cacheworth.model.inputs import Input

_POINTS_PER_DECADE = 5
_DECADES_BELOW, _DECADES_ABOVE = 3, 2
_HIGHEST_POWER = 12
_BISECTIONS = 7


class VolumeCurve(NamedTuple):
    """One lifetime, with no pings, saves these shares at the sweep's volumes."""

    lifetime: Lifetime
    savings: list[float]
    saving_now: float


class Flip(NamedTuple):
    """The cheapest lifetime changes at this volume. None stands for no cache."""

    requests_per_day: float
    saving: float
    below: Lifetime | None
    above: Lifetime | None


class VolumeSweep(NamedTuple):
    """Every hit rate here is estimated from traffic, whatever rate the workload was given."""

    requests_per_day: float
    powers: list[float]
    """Each volume is ten to one of these powers."""
    curves: list[VolumeCurve]
    flips: list[Flip]


def _saving(resolved: ResolvedWorkload, power: float) -> float:
    return cost_of(resolved.moved(Input.REQUESTS_PER_DAY, 10**power)).saving


def _winner(options: list[ResolvedWorkload], savings: list[float]) -> Lifetime | None:
    """Among lifetimes that save as much, the cheapest write wins, because it risks least."""
    enough = max(savings) - NEGLIGIBLE
    close = [each.lifetime for each, share in zip(options, savings, strict=True) if share >= enough]
    return min(close, key=lambda lifetime: lifetime.write_multiplier) if enough > 0 else None


def _flips(
    options: list[ResolvedWorkload], powers: list[float], savings: list[list[float]]
) -> Iterator[Flip]:
    winners = [_winner(options, at_power) for at_power in savings]
    for (low, below), (high, above) in pairwise(zip(powers, winners, strict=True)):
        if below != above:
            for _ in range(_BISECTIONS):
                middle = (low + high) / 2
                there = [_saving(option, middle) for option in options]
                low, high = (middle, high) if _winner(options, there) == below else (low, middle)
            yield Flip(float(f"{10**middle:.2g}"), max(*there, 0), below, above)


def sweep_volumes(variants: Variants, rules: Rules) -> VolumeSweep | None:
    """It gives None where traffic allows no estimate."""
    now = variants.now
    requests = now.workload.requests_per_day
    options = [
        variants.candidate(
            lifetime=lifetime.name,
            keep_alive_minutes=0,
            writes=variants.mode_for(lifetime, rules),
            hit_rate="traffic",
        ).resolved
        for lifetime in now.named_contract.lifetimes
        if requests and lifetime.minutes and lifetime.read_renews is not None
    ]
    if not (requests and options) or now.only_retries_hit or not cost_of(now).cacheable_share:
        return None
    power = math.log10(requests)
    low = max(math.floor(power) - _DECADES_BELOW, min(math.floor(power), 0))
    high = min(math.floor(power) + _DECADES_ABOVE, _HIGHEST_POWER)
    steps = range((high - low) * _POINTS_PER_DECADE + 1)
    powers = [low + step / _POINTS_PER_DECADE for step in steps]
    savings = [[_saving(option, power) for option in options] for power in powers]
    curves = [
        VolumeCurve(option.lifetime, list(shares), cost_of(option).saving)
        for option, shares in zip(options, zip(*savings, strict=True), strict=True)
    ]
    return VolumeSweep(requests, powers, curves, list(_flips(options, powers, savings)))
