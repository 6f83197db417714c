"""Sets every scenario against Today, and decides what to advise."""

from dataclasses import dataclass, replace
from functools import cached_property

from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.evaluation import Total, company_costs
from cacheworth.engine.gain import InvoiceChange, WorkloadGain, gain_of
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR, Cash, monthly_gains
from cacheworth.model.contract import Contract
from cacheworth.model.inputs import Input
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Scenario, Work

_HALVINGS = 20


@dataclass(frozen=True)
class Option:
    """An option is one scenario set against Today. Bills and gains are for a day."""

    scenario: Scenario
    total: Total
    gains: tuple[WorkloadGain, ...]
    """There is one for each included workload that the scenario changes."""
    monthly_growth: float

    @classmethod
    def of(
        cls, plan: Plan, scenario: Scenario, today_costs: list[WorkloadCost] | None = None
    ) -> Option:
        """The scenario need not be in the plan, but its contracts must be."""
        costs = company_costs(plan, scenario)
        changes = {change.workload: change for change in scenario.changes}
        gains = tuple(
            gain_of(today.resolved, change, cost.resolved)
            for today, cost in zip(today_costs or company_costs(plan, None), costs, strict=True)
            if (change := changes.get(cost.resolved.workload.name)) and change.fields
        )
        return cls(scenario, Total.of(costs), gains, plan.monthly_growth)

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def work(self) -> Work | None:
        return self.scenario.work

    @cached_property
    def workload_names(self) -> frozenset[str]:
        return frozenset(gain.name for gain in self.gains)

    @property
    def invoice_change(self) -> InvoiceChange:
        changes = [gain.invoice_change for gain in self.gains]
        return InvoiceChange(*map(sum, zip(*changes, strict=True)))

    @cached_property
    def gain(self) -> float:
        return sum(gain.gain for gain in self.gains)

    @property
    def loss_stopped(self) -> float:
        return sum(gain.loss_stopped for gain in self.gains)

    def cash_over(self, months: int) -> Cash:
        """A what-if has no work, so its cash is its gain alone."""
        gains = monthly_gains(self.gains, self.monthly_growth, months)
        return Cash.of(gains, self.work or Work())

    @cached_property
    def cash(self) -> Cash:
        return self.cash_over(HORIZON_MONTHS)

    @cached_property
    def first_year(self) -> Cash:
        return self.cash_over(MONTHS_A_YEAR)

    @property
    def known_net(self) -> float:
        """This is the first-year net. If the cost is unknown, it is the most the work may cost."""
        return self.first_year.first_year_net

    @property
    def cost_known(self) -> bool:
        return self.work is not None and self.work.one_off_cost is not None

    @property
    def first_year_net(self) -> float | None:
        return self.known_net if self.cost_known else None

    @property
    def payback_months(self) -> float | None:
        if not self.cost_known:
            return None
        return (self.first_year if self.repays else self.cash).payback_months

    @property
    def invoice_payback_months(self) -> float | None:
        """This credits the work with the loss that it stops, so no advice rests on it."""
        if self.work is None or not self.cost_known:
            return None
        gains = monthly_gains(self.gains, self.monthly_growth, MONTHS_A_YEAR, self.loss_stopped)
        return Cash.of(gains, self.work).payback_months

    @property
    def repays(self) -> bool:
        return self.work is not None and self.known_net > 0

    @property
    def only_stops_losses(self) -> bool:
        """It switches off losing caches, and changes nothing else."""
        return bool(self.gains) and all(
            gain.stops_loss
            and not gain.changed.resolved.caching
            and gain.changed.uncached == gain.today.uncached
            for gain in self.gains
        )

    @cached_property
    def bounded(self) -> list[WorkloadGain]:
        """These have a converted or unknown hit rate, which is priced at its lower bound."""
        return [gain for gain in self.gains if rate_is_open(gain.changed) and _bounds(gain)]

    def within_bounds(self, share: float) -> Option:
        """Moves each hit rate that has bounds this share of the way from its low to its high."""
        if not self.bounded:
            return self

        def raised(gain: WorkloadGain) -> WorkloadGain:
            if not (bounds := _bounds(gain)):
                return gain
            rate = min(bounds[0] + share * (bounds[1] - bounds[0]), 1)
            changed = gain.changed.resolved.moved(Input.HIT_RATE, rate)
            if gain.today.resolved.rate != gain.changed.resolved.rate:
                return gain.with_changed(changed)
            # The scenario has Today's own uncertain rate, so the two rise together.
            today = gain.today.resolved.moved(Input.HIT_RATE, rate)
            return replace(gain, today=cost_of(today), changed=cost_of(changed))

        return replace(self, gains=tuple(map(raised, self.gains)))

    @property
    def provisional(self) -> bool:
        work = self.work
        return bool(work and (work.one_off_cost is None or work.up_to)) or self.rests_on_unknowns

    @property
    def rests_on_unknowns(self) -> bool:
        """A volume is unconfirmed, or a minimum, a batch price or Today's rate is not known."""
        return any(
            resolved.workload.provisional
            or (resolved.caching and resolved.needs_minimum)
            or (resolved.workload.batch and resolved.contract.batch is None)
            for gain in self.gains
            for resolved in (gain.today.resolved, gain.changed.resolved)
        ) or any(rate_is_open(gain.today) for gain in self.gains)


def _bounds(gain: WorkloadGain) -> tuple[float, float] | None:
    return gain.changed.resolved.rate.bounds


def rate_is_open(cost: WorkloadCost) -> bool:
    """The cache is on, and its hit rate is unknown or has only bounds."""
    rate = cost.resolved.rate
    return cost.resolved.caching and (rate.origin is Origin.UNKNOWN or rate.bounds is not None)


def _advised(options: list[Option]) -> list[Option]:
    """The best option comes first. The others repay, and change workloads that none before does."""
    chosen: list[Option] = []
    taken: set[str] = set()
    for option in sorted(options, key=lambda option: -option.known_net):
        if option.repays and not option.workload_names & taken:
            chosen.append(option)
            taken |= option.workload_names
    return chosen


def _names(options: list[Option]) -> list[str]:
    return [option.name for option in options]


@dataclass(frozen=True)
class Appraisal:
    """Propose, Present, the memo, the workbook and `propose` all show this."""

    plan: Plan
    today_costs: list[WorkloadCost]
    options: list[Option]

    @classmethod
    def of(cls, plan: Plan) -> Appraisal:
        today_costs = company_costs(plan, None)
        options = [Option.of(plan, scenario, today_costs) for scenario in plan.scenarios]
        return cls(plan, today_costs, options)

    def option(self, name: str) -> Option:
        return self.options[self.plan.scenarios.index(self.plan.scenario(name))]

    @property
    def today(self) -> Total:
        return Total.of(self.today_costs)

    @cached_property
    def losing(self) -> list[WorkloadCost]:
        """These caches cost more Today than having none. The worst comes first."""
        losing = (cost for cost in self.today_costs if cost.loss_per_day)
        return sorted(losing, key=lambda cost: -cost.loss_per_day)

    @property
    def loss_to_stop(self) -> float:
        return sum(cost.loss_per_day for cost in self.losing)

    @cached_property
    def advised(self) -> list[Option]:
        """These are all worth doing, and the best comes first."""
        return _advised(self.options)

    @cached_property
    def recommended(self) -> Option | None:
        """If nothing nets a gain, this is the scenario that only stops the most loss, if any."""
        if self.advised:
            return self.advised[0]
        stoppers = (each for each in self.options if each.work and each.only_stops_losses)
        return max(stoppers, key=lambda option: option.loss_stopped, default=None)

    @property
    def also_worth_doing(self) -> list[Option]:
        return self.advised[1:]

    def advises(self, option: Option) -> bool:
        """To switch off a losing cache is always advised, though it is no gain."""
        stops_losses = option.work is not None and option.only_stops_losses
        return stops_losses or any(option is each for each in self.advised)

    @property
    def leading(self) -> Option | None:
        """A page or a chart looks closely at this option, unless the user picks another."""
        with_work = [option for option in self.options if option.work] or self.options
        nearest = max(with_work, key=lambda option: option.known_net, default=None)
        return self.advised[0] if self.advised else self.contender or nearest

    @property
    def subject(self) -> Option | None:
        """A memo is about the scenario that a meeting chose, or else the leading one."""
        choice = self.plan.decision.choice if self.plan.decision else None
        return next((option for option in self.options if option.name == choice), self.leading)

    @property
    def all_costs(self) -> list[WorkloadCost]:
        """Lists each workload Today, and then each one that a scenario changes."""
        changed = (gain.changed for option in self.options for gain in option.gains)
        return [*self.today_costs, *changed]

    @property
    def contracts_used(self) -> list[Contract]:
        used = {cost.resolved.contract.name for cost in self.all_costs}
        return [contract for contract in self.plan.contracts if contract.name in used]

    def rivals(self, option: Option) -> list[Option]:
        """These have work, and change a workload that the option changes too."""
        return [
            other
            for other in self.options
            if other.work and other.name != option.name
            if other.workload_names & option.workload_names
        ]

    def mender(self, workload_name: str) -> Option | None:
        """Finds the advised option that keeps a losing cache on and makes it pay."""
        for option in self.advised:
            for gain in option.gains:
                if gain.name == workload_name and gain.changed.saving > 0:
                    return option
        return None

    def _newly_advised(self, share_of_bounds: float) -> str | None:
        """Names an option that leads, or joins the advice, this far up the hit rates' bounds."""
        now = _names(self.advised)
        then = _names(_advised([option.within_bounds(share_of_bounds) for option in self.options]))
        if then[:1] != now[:1]:
            return next(iter(then), None)
        return next((name for name in then if name not in now), None)

    @cached_property
    def contender(self) -> Option | None:
        """The advice would turn to this option at the top of its hit rate's bounds."""
        name = self._newly_advised(1)
        return self.option(name) if name else None

    @cached_property
    def contender_wins_from(self) -> float:
        """Gives how far up its bounds the contender must be: 0 is the low end, and 1 the high."""
        name, low, high = self._newly_advised(1), 0.0, 1.0
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (low, middle) if self._newly_advised(middle) == name else (middle, high)
        return high

    @property
    def provisional(self) -> bool:
        if self.contender:
            return True
        if self.advised:
            return self.advised[0].provisional
        return any(c.resolved.workload.provisional or rate_is_open(c) for c in self.losing)
