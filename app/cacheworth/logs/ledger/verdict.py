"""Decides whether a change paid, and how sure that is."""

import math
from enum import Enum, auto

from cacheworth.logs.ledger.comparison import COMPARABLE
from cacheworth.model.findings import Comparison, Side, Verdict

COMPLETE_WITHIN = 0.01
ASSUMED_SPREAD = 1.0
"""Totals hide how much tasks differ, so a task's cost is taken to vary by this much of its mean."""
_Z_95 = 1.96


def change(comparison: Comparison) -> float | None:
    """Gives the change in cost per accepted task. A positive change is dearer."""
    before, after = (side.cost_per_accepted_task for side in comparison.sides)
    if before is None or after is None or (after and not before):
        return None
    return after / before - 1 if before and not math.isclose(before, after) else 0


def change_interval(comparison: Comparison) -> tuple[float, float] | None:
    """Gives the 95% interval of `change`."""
    if (moved := change(comparison)) is None:
        return None
    factor = math.exp(math.hypot(*map(_cost_margin, comparison.sides)))
    return (1 + moved) / factor - 1, (1 + moved) * factor - 1


def spread_is_assumed(comparison: Comparison) -> bool:
    return any(side.margins.cost_per_task is None for side in comparison.sides)


def _cost_margin(side: Side) -> float:
    margins = side.margins
    if margins.cost_per_accepted_task is not None:
        return margins.cost_per_accepted_task
    per_task = margins.cost_per_task
    if per_task is None:
        per_task = _Z_95 * ASSUMED_SPREAD / math.sqrt(max(side.tasks or side.accepted or 0, 1))
    return math.hypot(per_task, _acceptance_margin(side))


def _acceptance_margin(side: Side) -> float:
    if side.margins.acceptance_rate is not None:
        return side.margins.acceptance_rate
    return _Z_95 * math.sqrt((1 - (side.acceptance_rate or 0)) / max(side.accepted or 0, 1))


def _acceptance_fell(comparison: Comparison) -> bool:
    before, after = (side.acceptance_rate or 0 for side in comparison.sides)
    margins = ((side.acceptance_rate or 0) * _acceptance_margin(side) for side in comparison.sides)
    return before - after > math.hypot(*margins) + 1e-12


class Ground(Enum):
    """Says why the verdict is what it is. The first that applies decides."""

    NOT_COMPARABLE = auto()
    COST_INCOMPLETE = auto()
    ACCEPTED_UNKNOWN = auto()
    TOO_FEW = auto()
    RATE_UNKNOWN = auto()
    ACCEPTANCE_FELL = auto()
    NOT_CHEAPER = auto()
    WITHIN_CHANCE = auto()
    CHEAPER = auto()

    @property
    def verdict(self) -> Verdict:
        if self is Ground.CHEAPER:
            return "adopt"
        return "provisional" if self.value <= Ground.RATE_UNKNOWN.value else "inspect"


def ground(comparison: Comparison) -> Ground:
    before, after = comparison.sides
    if any(comparison.answer(question) is False for question in COMPARABLE):
        return Ground.NOT_COMPARABLE
    if max(before.left_out_share, after.left_out_share) > COMPLETE_WITHIN:
        return Ground.COST_INCOMPLETE
    if before.accepted is None or after.accepted is None:
        return Ground.ACCEPTED_UNKNOWN
    if min(before.accepted, after.accepted) < comparison.least_accepted:
        return Ground.TOO_FEW
    if before.acceptance_rate is None or after.acceptance_rate is None:
        return Ground.RATE_UNKNOWN
    if _acceptance_fell(comparison):
        return Ground.ACCEPTANCE_FELL
    interval = change_interval(comparison)
    if interval is None or interval[0] >= 0:
        return Ground.NOT_CHEAPER
    return Ground.CHEAPER if interval[1] < 0 else Ground.WITHIN_CHANCE
