"""The page leads with the recommendation, and then shows the options, their work and their cash."""

from functools import partial

from PySide6.QtGui import QCloseEvent

from cacheworth.report.inputs import CALENDAR
from cacheworth.report.proposal import verdict
from cacheworth.report.proposal.summary import proposal_caption, proposal_summary, rates_note
from cacheworth.report.text import Words
from cacheworth.ui.controls.headline import Headline, PeriodSwitch
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, card, column, holding, row, sized
from cacheworth.ui.document import Document
from cacheworth.ui.pages.page import Page
from cacheworth.ui.pages.propose.advice import AdvicePanel
from cacheworth.ui.pages.propose.charts import ChartsPanel
from cacheworth.ui.pages.propose.panel import Appraiser, tabbed
from cacheworth.ui.pages.propose.ranges import RangesPanel
from cacheworth.ui.pages.propose.tables import TablesPanel
from cacheworth.ui.pages.propose.work import WorkPanel

_SIDE_WIDTH = 320


class ProposePage(Page):
    """The open scenario chooses what is looked at closely. It never changes a total."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._appraiser = appraiser = Appraiser(document)
        self.headline = Headline()
        self._tables = TablesPanel(appraiser, partial(self.turn_requested.emit, "Explore"))
        self._charts = ChartsPanel(appraiser)
        tabs, inputs = tabbed(
            "Inputs",
            {"The work": lambda: WorkPanel(appraiser), "Ranges": lambda: RangesPanel(appraiser)},
        )
        details = holding(
            row(
                sized(card(tabs, (inputs, 1), gap=6, margins=(15, 6, 15, 6)), _SIDE_WIDTH),
                (self._charts, 1),
                sized(AdvicePanel(appraiser), _SIDE_WIDTH),
                gap=GAP,
            )
        )
        self._tables.filled_page.connect(details.setHidden)
        self.setLayout(
            column(
                row((self.headline, 1), PeriodSwitch(document)),
                (column(self._tables, (details, 1), gap=GAP), 1),
                margins=PAGE_MARGINS,
            )
        )

    def refresh(self) -> None:
        appraisal, formats = self._appraiser.appraisal, self.document.formats
        self.headline.show_words(
            verdict.headline(appraisal, formats), verdict.detail(appraisal, formats)
        )

    def closeEvent(self, event: QCloseEvent) -> None:
        self._tables.stop_pricing()
        self._charts.risk_finder.cancel()

    def footnote(self) -> Words:
        return "  ·  ".join(filter(None, (rates_note(self._appraiser.appraisal), CALENDAR)))

    def caption(self) -> str:
        return proposal_caption(self._appraiser.appraisal)

    def summary(self) -> str:
        sensitivity = self._appraiser.sensitivity
        option = sensitivity.option if sensitivity else None
        return proposal_summary(self._appraiser.appraisal, self.document.formats, option)
