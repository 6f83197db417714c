"""A plan holds Today's workloads, their contracts, and the scenarios that would change them."""

import datetime
from typing import Annotated, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from cacheworth.errors import InputError
from cacheworth.model.base import NUMBER, Frozen, Name, Notes, require_distinct
from cacheworth.model.contract import Contract, InputPrice
from cacheworth.model.findings import Findings
from cacheworth.model.inputs import Span
from cacheworth.model.memory import remembered
from cacheworth.model.scenario import MAX_ITEMS, Change, Scenario, changed_workload
from cacheworth.model.workload import Workload

MAX_CHANGES = 20_000
GROWTH_LIMITS = (-0.5, 1)


def _plausible_growth(share: float) -> float:
    if not GROWTH_LIMITS[0] <= share <= GROWTH_LIMITS[1]:
        raise ValueError("traffic growth must be from −50% to 100% a month")
    return share


Growth = Annotated[float, AfterValidator(_plausible_growth), NUMBER]
Currency = Annotated[
    str, StringConstraints(strip_whitespace=True, to_upper=True, pattern="^[A-Za-z]{3}$")
]


class GrowthRange(Span):
    """Traffic's monthly growth lies between these shares."""

    low: Growth
    high: Growth


class Decision(Frozen):
    """A meeting records what it chose, and the memo starts with it."""

    choice: Name
    """This names a scenario or Today. It is a record, so it outlives the scenario."""
    date: datetime.date
    owner: Annotated[str, Field(max_length=200)] = ""
    notes: Notes = ""


def _find[Named: (Workload, Contract, Scenario)](
    kind: str, items: tuple[Named, ...], name: str
) -> Named:
    for item in items:
        if item.name == name:
            return item
    known = ", ".join(f"“{item.name}”" for item in items[:12]) or "none"
    raise InputError(f"there is no {kind} named “{name}”; the plan has {known}")


def _require_lifetime(workload: Workload, contract: Contract) -> None:
    if workload.lifetime is not None and not contract.offers(workload.lifetime):
        offered = ", ".join(lifetime.name for lifetime in contract.lifetimes)
        raise ValueError(
            f"“{contract.name}” has no lifetime “{workload.lifetime}”; it offers {offered}"
        )


def _require_estimable(workload: Workload, contract: Contract) -> None:
    lifetime = contract.lifetime_named(workload.lifetime)
    if None in (workload.requests_per_day, lifetime.minutes, lifetime.read_renews):
        raise ValueError(
            "a hit rate from traffic needs requests a day, and the minutes and renewal of "
            f"lifetime “{lifetime.name}” in “{contract.name}”"
        )


@remembered
def _checked_against(*scenario_and_contracts: Scenario | Contract) -> dict[str, Workload]:
    """Holds the workloads that a scenario is known to fit, so a slider checks only its own."""
    return {}


class Plan(Frozen):
    """The workloads together are the company's bill Today."""

    name: Name
    today: Name = "Today"
    currency: Currency = "USD"
    currency_per_usd: InputPrice | None = None
    """List prices are in dollars, so another currency needs this rate."""
    decimals: Annotated[int, Field(ge=0, le=4)] = 1
    """A percentage shows this many decimal places."""
    opens_first: Name | None = None
    """Without it, the plan opens on Today."""
    monthly_growth: Growth = 0
    """Traffic grows by this share a month from the second month, in Today and every scenario."""
    growth_range: GrowthRange | None = None
    notes: Notes = ""
    decision: Decision | None = None
    contracts: Annotated[tuple[Contract, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    workloads: Annotated[tuple[Workload, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    scenarios: Annotated[tuple[Scenario, ...], Field(max_length=MAX_ITEMS)] = ()
    findings: Findings = Findings()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        require_distinct("workload", [workload.name for workload in self.workloads])
        require_distinct("contract", [contract.name for contract in self.contracts])
        require_distinct("scenario", [self.today, *(each.name for each in self.scenarios)])
        if sum(len(scenario.changes) for scenario in self.scenarios) > MAX_CHANGES:
            raise ValueError(f"a plan's scenarios hold at most {MAX_CHANGES:,} changes in all")
        workloads = {workload.name: workload for workload in self.workloads}
        contracts = {contract.name: contract for contract in self.contracts}
        place = "opens_first"
        try:
            if self.opens_first not in (None, self.today):
                self.scenario(self.opens_first or "")
            for today in self.workloads:
                place = f"workload “{today.name}”"
                contract = contracts.get(today.contract) or self.contract(today.contract)
                _require_lifetime(today, contract)
                if today.hit_rate == "traffic":
                    _require_estimable(today, contract)
            for scenario in self.scenarios:
                place = f"scenario “{scenario.name}”"
                checked = _checked_against(scenario, *self.contracts)
                for change in scenario.changes:
                    today = workloads.get(change.workload) or self.workload(change.workload)
                    if checked.get(today.name) is today:
                        continue
                    name = change.contract or today.contract
                    contract = contracts.get(name) or self.contract(name)
                    changed = changed_workload(today, change, contracts[today.contract], contract)
                    if change.lifetime:
                        _require_lifetime(changed, contract)
                    checked[today.name] = today
        except ValueError as error:
            raise ValueError(f"{place}: {str(error)[:1].lower()}{str(error)[1:]}") from None
        return self

    def workload(self, name: str) -> Workload:
        return _find("workload", self.workloads, name)

    def contract(self, name: str) -> Contract:
        return _find("contract", self.contracts, name)

    def scenario(self, name: str) -> Scenario:
        return _find("scenario", self.scenarios, name)

    def change(self, scenario_name: str | None, workload_name: str) -> Change | None:
        """Finds what a scenario changes in a workload. `None` names Today."""
        return self.scenario(scenario_name).change_to(workload_name) if scenario_name else None

    def rate_from_usd(self) -> float:
        if self.currency == "USD":
            return 1
        if self.currency_per_usd is None:
            raise InputError(
                f"List prices are in USD and this plan is in {self.currency}: "
                f"it needs its {self.currency} for one US dollar (currency_per_usd in the file)"
            )
        return self.currency_per_usd
