"""Shows one of the open scenario's charts, and keeps it in step with the document."""

from cacheworth.model.inputs import Input
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import column
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

DRAGGED_INPUTS = {"Break-even": Input.HIT_RATE, "Ceiling": Input.PREFIX_SHARE}


class ScenarioChart(View):
    """Dragging its dot moves the input that is on its x axis."""

    def __init__(self, document: Document, title: str) -> None:
        super().__init__(document)
        self.view = ChartView()
        self.view.held.connect(document.hold)
        self.view.dragged.connect(lambda x: document.move(DRAGGED_INPUTS[self.title], x))
        self.setLayout(column(self.view))
        self.choose(title)

    def choose(self, title: str) -> None:
        self.title = title
        self.view.draggable = title in DRAGGED_INPUTS
        self._refresh_if_seen()

    def describe(self) -> Chart:
        return SCENARIO_CHARTS[self.title](self.document.evaluation, self.document.formats)

    def refresh(self) -> None:
        self.view.show_chart(self.describe(), hold_axes=self.document.held)
