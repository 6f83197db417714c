"""Applies minimums and long-context tiers to each request, never to an average."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from cacheworth.engine.layout import ROUNDING_TOKENS, TurnSizes
from cacheworth.model.buckets import Rates
from cacheworth.model.contract import Contract
from cacheworth.model.workload import Workload


class RequestGroup(NamedTuple):
    """The contract treats these requests alike. Each figure is their part of an average request."""

    rates: Rates
    output_share: float
    """They produce this share of the workload's output tokens."""
    input: float
    cacheable: float
    """These prefix tokens are read on a hit and written on a miss."""
    always_written: float


def size_classes(sizes: TurnSizes, workload: Workload) -> Iterator[tuple[float, float, TurnSizes]]:
    """Gives each class's share of requests, its share of output, and its sizes."""
    classes = workload.sizes
    if not classes:
        yield 1.0, 1.0, sizes
        return
    requests = sum(size.requests for size in classes)

    def multiples(field: str) -> list[float]:
        mean = sum(getattr(size, field) * size.requests for size in classes) / requests
        return [getattr(size, field) / mean if mean else 1.0 for size in classes]

    fields = map(multiples, ("prefix_tokens", "other_tokens", "output_tokens"))
    for size, of_prefix, of_rest, of_output in zip(classes, *fields, strict=True):
        scaled = (
            tuple(
                prefix * of_prefix + (tokens - prefix) * of_rest
                for prefix, tokens in zip(sizes.prefix, turns, strict=True)
            )
            for turns in sizes
        )
        share = size.requests / requests
        yield share, share * of_output, TurnSizes(*scaled)


def group_requests(
    sizes: TurnSizes, workload: Workload, contract: Contract
) -> tuple[RequestGroup, ...]:
    minimum = 0 if workload.pooled else (contract.minimum_prefix_tokens or 0) - ROUNDING_TOKENS
    tiers = () if workload.pooled else contract.long_context
    groups, count = [], len(sizes.input)
    for share, output_share, turns in size_classes(sizes, workload):
        # Turns only grow, so each rule splits them at one place and long conversations stay cheap.
        first_cacheable = bisect_left(turns.prefix, minimum)
        first_cached = bisect_left(turns.cached, minimum)
        cuts = {0, count, first_cacheable, first_cached}
        cuts.update(bisect_right(turns.input, tier.above_tokens) for tier in tiers)
        for start, end in pairwise(sorted(cuts)):
            prefix, cached, tokens = (sum(each[start:end]) * share / count for each in turns)
            cacheable = prefix if start >= first_cacheable else 0.0
            groups.append(
                RequestGroup(
                    rates=contract.rates(turns.input[start] if tiers else 0, batch=workload.batch),
                    output_share=output_share * (end - start) / count,
                    input=tokens,
                    cacheable=cacheable,
                    always_written=max(cached - cacheable, 0.0) if start >= first_cached else 0.0,
                )
            )
    return tuple(groups)
