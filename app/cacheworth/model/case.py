"""A scenario with every value resolved: what the arithmetic works on."""

import math
from dataclasses import dataclass
from enum import StrEnum

from cacheworth.errors import InputError
from cacheworth.model.contract import MAX_WRITE_MULTIPLIER, Contract, Writes
from cacheworth.model.prompt import Conversation, Counts, Layout, Turns
from cacheworth.model.requests import RequestGroup, group_requests
from cacheworth.model.scenario import EDIT_OF, Input, Scenario
from cacheworth.model.workload import Workload

MAX_OUTPUT_SHARE = 0.999

INPUT_LIMITS = {
    Input.PREFIX_SHARE: (0, 1, "from 0% to 100%"),
    Input.HIT_RATE: (0, 1, "from 0% to 100%"),
    Input.OUTPUT_SHARE: (0, MAX_OUTPUT_SHARE, "from 0% to 99.9%"),
    Input.READ_DISCOUNT: (0, 1, "from 0% to 100%"),
    Input.WRITE_MULTIPLIER: (1, MAX_WRITE_MULTIPLIER, "from 1× (free writes) to 100×"),
    Input.REQUESTS_PER_DAY: (1e-6, 1e12, "above 0 and at most a trillion"),
}


def require_in_limits(which: Input, value: float) -> None:
    low, high, words = INPUT_LIMITS[which]
    if not low <= value <= high:
        raise InputError(f"{which.label} must be {words}")


class Origin(StrEnum):
    """Where an input's value comes from."""

    ASSUMED = "assumed"
    LISTED = "listed"
    NEGOTIATED = "negotiated"
    MEASURED = "measured"
    PARTS = "from parts"
    TURNS = "from turns"
    RETRIES = "retries only"
    TRAFFIC = "estimate"
    EDITED = "edited"


@dataclass(frozen=True, eq=False)
class Case:
    """Token figures are for an average request, or for a day when requests are not counted."""

    scenario: Scenario
    workload: Workload
    named_contract: Contract
    contract: Contract
    """The named contract with the scenario's edits applied."""
    layout: Layout | None
    turns: Turns
    groups: tuple[RequestGroup, ...]
    caching: bool
    writes: Writes
    requests_per_day: float
    output_tokens: float
    hit_rate: float

    @classmethod
    def of(cls, scenario: Scenario, workload: Workload, named_contract: Contract) -> Case:
        edits, prompt = scenario.edits, workload.prompt
        contract = _edited_contract(named_contract, scenario)
        writes = workload.writes if edits.writes in (None, "nothing") else edits.writes
        if workload.resends_history:
            writes = "prompt"
        if edits.order is not None:
            if not isinstance(prompt, Layout):
                raise InputError("it has an order, but its workload has no parts")
            prompt = prompt.arranged(edits.order)
        layout = prompt if isinstance(prompt, Layout) else None
        turns = prompt.by_turn(writes)
        if edits.prefix_tokens is not None:
            if edits.prefix_tokens > turns.mean_input * (1 + 1e-12):
                raise InputError("its edited prefix is longer than the whole prompt")
            turns = turns.with_mean_prefix(min(edits.prefix_tokens, turns.mean_input))
        if edits.requests_per_day is not None and workload.requests_per_day is None:
            raise InputError("bucket totals without a request count have no requests a day")
        requests = edits.requests_per_day or workload.requests_per_day

        hit_rate = workload.hit_rate if edits.hit_rate is None else edits.hit_rate
        if layout and layout.only_retries_hit(writes) and not isinstance(edits.hit_rate, float):
            hit_rate = layout.retry_rate
        elif hit_rate == "traffic":
            estimate = workload.traffic.hit_rate(requests, contract.lifetime_in_use)
            if estimate is None:
                raise InputError(
                    "a hit rate from traffic needs requests a day, and the minutes and renewal of "
                    f"lifetime “{contract.lifetime_in_use.name}” in “{contract.name}”"
                )
            hit_rate = estimate
        return cls(
            scenario=scenario,
            workload=workload,
            named_contract=named_contract,
            contract=contract,
            layout=layout,
            turns=turns,
            groups=group_requests(turns, writes, workload, contract),
            caching=edits.writes != "nothing",
            writes=writes,
            requests_per_day=requests or 1,
            output_tokens=(
                workload.output_tokens if edits.output_tokens is None else edits.output_tokens
            ),
            hit_rate=hit_rate,
        )

    @property
    def name(self) -> str:
        return self.scenario.name

    @property
    def prefix_tokens(self) -> float:
        return self.turns.mean_prefix

    @property
    def input_tokens(self) -> float:
        return self.turns.mean_input

    @property
    def prefix_share(self) -> float:
        return min(self.prefix_tokens / self.input_tokens, 1)

    @property
    def read_discount(self) -> float:
        return self.contract.read_discount

    @property
    def write_multiplier(self) -> float:
        return self.contract.write_multiplier

    @property
    def output_share(self) -> float:
        return self.output_tokens / (self.output_tokens + self._output_tokens_worth_the_input)

    @property
    def _output_tokens_worth_the_input(self) -> float:
        input_cost = sum(group.input * group.rates.ordinary for group in self.groups)
        output_rate = sum(group.requests * group.rates.output for group in self.groups)
        return input_cost / output_rate if output_rate else math.inf

    @property
    def ceiling_known(self) -> bool:
        prompt = self.workload.prompt
        hidden = isinstance(prompt, Counts) and not prompt.prefix_known
        return not hidden or self.scenario.edits.prefix_tokens is not None

    def value(self, which: Input) -> float:
        return float(getattr(self, which.value))

    def edited(self, **edits: object) -> Case:
        return Case.of(self.scenario.edited(**edits), self.workload, self.named_contract)

    def moved(self, which: Input, value: float) -> Case:
        """This case with one slider moved. Shares are stored as the tokens that they mean."""
        require_in_limits(which, value)
        if which is Input.PREFIX_SHARE:
            value *= self.input_tokens
        elif which is Input.OUTPUT_SHARE and value:
            if not self.contract.output_price:
                raise InputError("Output is free in this contract, so its share stays 0%")
            value *= self._output_tokens_worth_the_input / (1 - value)
        return self.edited(**{EDIT_OF[which]: value})

    def with_writes(self, writes: str) -> Case:
        if writes == "prefix" and self.workload.resends_history:
            raise InputError("A conversation writes its whole prompt, for the next turn to read")
        return self.edited(writes=None if writes == self.workload.writes else writes)

    def with_lifetime(self, name: str) -> Case:
        """Another lifetime brings its own write multiplier."""
        if name == self.contract.lifetime_in_use.name:
            return self
        named = name == self.named_contract.lifetime_in_use.name
        return self.edited(lifetime=None if named else name, write_multiplier=None)

    def linked(self, which: Input) -> Case:
        """This case with one slider following its workload or contract again."""
        return self.edited(**{EDIT_OF[which]: None})

    def origin(self, which: Input) -> Origin:
        edit = getattr(self.scenario.edits, EDIT_OF[which])
        if isinstance(edit, float):
            return Origin.EDITED
        if which in (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER):
            if self.contract.negotiated:
                return Origin.NEGOTIATED
            return Origin.LISTED if self.contract.model else Origin.ASSUMED
        if which is Input.HIT_RATE:
            if self.layout and self.layout.only_retries_hit(self.writes):
                return Origin.RETRIES
            if "traffic" in (edit, self.workload.hit_rate):
                return Origin.TRAFFIC
        if which is Input.PREFIX_SHARE:
            if self.layout:
                return Origin.PARTS
            if isinstance(self.workload.prompt, Conversation):
                return Origin.TURNS
        if which in (Input.PREFIX_SHARE, Input.HIT_RATE) and not self.ceiling_known:
            return Origin.ASSUMED
        return Origin.MEASURED if self.workload.measured_from else Origin.ASSUMED


def _edited_contract(contract: Contract, scenario: Scenario) -> Contract:
    edits = scenario.edits
    if edits.lifetime is not None:
        contract = contract.but(lifetime=edits.lifetime)
    if edits.read_discount is not None:
        contract = contract.but(read_discount=edits.read_discount)
    if edits.write_multiplier is not None:
        contract = contract.with_write_multiplier(edits.write_multiplier)
    return contract
