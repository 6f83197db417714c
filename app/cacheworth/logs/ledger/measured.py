"""Workloads measured from a log, and how they join a plan."""

from dataclasses import dataclass, replace

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Basis, Pricing, printable
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.contract import Contract, Writes
from cacheworth.model.editing import free_name, without_guesses
from cacheworth.model.plan import Named, Plan
from cacheworth.model.scenario import Edits, Scenario
from cacheworth.model.workload import Workload


@dataclass(frozen=True)
class Measured:
    """One model, tier and lifetime. Token counts and the cost are for the whole log."""

    workload: Workload
    contract: Contract | None
    """Absent where the list lacks a price that a scenario needs."""
    lifetime: str | None
    basis: Basis
    input_tokens: float
    prefix_tokens: float
    read_tokens: float
    cost: float | None
    """Absent unless every one of its records is priced."""

    def scenario(self) -> Scenario:
        assert self.contract
        usual = self.lifetime in (None, self.contract.lifetime_in_use.name)
        return Scenario(
            name=self.workload.name,
            workload=self.workload.name,
            contract=self.contract.name,
            edits=Edits(lifetime=None if usual else self.lifetime),
        )

    def bill_per_day(self) -> float | None:
        if self.contract is None:
            return None
        return WorkloadCost.of(
            ResolvedWorkload.of(self.scenario(), self.workload, self.contract)
        ).bill.total


@dataclass(frozen=True)
class Measurement:
    pricing: Pricing
    parts: tuple[Measured, ...]
    """The dearest first. Never empty."""
    days: float
    days_assumed: bool
    """A log that is shorter than a day, or has no times, counts as one day's traffic."""

    @property
    def prefix_share(self) -> float:
        return sum(one.prefix_tokens for one in self.parts) / sum(
            one.input_tokens for one in self.parts
        )

    @property
    def hit_rate(self) -> float:
        prefix = sum(one.prefix_tokens for one in self.parts)
        return min(sum(one.read_tokens for one in self.parts) / prefix, 1) if prefix else 0

    @property
    def writes(self) -> Writes:
        """What most of the input is sent with."""
        whole = sum(one.input_tokens for one in self.parts if one.workload.writes == "prompt")
        return "prompt" if 2 * whole > sum(one.input_tokens for one in self.parts) else "prefix"

    @property
    def prefix_known(self) -> bool:
        """A few uncached calls to another model do not hide the prefix of the rest."""
        hidden = sum(one.input_tokens for one in self.parts if one.basis is Basis.HIDDEN)
        return hidden <= 0.05 * sum(one.input_tokens for one in self.parts)

    @property
    def usable(self) -> list[Measured]:
        return [one for one in self.parts if one.contract]

    def gap(self, *parts: Measured) -> float | None:
        """How much dearer the scenarios are than the records that they stand for."""
        known = [one for one in parts or self.parts if one.contract and one.cost]
        if not known:
            return None
        modelled = sum(one.bill_per_day() or 0 for one in known) * self.days
        gap = modelled / sum(one.cost or 0 for one in known) - 1
        return gap if abs(gap) > 1e-9 else 0


def _kept(item: Named, items: list[Named]) -> Named:
    """Adds the item under a free name, unless its twin is already there."""
    for one in items:
        if one.name.startswith(item.name[:60]) and vars(one) | {"name": item.name} == vars(item):
            return one
    items.append(item.but(name=free_name(item.name, (one.name for one in items))))
    return items[-1]


def _join(measurement: Measurement, plan: Plan | None) -> tuple[dict[str, object], str]:
    if not measurement.usable:
        raise InputError(
            "No model in this log has all the list prices that a scenario needs. "
            "Price it by a contract of a plan"
        )
    workloads, contracts = (
        list(plan.workloads if plan else ()),
        list(plan.contracts if plan else ()),
    )
    scenarios, names = list(plan.scenarios if plan else ()), []
    for part in measurement.usable:
        assert part.contract
        workload = _kept(part.workload, workloads)
        stored = replace(part, workload=workload, contract=_kept(part.contract, contracts))
        names.append(_kept(stored.scenario(), scenarios).name)
    return {"workloads": workloads, "contracts": contracts, "scenarios": scenarios}, names[0]


def add_to_plan(plan: Plan, measurement: Measurement) -> tuple[Plan, str]:
    """The plan with a scenario for each measured workload, and the name of the dearest.

    The reference goes: it is of other traffic, so the gap to it would be no invoice change.
    """
    if measurement.pricing.currency != plan.currency:
        raise InputError(
            f"List prices are in dollars. First give the plan its {plan.currency} to a dollar, "
            "or price the log by one of its contracts"
        )
    lists, first = _join(measurement, plan)
    return without_guesses(plan.but(**lists, reference=None)), first


def new_plan(measurement: Measurement, name: str) -> Plan:
    lists, _ = _join(measurement, None)
    pricing = measurement.pricing
    return Plan.checked(
        name=printable(name)[:MAX_NAME_CHARACTERS] or "Measured",
        currency=pricing.currency,
        currency_per_usd=None if pricing.currency == "USD" else pricing.currency_per_usd,
        **lists,
    )
