"""Replays a few requests that share one prefix, to show which of them find it stored."""

import math
from collections.abc import Iterable
from typing import NamedTuple

# A sum of minutes may fall a hair short of the moment that it stands for.
_ROUNDING_MINUTES = 1e-9


class Arrival(NamedTuple):
    """A request arrives at a minute, and leaves the prefix stored until a later one."""

    minute: float
    hit: bool
    expiry_minute: float


def replay(minutes: Iterable[float], lifetime_minutes: float, *, renews: bool) -> list[Arrival]:
    """The cache starts empty. A request that arrives just as the prefix expires still hits."""
    arrivals, expiry = [], -math.inf
    for minute in sorted(minutes):
        hit = minute <= expiry + _ROUNDING_MINUTES
        if renews or not hit:
            expiry = minute + lifetime_minutes
        arrivals.append(Arrival(minute, hit, expiry))
    return arrivals
