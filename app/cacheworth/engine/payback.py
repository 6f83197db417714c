"""Cash month by month: when the work is repaid, and what the first year nets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from cacheworth.model.case import Origin
from cacheworth.model.outcome import Outcome, day_bill
from cacheworth.model.period import Period
from cacheworth.model.proposal import Proposal
from cacheworth.model.scenario import Input

MONTHS_A_YEAR = Period.YEAR.days // Period.MONTH.days
HORIZON_YEARS = 5
HORIZON_MONTHS = HORIZON_YEARS * MONTHS_A_YEAR


def traffic_multiples(proposal: Proposal, months: int = HORIZON_MONTHS) -> tuple[float, ...]:
    """Each month's traffic over today's. The first month is today's."""
    return tuple((1 + proposal.monthly_growth) ** month for month in range(months))


def follows_traffic(outcome: Outcome) -> bool:
    return outcome.case.origin(Input.HIT_RATE) is Origin.TRAFFIC


def monthly_savings(
    outcome: Outcome, multiples: Sequence[float], *, perfect: bool = False
) -> list[float]:
    """A month's saving against no cache, at each multiple of today's traffic.

    Storage does not grow with traffic, and a hit rate that is estimated from traffic does.
    """
    case, days = outcome.case, Period.MONTH.days
    if not case.caching and not perfect:
        return [0.0] * len(multiples)
    if perfect or not follows_traffic(outcome):
        shares = [outcome.ceiling if perfect else outcome.saving] * len(multiples)
    else:
        traffic, lifetime = case.workload.traffic, case.contract.lifetime_in_use
        hit_rates = (traffic.hit_rate(case.requests_per_day * n, lifetime) for n in multiples)
        shares = [outcome.saving_at(hit_rate or 0) for hit_rate in hit_rates]
    uncached = outcome.uncached.total
    storage = (outcome.bill if case.caching else day_bill(case, 0)).storage
    return [
        days * (share * uncached * multiple + storage * (multiple - 1))
        for share, multiple in zip(shares, multiples, strict=True)
    ]


def monthly_bills(outcome: Outcome, multiples: Sequence[float]) -> list[float]:
    uncached = outcome.uncached.total * Period.MONTH.days
    savings = monthly_savings(outcome, multiples)
    return [uncached * n - saving for n, saving in zip(multiples, savings, strict=True)]


@dataclass(frozen=True)
class Cash:
    gains: tuple[float, ...]
    """Each month's, before upkeep."""
    cumulative: tuple[float, ...]
    """At the start, and then at the end of each month."""

    @classmethod
    def of(cls, streams: Iterable[Sequence[float]], proposal: Proposal) -> Cash:
        gains = tuple(map(sum, zip(*streams, strict=True)))
        nets = (gain - proposal.monthly_upkeep for gain in gains)
        return cls(gains, tuple(accumulate(nets, initial=0.0 - proposal.one_off_cost)))

    @property
    def gain_per_day(self) -> float:
        """At today's traffic."""
        return self.gains[0] / Period.MONTH.days

    @property
    def first_year_net(self) -> float:
        return self.cumulative[MONTHS_A_YEAR]

    @property
    def crossings(self) -> list[float | None]:
        """For each month, the moment in it at which the cash rises to zero, if it does."""
        return [
            month + before / (before - after) if before <= 0 <= after and before < after else None
            for month, (before, after) in enumerate(pairwise(self.cumulative))
        ]

    @property
    def payback_months(self) -> float | None:
        """None when the work is not repaid within the horizon."""
        return next((moment for moment in self.crossings if moment is not None), None)
