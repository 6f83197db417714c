"""Shows the bill against no cache: over time, by bucket and by group."""

from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.charts.log_timeline import TIMELINE_CHARTS
from cacheworth.report.logs import bill
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    MOST_GROUPS,
    NOTE_MARGINS,
    ROW_HEIGHT,
    TABLE_MARGINS,
    ChartOrReason,
    Panel,
    Shown,
    share_height,
)
from cacheworth.ui.pages.measure.session import Session


class BillPanel(Panel):
    """Lists the groups. The chart and the buckets follow the one that is chosen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._groups: list[str | None] = []
        self._group: str | None = None
        self._tabs = Tabs("Chart over time", list(TIMELINE_CHARTS), lambda _: self.refresh())
        self._chart, self._title = ChartOrReason(), Text(bold=True)
        self._buckets = TableView("Buckets", 24, sortable=False)
        self._by_group = TableView("Bill by group", ROW_HEIGHT, select="rows", scrolls=True)
        self._by_group.picked.connect(self._pick)
        self._invoice = NumberField(
            "Invoice",
            Unit.MONEY,
            session.set_invoice,
            clear=lambda: session.set_invoice(None),
            placeholder="not given",
            width=104,
        )
        self._difference = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        title = row(
            (self._title, 1), Text("Invoice", tone=Tone.MUTED), self._invoice, margins=NOTE_MARGINS
        )
        difference = row(self._difference, margins=(8, 0, 8, 0))
        buckets = card(title, difference, self._buckets, STRETCH, gap=0, margins=TABLE_MARGINS)
        chart = card(row(self._tabs, STRETCH), (self._chart, 1), gap=4, margins=CHART_MARGINS)
        top = row((chart, 3), (buckets, 2), gap=GAP)
        self._groups_card = card(self._by_group, margins=TABLE_MARGINS)
        self._cards = column((top, 12), self._groups_card, gap=GAP)
        self.setLayout(self._cards)

    def _pick(self, place: int) -> None:
        self._group = self._groups[place]
        self.session.changed.emit()

    def refresh(self) -> Shown | None:
        session, log = self.session, self.session.log
        asked = session.pricing, session.selection, session.by, MOST_GROUPS
        summary, grouped = session.summary(), log.answer(LoadedLog.bill_by_group, *asked)
        if summary is None or grouped is None:
            return None
        formats = bill.in_currency(session.formats, summary.pricing.currency)
        self._groups = [None, *grouped.groups] if len(grouped.groups) > 1 else [None]
        group = self._group if self._group in self._groups else None
        self._by_group.show_table(bill.group_table(grouped, summary, formats))
        share_height(self._cards, self._groups_card, self._by_group.table, 10)
        self._by_group.pick(self._groups.index(group))
        totals = summary.totals if group is None else grouped.groups[group]
        self._title.show_words("Buckets" if group is None else f"Buckets of {group}")
        self._buckets.show_table(bill.bucket_table(totals, formats))
        self._invoice.show_value(session.invoice, formats)
        self._difference.show_words(bill.against_billed(summary, formats, session.invoice))

        period = session.pricing, session.selection, None if group is None else (grouped.by, group)
        timeline, chart = log.answer(LoadedLog.timeline, *period), None
        if timeline and timeline.periods:
            chart = TIMELINE_CHARTS[self._tabs.current](timeline, formats)
        waiting = not log.knows(LoadedLog.timeline, *period)
        reason = "" if waiting else "These records have no times."
        if self._tabs.current == "Saving" and not totals.tokens.read + totals.tokens.write:
            chart, reason = None, "Nothing was cached, so nothing was saved or lost."
        self._chart.show_chart(chart, reason)
        return Shown(
            bill.headline(summary, formats),
            bill.detail(summary.totals, formats),
            lambda: bill.as_text(summary, formats, session.invoice),
        )
