"""A scenario's four watches, and what a back-test finds for each."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from cacheworth.engine.evaluation import Evaluation

PRICE_MARGIN = 0.075
PREFIX_MARGIN = 0.1
HOURS_RUNNING = 2
MEDIAN_DAYS = 7


class Watch(StrEnum):
    CACHED_SHARE = "cached_share"
    BREAK_EVEN = "break_even"
    EFFECTIVE_PRICE = "effective_price"
    PREFIX_SHARE = "prefix_share"

    @property
    def pages(self) -> bool:
        """Whether it calls for action now. Prefix share is only a trend."""
        return self is not Watch.PREFIX_SHARE


class Limits(NamedTuple):
    """All that a back-test needs of a scenario. A watch whose limit is `None` has none."""

    cached_share: float | None
    """Where the limit stands while the median is the scenario's own token hit rate."""
    break_even: float | None
    effective_price: float | None
    prefix_share: float | None
    cached_share_drop: float
    least_requests: float
    scenario_prefix_share: float
    writes_prompt: bool
    request_tokens: float | None
    """The input of the scenario's average request, if it counts requests."""

    @classmethod
    def of(cls, result: Evaluation) -> Limits:
        outcome, case, own = result.outcome, result.case, result.plan.findings.thresholds
        known = case.ceiling_known and case.prefix_share > 0
        break_even = outcome.break_even_hit_rate if own.break_even is None else own.break_even
        price = outcome.effective_input_price * (1 + PRICE_MARGIN)
        prefix_share = case.prefix_share * (1 - PREFIX_MARGIN) if known else None
        floor = outcome.token_hit_rate - own.cached_share_drop
        return cls(
            cached_share=floor if floor > 0 else None,
            break_even=break_even if known else None,
            effective_price=price if own.effective_price is None else own.effective_price,
            prefix_share=prefix_share if own.prefix_share is None else own.prefix_share,
            cached_share_drop=own.cached_share_drop,
            least_requests=own.least_requests,
            scenario_prefix_share=case.prefix_share,
            writes_prompt=case.writes == "prompt",
            request_tokens=None if case.workload.requests_per_day is None else case.input_tokens,
        )

    def threshold(self, watch: Watch) -> float | None:
        value: float | None = getattr(self, watch.value)
        return value


class Silence(Enum):
    """Why a watch cannot fire on a log."""

    NO_TIMES = auto()
    COARSE_ROWS = auto()
    NO_COUNTERS = auto()
    TOO_QUIET = auto()
    TOO_SHORT = auto()
    LOW_MEDIAN = auto()
    NO_LIMIT = auto()
    NO_PREFIX = auto()


class Reading(NamedTuple):
    """One judged window. Times are Unix seconds."""

    start: float
    end: float
    value: float
    limit: float | None


@dataclass(frozen=True)
class Backtest:
    watch: Watch
    readings: tuple[Reading, ...] = ()
    fired: tuple[tuple[float, float], ...] = ()
    silence: Silence | None = None
    quiet_windows: int = 0
    """Windows that were not judged, as they held too few requests."""
    from_billed: bool = False
