"""Shows cumulative cash, or what matters most with the point where the decision flips."""

from cacheworth.report.charts import cash, tornado
from cacheworth.report.charts.risks import without_risks
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.layout import card, column, row
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.propose.panel import Appraiser, Panel
from cacheworth.ui.risk_finder import RiskFinder

_NO_SCENARIO = "Once the plan has a scenario, its cash and its risks are charted here."


class ChartsPanel(Panel):
    """Only the chart that is on show is worked out."""

    def __init__(self, appraiser: Appraiser) -> None:
        super().__init__(appraiser)
        self.tabs = Tabs("Chart", (cash.TITLE, tornado.TITLE), lambda _: self.refresh())
        self._subtitle = Text("", theme.SMALL, Tone.MUTED, right=True)
        self._view = ChartView()
        self._flip = paragraph()
        self.risk_finder = RiskFinder(self, self._refresh_if_seen)
        heading = row(self.tabs, (self._subtitle, 1))
        self.setLayout(
            column(card(heading, self._flip, (self._view, 1), gap=2, margins=(15, 6, 12, 6)))
        )

    def refresh(self) -> None:
        sensitivity, formats = self.appraiser.sensitivity, self.document.formats
        flip = ""
        if sensitivity is None:
            chart, flip = without_risks(_NO_SCENARIO)
        elif self.tabs.current == cash.TITLE:
            option, spread = sensitivity.option, sensitivity.spread
            chart = cash.cash_chart(sensitivity.appraisal, formats, option, spread)
        else:
            chart, flip = self.risk_finder.risks(sensitivity.appraisal, sensitivity.option, formats)
        self._flip.setText(flip)
        self._flip.setVisible(bool(flip))
        self._view.show_chart(chart)
        self._subtitle.show_words(chart.subtitle)
