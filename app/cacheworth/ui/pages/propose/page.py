"""The case for the work: its costs and ranges, beside payback, what matters and the grid."""

from contextlib import nullcontext

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.grid import Grid, price_grid
from cacheworth.errors import InputError
from cacheworth.report.inputs import CALENDAR, rates_line
from cacheworth.report.notices import notices
from cacheworth.report.proposal import verdict
from cacheworth.report.proposal.summary import cautions, proposal_caption, proposal_summary
from cacheworth.report.text import Span, Tone, Words
from cacheworth.ui.controls.headline import Headline, PeriodSwitch
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, column, holding, row, sized
from cacheworth.ui.document import Document
from cacheworth.ui.pages.page import Page
from cacheworth.ui.pages.propose.charts import Charts
from cacheworth.ui.pages.propose.grid import GridCard
from cacheworth.ui.pages.propose.inputs import InputsCard

_NO_CASE = "The case cannot be made yet."
_INSTANT_PAIRS = 200


class ProposePage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._case: BusinessCase | None = None
        self._obstacle = ""
        self._enlarged = False
        self.headline = Headline()
        self.inputs = sized(InputsCard(document), 320)
        self.charts = Charts()
        self.grid = GridCard(document, self._toggle_grid)
        results = holding(column((self.charts, 1), self.grid, gap=GAP))
        self.setLayout(
            column(
                row((self.headline, 1), PeriodSwitch(document)),
                (row(self.inputs, (results, 1), gap=GAP), 1),
                margins=PAGE_MARGINS,
            )
        )

    def _toggle_grid(self) -> None:
        self._enlarged = not self._enlarged
        self.refresh()

    def refresh(self) -> None:
        plan = self.document.plan
        slow = len(plan.workloads) * len(plan.contracts) > _INSTANT_PAIRS
        with self.document.working("Pricing the grid") if slow else nullcontext():
            self._make_the_case()

    def _make_the_case(self) -> None:
        result, formats = self.document.result, self.document.formats
        grid: Grid | None = None
        try:
            grid = price_grid(result)
            self._case = case = BusinessCase.of(result, grid)
        except InputError as error:
            self._case, self._obstacle = None, f"{error}."
            self.headline.show_words(_NO_CASE, self._obstacle)
        else:
            self.headline.show_words(verdict.headline(case, formats), verdict.detail(case, formats))
            self.charts.show_case(case, formats)
        self.inputs.show_case(self._case)
        self.grid.show_grid(grid, self._case, enlarged=self._enlarged)
        self.charts.setVisible(self._case is not None and not self.grid.fills_the_page)
        self.footnote_changed.emit()

    def footnote(self) -> Words:
        case = self._case
        if case is None:
            return CALENDAR
        formats = self.document.formats
        own = notices(case.outcomes[0], formats) if len(case.outcomes) == 1 else []
        found = [Span(f"{one}  ·  ", Tone.CAUTION) for one in (*cautions(case, formats), *own)]
        return [*found, Span(f"{rates_line(case.outcomes[0])}  ·  {CALENDAR}")]

    def caption(self) -> str:
        return proposal_caption(self._case) if self._case else ""

    def summary(self) -> str:
        if self._case is None:
            return f"{_NO_CASE} {self._obstacle}"
        return proposal_summary(self._case, self.document.formats)
