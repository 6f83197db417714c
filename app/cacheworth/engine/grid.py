"""Every workload priced on every contract, and the contracts ranked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, change_between, saving_of
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.scenario import CONTRACT_EDITS, Edits, Scenario
from cacheworth.model.workload import Workload

MAX_CELLS = 20_000


class Unpriced(NamedTuple):
    reason: str


Cell = WorkloadCost | Unpriced


class Total(NamedTuple):
    """Money for a day. It is summed before any share is taken."""

    uncached: float
    bill: float
    floor_per_day: float
    ceiling_per_day: float
    ceiling_known: bool

    @classmethod
    def of(cls, outcomes: list[WorkloadCost]) -> Total:
        uncached = bill = floor = ceiling = 0.0
        for one in outcomes:
            whole = one.uncached.total
            uncached, bill = uncached + whole, bill + one.bill.total
            floor, ceiling = floor + one.floor * whole, ceiling + one.ceiling * whole
        return cls(
            uncached, bill, floor, ceiling, all(one.resolved.ceiling_known for one in outcomes)
        )

    @property
    def saving(self) -> float:
        return saving_of(self.bill, self.uncached)

    @property
    def saving_per_day(self) -> float:
        return self.saving * self.uncached

    @property
    def ceiling(self) -> float:
        return self.ceiling_per_day / self.uncached

    @property
    def break_even_hit_rate(self) -> float | None:
        """If every workload hit alike. 0 when no hit rate loses; None when none pays."""
        if self.ceiling_per_day <= 0:
            return None
        loss = max(0.0, -self.floor_per_day)
        return loss / (loss + self.ceiling_per_day)


@dataclass(frozen=True)
class Row:
    workload: Workload
    scenario: Scenario | None
    """The leading scenario, whose edits of the workload and whose ranges the row carries."""
    edited: bool
    cells: Mapping[str, Cell]

    @property
    def cheapest(self) -> list[str]:
        """The names of the priced contracts that tie for the lowest bill."""
        bills = {
            name: c.bill.total for name, c in self.cells.items() if isinstance(c, WorkloadCost)
        }
        lowest = min(bills.values(), default=0)
        return [name for name, bill in bills.items() if same_money(bill, lowest)]


@dataclass(frozen=True)
class Column:
    contract: Contract
    scenario: Scenario | None
    """The leading scenario, whose edits of the terms and whose ranges the column carries."""
    edited: bool
    outcomes: list[WorkloadCost]
    """Of the proposed rows that could be priced."""
    total: Total | None
    """Unknown unless every proposed row could be priced."""

    @property
    def name(self) -> str:
        return self.contract.name


@dataclass(frozen=True)
class Grid:
    rows: list[Row]
    columns: list[Column]
    """Cheapest first; those with an unknown total come last and have no rank."""

    @property
    def proposed(self) -> list[Row]:
        return [row for row in self.rows if row.workload.proposed]

    @property
    def ranked(self) -> list[Column]:
        return [column for column in self.columns if column.total]

    @property
    def winners(self) -> list[Column]:
        totals = [(column, column.total.bill) for column in self.columns if column.total]
        return [column for column, bill in totals if same_money(bill, totals[0][1])]

    def rows_lost(self, column: Column) -> list[Row]:
        return [row for row in self.proposed if column.name not in row.cheapest]

    def gaps(self, column: Column) -> list[tuple[Row, Unpriced]]:
        cells = ((row, row.cells[column.name]) for row in self.proposed)
        return [(row, cell) for row, cell in cells if isinstance(cell, Unpriced)]

    @property
    def best_mix_per_day(self) -> float:
        """The bill if each workload went to its own cheapest contract."""
        cells = (row.cells[name] for row in self.proposed for name in row.cheapest[:1])
        return sum(cell.bill.total for cell in cells if isinstance(cell, WorkloadCost))


class Overtaking(NamedTuple):
    """The hit rate of one workload at which the runner-up becomes the cheapest contract."""

    runner_up: Column
    resolved: ResolvedWorkload
    hit_rate: float


def nearest_overtaking(grid: Grid) -> Overtaking | None:
    """Each bill is a straight line in its hit rate, so the crossing is exact."""
    if len(grid.ranked) < 2 or len(grid.winners) > 1:
        return None
    first, second = grid.ranked[:2]
    assert first.total and second.total
    found = []
    for pair in zip(first.outcomes, second.outcomes, strict=True):
        resolved = pair[0].resolved
        ours, theirs = ((one.ceiling - one.floor) * one.uncached.total for one in pair)
        # An estimate from traffic differs by contract, so it is no single figure to move.
        if resolved.caching and resolved.hit_rate == pair[1].resolved.hit_rate and ours != theirs:
            hit_rate = resolved.hit_rate - (second.total.bill - first.total.bill) / (ours - theirs)
            if 0 < hit_rate < 1:
                found.append(Overtaking(second, resolved, hit_rate))
    return min(found, key=lambda one: abs(one.hit_rate - one.resolved.hit_rate), default=None)


def same_money(one: float, other: float) -> bool:
    return change_between(other, one) == 0


def _leaders(result: Evaluation, side: str) -> dict[str, Scenario]:
    """By workload or contract: the open scenario, else the first that is not the reference."""
    plan = result.plan
    others = [one for one in reversed(plan.scenarios) if one.name != plan.reference]
    return {getattr(one, side): one for one in (*others, result.resolved.scenario)}


_Changes = tuple[tuple[str, object], ...]


def _changes(scenario: Scenario | None, fields: Iterable[str]) -> _Changes:
    values = ((field, getattr(scenario.edits, field)) for field in fields) if scenario else ()
    return tuple((field, value) for field, value in values if value is not None)


def _price(workload: Workload, contract: Contract, edits: Edits) -> Cell:
    if workload.batch and contract.batch is None:
        return Unpriced("the batch price is unknown")
    pairing = Scenario(
        name=workload.name, workload=workload.name, contract=contract.name, edits=edits
    )
    try:
        resolved = ResolvedWorkload.of(pairing, workload, contract)
    except InputError as error:
        return Unpriced(str(error))
    stored = resolved.caching and resolved.contract.lifetime_in_use.storage_price_per_hour
    if stored and workload.requests_per_day is None:
        return Unpriced("its storage fee needs a request count")
    return WorkloadCost.of(resolved)


@lru_cache(maxsize=256)
def _price_row(
    workload: Workload, changes: _Changes, offers: tuple[tuple[Contract, _Changes], ...]
) -> Mapping[str, Cell]:
    """Remembered, so that typing a cost or ticking a row does not price the grid again."""
    edits = {terms: Edits.checked(**dict(changes + terms)) for terms in {t for _, t in offers}}
    return {contract.name: _price(workload, contract, edits[terms]) for contract, terms in offers}


def price_grid(result: Evaluation) -> Grid:
    plan = result.plan
    if len(plan.workloads) * len(plan.contracts) > MAX_CELLS:
        raise InputError(
            f"A proposal compares at most {MAX_CELLS:,} pairs of workload and contract"
        )
    by_workload, by_contract = _leaders(result, "workload"), _leaders(result, "contract")
    offers = tuple(
        (one, _changes(by_contract.get(one.name), CONTRACT_EDITS)) for one in plan.contracts
    )
    workload_edits = [field for field in Edits.model_fields if field not in CONTRACT_EDITS]
    rows = []
    for workload in plan.workloads:
        leader = by_workload.get(workload.name)
        changes = _changes(leader, workload_edits)
        rows.append(Row(workload, leader, bool(changes), _price_row(workload, changes, offers)))
    columns = []
    for contract, terms in offers:
        cells = [row.cells[contract.name] for row in rows if row.workload.proposed]
        priced = [cell for cell in cells if isinstance(cell, WorkloadCost)]
        total = Total.of(priced) if priced and len(priced) == len(cells) else None
        columns.append(Column(contract, by_contract.get(contract.name), bool(terms), priced, total))
    columns.sort(key=lambda one: one.total.bill if one.total else float("inf"))
    return Grid(rows, columns)
