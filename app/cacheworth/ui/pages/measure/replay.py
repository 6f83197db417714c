"""The log's bill under each lifetime, and under no cache."""

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.charts.log_bars import replay_chart
from cacheworth.report.logs import replay
from cacheworth.report.logs.amounts import Amounts
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import GAP, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    NOTE_MARGINS,
    TABLE_MARGINS,
    Panel,
    Shown,
    heading,
    note,
)
from cacheworth.ui.pages.measure.session import Session


class ReplayPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chart, self._table, self._notes = ChartView(), TableView("Lifetimes", 26), note()
        chart = card(heading("The bill under each lifetime"), self._chart, margins=CHART_MARGINS)
        notes = row(self._notes, margins=NOTE_MARGINS)
        table = card(self._table, notes, gap=4, margins=TABLE_MARGINS)
        self.setLayout(column((chart, 1), table, gap=GAP))

    def refresh(self) -> Shown | None:
        if (replayed := self.session.log.answer(LoadedLog.replay, self.session.pricing)) is None:
            return None
        formats = self.session.formats
        self._chart.show_chart(replay_chart(replayed.overall, Amounts(replayed.rate, formats)))
        self._table.show_table(replay.table(replayed, formats))
        self._notes.setText(" ".join(replay.notes(replayed, formats)))
        return Shown(
            replay.headline(replayed, formats),
            replay.DETAIL,
            lambda: replay.as_text(replayed, formats),
        )
