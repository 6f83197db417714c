"""Forms for a prompt given as token counts, as a conversation, or as an invoice's totals."""

from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.model.prompt import Conversation
from cacheworth.model.reshaping import Shape, day_totals, with_turns
from cacheworth.report.inputs import average_request
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, grid
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, explained


class ShapeForm(Form):
    shape: Shape

    def applies(self) -> bool:
        return Shape.of(self.workload) is self.shape

    def prompt_field(self, name: str, unit: Unit, attribute: str) -> NumberField:
        def put(value: float) -> None:
            prompt = self.workload.prompt.but(**{attribute: value})
            self.put_workload(self.workload.but(prompt=prompt, measured_from=""))

        return self.field(name, unit, lambda: getattr(self.workload.prompt, attribute), put)


class ListForm(ShapeForm):
    """A few explained fields over a sentence on what they come to."""

    def lay_out(self, *rows: tuple[Text, NumberField, Text]) -> None:
        self._outcome = paragraph(tone=Tone.MUTED)
        fields = grid(*rows, gap=12, stretch_column=2)
        self.setLayout(column(fields, self._outcome, STRETCH, gap=18, margins=(0, 8, 0, 0)))

    def sentence(self) -> str:
        return average_request(self.document.result.outcome, self.document.formats)

    def refresh(self) -> None:
        super().refresh()
        if self.applies():
            self._outcome.setText(self.sentence())


class CountsForm(ListForm):
    shape = Shape.COUNTS

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        prefix = self.prompt_field("Prefix tokens", Unit.COUNT, "prefix_tokens")
        variable = self.prompt_field("Variable tokens", Unit.COUNT, "variable_tokens")
        self.lay_out(
            explained(prefix, "Before the breakpoint, and the same from one request to the next"),
            explained(variable, "After the breakpoint: retrieved context, the question"),
        )


class ConversationForm(ListForm):
    shape = Shape.CONVERSATION

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        volume = self.field(
            "Conversations a day",
            Unit.COUNT,
            lambda: (self.workload.requests_per_day or 0) / self._turns(),
            lambda count: self.put_workload(
                self.workload.but(requests_per_day=count * self._turns())
            ),
        )
        turns = self.field(
            "Turns",
            Unit.COUNT,
            self._turns,
            lambda count: self.put_workload(with_turns(self.workload, count)),
        )
        first = self.prompt_field("First-turn tokens", Unit.COUNT, "first_turn_tokens")
        growth = self.prompt_field("Growth a turn", Unit.COUNT, "growth_tokens")
        common = self.prompt_field("Common share", Unit.PERCENT, "common_share")
        self.lay_out(
            explained(volume, "Each turn is one request"),
            explained(turns, "Each turn’s prefix is the whole prompt of the turn before"),
            explained(first, "The opening prompt: instructions, tools and the first message"),
            explained(
                growth, "Tokens that each turn adds: the answer, tool results, the next message"
            ),
            explained(
                common, "Of the first turn, the same in all conversations; at 0% it starts cold"
            ),
        )

    def _turns(self) -> int:
        prompt = self.workload.prompt
        assert isinstance(prompt, Conversation)
        return prompt.turns


class TotalsForm(ListForm):
    shape = Shape.TOTALS

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        requests = self.field(
            "Requests",
            Unit.COUNT,
            lambda: (count := self.workload.requests_per_day) and count * self._days,
            lambda count: self._put(self._totals(), count / self._days),
            clear=lambda: self._put(self._totals(), None),
            width=160,
        )
        self.lay_out(
            explained(self._bucket("Ordinary input", "ordinary"), "Neither read nor written"),
            explained(self._bucket("Cache writes", "write"), "Also called cache creation"),
            explained(self._bucket("Cache reads", "read"), "Also called cached input"),
            explained(self._bucket("Output", "output"), "With any reasoning tokens"),
            explained(requests, "Optional: the traffic estimate needs it"),
        )

    @property
    def _days(self) -> int:
        return self.document.formats.period.days

    def _totals(self) -> dict[str, float]:
        day = day_totals(self.document.result.case)
        return {
            "ordinary": day.ordinary,
            "write": day.written,
            "read": day.read,
            "output": day.output,
        }

    def _put(self, totals: dict[str, float], requests_per_day: float | None) -> None:
        if min(totals.values()) < 0 or (requests_per_day is not None and requests_per_day <= 0):
            raise InputError("Tokens cannot be below 0, and requests must be above it")
        write = {self.contract.lifetime_in_use.name: totals.pop("write")}
        day = Buckets.checked(**totals, write=write)
        self.put_workload(self.workload.with_totals(day, requests_per_day))

    def _bucket(self, name: str, key: str) -> NumberField:
        def put(tokens: float) -> None:
            self._put(self._totals() | {key: tokens / self._days}, self.workload.requests_per_day)

        return self.field(
            name, Unit.COUNT, lambda: self._totals()[key] * self._days, put, width=160
        )

    def sentence(self) -> str:
        period = (
            f"These are totals for a {self.document.formats.period.word}, as chosen top right. "
        )
        if self.document.result.case.ceiling_known:
            return (
                period + "The prefix is taken as writes plus reads: a miss wrote only the prefix."
            )
        if self._totals()["write"]:
            return period + (
                "With almost no ordinary input, whole prompts were written, so the writes hide the "
                "prefix. The saving is exact, but no ceiling is claimed."
            )
        return period + (
            "With no writes, a missed prefix hides in ordinary input. The saving is exact, but the "
            "prefix is taken as the reads alone and no ceiling is claimed."
        )
