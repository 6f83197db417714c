"""These types read a plan of format 1, in which a scenario paired a workload with a contract."""

import math
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from cacheworth.model.base import NUMBER, Count, Frozen, Money, Name, Notes, Share, Tokens
from cacheworth.model.contract import Contract, Lifetime, WriteMode, WriteMultiplier, Writes
from cacheworth.model.findings import Findings
from cacheworth.model.inputs import Ranges
from cacheworth.model.plan import Growth, GrowthRange
from cacheworth.model.prompt import MAX_PARTS, Turns
from cacheworth.model.scenario import MAX_ITEMS, CostRange
from cacheworth.model.workload import DerivedTokens


class Counts(Frozen):
    """Two token counts described a simple prompt."""

    kind: Literal["counts"]
    prefix_tokens: Tokens
    variable_tokens: Tokens
    pooled: bool = False
    prefix_known: bool = True


class OldPart(Frozen):
    """A part was either stable or different in every request."""

    name: Name
    tokens: Tokens
    stable: bool


class PartList(Frozen):
    """One breakpoint stood after this many parts."""

    kind: Literal["parts"]
    breakpoint: Annotated[int, Field(ge=0)]
    retry_rate: Share = 0
    parts: Annotated[tuple[OldPart, ...], Field(min_length=1, max_length=MAX_PARTS)]

    @model_validator(mode="after")
    def _breakpoint_is_inside(self) -> Self:
        if self.breakpoint > len(self.parts):
            raise ValueError(f"breakpoint {self.breakpoint} is past the {len(self.parts)} parts")
        return self


class Conversation(Frozen):
    """A conversation always wrote its whole prompt."""

    kind: Literal["conversation"]
    turns: Turns
    first_turn_tokens: Tokens
    growth_tokens: Tokens
    common_share: Share = 0


class OldTraffic(Frozen):
    """Requests were spread evenly over some distinct prefixes."""

    active_hours: Annotated[float, Field(ge=0.01, le=24), NUMBER] = 24
    distinct_prefixes: Annotated[float, Field(ge=1, le=1e12), NUMBER] = 1
    routing_loss: Share = 0

    def hit_rate(self, requests_per_day: float | None, lifetime: Lifetime) -> float | None:
        """Gives format 1's estimate, so that the user can be told what has moved."""
        if requests_per_day is None or lifetime.minutes is None or lifetime.read_renews is None:
            return None
        per_minute = requests_per_day / self.distinct_prefixes / (self.active_hours * 60)
        load = per_minute * lifetime.minutes
        warm = -math.expm1(-load) if lifetime.read_renews else load / (1 + load)
        return warm * (1 - self.routing_loss)


class OldWorkload(Frozen):
    """A workload had no contract of its own."""

    name: Name
    requests_per_day: Count | None = None
    output_tokens: Tokens
    hit_rate: Share | Literal["traffic"]
    writes: Writes = "prefix"
    batch: bool = False
    other_charges_per_request: Money = 0
    measured_from: Notes = ""
    proposed: bool = True
    notes: Notes = ""
    prompt: Annotated[Counts | PartList | Conversation, Field(discriminator="kind")]
    traffic: OldTraffic = OldTraffic()


class OldOrder(Frozen):
    """These parts stood on each side of the breakpoint."""

    before: tuple[Name, ...]
    after: tuple[Name, ...]


class Edits(Frozen):
    """A scenario departed from its workload and contract by these."""

    prefix_tokens: DerivedTokens | None = None
    hit_rate: Share | Literal["traffic"] | None = None
    output_tokens: DerivedTokens | None = None
    requests_per_day: Count | None = None
    writes: WriteMode | None = None
    order: OldOrder | None = None
    lifetime: Name | None = None
    read_discount: Share | None = None
    write_multiplier: WriteMultiplier | None = None


class Pairing(Frozen):
    """A scenario priced one workload on one contract."""

    name: Name
    workload: Name
    contract: Name
    notes: Notes = ""
    edits: Edits = Edits()
    ranges: Ranges = ()


class Proposal(Frozen):
    """A plan had one piece of work, which covered every ticked workload."""

    one_off_cost: Money | None = None
    monthly_upkeep: Money = 0
    monthly_growth: Growth = 0
    contract: Name | None = None
    one_off_range: CostRange | None = None
    upkeep_range: CostRange | None = None
    growth_range: GrowthRange | None = None


class OldPlan(Frozen):
    """The fields that format 2 kept are checked there."""

    name: Any
    currency: Any = "USD"
    currency_per_usd: Any = None
    decimals: Any = 1
    notes: Any = ""
    findings: Findings = Findings()
    opens_first: Name | None = None
    reference: Name | None = None
    workloads: Annotated[tuple[OldWorkload, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    contracts: Annotated[tuple[Contract, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    scenarios: Annotated[tuple[Pairing, ...], Field(min_length=1, max_length=MAX_ITEMS)]
    proposal: Proposal = Proposal()

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        workloads, contracts, scenarios = (
            {None, *(item.name for item in items)}
            for items in (self.workloads, self.contracts, self.scenarios)
        )
        links = [
            ("opens_first", "scenario", self.opens_first, scenarios),
            ("reference", "scenario", self.reference, scenarios),
            ("proposal", "contract", self.proposal.contract, contracts),
        ]
        for each in self.scenarios:
            links.append((f"scenario “{each.name}”", "workload", each.workload, workloads))
            links.append((f"scenario “{each.name}”", "contract", each.contract, contracts))
        for place, kind, name, known in links:
            if name not in known:
                raise ValueError(f"{place}: there is no {kind} named “{name}”")
        return self
