"""Sets every scenario against Today, and decides what to advise."""

from dataclasses import dataclass, replace
from functools import cached_property

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.evaluation import Total, company_costs
from cacheworth.engine.gain import InvoiceChange, WorkloadGain, gain_of
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR, Cash, traffic_multiples
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Scenario, Work


@dataclass(frozen=True)
class Option:
    """An option is one scenario set against Today. Bills and gains are for a day."""

    scenario: Scenario
    total: Total
    gains: tuple[WorkloadGain, ...]
    """There is one for each included workload that the scenario changes."""
    monthly_growth: float

    @classmethod
    def of(cls, plan: Plan, scenario: Scenario) -> Option:
        """The scenario need not be in the plan, but its contracts must be."""
        costs = company_costs(plan, scenario)
        changes = {change.workload: change for change in scenario.changes}
        gains = tuple(
            gain_of(today.resolved, changes[cost.resolved.workload.name], cost.resolved)
            for today, cost in zip(company_costs(plan, None), costs, strict=True)
            if cost is not today
        )
        return cls(scenario, Total.of(costs), gains, plan.monthly_growth)

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def work(self) -> Work | None:
        return self.scenario.work

    @property
    def workload_names(self) -> set[str]:
        return {gain.today.resolved.workload.name for gain in self.gains}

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

    def monthly_gains(self, months: int) -> list[float]:
        days = Period.MONTH.days
        if not self.monthly_growth:
            return [self.gain * days] * months
        multiples = traffic_multiples(self.monthly_growth, months)
        return [days * sum(gain.gain_at(n) for gain in self.gains) for n in multiples]

    @cached_property
    def cash(self) -> Cash:
        """A what-if has no work, so its cash is its gain alone."""
        return Cash.of(self.monthly_gains(HORIZON_MONTHS), self.work or Work())

    @cached_property
    def known_net(self) -> float:
        """This is the first-year net. If the cost is unknown, it is the most the work may cost."""
        return Cash.of(self.monthly_gains(MONTHS_A_YEAR), self.work or Work()).first_year_net

    @property
    def cost_known(self) -> bool:
        return self.work is not None and self.work.one_off_cost is not None

    @property
    def first_year_net(self) -> float | None:
        return self.known_net if self.cost_known else None

    @property
    def payback_months(self) -> float | None:
        return self.cash.payback_months if self.cost_known else None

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
    def at_best(self) -> Option:
        """Takes the upper end wherever a converted or unknown hit rate has a range."""
        if not any(gain.changed.resolved.rate.bounds for gain in self.gains):
            return self
        gains = (
            gain.with_changed(gain.changed.resolved.moved(Input.HIT_RATE, bounds[1]))
            if (bounds := gain.changed.resolved.rate.bounds)
            else gain
            for gain in self.gains
        )
        return replace(self, gains=tuple(gains))

    @property
    def rests_on_unknowns(self) -> bool:
        """A volume is unconfirmed, or a minimum, a batch price or Today's rate is not known."""
        return any(
            resolved.workload.provisional
            or (resolved.caching and resolved.needs_minimum)
            or (resolved.workload.batch and resolved.contract.batch is None)
            for gain in self.gains
            for resolved in (gain.today.resolved, gain.changed.resolved)
        ) or any(_rate_is_open(gain.today) for gain in self.gains)


def _rate_is_open(cost: WorkloadCost) -> bool:
    rate = cost.resolved.rate
    return cost.resolved.caching and (rate.origin is Origin.UNKNOWN or rate.bounds is not None)


def _best(options: list[Option]) -> Option | None:
    repaying = (option for option in options if option.repays)
    return max(repaying, key=lambda option: option.known_net, default=None)


@dataclass(frozen=True)
class Appraisal:
    """Propose, Present, the memo, the workbook and `propose` all show this."""

    plan: Plan
    today_costs: list[WorkloadCost]
    options: list[Option]

    @classmethod
    def of(cls, plan: Plan) -> Appraisal:
        options = [Option.of(plan, scenario) for scenario in plan.scenarios]
        return cls(plan, company_costs(plan, None), options)

    def option(self, name: str) -> Option:
        return self.options[self.plan.scenarios.index(self.plan.scenario(name))]

    @property
    def today(self) -> Total:
        return Total.of(self.today_costs)

    @property
    def losing(self) -> list[WorkloadCost]:
        """These caches cost more Today than having none. The worst comes first."""
        losing = (cost for cost in self.today_costs if cost.loss_per_day)
        return sorted(losing, key=lambda cost: -cost.loss_per_day)

    @cached_property
    def recommended(self) -> Option | None:
        """If nothing nets a gain, this is the scenario that only stops the most loss, if any."""
        stoppers = (each for each in self.options if each.work and each.only_stops_losses)
        return _best(self.options) or max(
            stoppers, key=lambda option: option.loss_stopped, default=None
        )

    @property
    def also_worth_doing(self) -> list[Option]:
        """These repay, and change workloads that no better option changes."""
        chosen: list[Option] = []
        taken = self.recommended.workload_names if self.recommended else set()
        for option in sorted(self.options, key=lambda option: -option.known_net):
            if option.repays and not option.workload_names & taken:
                chosen.append(option)
                taken |= option.workload_names
        return chosen

    @property
    def contender(self) -> Option | None:
        """This option would win at the top of its hit rate's bounds. Traffic or a log can tell."""
        best, hopeful = _best(self.options), _best([option.at_best for option in self.options])
        if hopeful is None or (best and best.name == hopeful.name):
            return None
        return self.option(hopeful.name)

    @property
    def provisional(self) -> bool:
        best = _best(self.options)
        if best and (not best.cost_known or best.rests_on_unknowns):
            return True
        unsure = (c.resolved.workload.provisional or _rate_is_open(c) for c in self.losing)
        return self.contender is not None or (best is None and any(unsure))
