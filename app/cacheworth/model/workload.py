"""What is sent, how often, and how well it hits."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field

from cacheworth.errors import InputError
from cacheworth.model.base import NUMBER, Count, Frozen, Money, Name, Notes, Share, Tokens
from cacheworth.model.buckets import Buckets
from cacheworth.model.contract import Lifetime, Writes
from cacheworth.model.prompt import Conversation, Counts, Prompt

# A prompt that is written whole still leaves a few closing tokens as ordinary input.
STRAY_SHARE = 0.02

HitRate = Share | Literal["traffic"]
"""A share of prefix tokens, or "traffic" to estimate it for the lifetime in use."""


class Traffic(Frozen):
    """How a day's requests are spread over time and over prefixes."""

    active_hours: Annotated[float, Field(ge=0.01, le=24), NUMBER] = 24
    distinct_prefixes: Annotated[float, Field(ge=1, le=1e12), NUMBER] = 1
    routing_loss: Share = 0

    def hit_rate(self, requests_per_day: float | None, lifetime: Lifetime) -> float | None:
        """An estimate for random arrivals, or None when a figure that it needs is unknown."""
        if requests_per_day is None or lifetime.minutes is None or lifetime.read_renews is None:
            return None
        per_minute = requests_per_day / self.distinct_prefixes / (self.active_hours * 60)
        arrivals = per_minute * lifetime.minutes
        alive = -math.expm1(-arrivals) if lifetime.read_renews else arrivals / (1 + arrivals)
        return alive * (1 - self.routing_loss)


class Workload(Frozen):
    """Token counts are for an average request and may be fractional."""

    name: Name
    requests_per_day: Count | None = None
    """Without it, the token counts are a whole day's totals."""
    output_tokens: Tokens
    hit_rate: HitRate
    writes: Writes = "prefix"
    batch: bool = False
    other_charges_per_request: Money = 0
    measured_from: Notes = ""
    """The log or invoice behind the figures; empty when they are assumed."""
    proposed: bool = True
    """Whether it counts in the proposal's totals."""
    notes: Notes = ""
    prompt: Prompt
    traffic: Traffic = Traffic()

    def model_post_init(self, context: object) -> None:
        if self.requests_per_day is None and not self.pooled:
            raise ValueError("requests_per_day is missing")

    @property
    def pooled(self) -> bool:
        return isinstance(self.prompt, Counts) and self.prompt.pooled

    @property
    def resends_history(self) -> bool:
        return isinstance(self.prompt, Conversation) and self.prompt.turns > 1

    def with_totals(self, day: Buckets, requests_per_day: float | None) -> Self:
        """The workload that bills as a day's bucket totals, if misses wrote just the prefix."""
        if not day.input:
            raise InputError("The totals need some input tokens")
        requests = requests_per_day or 1
        prefix = day.written + day.read
        return self.but(
            requests_per_day=requests_per_day,
            output_tokens=day.output / requests,
            hit_rate=day.read / prefix if prefix else 0,
            writes="prefix",
            measured_from="bucket totals",
            prompt=Counts.checked(
                prefix_tokens=prefix / requests,
                variable_tokens=day.ordinary / requests,
                pooled=True,
                # With no writes, a missed prefix hides in the ordinary bucket. With nothing
                # ordinary, whole prompts were written, and the writes hold more than the prefix.
                prefix_known=day.written > 0 and day.ordinary > STRAY_SHARE * day.input,
            ),
        )
