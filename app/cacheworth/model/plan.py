"""A plan: named workloads and contracts, and the scenarios that pair them."""

from typing import Annotated, Self, TypeVar

from pydantic import Field, StringConstraints, model_validator

from cacheworth.errors import InputError
from cacheworth.model.base import Frozen, Name, Notes, require_distinct
from cacheworth.model.case import Case, require_in_limits
from cacheworth.model.contract import Contract, InputPrice
from cacheworth.model.findings import Findings
from cacheworth.model.proposal import Proposal
from cacheworth.model.scenario import Scenario
from cacheworth.model.workload import Workload

MAX_ITEMS = 1000

Currency = Annotated[
    str, StringConstraints(strip_whitespace=True, to_upper=True, pattern="^[A-Za-z]{3}$")
]
Named = TypeVar("Named", Workload, Contract, Scenario)


def _find[Named: (Workload, Contract, Scenario)](
    kind: str, items: tuple[Named, ...], name: str
) -> Named:
    for item in items:
        if item.name == name:
            return item
    known = ", ".join(f"“{item.name}”" for item in items[:12])
    raise InputError(f"there is no {kind} named “{name}”; the plan has {known}")


class Plan(Frozen):
    name: Name
    currency: Currency = "USD"
    currency_per_usd: InputPrice | None = None
    """Converts list prices, which are in dollars, when the currency is another."""
    decimals: Annotated[int, Field(ge=0, le=4)] = 1
    """Decimal places of a percentage."""
    opens_first: Name | None = None
    reference: Name | None = None
    """The scenario that invoices are compared with."""
    notes: Notes = ""
    workloads: Annotated[tuple[Workload, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    contracts: Annotated[tuple[Contract, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    scenarios: Annotated[tuple[Scenario, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    proposal: Proposal = Proposal()
    findings: Findings = Findings()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        require_distinct("workload", [one.name for one in self.workloads])
        require_distinct("contract", [one.name for one in self.contracts])
        require_distinct("scenario", [one.name for one in self.scenarios])
        for field, name, find in (
            ("opens_first", self.opens_first, self.scenario),
            ("reference", self.reference, self.scenario),
            ("proposal, contract", self.proposal.contract, self.contract),
        ):
            try:
                if name is not None:
                    find(name)
            except InputError as error:
                raise ValueError(f"{field}: {error}") from None
        workloads = {one.name: one for one in self.workloads}
        contracts = {one.name: one for one in self.contracts}
        for scenario in self.scenarios:
            try:
                _require_usable(
                    scenario,
                    workloads.get(scenario.workload) or self.workload(scenario.workload),
                    contracts.get(scenario.contract) or self.contract(scenario.contract),
                )
            except ValueError as error:
                raise ValueError(f"scenario “{scenario.name}”: {error}") from None
        return self

    def workload(self, name: str) -> Workload:
        return _find("workload", self.workloads, name)

    def contract(self, name: str) -> Contract:
        return _find("contract", self.contracts, name)

    def scenario(self, name: str) -> Scenario:
        return _find("scenario", self.scenarios, name)

    def rate_from_usd(self) -> float:
        if self.currency == "USD":
            return 1
        if self.currency_per_usd is None:
            raise InputError(
                f"List prices are in USD and this plan is in {self.currency}: "
                f"it needs its {self.currency} for one US dollar (currency_per_usd in the file)"
            )
        return self.currency_per_usd

    @property
    def first_scenario(self) -> str:
        return self.opens_first or self.scenarios[0].name

    def case(self, scenario_name: str) -> Case:
        scenario = self.scenario(scenario_name)
        return Case.of(scenario, self.workload(scenario.workload), self.contract(scenario.contract))


# Every slider move validates a whole plan, so scenarios that passed are remembered. They are
# held by identity, since hashing them would cost as much as checking them.
_usable: dict[int, tuple[Scenario, Workload, Contract]] = {}


def _require_usable(scenario: Scenario, workload: Workload, contract: Contract) -> None:
    seen = _usable.get(id(scenario))
    if seen is not None and seen[1] is workload and seen[2] is contract:
        return
    Case.of(scenario, workload, contract)
    require_distinct("range", [one.input.value for one in scenario.ranges])
    for one in scenario.ranges:
        require_in_limits(one.input, one.low)
        require_in_limits(one.input, one.high)
    if len(_usable) > 4 * MAX_ITEMS:
        _usable.clear()
    _usable[id(scenario)] = scenario, workload, contract
