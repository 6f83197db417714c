"""Finds how the saving moves with the prefix and with the contract."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, cost_of, day_bill, saving_of
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.inputs import Input

_STEP_WIDTH = 1e-7
_CONVERSATION_SAMPLES = 12


class PrefixPoint(NamedTuple):
    """The workload would have this ceiling and this saving at one prefix share."""

    prefix_share: float
    ceiling: float
    saving: float
    """This is the saving at the workload's own hit rate."""


def at_prefix_share(resolved: ResolvedWorkload, share: float) -> PrefixPoint:
    cost = cost_of(resolved.with_prefix_share(share))
    return PrefixPoint(share, cost.ceiling, cost.saving_at(resolved.hit_rate))


def minimum_prefix_share(resolved: ResolvedWorkload) -> float | None:
    """Finds the prefix share at which a single request first reaches the model's minimum."""
    minimum = resolved.contract.minimum_prefix_tokens
    if (
        not minimum
        or resolved.workload.pooled
        or resolved.workload.sizes
        or len(resolved.turns.input) > 1
    ):
        return None
    return minimum / resolved.input_tokens if minimum <= resolved.input_tokens else None


@lru_cache(maxsize=16)
def prefix_curve(resolved: ResolvedWorkload) -> tuple[PrefixPoint, ...]:
    """One request's curve is straight but for its step, so only a conversation is sampled."""
    shares = {0.0, 1.0}
    if len(resolved.turns.input) > 1 or resolved.workload.sizes:
        # Each turn has its own step, and they crowd towards zero.
        shares |= {(n / _CONVERSATION_SAMPLES) ** 2 for n in range(_CONVERSATION_SAMPLES)}
        shares.add(resolved.prefix_share)
    elif (step := minimum_prefix_share(resolved)) is not None:
        shares |= {step, step * (1 - _STEP_WIDTH)}
    return tuple(at_prefix_share(resolved, share) for share in sorted(shares))


def break_even_by_terms(resolved: ResolvedWorkload) -> Callable[[float, float], float | None]:
    """Gives break-even for any read discount and write multiplier. Over 1, no hit rate pays.

    The bill is linear in both, so three priced corners give every other pair exactly.
    """
    base, dear_writes, free_reads = (
        cost_of(
            resolved.moved(Input.READ_DISCOUNT, discount).moved(Input.WRITE_MULTIPLIER, multiplier)
        )
        for discount, multiplier in ((0, 1), (0, 2), (1, 1))
    )

    def break_even(discount: float, multiplier: float) -> float | None:
        premium = multiplier - 1
        floor = base.floor + premium * (dear_writes.floor - base.floor)
        ceiling = base.ceiling + premium * (dear_writes.ceiling - base.ceiling)
        ceiling += discount * (free_reads.ceiling - base.ceiling)
        return floor / (floor - ceiling) if ceiling > floor else None

    return break_even


class DiscountSteps(NamedTuple):
    """These steps lead from the advertised discount down to the real saving."""

    of_a_read: float
    of_input: float
    of_the_bill: float
    at_this_hit_rate: float


def discount_steps(cost: WorkloadCost) -> DiscountSteps:
    resolved = cost.resolved
    of_input = saving_of(day_bill(resolved, 1).input, cost.uncached.input)
    return DiscountSteps(resolved.read_discount, of_input, cost.ceiling, cost.saving)
