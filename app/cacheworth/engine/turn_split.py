"""Splits a first request and a later one into what is read, written and ordinary."""

from typing import NamedTuple

from cacheworth.engine.layout import ROUNDING_TOKENS
from cacheworth.engine.resolved import ResolvedWorkload


class TurnSplit(NamedTuple):
    """The read tokens open the prompt. The written ones follow, and the rest are ordinary."""

    turn: int
    """The first turn is 0."""
    read: float
    written: float
    ordinary: float


def _split(resolved: ResolvedWorkload, turn: int, *, warm: bool) -> TurnSplit:
    sizes, workload = resolved.turns, resolved.workload
    minimum = 0 if workload.pooled else resolved.contract.minimum_prefix_tokens or 0
    readable = resolved.layout.own_tokens[turn]
    if workload.prefix_tokens is not None:
        readable = 0 if resolved.only_retries_hit else sizes.prefix[turn]
    read, cached = (
        tokens if resolved.caching and tokens >= minimum - ROUNDING_TOKENS else 0.0
        for tokens in (readable * warm, sizes.cached[turn])
    )
    cached = max(cached, read)
    return TurnSplit(turn, read, cached - read, sizes.input[turn] - cached)


def first_and_later(resolved: ResolvedWorkload) -> tuple[TurnSplit, TurnSplit]:
    """A conversation gives its first and middle turns, warm. One turn is shown cold, then warm."""
    turns = resolved.workload.turns
    return _split(resolved, 0, warm=turns > 1), _split(resolved, turns // 2, warm=True)


def every_turn(resolved: ResolvedWorkload) -> list[TurnSplit]:
    """Splits each turn of a conversation in which nothing expires."""
    return [_split(resolved, turn, warm=True) for turn in range(resolved.workload.turns)]
