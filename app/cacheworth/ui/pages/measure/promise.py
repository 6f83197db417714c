"""Shows what the open scenario promised, beside what the log says came."""

from PySide6.QtWidgets import QWidget

from cacheworth.logs.ledger.promise import Delivery
from cacheworth.report.charts.log_change import promise_chart
from cacheworth.report.formats import Formats
from cacheworth.report.logs import promise
from cacheworth.report.text import Tone
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import GAP, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    NOTE_MARGINS,
    TABLE_MARGINS,
    Shown,
    heading,
)


class PromiseView(QWidget):
    """Draws the three bills in all, over a row for each workload."""

    def __init__(self) -> None:
        super().__init__()
        self._chart, self._notes = ChartView(), paragraph(tone=Tone.MUTED)
        self._table = TableView("Promised and came", 28, scrolls=True)
        chart = card(heading("The bill of what it changes"), self._chart, margins=CHART_MARGINS)
        notes = row(self._notes, margins=NOTE_MARGINS)
        table = card((self._table, 1), notes, gap=4, margins=TABLE_MARGINS)
        self.setLayout(column((chart, 3), (table, 2), gap=GAP))

    def show_delivery(self, delivery: Delivery, formats: Formats) -> Shown:
        self._chart.show_chart(promise_chart(delivery, formats))
        self._table.show_table(promise.table(delivery, formats))
        self._notes.setText(" ".join(promise.notes(delivery, formats)[:3]))
        return Shown(
            promise.headline(delivery, formats),
            promise.detail(delivery, formats),
            lambda: promise.as_text(delivery, formats),
            own_prices=True,
        )
