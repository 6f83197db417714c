"""Prices the reasons why a workload's requests write and do not read."""

from enum import Enum, auto
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.hit_rates import warmth_of
from cacheworth.model.buckets import MILLION


class Cause(Enum):
    """All but the first and the last are in the order of `warmth.Misses`."""

    NEW_TEXT = auto()
    UNSHARED = auto()
    QUIET_TENANTS = auto()
    LONG_PAUSES = auto()
    COLD_MORNINGS = auto()
    ROUTING = auto()
    UNEXPLAINED = auto()
    """The hit rate in use is this far below the estimate."""


class Miss(NamedTuple):
    """A miss costs a write less a read. New text cannot be read, so it costs the write premium."""

    cause: Cause
    tokens_per_request: float
    cost_per_day: float


class MissEstimate(NamedTuple):
    """Traffic gives this hit rate, and leaves these misses."""

    hit_rate: float
    misses: tuple[Miss, ...]


def _new_text(cost: WorkloadCost) -> Miss:
    resolved = cost.resolved
    premium = sum(
        group.always_written * (group.rates.write[resolved.lifetime.name] - group.rates.ordinary)
        for group in resolved.groups
    )
    tokens = sum(group.always_written for group in resolved.groups)
    return Miss(Cause.NEW_TEXT, tokens, premium * resolved.requests_per_day / MILLION)


def estimate_misses(cost: WorkloadCost) -> MissEstimate | None:
    """It gives None without a volume, a lifetime of known length, or a prefix that can be read."""
    resolved = cost.resolved
    warmth = warmth_of(resolved.workload, resolved.set_up) if cost.cacheable_share else None
    if warmth is None:
        return None
    missed = sum(warmth.misses)
    shares = [(1 - warmth.hit_rate) * tokens / missed if missed else 0 for tokens in warmth.misses]
    shares.append(max(warmth.hit_rate - resolved.hit_rate, 0) if resolved.caching else 0)
    prefix_tokens = cost.cacheable_share * resolved.input_tokens
    cost_if_all_miss = (cost.ceiling - cost.floor) * cost.uncached.total
    misses = (
        Miss(cause, share * prefix_tokens, share * cost_if_all_miss)
        for cause, share in zip(list(Cause)[1:], shares, strict=True)
    )
    return MissEstimate(warmth.hit_rate, (_new_text(cost), *misses))
