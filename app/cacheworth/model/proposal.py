"""What a caching project costs, beyond its tokens."""

from typing import Annotated

from pydantic import Field

from cacheworth.model.base import NUMBER, Frozen, Money, Name


class Proposal(Frozen):
    one_off_cost: Money = 0
    monthly_upkeep: Money = 0
    monthly_growth: Annotated[float, Field(ge=-0.5, le=1), NUMBER] = 0
    contract: Name | None = None
    """The contract that the case is made on; the cheapest overall, if none is named."""
