"""The bill against no cache: over time, by bucket and by model."""

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.charts.log_timeline import TIMELINE_CHARTS
from cacheworth.report.logs import bill
from cacheworth.ui.controls.buttons import Choice, Tabs
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    NOTE_MARGINS,
    TABLE_MARGINS,
    ChartOrReason,
    Panel,
    ShortList,
    Shown,
)
from cacheworth.ui.pages.measure.session import Session


class BillPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._models: list[str] = []
        self._model: str | None = None
        self._tabs = Tabs("Chart over time", list(TIMELINE_CHARTS), lambda _: self.refresh())
        self._chart = ChartOrReason()
        self._choice = Choice("Model shown", self._choose, 200)
        self._buckets = TableView("Buckets", 25)
        self._rates = TableView("Hit rates", 22, 13)
        self._by_model = ShortList("Bill by model")
        title = row(Text("Buckets", bold=True), STRETCH, self._choice, margins=NOTE_MARGINS)
        tables = self._buckets, STRETCH, self._rates
        buckets = card(title, *tables, gap=2, margins=TABLE_MARGINS)
        chart = card(row(self._tabs, STRETCH), (self._chart, 1), gap=4, margins=CHART_MARGINS)
        top = row((chart, 3), (buckets, 2), gap=GAP)
        self.setLayout(column((top, 1), card(self._by_model, margins=TABLE_MARGINS), gap=GAP))

    def _choose(self, index: int) -> None:
        self._model = self._models[index - 1] if index else None
        self.session.changed.emit()

    def refresh(self) -> Shown | None:
        session = self.session
        if (summary := session.summary()) is None:
            return None
        formats = bill.in_currency(session.formats, summary.pricing.currency)
        self._models = list(summary.models)
        model = self._model if self._model in summary.models else None
        totals = summary.models[model] if model else summary.totals
        chosen = self._models.index(model) + 1 if model else 0
        self._choice.show_options(["All models", *self._models], chosen)
        self._choice.setVisible(len(self._models) > 1)
        self._buckets.show_table(bill.bucket_table(totals, formats))
        self._rates.show_table(bill.hit_rate_table(totals, formats))
        self._by_model.show_table(bill.model_table(summary, formats, model))

        timeline = session.log.answer(LoadedLog.timeline, session.pricing, session.selection, model)
        chart = None
        if timeline and timeline.periods:
            chart = TIMELINE_CHARTS[self._tabs.current](timeline, formats)
        waiting = not session.log.knows(
            LoadedLog.timeline, session.pricing, session.selection, model
        )
        self._chart.show_chart(chart, "" if waiting else "These records have no times.")
        return Shown(
            bill.headline(summary, formats),
            bill.detail(summary.totals, formats),
            lambda: bill.as_text(summary, formats, session.invoice),
        )
