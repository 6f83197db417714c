"""Estimates from traffic how much of a prefix is read. It counts expiry, and no eviction."""

from functools import lru_cache
from typing import NamedTuple

from cacheworth.engine import fixed_expiry, renewing
from cacheworth.engine.arrivals import DAY_MINUTES, Pauses, Tenants, tenant_bands
from cacheworth.engine.layout import EVERYONE, ROUNDING_TOKENS, TENANT, Layout
from cacheworth.model.traffic import Traffic
from cacheworth.model.workload import SetUp

_ONE_TENANT = tenant_bands(1, 0)
# Later pings are so alike that the rest can be taken in even strides.
_MOST_PING_TERMS = 24


class Misses(NamedTuple):
    """An average request misses these tokens of its prefix, for these reasons."""

    unshared: float
    """No earlier request has cached this text where it can be read."""
    quiet_tenants: float
    long_pauses: float
    cold_mornings: float
    routing: float


class Warmth(NamedTuple):
    """Tokens are for an average request."""

    hit_rate: float
    misses: Misses
    pinged_tokens: float


class _Cold(NamedTuple):
    """A request finds everyone's entry, and its tenant's, cold with these chances."""

    everyone: float
    tenant: float


class _Chances(NamedTuple):
    """A later turn looks at shared entries only when its own conversation's are cold."""

    first_turn: _Cold
    later_turn: _Cold
    own_cold: tuple[float, ...]


def _renewing_chances(
    traffic: Traffic, tenants: Tenants, starts: float, turns: int, minutes: float
) -> _Chances:
    pauses = Pauses.of(traffic)
    first, later = (
        _Cold(
            *(
                float(exposure.cold(starts * group.share_of_each) @ group.share_of_band)
                for group in (_ONE_TENANT, tenants)
            )
        )
        for exposure in renewing.exposures(traffic.active_hours * 60, pauses, turns, minutes)
    )
    return _Chances(first, later, (1.0, *[pauses.longer_than(minutes)] * (turns - 1)))


def _fixed_chances(
    traffic: Traffic, tenants: Tenants, starts: float, layout: Layout, minutes: float
) -> _Chances:
    pauses, turns, active = Pauses.of(traffic), len(layout.own_tokens), traffic.active_hours * 60
    if layout.entry_per_turn:
        own_cold = (1.0, *[pauses.longer_than(minutes)] * (turns - 1))
    else:
        own_cold = fixed_expiry.turns_that_miss_alone(pauses, turns, minutes)
    # Only a request that misses a longer entry can write a shorter one.
    busy = fixed_expiry.busy_minutes(active, pauses, own_cold)
    asking = starts * sum(own_cold) * active / busy
    if layout.tenant_tokens == layout.everyone_tokens:
        tenants = _ONE_TENANT
    by_tenant = asking * tenants.share_of_each
    # A conversation with an entry of its own writes it, so the entry's age is known.
    reads_shared = turns > 1 and not layout.entry_per_conversation
    more = fixed_expiry.more_askers(by_tenant, pauses, own_cold if reads_shared else (1,), minutes)
    tenant_cold = more * fixed_expiry.cold_share(by_tenant * more, busy, minutes)
    on_average = float(more @ tenants.share_of_band)
    opening_cold = fixed_expiry.opening_cold_share(asking * on_average, tenants, busy, minutes)
    cold = _Cold(on_average * opening_cold, float(tenant_cold @ tenants.share_of_band))
    return _Chances(cold, cold, own_cold)


def _expired_tokens(
    layout: Layout, set_up: SetUp, traffic: Traffic, starts: float
) -> tuple[float, float]:
    """Gives what an average request misses on first turns, and on later ones."""
    minutes, turns = set_up.warm_minutes or 0, len(layout.own_tokens)
    tenants = tenant_bands(traffic.tenants, traffic.busiest_tenth_share)
    if set_up.read_renews:
        chances = _renewing_chances(traffic, tenants, starts, turns, minutes)
    else:
        chances = _fixed_chances(traffic, tenants, starts, layout, minutes)
    everyone, shared = layout.everyone_tokens, layout.tenant_tokens
    first, later = (
        everyone * cold.everyone + (shared - everyone) * cold.tenant
        for cold in (chances.first_turn, chances.later_turn)
    )
    later_turns = zip(chances.own_cold[1:], layout.own_tokens[1:], strict=True)
    return first / turns, sum([cold * (own - shared + later) for cold, own in later_turns]) / turns


def _pinged_tokens(layout: Layout, set_up: SetUp, traffic: Traffic, starts: float) -> float:
    """Each ping reads all that its request cached, until another request takes over."""
    pings, minutes, pauses = set_up.pings, set_up.lifetime_minutes or 0, Pauses.of(traffic)
    minimum = set_up.minimum_prefix_tokens - ROUNDING_TOKENS
    cached = [size if size >= minimum else 0.0 for size in layout.sizes.cached]
    terms = min(pings, _MOST_PING_TERMS)
    stride = pings / terms
    waits = [minutes * (stride * (term + 0.5) + 0.5) for term in range(terms)]
    if len(cached) > 1:
        between_turns = stride * sum(map(pauses.longer_than, waits))
        return (between_turns * sum(cached[:-1]) + pings * cached[-1]) / len(cached)
    if layout.last_entry_scope > TENANT:
        return pings * cached[0]
    tenants = tenant_bands(traffic.tenants, traffic.busiest_tenth_share)
    owners = _ONE_TENANT if layout.last_entry_scope == EVERYONE else tenants
    idle = (_renewing_chances(traffic, owners, starts, 1, wait).first_turn for wait in waits)
    return stride * sum(cold.tenant for cold in idle) * cached[0]


@lru_cache(maxsize=8192)
def estimate(
    layout: Layout, set_up: SetUp, traffic: Traffic, requests_per_day: float, retry_rate: float
) -> Warmth:
    """The lifetime's length and renewal must be known."""
    starts = requests_per_day / len(layout.own_tokens) / (traffic.active_hours * 60)
    first, later = _expired_tokens(layout, set_up, traffic, starts)
    mornings = 0.0
    if traffic.active_hours * 60 < DAY_MINUTES:
        no_night = sum(_expired_tokens(layout, set_up, traffic.but(active_hours=24), starts))
        mornings = min(max(first + later - no_night, 0.0), first)
    prefix = layout.cacheable_tokens
    readable = prefix * layout.readable_share
    unshared = (prefix - readable) * (1 - retry_rate)
    warm = max(readable - first - later, 0.0)
    routing = warm * traffic.routing_loss
    read = warm - routing + (prefix - readable) * retry_rate
    return Warmth(
        hit_rate=min(read / prefix, 1.0) if prefix else 0.0,
        misses=Misses(unshared, first - mornings, later, mornings, routing),
        pinged_tokens=_pinged_tokens(layout, set_up, traffic, starts) if set_up.pings else 0.0,
    )
