"""What reviewing a log gives. It is small and free of numpy, so that it can cross to the window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from cacheworth.engine.cost import saving_of
from cacheworth.logs.read.terms import Problem, SkippedFile
from cacheworth.model.buckets import Bill
from cacheworth.model.contract import Contract
from cacheworth.model.plan import Plan

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY


def printable(text: str) -> str:
    """A name from a log or a folder, safe for a terminal and for a plan."""
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def name_of(paths: Sequence[Path]) -> str:
    first = printable(paths[0].name or paths[0].resolve().name) or "Log"
    return first if len(paths) == 1 else f"{first} and {len(paths) - 1} more"


class Pricing(NamedTuple):
    """How a log is priced: by one contract, or at each request's own list price."""

    contract: Contract | None = None
    currency: str = "USD"
    currency_per_usd: float | None = 1

    @classmethod
    def of(cls, plan: Plan, contract: Contract | None = None) -> Pricing:
        """List prices stay in dollars when the plan has no rate to convert them by."""
        if plan.currency == "USD" or (contract is None and plan.currency_per_usd is None):
            return cls(contract)
        return cls(contract, plan.currency, plan.currency_per_usd)


class TokenTotals(NamedTuple):
    ordinary: int
    write: int
    read: int
    output: int
    unsplit: int

    @property
    def input(self) -> int:
        return self.ordinary + self.write + self.read + self.unsplit


@dataclass(frozen=True)
class Totals:
    """Some records. Tokens cover them all; both bills cover the same `priced` ones."""

    records: int
    priced: int
    requests: int | None
    tokens: TokenTotals
    token_hit_rate: float | None
    request_hit_rate: float | None
    """The share of requests that read any cached token."""
    bill: Bill
    uncached: Bill
    unknown_buckets: frozenset[str] = frozenset()
    """Those that none of the records reveals. They hold 0 in `tokens`."""
    saved_between: tuple[float, float] | None = None
    """Set where left-out records may hold enough writes to matter: the least and the most that
    was saved, counting them. The least is minus infinity where nothing bounds it."""

    @property
    def cost(self) -> float | None:
        return self.bill.total if self.priced else None

    @property
    def cost_without_cache(self) -> float | None:
        return self.uncached.total if self.priced else None

    @property
    def saving(self) -> float | None:
        return saving_of(self.bill.total, self.uncached.total) if self.uncached.total else None

    @property
    def saved(self) -> float:
        return (self.saving or 0) * self.uncached.total


class Billed(NamedTuple):
    """The priced records that state their own charge, with our figure for the same ones."""

    records: int
    amount: float
    ours: float


class Guesses(NamedTuple):
    """What pricing had to assume or leave out."""

    lifetime_records: int = 0
    """Records whose writes are priced at the default lifetime, for want of their own."""
    lifetime_doubt: float = 0
    """What those writes would add at the dearest lifetime."""
    tier_records: int = 0
    """Records on a tier that the picked contract has no price for."""
    unpriced_searches: int = 0
    undated_records: int = 0


@dataclass(frozen=True)
class Summary:
    pricing: Pricing
    totals: Totals
    models: Mapping[str, Totals]
    """The dearest first."""
    span: tuple[float, float] | None
    routes: tuple[tuple[str, str], ...]
    """The title and rule of each route that was met."""
    files: int
    duplicates: int
    incomplete: int
    rejected: int
    unpriced: int
    unpriced_models: Mapping[str, str]
    """What each lacks."""
    problems: tuple[Problem, ...]
    skipped_files: tuple[SkippedFile, ...]
    billed: Billed | None
    billed_in_all: float | None
    """Of every record that states its charge, priced or not."""
    pages_missing: bool
    guesses: Guesses


class Timeline(NamedTuple):
    step_seconds: int
    periods: Mapping[float, Totals]
    """By start, in order. A period with no records is left out."""


class Specimen(NamedTuple):
    """One record's own counters beside its buckets, of which an unknown one is `None`."""

    file: str
    line: int
    model: str
    counters: Mapping[str, float]
    buckets: Mapping[str, int | None]
    cost: float | None
    incomplete: bool
