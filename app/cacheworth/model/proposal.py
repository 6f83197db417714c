"""What a caching project costs, beyond its tokens."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from cacheworth.model.base import NUMBER, Frozen, Money, Name

GROWTH_LIMITS = (-0.5, 1)


def _plausible_growth(share: float) -> float:
    if not GROWTH_LIMITS[0] <= share <= GROWTH_LIMITS[1]:
        raise ValueError("traffic growth must be from −50% to 100% a month")
    return share


Growth = Annotated[float, AfterValidator(_plausible_growth), NUMBER]


class Work(StrEnum):
    """The proposal's own inputs, by their fields."""

    ONE_OFF_COST = "one_off_cost"
    UPKEEP = "monthly_upkeep"
    GROWTH = "monthly_growth"

    @property
    def label(self) -> str:
        return _WORK[self][0]

    @property
    def range_field(self) -> str:
        return _WORK[self][1]


COSTS = (Work.ONE_OFF_COST, Work.UPKEEP)
_WORK = {
    Work.ONE_OFF_COST: ("One-off cost", "one_off_range"),
    Work.UPKEEP: ("Upkeep a month", "upkeep_range"),
    Work.GROWTH: ("Traffic growth", "growth_range"),
}


class CostRange(Frozen):
    low: Money
    high: Money

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError("the low value is above the high one")
        return self


class GrowthRange(CostRange):
    low: Growth
    high: Growth


class Proposal(Frozen):
    one_off_cost: Money = 0
    monthly_upkeep: Money = 0
    monthly_growth: Growth = 0
    """Of traffic, compounded from the second month on."""
    contract: Name | None = None
    """The contract that the case is made on; the open scenario's, if none is named."""
    one_off_range: CostRange | None = None
    upkeep_range: CostRange | None = None
    growth_range: GrowthRange | None = None
