"""Cumulative cash with its payback figures, and the tornado with the point where it flips."""

from PySide6.QtWidgets import QWidget

from cacheworth.engine.business_case import BusinessCase
from cacheworth.report.charts import cash, tornado
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.uncertainty import flip_sentence
from cacheworth.report.proposal.verdict import payback_table
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import GAP, card, column, holding, row, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph


def _heading(title: str, subtitle: Text) -> QWidget:
    return sized(holding(row(Text(title, bold=True), (subtitle, 1))), height=26)


class Charts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._cash, self._tornado = ChartView(), ChartView()
        self._cash_subtitle = Text("", theme.SMALL, Tone.MUTED, right=True)
        self._tornado_subtitle = Text("", theme.SMALL, Tone.MUTED, right=True)
        self._payback = TableView("Payback", row_height=22, pixels=13)
        self._flip = paragraph(pixels=13)
        cash_chart = column(
            _heading(cash.TITLE, self._cash_subtitle), self._cash, gap=0, margins=(8, 0, 5, 0)
        )
        matters = (_heading(tornado.TITLE, self._tornado_subtitle), (self._tornado, 1), self._flip)
        self.setLayout(
            row(
                (card((cash_chart, 1), self._payback, gap=4, margins=(7, 6, 7, 5)), 1),
                (card(*matters, gap=4, margins=(15, 6, 12, 9)), 1),
                gap=GAP,
            )
        )

    def show_case(self, case: BusinessCase, formats: Formats) -> None:
        for view, subtitle, chart in (
            (self._cash, self._cash_subtitle, cash.cash_chart(case, formats)),
            (self._tornado, self._tornado_subtitle, tornado.tornado_chart(case, formats)),
        ):
            view.show_chart(chart)
            subtitle.show_words(chart.subtitle)
        self._payback.show_table(payback_table(case, formats))
        self._flip.setText(flip_sentence(case, formats))
