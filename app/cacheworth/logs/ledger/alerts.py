"""Defines the four watches on a workload, and what a back-test finds for each."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from cacheworth.engine.cost import WorkloadCost, remembered_cost
from cacheworth.engine.evaluation import Focus, company_costs, resolve
from cacheworth.model.findings import Thresholds
from cacheworth.model.logged import HealthyHours
from cacheworth.model.plan import Plan
from cacheworth.model.workload import Workload

PRICE_MARGIN = 0.075
PREFIX_MARGIN = 0.1
HOURS_RUNNING = 2
MEDIAN_DAYS = 7
LEAST_HISTORY_HOURS = 3


class Watch(StrEnum):
    """Names what an alert looks at."""

    CACHED_SHARE = "cached_share"
    BREAK_EVEN = "break_even"
    EFFECTIVE_PRICE = "effective_price"
    PREFIX_SHARE = "prefix_share"

    @property
    def pages(self) -> bool:
        """Says whether it calls for action now. Prefix share is only a trend."""
        return self is not Watch.PREFIX_SHARE


class Limits(NamedTuple):
    """Holds one workload's limits. A watch whose limit is `None` cannot fire."""

    cost: WorkloadCost
    typed: Thresholds

    @classmethod
    def of(cls, plan: Plan, cost: WorkloadCost) -> Limits:
        return cls(cost, cost.resolved.workload.thresholds or plan.findings.thresholds)

    @property
    def workload(self) -> Workload:
        return self.cost.resolved.workload

    @property
    def has_prefix(self) -> bool:
        resolved = self.cost.resolved
        return resolved.ceiling_known and resolved.caching and self.cost.cacheable_share > 0

    @property
    def has_one_prefix(self) -> bool:
        """Says that every request has the same prefix, whatever follows it."""
        workload = self.workload
        return workload.writes == "prefix" and workload.turns == 1 and not workload.logged_as

    @property
    def cached_share(self) -> float | None:
        """The limit stands here while the median is the plan's own token hit rate."""
        floor = self.cost.token_hit_rate - self.typed.cached_share_drop
        return floor if floor > 0 else None

    @property
    def break_even(self) -> float | None:
        if not self.has_prefix:
            return None
        typed = self.typed.break_even
        return self.cost.break_even_hit_rate if typed is None else typed

    @property
    def effective_price(self) -> float:
        typed = self.typed.effective_price
        return self.cost.effective_input_price * (1 + PRICE_MARGIN) if typed is None else typed

    @property
    def prefix_share(self) -> float | None:
        if self.typed.prefix_share is not None or not self.has_prefix:
            return self.typed.prefix_share
        return self.cost.resolved.prefix_share * (1 - PREFIX_MARGIN)

    def threshold(self, watch: Watch) -> float | None:
        value: float | None = getattr(self, watch.value)
        return value

    @property
    def healthy(self) -> HealthyHours:
        """Takes what the workload's own log showed, or else chance alone."""
        prefix_share = self.cost.cacheable_share if self.cost.resolved.caching else 0
        chance = HealthyHours.by_chance(prefix_share, self.cost.token_hit_rate)
        logged = self.workload.logged_as and self.workload.logged_as.healthy_hours
        return logged.but(spread=max(logged.spread, chance.spread)) if logged else chance

    @property
    def usual_hit_rate(self) -> float:
        """A shortfall counts from here, so a workload that is planned to lose still fires."""
        return max(self.cost.resolved.hit_rate, self.break_even or 0)

    @property
    def usual_price(self) -> float:
        return min(self.cost.effective_input_price, self.effective_price)

    @property
    def price_of_a_miss(self) -> float:
        """A million tokens cost this much more when they are written and not read."""
        resolved = self.cost.resolved
        dearer = resolved.write_multiplier - (1 - resolved.read_discount)
        return self.cost.uncached_input_price * dearer

    @property
    def request_tokens(self) -> float | None:
        counted = self.workload.requests_per_day is not None
        return self.cost.resolved.input_tokens if counted else None


class Watched(NamedTuple):
    """Chooses the workloads to watch, as they run Today or in the focus's scenario."""

    plan: Plan
    focus: Focus
    only_the_focus: bool = False

    @property
    def name(self) -> str:
        return self.focus.scenario or self.plan.today

    def all_costs(self) -> list[WorkloadCost]:
        """Prices the included workloads, and the one in focus even if it is not included."""
        plan, (scenario, workload) = self.plan, self.focus
        costs = company_costs(plan, plan.scenario(scenario) if scenario else None)
        if not plan.workload(workload).included:
            costs.append(remembered_cost(resolve(plan, workload, plan.change(*self.focus))))
        return costs

    def limits(self) -> list[Limits]:
        return [
            Limits.of(self.plan, cost)
            for cost in self.all_costs()
            if not self.only_the_focus or cost.resolved.workload.name == self.focus.workload
        ]


class Silence(Enum):
    """Says why a watch cannot fire on a log."""

    NO_RECORDS = auto()
    NO_TIMES = auto()
    COARSE_ROWS = auto()
    NO_COUNTERS = auto()
    TOO_QUIET = auto()
    TOO_SHORT = auto()
    LOW_MEDIAN = auto()
    NO_LIMIT = auto()
    NO_PREFIX = auto()


class Reading(NamedTuple):
    """Holds one judged window, with the limit that applied in it. Times are Unix seconds."""

    start: float
    end: float
    value: float
    requests: float
    limit: float | None = None


@dataclass(frozen=True)
class Backtest:
    """Says when one watch on one workload would have fired."""

    workload: str
    watch: Watch
    readings: tuple[Reading, ...] = ()
    fired: tuple[tuple[float, float], ...] = ()
    silence: Silence | None = None
    quiet_windows: int = 0
    """These windows held too few requests to be judged."""
    from_billed: bool = False


class Backtests(NamedTuple):
    """Holds the four watches of each workload, in the plan's order."""

    tests: tuple[Backtest, ...]
    unmatched_records: int = 0
    """These records belong to no workload of the plan."""
    mixed: bool = False
    """The log has several groups, and one workload that was not measured took them all."""

    def of(self, workload_name: str) -> list[Backtest]:
        return [test for test in self.tests if test.workload == workload_name]

    @property
    def is_other_traffic(self) -> bool:
        """Says that the plan does not describe this log."""
        return self.mixed or all(test.silence is Silence.NO_RECORDS for test in self.tests)

    @property
    def paged(self) -> list[Backtest]:
        return [test for test in self.tests if test.fired and test.watch.pages]
