"""Cash month by month shows when the work is repaid, and what the first year nets."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from cacheworth.engine.gain import WorkloadGain
from cacheworth.model.period import Period
from cacheworth.model.scenario import Work

MONTHS_A_YEAR = Period.YEAR.days // Period.MONTH.days
HORIZON_YEARS = 5
HORIZON_MONTHS = HORIZON_YEARS * MONTHS_A_YEAR
MONTHS_A_WEEK = 7 / Period.MONTH.days


def monthly_gains(
    gains: Sequence[WorkloadGain], monthly_growth: float, months: int, extra_per_day: float = 0
) -> list[float]:
    """The first month has today's traffic, and growth compounds from the second."""

    def month_at(multiple: float) -> float:
        per_day = sum(gain.gain_at(multiple) for gain in gains) + extra_per_day * multiple
        return per_day * Period.MONTH.days

    if not monthly_growth:
        return [month_at(1)] * months
    return [month_at((1 + monthly_growth) ** month) for month in range(months)]


@dataclass(frozen=True)
class Cash:
    """Cash runs straight between these points: day 0, shipping, and the end of each month."""

    months: tuple[float, ...]
    cumulative: tuple[float, ...]

    @classmethod
    def of(cls, monthly_gains: Sequence[float], work: Work) -> Cash:
        """An unknown one-off cost is left out, so the cash then shows what the work may cost."""
        ships = min(work.weeks_to_ship * MONTHS_A_WEEK, len(monthly_gains))
        months = sorted({ships, *map(float, range(len(monthly_gains) + 1))})
        cumulative = [0.0 - (work.one_off_cost or 0)]
        for start, end in pairwise(months):
            net = monthly_gains[int(start)] - work.monthly_upkeep if start >= ships else 0.0
            cumulative.append(cumulative[-1] + net * (end - start))
        return cls(tuple(months), tuple(cumulative))

    @property
    def first_year_net(self) -> float:
        return self.cumulative[self.months.index(MONTHS_A_YEAR)]

    @property
    def falls_from_month(self) -> float | None:
        """Cash that has been rising starts to fall here, because upkeep overtakes the gain."""
        peak = max(self.cumulative)
        if peak > max(self.cumulative[0], self.cumulative[-1]):
            return self.months[self.cumulative.index(peak)]
        return None

    @property
    def payback_months(self) -> float | None:
        """Cash that is repaid and then lost again within the year has not paid back."""
        points = pairwise(zip(self.months, self.cumulative, strict=True))
        rises = [
            start + (end - start) * before / (before - after)
            for (start, before), (end, after) in points
            if before <= 0 < after
        ]
        if self.first_year_net > 0:
            return max(month for month in rises if month <= MONTHS_A_YEAR)
        return next((month for month in rises if month >= MONTHS_A_YEAR), None)
