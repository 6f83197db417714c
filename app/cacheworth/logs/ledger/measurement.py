"""Holds the workloads that a log shows, and the changes that its fixes would make to them."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, remembered_cost
from cacheworth.engine.resolved import resolve_today
from cacheworth.errors import InputError
from cacheworth.logs.ledger.diagnosis import RankedFix
from cacheworth.logs.ledger.figures import Summary
from cacheworth.logs.ledger.selection import Volume
from cacheworth.model.contract import Contract, Writes
from cacheworth.model.scenario import Change
from cacheworth.model.workload import Workload

# A few uncached calls to another model do not hide the prefix of the rest.
_MOST_HIDDEN_SHARE = 0.05


class Basis(Enum):
    """Says what a measured prefix rests on, since no log states it."""

    WRITES = auto()
    LINKS = auto()
    TOTALS = auto()
    HIDDEN = auto()
    UNPROVEN = auto()


@dataclass(frozen=True)
class MeasuredWorkload:
    """Stands for one group's requests to one model, tier and lifetime."""

    workload: Workload
    contract: Contract | None
    """It is None where the list lacks a price that a plan needs."""
    basis: Basis
    logged_cost_per_day: float | None
    """It is None unless every record is priced."""
    steady_since: float | None = None
    """The hit rate changed at this time, so the figures are from then on."""

    @property
    def cost(self) -> WorkloadCost | None:
        contract = self.contract
        return remembered_cost(resolve_today(self.workload, contract)) if contract else None

    @property
    def input_per_day(self) -> float:
        tokens = sum(part.tokens for part in self.workload.parts)
        return tokens * (self.workload.requests_per_day or 1)

    @property
    def prefix_per_day(self) -> float:
        return self.workload.parts[0].tokens * (self.workload.requests_per_day or 1)

    @property
    def hit_rate(self) -> float:
        assert isinstance(self.workload.hit_rate, float)
        return self.workload.hit_rate

    def at_volume(self, factor: float) -> MeasuredWorkload:
        """Scales the traffic to a volume that the user has confirmed."""
        workload, logged = self.workload.but(provisional=False), self.logged_cost_per_day
        if workload.requests_per_day is not None:
            workload = workload.but(requests_per_day=workload.requests_per_day * factor)
        return replace(self, workload=workload, logged_cost_per_day=logged and logged * factor)


class MeasuredFix(NamedTuple):
    """Holds the changes that make a fix a scenario."""

    ranked: RankedFix
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class Measurement:
    """Holds all that a plan takes from a log."""

    source: str
    summary: Summary
    workloads: tuple[MeasuredWorkload, ...]
    """The dearest comes first. It is never empty."""
    fixes: tuple[MeasuredFix, ...]
    volume: Volume | None
    """It is None for a log with no times, which counts as one day."""
    confirmed: bool = False

    @property
    def usable(self) -> list[MeasuredWorkload]:
        return [measured for measured in self.workloads if measured.contract]

    @property
    def provisional(self) -> bool:
        return self.workloads[0].workload.provisional

    @property
    def requests_per_day(self) -> float | None:
        counts = [measured.workload.requests_per_day for measured in self.workloads]
        return None if None in counts else sum(filter(None, counts))

    def with_volume(self, requests_per_day: float | None) -> Measurement:
        """Confirms the volume, as it is or at a typed number of requests a day in all."""
        factor = 1.0
        if requests_per_day is not None:
            if self.requests_per_day is None:
                raise InputError("This log does not count requests, so it has no requests a day")
            if requests_per_day <= 0:
                raise InputError("Requests a day must be above 0")
            factor = requests_per_day / self.requests_per_day
        workloads = tuple(measured.at_volume(factor) for measured in self.workloads)
        return replace(self, workloads=workloads, confirmed=True)

    def _share_of_input(self, chosen: list[MeasuredWorkload]) -> float:
        whole = sum(measured.input_per_day for measured in self.workloads)
        return sum(measured.input_per_day for measured in chosen) / whole

    @property
    def prefix_share(self) -> float:
        prefix = sum(measured.prefix_per_day for measured in self.workloads)
        return prefix / sum(measured.input_per_day for measured in self.workloads)

    @property
    def hit_rate(self) -> float:
        prefix = sum(measured.prefix_per_day for measured in self.workloads)
        read = sum(measured.prefix_per_day * measured.hit_rate for measured in self.workloads)
        return read / prefix if prefix else 0

    @property
    def writes(self) -> Writes:
        """Gives the mode that most of the input is sent with."""
        whole = [measured for measured in self.workloads if measured.workload.writes == "prompt"]
        return "prompt" if self._share_of_input(whole) > 0.5 else "prefix"

    @property
    def prefix_known(self) -> bool:
        hidden = [measured for measured in self.workloads if not measured.workload.prefix_known]
        return self._share_of_input(hidden) <= _MOST_HIDDEN_SHARE

    @property
    def bill_per_day(self) -> float:
        return sum(measured.cost.bill.total for measured in self.workloads if measured.cost)


def gap_to_log(*workloads: MeasuredWorkload) -> float | None:
    """Says how much dearer the workloads are than the records that they stand for."""
    bills = [
        (measured.cost.bill.total, measured.logged_cost_per_day)
        for measured in workloads
        if measured.cost and measured.logged_cost_per_day
    ]
    if not bills:
        return None
    gap = sum(planned for planned, _ in bills) / sum(logged for _, logged in bills) - 1
    return gap if abs(gap) > 1e-9 else 0
