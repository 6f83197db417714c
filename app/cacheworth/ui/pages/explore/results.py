"""The results are two charts, the bills, and the hit rate that a wanted saving takes."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget

from cacheworth.engine.edits.contracts import replace_contract
from cacheworth.errors import InputError
from cacheworth.report import verdict
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.company import company_words
from cacheworth.report.notices import notices
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.report.workings import workings_table
from cacheworth.ui import theme
from cacheworth.ui.charts.scenario_view import ScenarioChart
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, scrolling, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

_WORKINGS = "Workings"
_FIRST_GOAL = 0.15


class Workings(View):
    """It shows each formula with the live numbers in it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = TableView(_WORKINGS, row_height=22, pixels=13)
        self.setLayout(column(scrolling(self.table)))

    def refresh(self) -> None:
        self.table.show_table(workings_table(self.document.evaluation.cost, self.document.formats))


class MinimumQuestion(View):
    """No saving is claimed for a short prefix until the user answers this."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.setLayout(
            row(
                Text("How many tokens must a prefix have for this model to cache it?", bold=True),
                NumberField("Minimum prefix", Unit.COUNT, self._give),
                button("There is no minimum", lambda: self._give(0), "link"),
                STRETCH,
                gap=10,
            )
        )

    def _give(self, tokens: float) -> None:
        document = self.document
        contract = document.evaluation.resolved.named_contract
        known = contract.but(minimum_prefix_tokens=tokens)
        document.apply(replace_contract(document.plan, contract.name, known), "Minimum prefix")


class Bills(View):
    """It sets the bills side by side, with anything that the reader should know of them."""

    def __init__(self, document: Document, open_workloads: Callable[[], object]) -> None:
        super().__init__(document)
        self._wanted_saving = _FIRST_GOAL
        self.table = TableView("The three bills", row_height=26)
        self._notices = [Text(pixels=13, tone=Tone.CAUTION, bold=True) for _ in range(2)]
        self._invoice = Text(pixels=13, tone=Tone.MUTED)
        self._company = Text(pixels=13, tone=Tone.MUTED)
        self._goal = NumberField("Wanted saving", Unit.PERCENT, self._seek, width=72)
        self._answer = Text(tone=Tone.MUTED)
        self._seeking = holding(
            row(Text("To save", tone=Tone.MUTED), self._goal, (self._answer, 1))
        )
        self._minimum = MinimumQuestion(document)
        self._workloads = button("", open_workloads, "link")
        notes = column(
            *self._notices,
            self._invoice,
            self._company,
            row((self._seeking, 1), (self._minimum, 1), self._workloads),
            gap=3,
            margins=(8, 0, 8, 0),
        )
        self.setLayout(column(card(self.table, notes, gap=4, margins=(7, 4, 7, 7))))

    def _seek(self, saving: float) -> None:
        if not 0 <= saving <= 1:
            raise InputError("A wanted saving must be from 0% to 100%")
        self._wanted_saving = saving
        self.refresh()

    def refresh(self) -> None:
        evaluation, formats = self.document.evaluation, self.document.formats
        cost, several = evaluation.cost, len(evaluation.plan.workloads) > 1
        self.table.show_table(verdict.three_bills(evaluation, formats))
        found = notices(cost, formats)
        lines = {
            self._notices[0]: " ".join(found[:1]),
            self._notices[1]: " ".join(found[1:]),
            self._invoice: verdict.invoice_change(evaluation, formats),
            self._company: company_words(evaluation, formats) if several else "",
        }
        for line, words in lines.items():
            line.show_words(words)
        self._goal.show_value(self._wanted_saving, formats)
        self._answer.show_words(verdict.goal_answer(cost, self._wanted_saving, formats))
        # The charts must not change size under the user's hand.
        if not self.document.held:
            for line, words in lines.items():
                line.setVisible(bool(words))
            self._workloads.setText("All workloads…" if several else "Add your own workload…")
            self._minimum.setVisible(cost.resolved.needs_minimum)
            self._seeking.setVisible(not cost.resolved.needs_minimum)


class ResultsPanel(View):
    """Break-even is always on show, and tabs choose the second chart."""

    def __init__(self, document: Document, open_workloads: Callable[[], object]) -> None:
        super().__init__(document)
        first, *others = SCENARIO_CHARTS
        self._second = ScenarioChart(document, others[0])
        self._stack = QStackedWidget()
        self._stack.addWidget(self._second)
        self._stack.addWidget(Workings(document))
        subtitle = Text("Saving against no cache", theme.SMALL, Tone.MUTED)
        heading = sized(holding(row(Text(first, bold=True), STRETCH, subtitle)), height=26)
        tabs = Tabs("Second chart", [*others, _WORKINGS], self._choose)
        margins = (15, 6, 6, 6)
        charts = row(
            (card(heading, ScenarioChart(document, first), gap=4, margins=(15, 6, 12, 6)), 53),
            (card(row(tabs, STRETCH), self._stack, gap=4, margins=margins), 43),
            gap=GAP,
        )
        self.setLayout(column((charts, 1), Bills(document, open_workloads), gap=8))

    def _choose(self, name: str) -> None:
        if name != _WORKINGS:
            self._second.choose(name)
        self._stack.setCurrentIndex(name == _WORKINGS)
