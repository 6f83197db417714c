"""How the saving moves with the prefix and with the contract."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from cacheworth.model.case import Case
from cacheworth.model.outcome import Outcome, day_bill, saving_of
from cacheworth.model.scenario import Input

_STEP_WIDTH = 1e-7
_CONVERSATION_SAMPLES = 12


class PrefixPoint(NamedTuple):
    prefix_share: float
    ceiling: float
    saving: float
    """At the case's own hit rate."""


def at_prefix_share(case: Case, share: float) -> PrefixPoint:
    outcome = Outcome.of(case.moved(Input.PREFIX_SHARE, share))
    return PrefixPoint(share, outcome.ceiling, outcome.saving_at(case.hit_rate))


def minimum_prefix_share(case: Case) -> float | None:
    """The prefix share at which a single request first reaches the model's minimum."""
    minimum = case.contract.minimum_prefix_tokens
    if not minimum or case.workload.pooled or len(case.turns.input) > 1:
        return None
    return minimum / case.input_tokens if minimum <= case.input_tokens else None


@lru_cache(maxsize=1)
def prefix_curve(case: Case) -> tuple[PrefixPoint, ...]:
    """Exact for one request, which is straight but for the step. A conversation is sampled."""
    shares = {0.0, 1.0}
    if len(case.turns.input) > 1:
        # Each turn has its own step, and they crowd towards zero.
        shares |= {(n / _CONVERSATION_SAMPLES) ** 2 for n in range(_CONVERSATION_SAMPLES)}
        shares.add(case.prefix_share)
    elif (step := minimum_prefix_share(case)) is not None:
        shares |= {step, step * (1 - _STEP_WIDTH)}
    return tuple(at_prefix_share(case, share) for share in sorted(shares))


def break_even_by_terms(case: Case) -> Callable[[float, float], float | None]:
    """Break-even for any read discount and write multiplier; over 1 when no hit rate pays.

    The bill is linear in both, so three priced corners give every other pair exactly.
    """
    base, dear_writes, free_reads = (
        Outcome.of(case.edited(read_discount=discount, write_multiplier=multiplier))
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
    """From the advertised discount down to the real saving."""

    of_a_read: float
    of_input: float
    of_the_bill: float
    at_this_hit_rate: float


def discount_steps(outcome: Outcome) -> DiscountSteps:
    case = outcome.case
    of_input = saving_of(day_bill(case, 1).input, outcome.uncached.input)
    return DiscountSteps(case.read_discount, of_input, outcome.ceiling, outcome.saving)
