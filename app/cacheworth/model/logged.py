"""Holds what a measured workload remembers of its log, so that a later log can be matched to it."""

import math
from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import Field

from cacheworth.model.base import NUMBER, Frozen

USUAL_REQUEST_TOKENS = 4000
"""This stands in for a request's size when neither a log nor the plan counts requests."""
SIGMAS_FOR_AN_HOUR = 4
SIGMAS_FOR_HOURS_RUNNING = 2.5
# Misses come in whole requests, so even a near-perfect cache has some spread.
_LEAST_MISS_SHARE = 0.03

Label = Literal["team", "key", "user", "project", "tag", "kind", "model", "conversation"]
LabelValue = Annotated[str, Field(max_length=1000)]
_Size = Annotated[float, Field(ge=0, le=1e15), NUMBER]


class HealthyHours(Frozen):
    """Says how far an hour's token hit rate strays when nothing is wrong."""

    spread: _Size
    """This is the standard deviation for one request. It shrinks with the root of their number."""
    usual_requests: Annotated[float, Field(ge=1, le=1e18), NUMBER] = 1
    quiet_slope: _Size = 0
    """The rate falls by this much each time that an hour is e times quieter than usual."""

    @classmethod
    def by_chance(cls, prefix_share: float, token_hit_rate: float) -> Self:
        """Describes hours in which each request hits or misses on its own."""
        hit_rate = token_hit_rate / prefix_share if prefix_share else 0
        hit_rate = min(max(hit_rate, _LEAST_MISS_SHARE), 1 - _LEAST_MISS_SHARE)
        return cls(spread=prefix_share * math.sqrt(hit_rate * (1 - hit_rate)))

    def shortfall(self, requests: float, sigmas: float) -> float:
        """Gives the largest fall in the rate that is no sign of a fault."""
        quiet = self.quiet_slope * max(math.log(self.usual_requests / requests), 0)
        return quiet + sigmas * self.spread / math.sqrt(requests)


class LoggedAs(Frozen):
    """Says which records of a log are a workload's."""

    labels: Mapping[Label, LabelValue] = {}
    models: Annotated[tuple[LabelValue, ...], Field(max_length=20)] = ()
    """The log spelt the model in these ways."""
    tier: LabelValue = ""
    lifetime: LabelValue = ""
    fingerprint: Annotated[str, Field(max_length=1000)] = ""
    """Each word is a hash of one record's time and token counts, by which a repeat is noticed."""
    healthy_hours: HealthyHours | None = None
