"""Traffic says how a day's requests are spread over time and over tenants."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from cacheworth.model.base import NUMBER, Frozen, Share

MAX_KEEP_ALIVE_MINUTES = 10_080

Minutes = Annotated[float, Field(ge=0.001, le=1e6), NUMBER]
KeepAliveMinutes = Annotated[float, Field(ge=0, le=MAX_KEEP_ALIVE_MINUTES), NUMBER]


class Traffic(Frozen):
    """Conversations start at random in the active hours, and pause between their turns."""

    active_hours: Annotated[float, Field(ge=0.01, le=24), NUMBER] = 24
    tenants: Annotated[float, Field(ge=1, le=1e12), NUMBER] = 1
    busiest_tenth_share: Share = 0
    """The busiest tenth of tenants send this share. A tenth or less means that all are equal."""
    pause_median_minutes: Minutes = 1
    pause_p90_minutes: Minutes | None = None
    """Nine pauses in ten are shorter than this. Without it, every pause is the median."""
    routing_loss: Share = 0
    """This share of warm requests misses anyway, because it reaches another machine."""

    @model_validator(mode="after")
    def _pauses_are_possible(self) -> Self:
        if (self.pause_p90_minutes or self.pause_median_minutes) < self.pause_median_minutes:
            raise ValueError("the 90th percentile of the pauses cannot be under their median")
        return self
