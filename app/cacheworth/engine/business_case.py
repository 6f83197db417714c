"""A proposal evaluated once: what the Propose page, the memo and the workbook all show."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from cacheworth.engine.drivers import drivers
from cacheworth.engine.grid import Column, Grid, Total, price_grid
from cacheworth.engine.payback import Cash, monthly_bills, monthly_savings, traffic_multiples
from cacheworth.engine.sensitivity import Sensitivity, Spread
from cacheworth.errors import InputError
from cacheworth.model.outcome import Outcome
from cacheworth.model.proposal import Proposal
from cacheworth.model.result import Result


class Verdict(Enum):
    PAYS_IN_A_YEAR = auto()
    PAYS_LATER = auto()
    DOES_NOT_PAY = auto()
    CANNOT_PAY = auto()
    """Not even with a perfect cache."""


class Invoice(NamedTuple):
    """The change from the reference, which covers one workload. Others start from no cache."""

    reference: Outcome
    proposed: Outcome
    before: Total
    """Of all the proposed workloads."""
    cash: Cash


@dataclass(frozen=True)
class BusinessCase:
    result: Result
    grid: Grid
    column: Column
    """The contract that the case is made on."""
    total: Total

    @classmethod
    def of(cls, result: Result, grid: Grid | None = None) -> BusinessCase:
        """Refuses, with the cause, when there is no total to make a case on."""
        grid = grid or price_grid(result)
        if not grid.proposed:
            raise InputError("No workload is included in the proposal")
        named = result.plan.proposal.contract or result.case.contract.name
        column = next(one for one in grid.columns if one.name == named)
        if column.total is None:
            row, gap = grid.gaps(column)[0]
            raise InputError(
                f"“{row.workload.name}” cannot be priced on “{column.name}”: {gap.reason}"
            )
        return cls(result, grid, column, column.total)

    @property
    def proposal(self) -> Proposal:
        return self.result.plan.proposal

    @property
    def outcomes(self) -> list[Outcome]:
        return self.column.outcomes

    @cached_property
    def multiples(self) -> tuple[float, ...]:
        return traffic_multiples(self.proposal)

    @cached_property
    def savings(self) -> list[list[float]]:
        """For each workload, month by month."""
        return [monthly_savings(one, self.multiples) for one in self.outcomes]

    @cached_property
    def cash(self) -> Cash:
        return Cash.of(self.savings, self.proposal)

    @cached_property
    def perfect_cash(self) -> Cash | None:
        if not self.total.ceiling_known:
            return None
        streams = (monthly_savings(one, self.multiples, perfect=True) for one in self.outcomes)
        return Cash.of(streams, self.proposal)

    @cached_property
    def invoice(self) -> Invoice | None:
        reference = self.result.reference
        names = [one.case.workload.name for one in self.outcomes]
        if reference is None or reference.case.workload.name not in names:
            return None
        index = names.index(reference.case.workload.name)
        proposed, streams = self.outcomes[index], list(self.savings)
        before, after = (monthly_bills(one, self.multiples) for one in (reference, proposed))
        streams[index] = [was - now for was, now in zip(before, after, strict=True)]
        others = (replace(one, bill=one.uncached) for one in self.outcomes if one is not proposed)
        total = Total.of([reference, *others])
        return Invoice(reference, proposed, total, Cash.of(streams, self.proposal))

    @cached_property
    def sensitivity(self) -> Sensitivity:
        found = drivers(self.grid, self.column, self.proposal)
        return Sensitivity(found, self.proposal, self.cash.first_year_net)

    @cached_property
    def spread(self) -> Spread | None:
        return self.sensitivity.spread(self.outcomes)

    @property
    def verdict(self) -> Verdict:
        if self.cash.first_year_net > 0:
            return Verdict.PAYS_IN_A_YEAR
        # Cash that was repaid and then lost again to upkeep is not on its way back.
        if self.cash.payback_months is not None and self.cash.cumulative[-1] >= 0:
            return Verdict.PAYS_LATER
        if self.perfect_cash and self.perfect_cash.payback_months is None:
            return Verdict.CANNOT_PAY
        return Verdict.DOES_NOT_PAY
