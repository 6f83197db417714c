"""Holds what a plan keeps from the Measure page."""

from collections.abc import Mapping
from typing import Annotated, Literal, Self

from pydantic import AwareDatetime, Field, model_validator

from cacheworth.model.base import NUMBER, Frozen, Money, Name, Notes, Share, Tokens
from cacheworth.model.contract import Price
from cacheworth.model.logged import Label, LabelValue

MAX_LOGS = 20

Tally = Annotated[float, Field(ge=0, le=1e15), NUMBER]
Verdict = Literal["adopt", "inspect", "provisional"]


class Thresholds(Frozen):
    """Holds the user's own alert limits. A limit that is `None` follows the workload."""

    cached_share_drop: Share = 0.1
    break_even: Share | None = None
    effective_price: Price | None = None
    prefix_share: Share | None = None
    least_requests: Annotated[float, Field(ge=1, le=1e12), NUMBER] = 30
    """An hour with fewer requests is not judged."""

    def scaled(self, factor: float) -> Self:
        return self.but(effective_price=self.effective_price and self.effective_price * factor)


class Margins(Frozen):
    """Holds half the 95% interval of each figure, as a share of it, where a log shows that."""

    cost_per_task: Tally | None = None
    acceptance_rate: Tally | None = None
    cost_per_accepted_task: Tally | None = None


class Side(Frozen):
    """Totals the tasks before a change, or after it. `None` is a figure that is not known."""

    name: Name
    tasks: Tally | None = None
    attempts: Tally | None = None
    accepted: Tally | None = None
    ordinary_tokens: Tokens = 0
    written_tokens: Tokens = 0
    read_tokens: Tokens = 0
    output_tokens: Tokens = 0
    input_cost: Money = 0
    input_cost_without_cache: Money = 0
    output_cost: Money = 0
    other_charges: Money = 0
    billed: Money | None = None
    """What its records say that the provider charged, if they all do."""
    left_out_share: Share = 0
    """The share of its records that were rejected, incomplete or unpriced."""
    first_token_seconds: Tally | None = None
    task_seconds: Tally | None = None
    margins: Margins = Margins()

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.tasks is not None and (self.accepted or 0) > self.tasks:
            raise ValueError(f"more tasks are accepted than the {self.tasks:,.0f} that were run")
        return self

    def with_accepted(self, count: float | None) -> Self:
        """Takes a typed count. The margins that rested on the log's own count no longer hold."""
        return self.but(accepted=count, margins=Margins(cost_per_task=self.margins.cost_per_task))

    @property
    def input_tokens(self) -> float:
        return self.ordinary_tokens + self.written_tokens + self.read_tokens

    @property
    def cost(self) -> float | None:
        """Includes failed attempts and tools."""
        total = self.input_cost + self.output_cost + self.other_charges
        return None if self.left_out_share == 1 else total

    @property
    def cost_per_accepted_task(self) -> float | None:
        return self.cost / self.accepted if self.accepted and self.cost is not None else None

    @property
    def acceptance_rate(self) -> float | None:
        return self.accepted / self.tasks if self.tasks and self.accepted is not None else None


class Checklist(Frozen):
    """Answers the questions that a verdict rests on. `None` is no answer yet."""

    same_model: bool | None = None
    same_tier: bool | None = None
    same_kinds_of_task: bool | None = None
    same_prompt_sizes: bool | None = None
    same_weekdays: bool | None = None
    parallel_load: bool | None = None
    idle_gaps: bool | None = None
    cold_caches: bool | None = None
    edited_prompts: bool | None = None


class Comparison(Frozen):
    """Sets the tasks before a change against those after it."""

    verdict: Verdict = "provisional"
    reason: Notes = ""
    """The verdict as it was last worded. It is worked out again whenever it is shown."""
    accepted_means: Notes = ""
    least_accepted: Tally = 100
    currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] = "USD"
    typed: bool = False
    before: Side
    after: Side
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    """Both sides were cut to these days, where Monday is 0. It is empty if they are whole."""
    from_logs: Checklist = Checklist()
    answers: Checklist = Checklist()
    """The user's answers outrank what the logs tell."""

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.before, self.after

    def answer(self, question: str) -> bool | None:
        own: bool | None = getattr(self.answers, question)
        return getattr(self.from_logs, question) if own is None else own


class RememberedLog(Frozen):
    """Says how a log was read, filtered and priced, so that it can be read again."""

    paths: Annotated[tuple[Notes, ...], Field(min_length=1, max_length=10_000)]
    route: Name | None = None
    columns: Annotated[Mapping[Name, Notes], Field(max_length=100)] = {}
    input_includes_cache: bool | None = None
    day_first: bool | None = None
    decimal_mark: Literal[".", ","] | None = None
    by: Label | None = None
    where: Annotated[tuple[tuple[Label, LabelValue], ...], Field(max_length=1000)] = ()
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None
    contract: Name | None = None
    invoice: Money | None = None
    invoice_currency: Annotated[str, Field(pattern="^[A-Z]{3}$")] = "USD"


class Findings(Frozen):
    """Gathers all that the Measure page saves with a plan."""

    thresholds: Thresholds = Thresholds()
    """These apply to each workload that has no limits of its own."""
    comparison: Comparison | None = None
    logs: Annotated[tuple[RememberedLog, ...], Field(max_length=MAX_LOGS)] = ()

    def remembering(self, log: RememberedLog | None) -> Self:
        if log is None:
            return self
        others = [old for old in self.logs if (old.paths, old.where) != (log.paths, log.where)]
        return self.but(logs=[*others, log][-MAX_LOGS:])

    def scaled(self, factor: float) -> Self:
        """Converts the amounts that are in the plan's currency. The others name their own."""
        return self.but(thresholds=self.thresholds.scaled(factor))
