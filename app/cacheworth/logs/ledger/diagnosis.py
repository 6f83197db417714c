"""Holds what a diagnosis found. It is small and loads no numpy, so it can cross to the window.

All money covers the period of the log.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from cacheworth.logs.ledger.causes import Cause, Fix
from cacheworth.logs.ledger.selection import Volume

_NOTICEABLE = 0.05


class Figure(NamedTuple):
    """Holds an amount of money, with how far it can be trusted."""

    likely: float
    without_guesses: float
    """Holds the amount if every guessed link is wrong."""
    up_to: bool = False
    """Says that the log cannot show that the prompts repeat, so this is the most it can be."""

    @property
    def bounds(self) -> tuple[float, float] | None:
        """Gives the range of a guess, or None where guesses hardly matter."""
        if abs(self.likely - self.without_guesses) <= _NOTICEABLE * abs(self.likely):
            return None
        return min(self.likely, self.without_guesses), max(self.likely, self.without_guesses)

    def times(self, factor: float) -> Figure:
        return Figure(self.likely * factor, self.without_guesses * factor, self.up_to)


class GroupCosts(NamedTuple):
    """Says where one group's money went. A cost is None if none of its records is priced."""

    name: str
    requests: int | None
    cost: float | None
    cost_without_cache: float | None
    lost: Mapping[Cause, Figure]
    first_use: float | None
    """Holds what the writes that no fix removes cost over reads, or None for totals."""


class RankedFix(NamedTuple):
    """Says what one change would have saved one group."""

    group: str
    fix: Fix
    saving: Figure
    lifetime: str | None = None
    """Names the lifetime to move to, or to switch on with."""
    began: float | None = None
    """Holds the time at which the fault began, if the group ran well before."""
    ended: float | None = None
    """Holds the time at which the fault was last seen, if the group has run well since."""
    share_since: float = 1
    """Holds the share of the group's requests that came after the fault began."""


class Lack(Enum):
    """Names something that a log would need for a fuller answer."""

    REQUESTS = auto()
    TIMES = auto()
    PRICES = auto()
    READS = auto()
    WRITES = auto()
    CONVERSATIONS = auto()
    MINIMUM = auto()
    LIFETIME = auto()


class Rate(NamedTuple):
    """Turns the chosen rows' sums into figures for a month."""

    volume: Volume
    requests_per_day: float | None
    months: float
    """Holds the months that the rows stand for."""


@dataclass(frozen=True)
class Diagnosis:
    """Says where the money went in the chosen rows of a log, and what to fix first."""

    by: str
    groups: tuple[GroupCosts, ...]
    """Starts with the group that lost most. It may be cut short of `group_count`."""
    group_count: int
    lost: Mapping[Cause, Figure]
    first_use: float
    cost: float
    fixes: tuple[RankedFix, ...]
    """Starts with the best. Faults that have already ended come last."""
    rate: Rate | None
    lacks: Mapping[Lack, int]
    """Counts the records that each lack concerns."""
    records: int


class Replayed(NamedTuple):
    """Holds a bill under one lifetime."""

    cost: float
    token_hit_rate: float | None
    estimate: bool = False
    """Says that some misses are taken to become hits, which no log can prove."""
    cost_without_guesses: float | None = None


class Lifetimes(NamedTuple):
    """Sets the bills of some requests side by side."""

    logged: Replayed
    cost_without_cache: float
    replayed: Mapping[str, Replayed]
    caches: bool

    @property
    def cheapest(self) -> str | None:
        """Names a lifetime, or gives None for no cache. A tie goes to none, then to the shorter."""
        costs: dict[str | None, float] = {None: self.cost_without_cache}
        costs |= {name: bill.cost for name, bill in self.replayed.items()}
        least = min(costs.values())
        return next(name for name, cost in costs.items() if cost <= least * (1 + 1e-9))

    def saving(self, lifetime: str | None) -> Figure:
        """Gives what a lifetime, or no cache, would have saved against the log."""
        bill = self.replayed[lifetime] if lifetime else Replayed(self.cost_without_cache, 0)
        certain = bill.cost if bill.cost_without_guesses is None else bill.cost_without_guesses
        return Figure(self.logged.cost - bill.cost, self.logged.cost - certain)


@dataclass(frozen=True)
class Replay:
    """Holds the bill under each lifetime, in all and for each group, the dearest first."""

    by: str
    overall: Lifetimes
    groups: Mapping[str, Lifetimes]
    best_saving: Figure
    """Holds the saving if every group took its own cheapest choice."""
    rate: Rate | None
    unchanged_records: int
    """Counts the priced records that stay as logged under one lifetime or more."""


class LostRequest(NamedTuple):
    """Shows one request that lost tokens."""

    time: float | None
    model: str
    file: str
    line: int
    gap_seconds: float | None
    read_tokens: int
    lost_tokens: int
    money: float


class Evidence(NamedTuple):
    """Shows when one group lost money to one cause, and on which requests."""

    group: str | None
    cause: Cause
    lost: Figure
    requests: int
    group_requests: int
    stretch: tuple[float, float] | None
    """Holds the times of the first and last loss, strays aside."""
    began: float | None
    ended: float | None
    step_seconds: int
    money_by_period: Mapping[float, float]
    """Holds every period in which the group sent a request, by its start."""
    examples: tuple[LostRequest, ...]
