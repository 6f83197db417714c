"""Finds what it takes to reach a wanted saving."""

from itertools import pairwise
from typing import Literal, NamedTuple

from cacheworth.engine.cost import NO_SAVING, WorkloadCost
from cacheworth.engine.curves import at_prefix_share, prefix_curve
from cacheworth.engine.resolved import ResolvedWorkload

_CLOSE_ENOUGH = 1e-6
_MAX_ROUNDS = 20


class Goal(NamedTuple):
    """`None` is out of reach. Prefix shares are sought only when no hit rate will do."""

    hit_rate: float | None
    prefix_share_at_this_hit_rate: float | None = None
    prefix_share_with_perfect_cache: float | None = None


def seek(cost: WorkloadCost, saving: float) -> Goal:
    hit_rate = cost.hit_rate_for(saving)
    if hit_rate is not None:
        return Goal(hit_rate)
    resolved = cost.resolved
    return Goal(
        None, _prefix_share(resolved, saving, "saving"), _prefix_share(resolved, saving, "ceiling")
    )


def _prefix_share(
    resolved: ResolvedWorkload, wanted: float, measure: Literal["saving", "ceiling"]
) -> float | None:
    def surplus(point: object) -> float:
        return float(getattr(point, measure)) - wanted + NO_SAVING

    spans = pairwise(prefix_curve(resolved))
    span = next(((a, b) for a, b in spans if surplus(a) < 0 <= surplus(b)), None)
    if span is None:
        return None
    short, enough = span
    # Each guess assumes a straight line, so only a conversation's steps take several rounds.
    for _ in range(_MAX_ROUNDS):
        width = enough.prefix_share - short.prefix_share
        if width < _CLOSE_ENOUGH:
            break
        along = surplus(short) / (surplus(short) - surplus(enough))
        point = at_prefix_share(resolved, short.prefix_share + width * along)
        if abs(surplus(point)) < _CLOSE_ENOUGH:
            return point.prefix_share
        short, enough = (point, enough) if surplus(point) < 0 else (short, point)
    return enough.prefix_share
