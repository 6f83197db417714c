"""How far the first-year net moves with each input, alone and together, and where it is zero."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.drivers import Driver
from cacheworth.engine.extremes import extreme
from cacheworth.engine.payback import MONTHS_A_YEAR, Cash, monthly_savings, traffic_multiples
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.proposal import COSTS, Proposal, Work
from cacheworth.model.scenario import Input, Range

_HALF_A_CENT = 0.005
_HALVINGS = 48


class Swing(NamedTuple):
    """The first-year net with one input at each end of its range."""

    driver: Driver
    at_low: float
    at_high: float

    @property
    def size(self) -> float:
        return abs(self.at_high - self.at_low)


class Spread(NamedTuple):
    """Every typed range at once."""

    worst: Cash
    best: Cash
    least_saving_per_day: float
    most_saving_per_day: float


@lru_cache(maxsize=4096)
def _saved(
    resolved: ResolvedWorkload, move: tuple[Input, float] | None, multiples: tuple[float, ...]
) -> float:
    return sum(
        monthly_savings(WorkloadCost.of(resolved.moved(*move) if move else resolved), multiples)
    )


class Sensitivity:
    def __init__(self, drivers: list[Driver], proposal: Proposal, first_year_net: float) -> None:
        self.drivers, self._proposal, self._net = drivers, proposal, first_year_net
        self._year = traffic_multiples(proposal, MONTHS_A_YEAR)
        swings = (
            Swing(one, self.net_at(one, one.low), self.net_at(one, one.high))
            for one in drivers
            # Output costs the same with and without a cache.
            if one.which is not Input.OUTPUT_SHARE
        )
        self.swings = sorted(
            (one for one in swings if one.size > _HALF_A_CENT), key=lambda one: -one.size
        )

    def net_at(self, driver: Driver, value: float) -> float:
        which, year = driver.which, self._year
        if which in COSTS:
            times = MONTHS_A_YEAR if which is Work.UPKEEP else 1
            return self._net + times * (driver.value - value)
        if which is Work.GROWTH:
            year = traffic_multiples(self._proposal.but(monthly_growth=value), MONTHS_A_YEAR)
        move = (which, value) if isinstance(which, Input) else None
        return self._net + sum(
            _saved(resolved, move, year) - _saved(resolved, None, self._year)
            for resolved in driver.cases
        )

    def flip(self, driver: Driver) -> float | None:
        """The value at which the first-year net changes sign, if this input alone can do that."""

        def flipped(value: float) -> bool:
            return (self.net_at(driver, value) > 0) != (self._net > 0)

        near = driver.value
        far = next(filter(flipped, (driver.low, driver.high, *driver.limits)), None)
        if far is None:
            return None
        # Most inputs act in a straight line. A minimum's step or traffic's curve needs a search.
        straight = near + (far - near) * self._net / (self._net - self.net_at(driver, far))
        straight = min(max(straight, min(near, far)), max(near, far))
        if straight != far and abs(self.net_at(driver, straight)) < _HALF_A_CENT:
            return straight
        for _ in range(_HALVINGS):
            by_ratio = driver.which is Input.REQUESTS_PER_DAY
            middle = math.sqrt(near * far) if by_ratio else (near + far) / 2
            near, far = (near, middle) if flipped(middle) else (middle, far)
        return far

    def spread(self, outcomes: Sequence[WorkloadCost]) -> Spread | None:
        typed = [one for one in self.drivers if one.typed]
        if not typed:
            return None
        ranges: dict[ResolvedWorkload, tuple[Range, ...]] = {one.resolved: () for one in outcomes}
        for driver in typed:
            if isinstance(driver.which, Input):
                span = Range(input=driver.which, low=driver.low, high=driver.high)
                for resolved in driver.cases:
                    ranges[resolved] += (span,)

        def cash_at(proposal: Proposal, *, best: bool) -> Cash:
            multiples = traffic_multiples(proposal)
            ends = (extreme(*one, multiples[:MONTHS_A_YEAR], best=best) for one in ranges.items())
            return Cash.of((monthly_savings(one, multiples) for one in ends), proposal)

        def cash(*, best: bool) -> Cash:
            costs = (one for one in typed if one.which in COSTS)
            proposal = self._proposal.but(**{x.which: x.low if best else x.high for x in costs})
            # Growth multiplies a loss as it does a saving, so either end may be the worst.
            span = proposal.growth_range
            growths = (span.low, span.high) if span else (proposal.monthly_growth,)
            found = (cash_at(proposal.but(monthly_growth=one), best=best) for one in growths)
            return (max if best else min)(found, key=lambda one: one.first_year_net)

        def saving(*, best: bool) -> float:
            return sum(extreme(*one, (1.0,), best=best).saving_per_day for one in ranges.items())

        return Spread(cash(best=False), cash(best=True), saving(best=False), saving(best=True))
