"""A scenario gains what it takes off the best bill that Today offers for free."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from cacheworth.engine.cost import NO_SAVING, WorkloadCost, cost_of, remembered_cost
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.resolved import ResolvedWorkload, resolve_today
from cacheworth.model.inputs import Input
from cacheworth.model.memory import remembered
from cacheworth.model.scenario import Change

_CACHE_FIELDS = ("writes", "part_names", "breakpoints", "keep_alive_minutes", "prefix_tokens")


class InvoiceChange(NamedTuple):
    """A day's invoice changes for three reasons. Positive is dearer."""

    usage: float = 0.0
    """The no-cache bill changes by this much at Today's prices."""
    price: float = 0.0
    """It changes by this much more at the scenario's prices."""
    caching: float = 0.0

    @property
    def total(self) -> float:
        return self.usage + self.price + self.caching


def _difference(more: float, less: float) -> float:
    """Two bills that differ only by floating-point noise are equal."""
    return 0.0 if abs(more - less) <= NO_SAVING * max(more, less) else more - less


def _at_volume(resolved: ResolvedWorkload, requests_per_day: float) -> WorkloadCost:
    if requests_per_day == resolved.requests_per_day:
        return remembered_cost(resolved)
    return _repriced(resolved, requests_per_day)


@lru_cache(maxsize=20_000)
def _repriced(resolved: ResolvedWorkload, requests_per_day: float) -> WorkloadCost:
    """Every scenario asks for Today at the same volumes, one for each month of growth."""
    return cost_of(resolved.moved(Input.REQUESTS_PER_DAY, min(max(requests_per_day, 1e-6), 1e12)))


def _warms(resolved: ResolvedWorkload) -> bool:
    follows = resolved.rate.origin is Origin.TRAFFIC or resolved.pinged_tokens
    return bool(follows and resolved.caching and resolved.workload.requests_per_day)


def _grown_bills(cost: WorkloadCost, multiple: float) -> tuple[float, float]:
    """Gives the bill and the no-cache bill at a multiple of the traffic."""
    resolved, uncached = cost.resolved, cost.uncached.total * multiple
    if multiple != 1 and _warms(resolved):
        cost = _at_volume(resolved, resolved.requests_per_day * multiple)
        multiple = uncached / cost.uncached.total
    # Storage is the one charge that does not grow with requests.
    return (cost.bill.total - cost.bill.storage) * multiple + cost.bill.storage, uncached


@dataclass(frozen=True)
class WorkloadGain:
    """This compares one changed workload with Today. Money is for a day."""

    today: WorkloadCost
    changed: WorkloadCost
    leaves_cache_alone: bool
    """The scenario keeps the cache's set-up and hit rate as they are."""

    @cached_property
    def baseline(self) -> WorkloadCost:
        """Today is priced at the scenario's volume, so that less traffic is no gain."""
        return _at_volume(self.today.resolved, self.changed.resolved.requests_per_day)

    @property
    def name(self) -> str:
        return self.today.resolved.workload.name

    @property
    def warms(self) -> bool:
        """More traffic changes a hit rate or the pings, so the gain is not in step with it."""
        return _warms(self.today.resolved) or _warms(self.changed.resolved)

    @cached_property
    def _gains_by_multiple(self) -> dict[float, float]:
        """A rate from traffic is estimated afresh for each month, which is worth remembering."""
        return {}

    def gain_at(self, multiple: float) -> float:
        """Gives a day's gain at a multiple of the traffic."""
        if multiple not in self._gains_by_multiple:
            self._gains_by_multiple[multiple] = self._grown_gain(multiple)
        return self._gains_by_multiple[multiple]

    def _grown_gain(self, multiple: float) -> float:
        today, today_off = _grown_bills(self.baseline, multiple)
        bill, bill_off = _grown_bills(self.changed, multiple)
        if self.leaves_cache_alone and _difference(today, today_off) > 0:
            bill = min(bill, bill_off)
        return _difference(min(today, today_off), bill)

    @property
    def gain(self) -> float:
        return self.gain_at(1)

    @property
    def stops_loss(self) -> bool:
        return self.today.loss_per_day > 0 and not self.changed.loss_per_day

    @property
    def loss_stopped(self) -> float:
        return self.today.loss_per_day if self.stops_loss else 0.0

    @cached_property
    def invoice_change(self) -> InvoiceChange:
        today, changed = self.today.resolved, self.changed.resolved
        same_usage = changed.workload.but(
            contract=today.workload.contract,
            lifetime=None,
            batch=today.workload.batch,
            hit_rate=0,
            keep_alive_minutes=0,
        )
        at_old_prices = cost_of(resolve_today(same_usage, today.named_contract)).uncached.total
        return InvoiceChange(
            usage=_difference(at_old_prices, self.today.uncached.total),
            price=_difference(self.changed.uncached.total, at_old_prices),
            caching=self.today.saving_per_day - self.changed.saving_per_day,
        )

    def with_changed(self, changed: ResolvedWorkload) -> WorkloadGain:
        """Asks what the gain would be if the scenario turned out otherwise."""
        was = self.changed.resolved
        same = (changed.hit_rate, changed.prefix_tokens) == (was.hit_rate, was.prefix_tokens)
        return WorkloadGain(self.today, cost_of(changed), self.leaves_cache_alone and same)


@remembered
def gain_of(today: ResolvedWorkload, change: Change, changed: ResolvedWorkload) -> WorkloadGain:
    was, now = today.workload, changed.workload
    alone = (
        all(getattr(was, field) == getattr(now, field) for field in _CACHE_FIELDS)
        and change.lifetime in (None, today.lifetime.name)
        and (change.hit_rate is None or changed.hit_rate == today.hit_rate)
    )
    return WorkloadGain(remembered_cost(today), remembered_cost(changed), alone)
