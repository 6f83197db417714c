"""A driver is an input that a scenario's gain rests on, with a typed or a suggested range."""

from dataclasses import dataclass, replace
from enum import StrEnum
from math import isclose

from cacheworth.engine.appraisal import Option
from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.gain import WorkloadGain
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.base import MAX_MONEY
from cacheworth.model.inputs import INPUT_LIMITS, MAX_OUTPUT_SHARE, Input, Range, Span
from cacheworth.model.plan import GROWTH_LIMITS, Plan

TERMS = (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER)
_PROMPT_INPUTS = (Input.PREFIX_SHARE, Input.HIT_RATE)
_FACTS = (Input.REQUESTS_PER_DAY, Input.OUTPUT_SHARE)


class CashInput(StrEnum):
    """These inputs belong to the work or the plan. Each value names its field."""

    ONE_OFF = "one_off_cost"
    UPKEEP = "monthly_upkeep"
    GROWTH = "monthly_growth"

    @property
    def label(self) -> str:
        labels = {"ONE_OFF": "One-off cost", "UPKEEP": "Upkeep", "GROWTH": "Traffic growth"}
        return labels[self.name]

    @property
    def range_field(self) -> str:
        return f"{self.name.lower()}_range"


@dataclass(frozen=True)
class Driver:
    """A term of a contract drives every workload on it. Any other input drives one."""

    which: Input | CashInput
    value: float
    low: float
    high: float
    typed: bool
    workloads: tuple[str, ...] = ()
    contract: str | None = None
    """A read discount or a write multiplier belongs to this contract."""
    moves_today: bool = False
    """The scenario takes this input from Today, so a different value changes both bills."""
    basis: ResolvedWorkload | None = None
    """The value was read from this workload, as the scenario runs it."""

    @property
    def engineering_moves_it(self) -> bool:
        return self.which in (*_PROMPT_INPUTS, CashInput.ONE_OFF, CashInput.UPKEEP)

    @property
    def limits(self) -> tuple[float, float]:
        return _limits(self.which)

    def moved(
        self, gain: WorkloadGain, value: float, as_planned: WorkloadGain | None = None
    ) -> WorkloadGain:
        """Gives a workload's gain at another value, in this scenario or in a rival.

        If other drivers have already moved the gain, `as_planned` is what it was before them.
        """
        which, basis, planned = self.which, self.basis, as_planned or gain
        if not isinstance(which, Input) or basis is None or gain.name not in self.workloads:
            return gain

        def move(cost: WorkloadCost, planned_cost: WorkloadCost) -> ResolvedWorkload:
            resolved = cost.resolved
            if not agree(planned_cost.resolved, basis, which):
                return resolved
            if which is not Input.OUTPUT_SHARE:
                return resolved.moved(which, value)
            # The same answers are a different share of the bill on another contract.
            tokens = basis.stored(which, value)
            return replace(resolved, workload=resolved.workload.but(output_tokens=tokens))

        changed = move(gain.changed, planned.changed)
        today = move(gain.today, planned.today) if self.moves_today else gain.today.resolved
        if today is gain.today.resolved:
            return gain if changed is gain.changed.resolved else gain.with_changed(changed)
        return replace(gain, today=cost_of(today), changed=cost_of(changed))


def agree(one: ResolvedWorkload, other: ResolvedWorkload, which: Input) -> bool:
    """Two versions of a workload make the same assumption about this input."""
    if which is Input.OUTPUT_SHARE:
        return one.workload.output_tokens == other.workload.output_tokens
    if which in TERMS and one.contract.name != other.contract.name:
        return False
    return isclose(one.value(which), other.value(which), rel_tol=1e-12)


def can_move(resolved: ResolvedWorkload, which: Input) -> bool:
    if which is Input.REQUESTS_PER_DAY:
        return resolved.workload.requests_per_day is not None
    if which is Input.OUTPUT_SHARE:
        return resolved.contract.output_price > 0 and resolved.output_share <= MAX_OUTPUT_SHARE
    return True


def _limits(which: Input | CashInput) -> tuple[float, float]:
    if isinstance(which, Input):
        return INPUT_LIMITS[which][:2]
    return GROWTH_LIMITS if which is CashInput.GROWTH else (0, MAX_MONEY)


def suggested_range(which: Input | CashInput, value: float) -> tuple[float, float]:
    """These rules of thumb stand in until somebody who knows types a range."""
    if which is CashInput.GROWTH:
        below = above = max(abs(value) / 2, 0.02)
    elif isinstance(which, CashInput):
        below, above = value / 4, value / 2
    elif which is Input.REQUESTS_PER_DAY:
        below = above = value / 4
    elif which in (Input.PREFIX_SHARE, Input.OUTPUT_SHARE):
        below = above = min(value, 1 - value) / 4
    else:
        below = above = {Input.HIT_RATE: 0.15, Input.READ_DISCOUNT: 0.05}.get(which, 0.25)
    least, most = _limits(which)
    return max(value - below, least), min(value + above, most)


def range_for(which: Input, ranges: tuple[Range, ...]) -> Range | None:
    return next((span for span in ranges if span.input is which), None)


def _workload_driver(which: Input, gain: WorkloadGain, own_ranges: tuple[Range, ...]) -> Driver:
    today, changed = gain.today.resolved, gain.changed.resolved
    value, follows = changed.value(which), agree(today, changed, which)
    span = range_for(which, own_ranges)
    # A scenario's own range for its hit rate or prefix says nothing about Today's.
    moves_today = follows and not (span and which in _PROMPT_INPUTS)
    span = span or (range_for(which, today.workload.ranges) if follows else None)
    if span:
        ends = span.low, span.high
    elif which in _PROMPT_INPUTS and not changed.ceiling_known:
        # To suggest more hits on a prefix that is not known would be to claim a ceiling.
        ends = value, value
    else:
        bounds = changed.rate.bounds if which is Input.HIT_RATE else None
        ends = bounds or suggested_range(which, value)
    contract = changed.contract.name if which in TERMS else None
    return Driver(which, value, *ends, bool(span), (gain.name,), contract, moves_today, changed)


def _cash_driver(which: CashInput, value: float, span: Span | None) -> Driver:
    ends = (span.low, span.high) if span else suggested_range(which, value)
    return Driver(which, value, *ends, typed=span is not None)


def drivers_of(plan: Plan, option: Option) -> list[Driver]:
    scenario = option.scenario
    ranges = {change.workload: change.ranges for change in scenario.changes}
    found: dict[object, Driver] = {}
    for gain in option.gains:
        caches = gain.today.resolved.caching or gain.changed.resolved.caching
        for which in Input:
            if not can_move(gain.changed.resolved, which) or not (caches or which in _FACTS):
                continue
            driver = _workload_driver(which, gain, ranges[gain.name])
            key = (which, driver.contract, driver.value) if driver.contract else (which, gain.name)
            if earlier := found.get(key):
                driver = replace(
                    driver if driver.typed and not earlier.typed else earlier,
                    workloads=(*earlier.workloads, gain.name),
                    moves_today=earlier.moves_today or driver.moves_today,
                )
            found[key] = driver
    drivers = list(found.values())
    if work := scenario.work:
        if work.one_off_cost is not None:
            drivers.append(_cash_driver(CashInput.ONE_OFF, work.one_off_cost, work.one_off_range))
        drivers.append(_cash_driver(CashInput.UPKEEP, work.monthly_upkeep, work.upkeep_range))
    return [*drivers, _cash_driver(CashInput.GROWTH, plan.monthly_growth, plan.growth_range)]
