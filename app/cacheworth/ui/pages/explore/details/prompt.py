"""The Prompt tab: a workload, described in one of four ways."""

from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.reshaping import Shape, with_shape
from cacheworth.report.inputs import workload_edits
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import scenario_actions, theme
from cacheworth.ui.controls.buttons import Tabs, button, tick_box
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, rule, sized
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, titled
from cacheworth.ui.pages.explore.details.named import WorkloadRow
from cacheworth.ui.pages.explore.details.parts import PartsForm
from cacheworth.ui.pages.explore.details.shapes import ConversationForm, CountsForm, TotalsForm


class PromptTab(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._forms = LazyStack(
            {
                Shape.COUNTS: lambda: CountsForm(document),
                Shape.PARTS: lambda: PartsForm(document),
                Shape.CONVERSATION: lambda: ConversationForm(document),
                Shape.TOTALS: lambda: TotalsForm(document),
            }
        )
        self._start = document.result
        self._reshaped: Evaluation | None = None
        named = WorkloadRow(
            document,
            button(
                "New…",
                lambda: scenario_actions.add(self, document),
                "link",
                "New workload and scenario",
            ),
        )
        self._shape = Tabs("Described as", list(Shape), self._reshape, "segment")
        self._edits = Text(pixels=theme.SMALL, tone=Tone.CAUTION, right=True)
        self._per_request = holding(
            row(
                titled(
                    self._own("Workload requests a day", Unit.COUNT, "requests_per_day"),
                    "Requests a day",
                ),
                titled(self._own("Output tokens", Unit.COUNT, "output_tokens")),
                titled(self._own("Workload hit rate", Unit.PERCENT, "hit_rate"), "Hit rate"),
                gap=14,
            )
        )
        other = self._own("Other charges a request", Unit.MONEY, "other_charges_per_request")
        self._other_title = Text("Other charges a request", theme.SMALL, Tone.MUTED)
        self._batch = tick_box("Batch prices", lambda on: self._change(batch=on))
        common = row(
            self._per_request,
            column(self._other_title, sized(other, 150), gap=2),
            column(STRETCH, self._batch, margins=(0, 0, 0, 3)),
            STRETCH,
            gap=14,
        )
        shape = row(Text("Give it as", bold=True), self._shape, (self._edits, 1), gap=12)
        self.setLayout(column(named, shape, (self._forms, 1), rule(), common, gap=10))

    def _own(self, name: str, unit: Unit, attribute: str) -> NumberField:
        def get() -> float | None:
            value = getattr(self.workload, attribute)
            return value if isinstance(value, float | int) else None

        return self.field(name, unit, get, lambda value: self._change(**{attribute: value}))

    def _change(self, **changes: object) -> None:
        self.put_workload(self.workload.but(**changes))

    def _reshape(self, name: str) -> None:
        """Looking through the ways starts from the same workload each time, so none is lost."""
        document = self.document
        start = self._start if document.result is self._reshaped else document.result
        resolved, shape = start.resolved, Shape(name)
        document.apply(with_shape(start.plan, resolved, shape), "Workload")
        self._start, self._reshaped = start, document.result
        if shape is not (was := Shape.of(resolved.workload)):
            document.announced.emit(
                f"“{shape}” replaces “{was}” in this workload. Undo brings that back"
            )

    def refresh(self) -> None:
        super().refresh()
        workload = self.workload
        shape = Shape.of(workload)
        self._shape.show_current(shape)
        self._forms.turn_to(shape)
        self._per_request.setVisible(shape is not Shape.TOTALS)
        unit = "day" if workload.requests_per_day is None else "request"
        self._other_title.show_words(f"Other charges a {unit}")
        self._batch.setChecked(workload.batch)
        self._edits.show_words(workload_edits(self.document.result.resolved))
