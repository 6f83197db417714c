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


def _by_warm_shares(rate: float, was: float, now: float, most: float) -> ResolvedRate | None:
    """`was` and `now` are the estimates from traffic for the old set-up and the new one."""
    if abs(was - now) <= _SAME_RATE:
        return ResolvedRate(most, Origin.CONVERTED) if rate > most else None
    # Where expiry explains every miss, `was` is zero and only the misses can be scaled.
    scales_hits = was and rate <= was
    scaled = rate * now / was if scales_hits else 1 - (1 - rate) * (1 - now) / (1 - was)
    return ResolvedRate(min(scaled, most), Origin.CONVERTED)


def _own_tokens(workload: Workload, set_up: SetUp) -> float:
    return sum(lay_out(workload.counted_parts, workload.turns, set_up).own_tokens)


def shape_of(workload: Workload, set_up: SetUp) -> object:
    """A hit rate holds while this is equal. Sizes matter only where they cross the minimum."""
    layout = lay_out(workload.counted_parts, workload.turns, set_up)
    entries = (layout.everyone_tokens, layout.cacheable_tokens, *layout.own_tokens)
    return (
        set_up.model_copy(update={"minimum_prefix_tokens": 0}),
        [(part.shared_by, bool(part.growth_tokens)) for part in workload.ordered_parts],
        list(map(bool, entries)),
    )


def converted(
    carried: CarriedRate,
    workload: Workload,
    set_up: SetUp,
    *,
    switched_on: bool = False,
    given_on: Workload | None = None,
) -> ResolvedRate | None:
    """Carries a rate to another set-up. It gives None if the rate holds there as it is.

    `given_on` has the parts that the rate was given for, where those are still known.
    """
    rate, before, earlier = carried.rate, carried.given_for, given_on or workload
    if only_retries_hit(workload, set_up):
        unchanged = before == set_up and rate <= workload.retry_rate
        return None if unchanged else ResolvedRate(workload.retry_rate, Origin.RETRIES)
    most = most_allowed(workload, set_up)
    described = workload.traffic is not None
    # Only retries can have given Today its hits on a broken layout, whatever their rate is said
    # to be. A rate that was typed over one and then carried along is a what-if, and is kept.
    from_retries = given_on is not None or rate <= workload.retry_rate
    mended = from_retries and only_retries_hit(earlier, before)
    # A longer lifetime alone does not mend a cache that never hits.
    reached_before = _own_tokens(earlier, before) and _own_tokens(workload, before)
    caches_more = _own_tokens(workload, set_up) > reached_before
    if mended or (not rate and (switched_on or caches_more)):
        estimated = from_traffic(workload, set_up) if described else None
        return estimated or _between(rate, most, most, Origin.UNKNOWN)

    if described and not only_retries_hit(earlier, before):
        old, new = warmth_of(earlier, before), warmth_of(workload, set_up)
        if old and new and _laid_out(earlier, before)[0].cacheable_tokens:
            return _by_warm_shares(rate, old.hit_rate, new.hit_rate, most)

    # The cache is taken to be as warm as it was, but another layout can read another share.
    most_before = most_allowed(earlier, before)
    scale = most / most_before if 0 < rate <= most_before else 1
    kept = min(rate * scale, most)
    if before.warm_minutes == set_up.warm_minutes:
        return ResolvedRate(kept, Origin.CONVERTED) if abs(kept - rate) > _SAME_RATE else None
    if not (before.warm_minutes and set_up.warm_minutes):
        return ResolvedRate(kept, Origin.ASSUMED)
    if_all_expiry = 1 - (1 - rate) ** (set_up.warm_minutes / before.warm_minutes)
    return _between(kept, if_all_expiry * scale, most, Origin.CONVERTED)
