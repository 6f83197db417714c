"""A step is taught on one workload, which must be able to show what the step is about."""

from dataclasses import dataclass
from functools import cached_property

from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.resolved import resolve_today
from cacheworth.model.inputs import Input
from cacheworth.report import verdict
from cacheworth.report.formats import Formats


class UnsuitedError(Exception):
    """The workload cannot show this step. The message continues "An example, as"."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise UnsuitedError(otherwise)


@dataclass(frozen=True)
class Subject:
    """The lesson only reads the plan. Each what-if is priced on a copy of the workload."""

    evaluation: Evaluation
    formats: Formats

    @cached_property
    def cached(self) -> WorkloadCost:
        """Prices the workload with its cache on, if its prefix is known and can be cached."""
        cost = self.evaluation.cost
        resolved = cost.resolved
        require(resolved.ceiling_known, "your totals do not show how much text repeats")
        require(not resolved.needs_minimum, "your model’s minimum length to store is not known")
        require(not verdict.under_minimum(cost), "your repeated text is too short to be stored")
        require(cost.cacheable_share, "your plan marks no text to be reused")
        if resolved.caching:
            return cost
        switched_on = resolved.workload.but(writes=resolved.writes, hit_rate=resolved.hit_rate)
        return cost_of(resolve_today(switched_on, resolved.named_contract))

    @property
    def paying(self) -> WorkloadCost:
        """Gives the workload as it runs, if its cache is known to save money."""
        cost = self.cached
        require(self.evaluation.resolved.caching, "your cache is off")
        require(not verdict.missing_input(cost), "your hit rate is not known")
        require(cost.saving > 0, "your cache does not save money yet")
        return cost

    def share(self, share: float) -> str:
        return self.formats.percent(share, short=True)

    def money(self, amount_per_day: float) -> str:
        return self.formats.a_period(amount_per_day)


def moved(cost: WorkloadCost, which: Input, value: float) -> WorkloadCost:
    return cost_of(cost.resolved.moved(which, value))
