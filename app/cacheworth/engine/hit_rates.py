"""A hit rate is typed, estimated from traffic, or converted from another set-up."""

# The estimate needs numpy, which a plan with typed rates should not wait for.
__lazy_modules__ = ["cacheworth.engine.warmth"]

from enum import StrEnum
from typing import NamedTuple

from cacheworth.engine.layout import Layout, lay_out
from cacheworth.engine.warmth import Warmth, estimate
from cacheworth.model.contract import Contract
from cacheworth.model.traffic import Traffic
from cacheworth.model.workload import CarriedRate, SetUp, Workload

_SAME_RATE = 1e-12


class Origin(StrEnum):
    """Each input tells the user where its value comes from."""

    ASSUMED = "assumed"
    LISTED = "listed"
    NEGOTIATED = "negotiated"
    MEASURED = "measured"
    REPLAYED = "replayed"
    PARTS = "from parts"
    TURNS = "from turns"
    RETRIES = "retries only"
    TRAFFIC = "estimate"
    CONVERTED = "converted"
    UNKNOWN = "unknown"
    EDITED = "edited"


class ResolvedRate(NamedTuple):
    """Where a conversion leaves a range, the lower end is the rate that is priced."""

    rate: float
    origin: Origin
    bounds: tuple[float, float] | None = None


def set_up_of(workload: Workload, contract: Contract) -> SetUp:
    lifetime = contract.lifetime_named(workload.lifetime)
    # An average or a detached prefix says nothing of where each entry ends.
    exact = not (workload.pooled or workload.sizes) and workload.prefix_tokens is None
    return SetUp.model_construct(
        order=workload.part_names,
        breakpoints=workload.breakpoints,
        writes=workload.mode_when_on,
        lifetime_minutes=lifetime.minutes,
        read_renews=lifetime.read_renews,
        keep_alive_minutes=workload.keep_alive_minutes,
        minimum_prefix_tokens=(contract.minimum_prefix_tokens or 0) if exact else 0,
        finds_longest_prefix=contract.finds_longest_prefix,
    )


def _laid_out(workload: Workload, set_up: SetUp) -> tuple[Layout, SetUp]:
    """A prefix under the minimum is given the rate that it would have if it were long enough."""
    layout = lay_out(workload.counted_parts, workload.turns, set_up)
    if not layout.cacheable_tokens and set_up.minimum_prefix_tokens:
        return _laid_out(workload, set_up.but(minimum_prefix_tokens=0))
    return layout, set_up


def most_allowed(workload: Workload, set_up: SetUp) -> float:
    """No estimated or converted rate exceeds this, because retries alone read unshared text."""
    layout = _laid_out(workload, set_up)[0]
    if not layout.cacheable_tokens:
        return 1.0
    return layout.readable_share + (1 - layout.readable_share) * workload.retry_rate


def only_retries_hit(workload: Workload, set_up: SetUp) -> bool:
    layout = _laid_out(workload, set_up)[0]
    return layout.cacheable_tokens > 0 and not layout.readable_share


def warmth_of(workload: Workload, set_up: SetUp) -> Warmth | None:
    """There is no estimate without a volume, and a lifetime of known length and renewal."""
    requests = workload.requests_per_day
    if requests is None or set_up.lifetime_minutes is None or set_up.read_renews is None:
        return None
    traffic = workload.traffic or Traffic()
    return estimate(*_laid_out(workload, set_up), traffic, requests, workload.retry_rate)


def from_traffic(workload: Workload, set_up: SetUp) -> ResolvedRate | None:
    warmth = warmth_of(workload, set_up)
    origin = Origin.RETRIES if only_retries_hit(workload, set_up) else Origin.TRAFFIC
    return None if warmth is None else ResolvedRate(warmth.hit_rate, origin)


def _between(one: float, other: float, most: float, origin: Origin) -> ResolvedRate:
    low, high = sorted((min(one, most), min(other, most)))
    return ResolvedRate(low, origin, (low, high) if high - low > _SAME_RATE else None)


def _caches_more(workload: Workload, before: SetUp, after: SetUp) -> bool:
    old, new = (lay_out(workload.counted_parts, workload.turns, each) for each in (before, after))
    return sum(new.own_tokens) > sum(old.own_tokens)


def converted(
    carried: CarriedRate, workload: Workload, set_up: SetUp, *, switched_on: bool = False
) -> ResolvedRate | None:
    """Carries a rate to another set-up. It gives None if the rate holds there as it is."""
    rate, before = carried.rate, carried.given_for
    if only_retries_hit(workload, set_up):
        unchanged = before == set_up and rate <= workload.retry_rate
        return None if unchanged else ResolvedRate(workload.retry_rate, Origin.RETRIES)
    most = most_allowed(workload, set_up)
    described = workload.traffic is not None
    mended = only_retries_hit(workload, before) and rate <= workload.retry_rate
    # A longer lifetime alone does not mend a cache that never hits.
    if mended or (not rate and (switched_on or _caches_more(workload, before, set_up))):
        estimated = from_traffic(workload, set_up) if described else None
        return estimated or _between(rate, most, most, Origin.UNKNOWN)

    old, new = (warmth_of(workload, each) if described else None for each in (before, set_up))
    if old and new and _laid_out(workload, before)[0].cacheable_tokens:
        was, now = old.hit_rate, new.hit_rate
        if abs(was - now) > _SAME_RATE and was:
            if rate <= was:
                return ResolvedRate(min(rate * now / was, most), Origin.CONVERTED)
            return ResolvedRate(min(1 - (1 - rate) * (1 - now) / (1 - was), most), Origin.CONVERTED)
        return ResolvedRate(most, Origin.CONVERTED) if rate > most else None

    # The cache is taken to be as warm as it was, but another layout can read another share.
    most_before = most_allowed(workload, before)
    scale = most / most_before if 0 < rate <= most_before else 1
    kept = min(rate * scale, most)
    if before.warm_minutes == set_up.warm_minutes:
        return ResolvedRate(kept, Origin.CONVERTED) if abs(kept - rate) > _SAME_RATE else None
    if not (before.warm_minutes and set_up.warm_minutes):
        return ResolvedRate(kept, Origin.ASSUMED)
    if_all_expiry = 1 - (1 - rate) ** (set_up.warm_minutes / before.warm_minutes)
    return _between(kept, if_all_expiry * scale, most, Origin.CONVERTED)
