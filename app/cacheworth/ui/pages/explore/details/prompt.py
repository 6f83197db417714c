"""The Prompt tab takes a prompt as two token counts, as parts, or as bucket totals."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits.parts import edit_part
from cacheworth.model.workload import Workload
from cacheworth.report.inputs import average_request
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.buttons import Tabs, tick_box
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, grid, holding, row, rule
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, explained, hint
from cacheworth.ui.pages.explore.details.parts import OrderAdvice, PartsList
from cacheworth.ui.pages.explore.details.totals import TotalsForm
from cacheworth.ui.prompt_view import PromptView

COUNTS, PARTS, TOTALS = "Two counts", "Parts", "Bucket totals"


def is_simple(workload: Workload) -> bool:
    """Two counts say all there is to say of a shared prefix that is followed by unshared text."""
    parts = workload.ordered_parts
    sharing = [part.shared_by for part in parts]
    in_one_turn = workload.turns == 1 and sharing == ["everyone", "request"]
    return in_one_turn and workload.breakpoints == (parts[0].name,)


class CountsForm(Form):
    """A simple prompt needs no word of parts, tenants or breakpoints."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        fields = grid(
            explained(self._count("Prefix tokens", 0), "The opening that every request shares"),
            explained(self._count("Other input tokens", -1), "Retrieved context, the question"),
            gap=12,
            stretch_column=2,
        )
        self._average = Text(pixels=13, tone=Tone.MUTED)
        more = f"Choose {PARTS} for tenants’ text, a conversation’s history, or another order."
        picture = PromptView(document, editable=False)
        notes = column(self._average, paragraph(more, 13, Tone.MUTED), gap=4)
        self.setLayout(column(fields, picture, notes, STRETCH, gap=18, margins=(0, 8, 0, 0)))

    def _count(self, name: str, place: int) -> NumberField:
        def put(tokens: float) -> None:
            document, part_name = self.document, self.workload.part_names[place]
            document.apply(edit_part(document.plan, document.focus, part_name, tokens=tokens), name)

        return self.field(name, Unit.COUNT, lambda: self.workload.ordered_parts[place].tokens, put)

    def refresh(self) -> None:
        super().refresh()
        document = self.document
        self._average.show_words(average_request(document.evaluation.cost, document.formats))


class PromptTab(Form):
    """The three ways are views of one workload, so looking through them changes nothing."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        builders: dict[str, Callable[[], QWidget]] = {
            COUNTS: lambda: CountsForm(document),
            PARTS: self._build_parts,
            TOTALS: lambda: TotalsForm(document),
        }
        self._forms = LazyStack(builders)
        self._ways = Tabs("Give the prompt as", list(builders), self.show_as, "segment")
        self._workload_name = ""
        self._tip = Text(pixels=12, tone=Tone.MUTED, right=True)
        self._output = holding(
            row(hint("Output tokens"), self._own("Output tokens", Unit.COUNT, "output_tokens"))
        )
        retries = self._own("Retries", Unit.PERCENT, "retry_rate")
        retries.setToolTip("This share of requests repeats an earlier one exactly.")
        self._charges = hint("Other charges a request")
        self._batch = tick_box("Batch prices", lambda on: document.set_fields("Batch", batch=on))
        charges = self._own("Other charges", Unit.MONEY, "other_charges_per_request")
        common = row(
            self._output,
            row(hint("Retries"), retries),
            row(self._charges, charges),
            self._batch,
            STRETCH,
            gap=22,
        )
        self.setLayout(column(row(self._ways, (self._tip, 1)), (self._forms, 1), rule(), common))

    def _build_parts(self) -> QWidget:
        picture = PromptView(self.document)
        listed = PartsList(self.document, picture)
        return holding(column(picture, (listed, 1), OrderAdvice(self.document)))

    def _own(self, name: str, unit: Unit, field: str) -> NumberField:
        def put(value: float) -> None:
            self.document.set_fields(name, **{field: value})

        return self.field(name, unit, lambda: getattr(self.workload, field), put, width=92)

    def show_as(self, way: str) -> None:
        self._workload_name = self.workload.name
        self._ways.show_current(way)
        self._forms.turn_to(way)
        self._output.setVisible(way != TOTALS)
        tip = "Drag a part to move it. Click a diamond to place a breakpoint."
        self._tip.show_words(tip if way == PARTS else "")

    def refresh(self) -> None:
        super().refresh()
        workload, simple = self.workload, is_simple(self.workload)
        if workload.name != self._workload_name or (self._ways.current == COUNTS and not simple):
            self.show_as(TOTALS if workload.pooled else COUNTS if simple else PARTS)
        self._ways.buttons[COUNTS].setVisible(simple)
        unit = "day" if workload.requests_per_day is None else "request"
        self._charges.show_words(f"Other charges a {unit}")
        self._batch.setChecked(workload.batch)
