"""A case's bills, and the saving, ceiling and break-even that follow from them."""

from dataclasses import dataclass
from enum import Enum, auto

from cacheworth.model.buckets import MILLION, Bill, Buckets, price
from cacheworth.model.case import Case
from cacheworth.model.requests import RequestGroup

# Savings smaller than this share of the bill are floating-point noise.
NO_SAVING = 1e-12


class Prospect(Enum):
    """What the hit rate can do for this case."""

    BREAKS_EVEN = auto()
    NEVER_LOSES = auto()
    NEVER_PAYS = auto()
    NOTHING_TO_CACHE = auto()


def _split(group: RequestGroup, hit_rate: float, requests: float) -> tuple[float, float, float]:
    """A day's ordinary, written and read tokens."""
    read = group.cacheable * hit_rate
    written = group.cacheable - read + group.always_written
    ordinary = max(group.input - group.cacheable - group.always_written, 0)
    return ordinary * requests, written * requests, read * requests


def day_bill(case: Case, hit_rate: float | None) -> Bill:
    """A day's bill at a hit rate, or with no cache for None."""
    requests, lifetime = case.requests_per_day, case.contract.lifetime_in_use
    bill = Bill(
        other=case.workload.other_charges_per_request * requests,
        storage=0.0 if hit_rate is None else _storage_per_day(case),
    )
    for group in case.groups:
        if hit_rate is None:
            ordinary, written, read = group.input * requests, 0.0, 0.0
        else:
            ordinary, written, read = _split(group, hit_rate, requests)
        output = case.output_tokens * group.requests * requests
        bill += price(group.rates, ordinary, {lifetime.name: written}, read, output)
    return bill


def _storage_per_day(case: Case) -> float:
    """Each distinct prefix is kept for all the active hours."""
    # A day's totals do not say how long one prefix is.
    if case.workload.requests_per_day is None:
        return 0.0
    traffic = case.workload.traffic
    kept_tokens = sum(group.cacheable for group in case.groups) * traffic.distinct_prefixes
    hourly = case.contract.lifetime_in_use.storage_price_per_hour
    return kept_tokens / MILLION * traffic.active_hours * hourly


def saving_of(bill: float, uncached: float) -> float:
    saving = 1 - bill / uncached
    return 0.0 if abs(saving) < NO_SAVING else saving


def change_between(before: float, after: float) -> float | None:
    """Positive is dearer. A rise from nothing is no percentage."""
    if not before:
        return None if after else 0.0
    return 0.0 - saving_of(after, before)


@dataclass(frozen=True)
class Outcome:
    """Bills are for a day. With caching off, ceiling and break-even are for switching it on."""

    case: Case
    bill: Bill
    uncached: Bill
    floor: float
    """The saving when nothing hits."""
    ceiling: float

    @classmethod
    def of(cls, case: Case) -> Outcome:
        uncached = day_bill(case, None)
        return cls(
            case=case,
            bill=day_bill(case, case.hit_rate) if case.caching else uncached,
            uncached=uncached,
            floor=saving_of(day_bill(case, 0).total, uncached.total),
            ceiling=saving_of(day_bill(case, 1).total, uncached.total),
        )

    @property
    def saving(self) -> float:
        return saving_of(self.bill.total, self.uncached.total)

    @property
    def saving_per_day(self) -> float:
        return self.saving * self.uncached.total

    @property
    def input_saving(self) -> float:
        return saving_of(self.bill.input, self.uncached.input)

    @property
    def uncached_input_price(self) -> float:
        return self.uncached.input / (self.case.input_tokens * self.case.requests_per_day) * MILLION

    @property
    def effective_input_price(self) -> float:
        return self.uncached_input_price * self.bill.input / self.uncached.input

    @property
    def cacheable_share(self) -> float:
        """The prefix share, less any prefix that is under the minimum."""
        return sum(group.cacheable for group in self.case.groups) / self.case.input_tokens

    @property
    def token_hit_rate(self) -> float:
        return self.cacheable_share * self.case.hit_rate if self.case.caching else 0.0

    @property
    def buckets_per_day(self) -> Buckets:
        case = self.case
        output = case.output_tokens * case.requests_per_day
        if not case.caching:
            return Buckets(ordinary=case.input_tokens * case.requests_per_day, output=output)
        splits = [_split(group, case.hit_rate, case.requests_per_day) for group in case.groups]
        ordinary, written, read = map(sum, zip(*splits, strict=True))
        write = {case.contract.lifetime_in_use.name: written}
        return Buckets(ordinary=ordinary, write=write, read=read, output=output)

    @property
    def prospect(self) -> Prospect:
        if not self.cacheable_share:
            return Prospect.NOTHING_TO_CACHE
        if self.ceiling <= 0:
            return Prospect.NEVER_PAYS
        return Prospect.NEVER_LOSES if self.floor >= 0 else Prospect.BREAKS_EVEN

    @property
    def break_even_hit_rate(self) -> float | None:
        """0 when no hit rate loses; None when none pays."""
        return self.hit_rate_for(0) if self.ceiling > 0 else None

    def saving_at(self, hit_rate: float) -> float:
        """The bill is a straight line in the hit rate, whatever else is on it."""
        return self.floor + hit_rate * (self.ceiling - self.floor)

    def hit_rate_for(self, saving: float) -> float | None:
        """The lowest hit rate that saves this much, if any does."""
        if saving <= self.floor:
            return 0.0
        if saving > self.ceiling + NO_SAVING or self.ceiling <= self.floor:
            return None
        return min((saving - self.floor) / (self.ceiling - self.floor), 1.0)
