"""Applies minimums and long-context tiers to each request, never to an average."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import NamedTuple

from cacheworth.model.buckets import Rates
from cacheworth.model.contract import Contract, Writes
from cacheworth.model.prompt import Turns
from cacheworth.model.workload import Workload

# A share times the input may fall a hair short of the whole number that it stands for.
ROUNDING_TOKENS = 1e-6


class RequestGroup(NamedTuple):
    """Requests that the contract treats alike, as their part of the average request."""

    rates: Rates
    requests: float
    input: float
    cacheable: float
    """Prefix tokens: read on a hit, written on a miss."""
    always_written: float


def group_requests(
    turns: Turns, writes: Writes, workload: Workload, contract: Contract
) -> tuple[RequestGroup, ...]:
    minimum = 0 if workload.pooled else (contract.minimum_prefix_tokens or 0) - ROUNDING_TOKENS
    tiers = () if workload.pooled else contract.long_context
    count = len(turns.input)
    # Turns only grow, so each rule splits them at one place and long conversations stay cheap.
    first_cacheable = bisect_left(turns.prefix, minimum)
    first_writable = bisect_left(turns.input, minimum)
    cuts = {0, count, first_cacheable, first_writable}
    cuts.update(bisect_right(turns.input, tier.above_tokens) for tier in tiers)
    groups = []
    for start, end in pairwise(sorted(cuts)):
        tokens = sum(turns.input[start:end]) / count
        cacheable = sum(turns.prefix[start:end]) / count if start >= first_cacheable else 0.0
        writes_all = writes == "prompt" and start >= first_writable
        groups.append(
            RequestGroup(
                rates=contract.rates(turns.input[start] if tiers else 0, batch=workload.batch),
                requests=(end - start) / count,
                input=tokens,
                cacheable=cacheable,
                always_written=tokens - cacheable if writes_all else 0.0,
            )
        )
    return tuple(groups)
