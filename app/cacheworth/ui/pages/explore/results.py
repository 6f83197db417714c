"""The two charts, the three bills and goal seek."""

from PySide6.QtWidgets import QStackedWidget

from cacheworth.errors import InputError
from cacheworth.report import verdict
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.notices import notices
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.report.workings import workings_table
from cacheworth.ui import theme
from cacheworth.ui.charts.scenario_view import ScenarioChart
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, scrolling, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

_WORKINGS = "Workings"
_FIRST_GOAL = 0.15


class Workings(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.table = TableView(_WORKINGS, row_height=22, pixels=13)
        self.setLayout(column(scrolling(self.table)))

    def refresh(self) -> None:
        self.table.show_table(workings_table(self.document.evaluation.cost, self.document.formats))


class Bills(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._wanted_saving = _FIRST_GOAL
        self.table = TableView("The three bills", row_height=26)
        self._goal = NumberField("Wanted saving", Unit.PERCENT, self._seek, width=72)
        self._answer = Text(tone=Tone.MUTED)
        self._invoice = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        goal = row(Text("To save", tone=Tone.MUTED), self._goal, (self._answer, 1))
        self._notices = Text(pixels=13, tone=Tone.CAUTION, bold=True)
        notes = column(self._notices, self._invoice, goal, gap=4, margins=(8, 0, 8, 0))
        self.setLayout(column(card(self.table, notes, gap=4, margins=(7, 4, 7, 7))))

    def _seek(self, saving: float) -> None:
        if not 0 <= saving <= 1:
            raise InputError("A wanted saving must be from 0% to 100%")
        self._wanted_saving = saving
        self.refresh()

    def refresh(self) -> None:
        evaluation, formats = self.document.evaluation, self.document.formats
        self.table.show_table(verdict.three_bills(evaluation, formats))
        self._invoice.show_words(verdict.invoice_change(evaluation, formats))
        self._invoice.setVisible(evaluation.focus.scenario is not None)
        found = notices(evaluation.cost, formats)
        self._notices.show_words(" ".join(found))
        # The charts must not change size under the hand.
        if not self.document.held:
            self._notices.setVisible(bool(found))
        self._goal.show_value(self._wanted_saving, formats)
        self._answer.show_words(verdict.goal_answer(evaluation.cost, self._wanted_saving, formats))


class ResultsPanel(View):
    def __init__(self, document: Document) -> None:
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
        self.setLayout(column((charts, 1), Bills(document), gap=GAP))

    def _choose(self, name: str) -> None:
        if name != _WORKINGS:
            self._second.choose(name)
        self._stack.setCurrentIndex(name == _WORKINGS)
