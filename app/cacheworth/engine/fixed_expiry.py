"""Where a read does not renew an entry, it lasts one lifetime from the request that wrote it."""

import math
from functools import lru_cache

import numpy as np

from cacheworth.engine.arrivals import (
    CELL_MINUTES,
    CELLS,
    DAY_MINUTES,
    Floats,
    Pauses,
    Tenants,
    active_cells,
    round_the_clock,
)

_STEPS_IN_A_LIFETIME = 48
_LIFETIMES_IN_A_LONG_DAY = 6
_WAIT_POINTS = 64
_SETTLING_DAYS, _COUNTED_DAYS = 2, 12
# The table of a day's writes runs over these numbers of requests in a lifetime.
_LOADS = np.geomspace(1e-3, 1e4, 57)


@lru_cache(maxsize=256)
def turns_that_miss_alone(pauses: Pauses, turns: int, minutes: float) -> tuple[float, ...]:
    """Gives each turn's chance of a miss, in a conversation that shares with no other."""
    if not pauses.spread:
        cycle = int(minutes / pauses.median_minutes + 1e-9) + 1
        return tuple(float(turn % cycle == 0) for turn in range(turns))
    steps, sample = 4 * _STEPS_IN_A_LIFETIME, pauses.sample()
    whole, beyond = np.divmod(sample[sample <= minutes] / minutes * steps, 1)
    places = np.r_[whole, whole + 1].astype(int)
    pause = np.bincount(places, np.r_[1 - beyond, beyond], steps + 2) / len(sample)
    ages, misses = np.r_[1.0, np.zeros(steps)], [1.0]
    for _ in range(turns - 1):
        ages = np.convolve(ages, pause)[: steps + 1]
        misses.append(max(1 - float(ages.sum()), 0.0))
        ages[0] += misses[-1]
    return tuple(misses)


@lru_cache(maxsize=256)
def busy_minutes(active_minutes: float, pauses: Pauses, weights: tuple[float, ...]) -> float:
    """Later turns run on past the active hours. This is an even window, as crowded on average."""
    if len(weights) == 1 or active_minutes >= DAY_MINUTES:
        return active_minutes
    sample = pauses.sample()
    pause = round_the_clock(sample, np.full(len(sample), 1 / len(sample)))
    starts = np.fft.rfft(active_cells(active_minutes))
    requests = np.fft.irfft(starts * np.polyval(weights[::-1], pause), CELLS)
    shares = (requests / requests.sum()).clip(1e-300)
    return min(math.exp(-float(shares @ np.log(shares))) * CELL_MINUTES, DAY_MINUTES)


@lru_cache(maxsize=64)
def _cold_by_load(active_minutes: float, minutes: float) -> Floats:
    """Steps through a few days, because so few lifetimes fit in one that each of them counts."""
    starts_cold = minutes <= DAY_MINUTES - active_minutes
    step = minutes / _STEPS_IN_A_LIFETIME
    settling = 0 if starts_cold else _SETTLING_DAYS * max(DAY_MINUTES, minutes)
    end = active_minutes if starts_cold else settling + _COUNTED_DAYS * max(DAY_MINUTES, minutes)
    edges = np.arange(math.ceil(end / step) + 1) * step
    days, time_of_day = np.divmod(np.minimum(edges, end), DAY_MINUTES)
    active = np.diff(days * active_minutes + np.minimum(time_of_day, active_minutes))
    chances = -np.expm1(-np.outer(active / minutes, _LOADS))
    writes, cold = np.zeros_like(chances), np.ones_like(_LOADS)
    for now, chance in enumerate(chances):
        # An entry expires in the middle of a step, on average, so half of them see this one.
        expired = writes[now - _STEPS_IN_A_LIFETIME] / 2 if now >= _STEPS_IN_A_LIFETIME else 0.0
        writes[now] = (cold + expired) * chance
        cold += 2 * expired - writes[now]
    counted = edges[:-1] >= settling
    shares: Floats = writes[counted].sum(axis=0) / (active[counted].sum() / minutes * _LOADS)
    return shares


def cold_share(requests_per_minute: Floats, active_minutes: float, minutes: float) -> Floats:
    """Gives the share of random requests that find the entry expired, and write it."""
    load = requests_per_minute * minutes
    steady = 1 / (1 + load)
    night_minutes = DAY_MINUTES - active_minutes
    if not night_minutes:
        return steady
    if active_minutes >= _LIFETIMES_IN_A_LONG_DAY * minutes:
        # The first entry of the morning comes early, which adds up to half a write a day.
        early = load * steady**2 / 2 * min(minutes, night_minutes) / active_minutes
        return steady + early
    # The table holds the ratio to the steady share, which levels off at both of its ends.
    ratios = _cold_by_load(active_minutes, minutes) * (1 + _LOADS)
    return steady * np.interp(np.log(load.clip(1e-300)), np.log(_LOADS), ratios)


def _slowdown(load: float, tenants: Tenants) -> float:
    """Gives the share of its writes that an opening keeps when tenants have longer entries.

    The tenant who wrote the opening loses its own entry at the same moment. Any other may still
    have one, and does not ask for the opening until that expires too. Times are in lifetimes.
    """
    waits = np.geomspace(1e-3 / load, 20 / load + 2, _WAIT_POINTS)
    loads = load * tenants.share_of_each[:, None]
    # These are the logs of the chance that a tenant has written nothing by the end of each wait.
    silent = np.log1p(loads * (1 - waits).clip(0)) - np.log1p(loads) - loads * (waits - 1).clip(0)
    all_silent = (tenants.share_of_band / tenants.share_of_each) @ silent
    unwritten = tenants.share_of_band @ np.exp(all_silent - silent - loads * waits)
    delay = float(np.trapezoid(unwritten - np.exp(-load * waits), waits))
    return (1 + load) / (1 + load + load * delay)


def opening_cold_share(
    requests_per_minute: float, tenants: Tenants, active_minutes: float, minutes: float
) -> float:
    """Gives the share of requests that write everyone's opening, and their tenant's entry too."""
    alone = float(cold_share(np.array([requests_per_minute]), active_minutes, minutes)[0])
    # The first request after a long night finds every entry cold, so nothing delays its write.
    a_day, starts_cold = (
        requests_per_minute * active_minutes,
        minutes <= DAY_MINUTES - active_minutes,
    )
    mornings = min(-math.expm1(-a_day) / a_day, alone) if starts_cold else 0.0
    return mornings + (alone - mornings) * _slowdown(requests_per_minute * minutes, tenants)


def more_askers(
    asking_per_minute: Floats, pauses: Pauses, own_cold: tuple[float, ...], minutes: float
) -> Floats:
    """Gives the factor by which more turns ask for a shared entry than would miss on their own.

    A conversation that only read the entry loses it whenever it expires. Its next turn then
    rewrites the entry, if that comes before anyone else's request.
    """
    waits = 1 / asking_per_minute
    capped = waits.clip(max=minutes)
    in_short_pauses = pauses.mean_capped_at(capped) - pauses.longer_than(minutes) * capped
    extra = (len(own_cold) - 1) * in_short_pauses / waits
    return 1 + extra.clip(0, len(own_cold) - sum(own_cold)) / sum(own_cold)
