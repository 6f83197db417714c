"""Shows each group's bill under each lifetime, and under no cache."""

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.charts.log_bars import replay_chart
from cacheworth.report.logs import replay
from cacheworth.report.logs.amounts import Amounts
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import GAP, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    MOST_GROUPS,
    NOTE_MARGINS,
    ROW_HEIGHT,
    TABLE_MARGINS,
    Panel,
    Shown,
    share_height,
)
from cacheworth.ui.pages.measure.session import Session


class ReplayPanel(Panel):
    """Lists the groups, and charts the one that is chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._groups: list[str] = []
        self._place = 0
        self._table = TableView("Lifetimes", ROW_HEIGHT, select="rows", scrolls=True)
        self._table.picked.connect(self._pick)
        self._chart, self._chart_title = ChartView(), Text(bold=True)
        self._title = Text(bold=True)
        self._basis = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        title = row((self._title, 1), (self._basis, 2), margins=NOTE_MARGINS)
        self._table_card = card(title, (self._table, 1), gap=0, margins=TABLE_MARGINS)
        chart = card(self._chart_title, (self._chart, 1), gap=2, margins=CHART_MARGINS)
        self._cards = column(self._table_card, (chart, 8), gap=GAP)
        self.setLayout(self._cards)

    def _pick(self, place: int) -> None:
        self._place = place
        self.refresh()

    def refresh(self) -> Shown | None:
        session, formats = self.session, self.session.formats
        asked = session.pricing, session.selection, session.by, MOST_GROUPS
        if (replayed := session.log.answer(LoadedLog.replay, *asked)) is None:
            return None
        amounts = Amounts(replayed.rate, formats)
        self._table.show_table(replay.table(replayed, formats))
        share_height(self._cards, self._table_card, self._table.table, 13)
        if self._groups != list(replayed.groups):
            self._groups, self._place = list(replayed.groups), replay.best_place(replayed)
        self._table.pick(self._place)
        name, bills = replay.bills_at(replayed, self._place)
        self._chart.show_chart(replay_chart(bills, amounts))
        self._chart_title.show_words(f"The bill {amounts.period} for {name}")
        self._title.show_words(f"The bill {amounts.period}, replayed")
        self._basis.show_words(amounts.basis())
        return Shown(
            replay.headline(replayed, formats),
            replay.DETAIL,
            lambda: replay.as_text(replayed, formats),
            caveats=replay.caveats(replayed, formats),
        )
