"""The verdict and the sliders, beside either the charts or the details behind them."""

from PySide6.QtWidgets import QWidget

from cacheworth.report import verdict
from cacheworth.report.inputs import CALENDAR, picture_caption, rates_line
from cacheworth.report.notices import small_print
from cacheworth.report.summary import summary
from cacheworth.report.text import Words
from cacheworth.ui.controls.headline import Headline, PeriodSwitch
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, column, row, sized
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.inputs import InputsPanel
from cacheworth.ui.pages.explore.results import ResultsPanel
from cacheworth.ui.pages.page import Page


class ExplorePage(Page):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.headline = Headline()
        self.inputs = sized(InputsPanel(document, self.open_details), 320)
        self.stack = LazyStack(
            {"results": lambda: ResultsPanel(document), "details": self._build_details}
        )
        self.stack.turn_to("results")
        self.stack.currentChanged.connect(self.footnote_changed)
        self.setLayout(
            column(
                row((self.headline, 1), PeriodSwitch(document)),
                (row(self.inputs, (self.stack, 1), gap=GAP), 1),
                margins=PAGE_MARGINS,
            )
        )

    def _build_details(self) -> QWidget:
        from cacheworth.ui.pages.explore.details.panel import DetailsPanel

        return DetailsPanel(self.document, lambda: self.stack.turn_to("results"))

    def open_details(self, tab: str) -> None:
        from cacheworth.ui.pages.explore.details.panel import DetailsPanel

        details = self.stack.turn_to("details")
        assert isinstance(details, DetailsPanel)
        details.turn_to(tab)

    def refresh(self) -> None:
        cost, formats = self.document.evaluation.cost, self.document.formats
        self.headline.show_words(verdict.headline(cost, formats), verdict.bounds(cost, formats))

    def footnote(self) -> Words:
        cost = self.document.evaluation.cost
        # With the charts on show, the notices stand under the bills.
        if self.stack.current == "details":
            return small_print(cost, self.document.formats)
        return f"{rates_line(cost)}  ·  {CALENDAR}"

    def caption(self) -> str:
        return picture_caption(self.document.evaluation)

    def summary(self) -> str:
        return summary(self.document.evaluation, self.document.formats)
