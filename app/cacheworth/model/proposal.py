"""What a caching project costs, beyond its tokens."""

from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from cacheworth.model.base import NUMBER, Frozen, Money, Name


def _plausible_growth(share: float) -> float:
    if not -0.5 <= share <= 1:
        raise ValueError("traffic growth must be from −50% to 100% a month")
    return share


class CostRange(Frozen):
    low: Money
    high: Money

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError("the low value is above the high one")
        return self


class Proposal(Frozen):
    one_off_cost: Money = 0
    monthly_upkeep: Money = 0
    monthly_growth: Annotated[float, AfterValidator(_plausible_growth), NUMBER] = 0
    """Of traffic, compounded from the second month on."""
    contract: Name | None = None
    """The contract that the case is made on; the open scenario's, if none is named."""
    one_off_range: CostRange | None = None
