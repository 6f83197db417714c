"""Prices a workload. Its saving, ceiling and break-even all follow from its bills."""

from dataclasses import dataclass
from enum import Enum, auto

from cacheworth.engine.requests import RequestGroup
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.buckets import MILLION, Bill, Buckets, price
from cacheworth.model.memory import remembered
from cacheworth.model.traffic import Traffic

# Savings smaller than this share of the bill are floating-point noise.
NO_SAVING = 1e-12


class Prospect(Enum):
    """A workload's hit rate can make caching pay, or it makes no difference to that."""

    BREAKS_EVEN = auto()
    NEVER_LOSES = auto()
    NEVER_PAYS = auto()
    NOTHING_TO_CACHE = auto()


def _split(group: RequestGroup, hit_rate: float, requests: float) -> tuple[float, float, float]:
    """Gives a day's ordinary, written and read tokens."""
    read = group.cacheable * hit_rate
    written = group.cacheable - read + group.always_written
    ordinary = max(group.input - group.cacheable - group.always_written, 0)
    return ordinary * requests, written * requests, read * requests


def day_bill(resolved: ResolvedWorkload, hit_rate: float | None) -> Bill:
    """Gives a day's bill at a hit rate, or with no cache for None."""
    requests, lifetime = resolved.requests_per_day, resolved.lifetime
    bill = Bill(
        other=resolved.workload.other_charges_per_request * requests,
        storage=0.0 if hit_rate is None else _storage_per_day(resolved),
        keep_alive=0.0 if hit_rate is None else _keep_alive_per_day(resolved),
    )
    for group in resolved.groups:
        if hit_rate is None:
            ordinary, written, read = group.input * requests, 0.0, 0.0
        else:
            ordinary, written, read = _split(group, hit_rate, requests)
        output = resolved.output_tokens * group.output_share * requests
        bill += price(group.rates, ordinary, {lifetime.name: written}, read, output)
    return bill


def stored_copies(resolved: ResolvedWorkload) -> float:
    """Each tenant keeps a copy of the prefix, unless the whole prefix is everyone's."""
    layout, workload = resolved.layout, resolved.workload
    shared_by_all = workload.turns == 1 and layout.everyone_tokens >= layout.sizes.prefix[0] > 0
    return 1 if shared_by_all else (workload.traffic or Traffic()).tenants


def _storage_per_day(resolved: ResolvedWorkload) -> float:
    """Each copy of the prefix is kept for all the active hours."""
    hourly = resolved.lifetime.storage_price_per_hour
    # A day's totals do not say how long one prefix is.
    if not hourly or resolved.workload.requests_per_day is None:
        return 0.0
    kept_tokens = sum(group.cacheable for group in resolved.groups) * stored_copies(resolved)
    return kept_tokens / MILLION * (resolved.workload.traffic or Traffic()).active_hours * hourly


def _keep_alive_per_day(resolved: ResolvedWorkload) -> float:
    """Each ping pays for a read, at the rates of the requests that it keeps alive."""
    if not resolved.pinged_tokens:
        return 0.0
    cached = [
        (group.cacheable + group.always_written, group.rates.read) for group in resolved.groups
    ]
    rate = sum(tokens * rate for tokens, rate in cached) / sum(tokens for tokens, _ in cached)
    return resolved.pinged_tokens * resolved.requests_per_day * rate / MILLION


def saving_of(bill: float, uncached: float) -> float:
    saving = 1 - bill / uncached
    return 0.0 if abs(saving) < NO_SAVING else saving


def change_between(before: float, after: float) -> float | None:
    """Positive is dearer. A rise from nothing is no percentage."""
    if not before:
        return None if after else 0.0
    return 0.0 - saving_of(after, before)


@dataclass(frozen=True)
class WorkloadCost:
    """Bills are for a day. With caching off, ceiling and break-even are for switching it on."""

    resolved: ResolvedWorkload
    bill: Bill
    uncached: Bill
    floor: float
    """The workload saves this share when nothing hits."""
    ceiling: float

    @property
    def saving(self) -> float:
        return saving_of(self.bill.total, self.uncached.total)

    @property
    def saving_per_day(self) -> float:
        return self.saving * self.uncached.total

    @property
    def loss_per_day(self) -> float:
        """Switching the cache off would stop this loss."""
        return max(0.0, -self.saving_per_day)

    @property
    def input_saving(self) -> float:
        return saving_of(self.bill.input, self.uncached.input)

    @property
    def uncached_input_price(self) -> float:
        return (
            self.uncached.input
            / (self.resolved.input_tokens * self.resolved.requests_per_day)
            * MILLION
        )

    @property
    def effective_input_price(self) -> float:
        return self.uncached_input_price * self.bill.input / self.uncached.input

    @property
    def cacheable_share(self) -> float:
        """Gives the prefix share, less any prefix that is under the minimum."""
        return sum(group.cacheable for group in self.resolved.groups) / self.resolved.input_tokens

    @property
    def token_hit_rate(self) -> float:
        return self.cacheable_share * self.resolved.hit_rate if self.resolved.caching else 0.0

    @property
    def buckets_per_day(self) -> Buckets:
        resolved = self.resolved
        output = resolved.output_tokens * resolved.requests_per_day
        if not resolved.caching:
            return Buckets(
                ordinary=resolved.input_tokens * resolved.requests_per_day, output=output
            )
        splits = [
            _split(group, resolved.hit_rate, resolved.requests_per_day) for group in resolved.groups
        ]
        ordinary, written, read = map(sum, zip(*splits, strict=True))
        write = {resolved.lifetime.name: written}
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
        """It is 0 when no hit rate loses, and None when none pays."""
        return self.hit_rate_for(0) if self.ceiling > 0 else None

    def saving_at(self, hit_rate: float) -> float:
        """The bill is a straight line in the hit rate, whatever else is on it."""
        return self.floor + hit_rate * (self.ceiling - self.floor)

    def hit_rate_for(self, saving: float) -> float | None:
        """Finds the lowest hit rate that saves this much, if any does."""
        if saving <= self.floor:
            return 0.0
        if saving > self.ceiling + NO_SAVING or self.ceiling <= self.floor:
            return None
        return min((saving - self.floor) / (self.ceiling - self.floor), 1.0)


def cost_of(resolved: ResolvedWorkload) -> WorkloadCost:
    uncached = day_bill(resolved, None)
    return WorkloadCost(
        resolved=resolved,
        bill=day_bill(resolved, resolved.hit_rate) if resolved.caching else uncached,
        uncached=uncached,
        floor=saving_of(day_bill(resolved, 0).total, uncached.total),
        ceiling=saving_of(day_bill(resolved, 1).total, uncached.total),
    )


remembered_cost = remembered(cost_of)
