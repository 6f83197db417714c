"""A scenario is a named list of changes to Today's workloads, with the work that it takes."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from cacheworth.model.base import NUMBER, Count, Frozen, Money, Name, Notes, Share, require_distinct
from cacheworth.model.contract import Contract, Factor, WriteMode, WriteMultiplier, Writes
from cacheworth.model.inputs import Ranges, Span
from cacheworth.model.memory import remembered
from cacheworth.model.prompt import Breakpoints, Order, Parts, Turns
from cacheworth.model.traffic import KeepAliveMinutes, Traffic
from cacheworth.model.workload import DerivedTokens, HitRate, Workload

MAX_ITEMS = 1000


class Change(Frozen):
    """Each field replaces the workload's field of the same name. `None` follows Today."""

    workload: Name
    contract: Name | None = None
    lifetime: Name | None = None
    writes: WriteMode | None = None
    order: Order | None = None
    breakpoints: Breakpoints | None = None
    keep_alive_minutes: KeepAliveMinutes | None = None
    batch: bool | None = None
    token_factor: Factor | None = None
    prefix_tokens: DerivedTokens | None = None
    hit_rate: HitRate | None = None
    read_discount: Share | None = None
    write_multiplier: WriteMultiplier | None = None

    requests_per_day: Count | None = None
    output_tokens: DerivedTokens | None = None
    turns: Turns | None = None
    retry_rate: Share | None = None
    other_charges_per_request: Money | None = None
    parts: Parts | None = None
    traffic: Traffic | None = None

    writes_when_on: Writes | None = None
    """A change that switches caching off may name another mode than Today's for its charts."""
    ranges: Ranges = ()

    @property
    def fields(self) -> dict[str, Any]:
        """Gives the workload's fields that this change sets, with their values."""
        values = self.__dict__
        return {name: values[name] for name in (*CHOICES, *FACTS) if values[name] is not None}


FACTS = (
    "requests_per_day",
    "output_tokens",
    "turns",
    "retry_rate",
    "other_charges_per_request",
    "parts",
    "traffic",
)
"""An edit of a fact changes Today, even while a scenario is open."""
CHOICES = tuple(
    name
    for name in Change.model_fields
    if name not in (*FACTS, "workload", "writes_when_on", "ranges")
)
"""An edit of a choice changes the open scenario alone."""


def with_fields(workload: Workload, fields: dict[str, Any], contract: Contract) -> Workload:
    """Sets some fields, and lets go of the values that belonged to the old ones.

    `contract` is the one that the workload uses afterwards.
    """

    def differs(name: str, now: object) -> bool:
        return bool(fields.get(name, now) != now)

    follows: dict[str, Any] = {}
    if differs("contract", workload.contract):
        follows |= {"read_discount": None, "write_multiplier": None, "token_factor": 1}
        if not contract.offers(workload.lifetime):
            follows["lifetime"] = None
    if differs("lifetime", workload.lifetime or contract.lifetime_in_use.name):
        follows["write_multiplier"] = None
    if (
        differs("order", workload.part_names)
        or differs("breakpoints", workload.breakpoints)
        or differs("parts", workload.parts)
    ):
        follows["prefix_tokens"] = None
    if "parts" in fields and "order" not in fields:
        names = {part.name for part in fields["parts"]}
        if names != set(workload.part_names):
            follows["order"] = None
    if "requests_per_day" in fields:
        follows |= {"provisional": False, "sized_by_bill": False}
    if workload.measured_from:
        typed = (
            f for f in ("output_tokens", "requests_per_day") if differs(f, getattr(workload, f))
        )
        follows["typed_over"] = tuple(dict.fromkeys([*workload.typed_over, *typed]))
    if "writes" in fields:
        follows["writes_when_on"] = workload.mode_when_on if fields["writes"] == "nothing" else None
    return workload.but(**follows | fields)


@remembered
def changed_workload(today: Workload, change: Change, old: Contract, new: Contract) -> Workload:
    """Gives the workload as a scenario runs it. `old` and `new` are the contracts of the two."""
    fields = change.fields
    if today.lifetime is None and new is not old and new.offers(old.lifetime_in_use.name):
        fields.setdefault("lifetime", old.lifetime_in_use.name)
    if change.writes == "nothing" and change.writes_when_on:
        fields["writes_when_on"] = change.writes_when_on
    if "requests_per_day" in fields and today.requests_per_day is None:
        raise ValueError("bucket totals without a request count have no requests a day")
    return with_fields(today, fields, new) if fields else today


class CostRange(Span):
    """The cost of the work lies between these amounts."""

    low: Money
    high: Money


class Work(Frozen):
    """The one-off cost is paid on day 0. Gain and upkeep start when the work ships."""

    summary: Notes = ""
    one_off_cost: Money | None = None
    """Without it, the cost is unknown, and any recommendation is provisional."""
    monthly_upkeep: Money = 0
    owner: Annotated[str, Field(max_length=200)] = ""
    weeks_to_ship: Annotated[float, Field(ge=0, le=260), NUMBER] = 0
    up_to: bool = False
    """A log could not show that the prompts repeat, so the gain is the most that it could be."""
    one_off_range: CostRange | None = None
    upkeep_range: CostRange | None = None


class Scenario(Frozen):
    """A scenario with no work is a what-if, and is never recommended."""

    name: Name
    notes: Notes = ""
    fix: Name | None = None
    """A log suggested this fix, so reading the log again brings the changes up to date."""
    work: Work | None = None
    changes: Annotated[tuple[Change, ...], Field(max_length=MAX_ITEMS)] = ()

    @model_validator(mode="after")
    def _changes_each_workload_once(self) -> Self:
        _changes_by_workload(self)
        return self

    def change_to(self, workload_name: str) -> Change | None:
        return _changes_by_workload(self).get(workload_name)


@remembered
def _changes_by_workload(scenario: Scenario) -> dict[str, Change]:
    """Pydantic checks every scenario again in each new plan, so the answer is kept."""
    require_distinct("change to the workload", [change.workload for change in scenario.changes])
    return {change.workload: change for change in scenario.changes}
