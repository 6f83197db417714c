"""The inputs that a proposal rests on, each with a typed or a suggested range."""

from dataclasses import dataclass

from cacheworth.engine.extremes import TERMS, can_move
from cacheworth.engine.grid import Column, Grid
from cacheworth.engine.resolved import INPUT_LIMITS, ResolvedWorkload, require_in_limits
from cacheworth.errors import InputError
from cacheworth.model.base import MAX_MONEY
from cacheworth.model.editing import add_scenario, replace_scenario
from cacheworth.model.plan import Plan
from cacheworth.model.proposal import COSTS, GROWTH_LIMITS, Proposal, Work
from cacheworth.model.scenario import Input, Range, Scenario

_PROMPT_INPUTS = (Input.PREFIX_SHARE, Input.HIT_RATE)


@dataclass(frozen=True)
class Driver:
    which: Input | Work
    value: float
    low: float
    high: float
    typed: bool
    cases: tuple[ResolvedWorkload, ...] = ()
    """Those that it moves: one workload's, or all of them for growth or a term of the contract."""
    scenario: Scenario | None = None
    """Where its range is kept."""

    @property
    def label(self) -> str:
        return self.which.label

    @property
    def workload(self) -> str | None:
        shared = isinstance(self.which, Work) or self.which in TERMS
        return None if shared else self.cases[0].workload.name

    @property
    def engineering_moves_it(self) -> bool:
        return self.which in (*_PROMPT_INPUTS, *COSTS)

    @property
    def limits(self) -> tuple[float, float]:
        return _limits(self.which)


def _limits(which: Input | Work) -> tuple[float, float]:
    if isinstance(which, Input):
        return INPUT_LIMITS[which][:2]
    return (0, MAX_MONEY) if which in COSTS else GROWTH_LIMITS


def _suggested(which: Input | Work, value: float) -> tuple[float, float]:
    """Rules of thumb, which stand in until somebody who knows types a range."""
    if which is Work.GROWTH:
        below = above = max(abs(value) / 2, 0.02)
    elif isinstance(which, Work):
        below, above = value / 4, value / 2
    elif which is Input.REQUESTS_PER_DAY:
        below = above = value / 4
    elif which in (Input.PREFIX_SHARE, Input.OUTPUT_SHARE):
        below = above = min(value, 1 - value) / 4
    else:
        below = above = {Input.HIT_RATE: 0.15, Input.READ_DISCOUNT: 0.05}.get(which, 0.25)
    least, most = _limits(which)
    return max(value - below, least), min(value + above, most)


def _driver(which: Input, cases: tuple[ResolvedWorkload, ...], scenario: Scenario | None) -> Driver:
    value = cases[0].value(which)
    for span in scenario.ranges if scenario else ():
        if span.input is which:
            return Driver(which, value, span.low, span.high, True, cases, scenario)
    # To suggest more hits on a prefix that is not known would be to claim a ceiling.
    hidden = which in _PROMPT_INPUTS and not cases[0].ceiling_known
    low, high = (value, value) if hidden else _suggested(which, value)
    return Driver(which, value, low, high, False, cases, scenario)


def drivers(grid: Grid, column: Column, proposal: Proposal) -> list[Driver]:
    cases = tuple(cost.resolved for cost in column.outcomes)
    found = [
        _driver(which, (resolved,), row.scenario)
        for row, resolved in zip(grid.proposed, cases, strict=True)
        for which in Input
        if which not in TERMS and can_move(resolved, which)
    ]
    found += [_driver(which, cases, column.scenario) for which in TERMS]
    for work in Work:
        value, span = getattr(proposal, work), getattr(proposal, work.range_field)
        low, high = (span.low, span.high) if span else _suggested(work, value)
        found.append(Driver(work, value, low, high, span is not None, cases))
    return found


def with_range(plan: Plan, driver: Driver, ends: tuple[float, float] | None) -> Plan:
    """Stores or clears a range. A workload or contract that has no scenario is given one."""
    if ends and ends[0] > ends[1]:
        raise InputError("The low value cannot be above the high one")
    if isinstance(driver.which, Work):
        span = {"low": ends[0], "high": ends[1]} if ends else None
        return plan.but(proposal=plan.proposal.but(**{driver.which.range_field: span}))
    scenario = driver.scenario
    ranges = [one for one in scenario.ranges if one.input is not driver.which] if scenario else []
    if ends:
        for value in ends:
            require_in_limits(driver.which, value)
        ranges.append(Range(input=driver.which, low=ends[0], high=ends[1]))
    if scenario:
        return replace_scenario(plan, scenario.name, scenario.but(ranges=ranges))
    return add_scenario(plan, driver.cases[0].scenario.but(ranges=ranges)) if ends else plan


def with_end(plan: Plan, driver: Driver, value: float, *, high: bool) -> Plan:
    """Types one end of a range. A suggested other end gives way to it; a typed one does not."""
    low, top = driver.low, driver.high
    if not driver.typed:
        crossed = value <= low if high else value >= top
        if crossed:
            low, top = _suggested(driver.which, value)
        low, top = min(low, value), max(top, value)
    return with_range(plan, driver, (low, value) if high else (value, top))
