"""Takes a workload as the four bucket totals on an invoice."""

from cacheworth.engine.edits.totals import set_totals
from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.report.prompt import totals_note
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, grid
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, explained

_FIELD_WIDTH = 160


class TotalsForm(Form):
    """It shows the totals of any workload, and changes nothing until one is typed."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        requests = self.field(
            "Requests in all",
            Unit.COUNT,
            lambda: (count := self.workload.requests_per_day) and count * self._days,
            lambda count: self._put(self._day(), count / self._days),
            clear=lambda: self._put(self._day(), None),
            width=_FIELD_WIDTH,
        )
        fields = grid(
            explained(self._bucket("Ordinary input", "ordinary"), "Neither read nor written"),
            explained(self._bucket("Cache writes", "write"), "Also called cache creation"),
            explained(self._bucket("Cache reads", "read"), "Also called cached input"),
            explained(self._bucket("Output", "output"), "With any reasoning tokens"),
            explained(requests, "Optional: an estimate from traffic needs it"),
            gap=12,
            stretch_column=2,
        )
        self._note = paragraph(pixels=13, tone=Tone.MUTED)
        self.setLayout(column(fields, self._note, STRETCH, gap=18, margins=(0, 8, 0, 0)))

    @property
    def _days(self) -> int:
        return self.document.formats.period.days

    def _day(self) -> dict[str, float]:
        day = self.document.evaluation.cost.buckets_per_day
        return day.model_dump() | {"write": day.written}

    def _put(self, tokens: dict[str, float], requests_per_day: float | None) -> None:
        if min(tokens.values()) < 0 or (requests_per_day is not None and requests_per_day <= 0):
            raise InputError("Tokens cannot be below 0, and requests must be above it")
        document = self.document
        write = {document.evaluation.resolved.lifetime.name: tokens.pop("write")}
        day = Buckets.checked(**tokens, write=write)
        plan = set_totals(document.plan, document.focus, day, requests_per_day)
        document.apply(plan, "Bucket totals")

    def _bucket(self, name: str, key: str) -> NumberField:
        def put(tokens: float) -> None:
            self._put(self._day() | {key: tokens / self._days}, self.workload.requests_per_day)

        def get() -> float:
            return self._day()[key] * self._days

        return self.field(name, Unit.COUNT, get, put, width=_FIELD_WIDTH)

    def refresh(self) -> None:
        super().refresh()
        self._note.setText(totals_note(self.document.evaluation.resolved, self.document.formats))
