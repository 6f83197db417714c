"""The verdict and the sliders, beside either the charts or the details behind them."""

from PySide6.QtWidgets import QWidget

from cacheworth.report import verdict
from cacheworth.report.inputs import rates_line
from cacheworth.report.notices import notices
from cacheworth.report.summary import summary
from cacheworth.report.text import Span, Tone, Words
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
        outcome, formats = self.document.result.outcome, self.document.formats
        self.headline.show_words(
            verdict.headline(outcome, formats), verdict.bounds(outcome, formats)
        )

    def footnote(self) -> Words:
        outcome = self.document.result.outcome
        found = notices(outcome, self.document.formats)
        cautions = [Span(f"{notice}  ·  ", Tone.CAUTION) for notice in found]
        calendar = "" if found else "  ·  30-day month, 12-month year"
        return [*cautions, Span(rates_line(outcome) + calendar)]

    def summary(self) -> str:
        return summary(self.document.result, self.document.formats)
