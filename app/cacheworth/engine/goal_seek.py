"""What it takes to reach a wanted saving."""

from itertools import pairwise
from typing import Literal, NamedTuple

from cacheworth.engine.curves import at_prefix_share, prefix_curve
from cacheworth.model.case import Case
from cacheworth.model.outcome import NO_SAVING, Outcome

_CLOSE_ENOUGH = 1e-6
_MAX_ROUNDS = 20


class Goal(NamedTuple):
    """`None` is out of reach. Prefix shares are sought only when no hit rate will do."""

    hit_rate: float | None
    prefix_share_at_this_hit_rate: float | None = None
    prefix_share_with_perfect_cache: float | None = None


def seek(outcome: Outcome, saving: float) -> Goal:
    hit_rate = outcome.hit_rate_for(saving)
    if hit_rate is not None:
        return Goal(hit_rate)
    case = outcome.case
    return Goal(None, _prefix_share(case, saving, "saving"), _prefix_share(case, saving, "ceiling"))


def _prefix_share(case: Case, wanted: float, measure: Literal["saving", "ceiling"]) -> float | None:
    def surplus(point: object) -> float:
        return float(getattr(point, measure)) - wanted + NO_SAVING

    spans = pairwise(prefix_curve(case))
    span = next(((a, b) for a, b in spans if surplus(a) < 0 <= surplus(b)), None)
    if span is None:
        return None
    short, enough = span
    # False position: one round on a straight stretch, a few more across a conversation's steps.
    for _ in range(_MAX_ROUNDS):
        width = enough.prefix_share - short.prefix_share
        if width < _CLOSE_ENOUGH:
            break
        along = surplus(short) / (surplus(short) - surplus(enough))
        point = at_prefix_share(case, short.prefix_share + width * along)
        if abs(surplus(point)) < _CLOSE_ENOUGH:
            return point.prefix_share
        short, enough = (point, enough) if surplus(point) < 0 else (short, point)
    return enough.prefix_share
