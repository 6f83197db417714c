"""Shows a slide's exhibit, which is a chart, a table or a few sentences."""

from PySide6.QtWidgets import QStackedWidget, QWidget

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Table, Words, plain
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import column, holding, scrolling
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import paragraph


class Exhibit(QStackedWidget):
    """The form for the decision stands under the sentences."""

    def __init__(self, form: QWidget) -> None:
        super().__init__()
        self.chart = ChartView()
        self.table = TableView("Figures", 34, theme.LEAD, select="rows", scrolls=True)
        self._sentences = paragraph(pixels=theme.LEAD)
        self._closing = holding(column((scrolling(self._sentences), 1), form, margins=(0, 6, 5, 5)))
        for view in (self.chart, self.table, self._closing):
            self.addWidget(view)

    def show_exhibit(self, exhibit: Chart | Table | list[Words], *, held: bool) -> None:
        if isinstance(exhibit, Chart):
            self.chart.show_chart(exhibit, hold_axes=held)
            self.setCurrentWidget(self.chart)
        elif isinstance(exhibit, Table):
            self.table.show_table(exhibit)
            self.setCurrentWidget(self.table)
        else:
            self._sentences.setText("\n\n".join(map(plain, exhibit)))
            self.setCurrentWidget(self._closing)
