"""Prices every workload on every contract. The grid is plain figures, so a worker can send it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cacheworth.engine.cost import change_between, cost_of
from cacheworth.engine.evaluation import Total
from cacheworth.engine.resolved import resolve_change, resolve_today
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change
from cacheworth.model.workload import Workload

MAX_CELLS = 20_000


class Priced(NamedTuple):
    """One workload costs this much a day on one contract."""

    total: Total
    hit_rate: float | None
    """It is None while the cache is off."""
    saved_by_full_hits: float
    """The bill is this much lower when every prefix hits than when none does."""
    unsure: bool
    """The hit rate has only bounds, or the contract's minimum is unknown."""


class Unpriced(NamedTuple):
    """A missing price is unknown, and never zero."""

    reason: str


class Row(NamedTuple):
    """A row holds one workload's cells, by the contract's name."""

    workload: str
    included: bool
    contract: str
    """The workload is on this contract before any cell is picked."""
    cells: Mapping[str, Priced | Unpriced]

    @property
    def bills(self) -> dict[str, float]:
        return {name: c.total.bill for name, c in self.cells.items() if isinstance(c, Priced)}


class Overtaking(NamedTuple):
    """The runner-up becomes the cheapest contract when one workload reaches this hit rate."""

    runner_up: str
    workload: str
    hit_rate: float
    hit_rate_now: float


def cheapest(bills: Mapping[str, float]) -> list[str]:
    """Names the contracts that tie for the lowest bill."""
    lowest = min(bills.values(), default=0)
    return [name for name, bill in bills.items() if change_between(lowest, bill) == 0]


@dataclass(frozen=True)
class Grid:
    """The rows are the workloads as they run Today, or in the scenario that is named."""

    scenario: str | None
    rows: list[Row]

    @property
    def included(self) -> list[Row]:
        return [row for row in self.rows if row.included]

    def total_of(self, picks: Mapping[str, str]) -> Total | None:
        """Sums a choice of contracts. A workload with no pick stays where it is."""
        cells = [row.cells[picks.get(row.workload, row.contract)] for row in self.included]
        totals = [cell.total for cell in cells if isinstance(cell, Priced)]
        if not totals or len(totals) < len(cells):
            return None
        return Total(sum(each.bill for each in totals), sum(each.uncached for each in totals))

    @cached_property
    def totals(self) -> dict[str, Total | None]:
        """The cheapest contract comes first. One that lacks a cell has no total, and comes last."""
        names = [row.workload for row in self.rows]
        totals = {name: self.total_of(dict.fromkeys(names, name)) for name in self.rows[0].cells}
        return dict(sorted(totals.items(), key=lambda pair: pair[1] or (float("inf"),)))

    @property
    def bills(self) -> dict[str, float]:
        return {name: total.bill for name, total in self.totals.items() if total}

    @cached_property
    def cheapest_picks(self) -> dict[str, str]:
        """Puts each workload on its cheapest contract. On a tie, it stays where it is."""
        picks = {}
        for row in self.included:
            if (best := cheapest(row.bills)) and row.contract not in best:
                picks[row.workload] = best[0]
        return picks

    @property
    def overtaking(self) -> Overtaking | None:
        """Each bill is a straight line in its hit rate, so the nearest crossing is exact."""
        if len(self.bills) < 2 or len(cheapest(self.bills)) > 1:
            return None
        (first, lowest), (second, next_lowest) = list(self.bills.items())[:2]
        found = []
        for row in self.included:
            ours, theirs = row.cells[first], row.cells[second]
            assert isinstance(ours, Priced) and isinstance(theirs, Priced)
            slope = ours.saved_by_full_hits - theirs.saved_by_full_hits
            # A rate that differs by contract is no single figure to move.
            if ours.hit_rate is not None and ours.hit_rate == theirs.hit_rate and slope:
                hit_rate = ours.hit_rate - (next_lowest - lowest) / slope
                if 0 < hit_rate < 1:
                    found.append(Overtaking(second, row.workload, hit_rate, ours.hit_rate))
        return min(found, key=lambda each: abs(each.hit_rate - each.hit_rate_now), default=None)


def change_on(contract: Contract, workload: Workload, change: Change) -> Change:
    """Moves a changed workload to a contract, and lets go of what that contract does not offer."""
    if contract.name == (change.contract or workload.contract):
        return change
    allowed = (change.writes or workload.writes) in contract.write_modes
    return change.but(
        contract=None if contract.name == workload.contract else contract.name,
        lifetime=change.lifetime if contract.offers(change.lifetime) else None,
        writes=change.writes if allowed else contract.write_modes[0],
        read_discount=None,
        write_multiplier=None,
        token_factor=None,
    )


def _cell(workload: Workload, own: Contract, change: Change, other: Contract) -> Priced | Unpriced:
    try:
        today = resolve_today(workload, own)
        resolved = resolve_change(today, change_on(other, workload, change), other)
    except InputError as error:
        return Unpriced(str(error)[:1].lower() + str(error)[1:])
    if resolved.workload.batch and other.batch is None:
        return Unpriced("the batch price is unknown")
    stored = resolved.caching and resolved.lifetime.storage_price_per_hour
    if stored and workload.requests_per_day is None:
        return Unpriced("its storage fee needs a request count")
    cost = cost_of(resolved)
    return Priced(
        Total(cost.bill.total, cost.uncached.total),
        resolved.hit_rate if resolved.caching else None,
        (cost.ceiling - cost.floor) * cost.uncached.total,
        resolved.caching and (resolved.needs_minimum or resolved.rate.bounds is not None),
    )


def cell_count(plan: Plan) -> int:
    return len(plan.workloads) * len(plan.contracts)


def price_grid(plan: Plan, scenario_name: str | None = None) -> Grid:
    if cell_count(plan) > MAX_CELLS:
        raise InputError(f"The grid compares at most {MAX_CELLS:,} pairs of workload and contract")
    rows = []
    for workload in plan.workloads:
        change = plan.change(scenario_name, workload.name) or Change(workload=workload.name)
        own = plan.contract(workload.contract)
        cells = {other.name: _cell(workload, own, change, other) for other in plan.contracts}
        rows.append(Row(workload.name, workload.included, change.contract or own.name, cells))
    return Grid(scenario_name, rows)
