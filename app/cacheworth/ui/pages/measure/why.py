"""Shows the ranked fixes and the money lost, and opens a cause into its evidence."""

from typing import NamedTuple

from cacheworth.logs.ledger.causes import Cause
from cacheworth.logs.ledger.diagnosis import Diagnosis, Evidence
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.charts.log_losses import loss_chart
from cacheworth.report.logs import bill, evidence, why
from cacheworth.report.logs.amounts import Amounts
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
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
    centred,
    share_height,
    show_only,
)
from cacheworth.ui.pages.measure.session import Session


class _Subject(NamedTuple):
    """Names the loss whose evidence is on show. A group of None stands for all of them."""

    group: str | None
    cause: Cause


class WhyPanel(Panel):
    """Leads with the first thing to fix. Choosing a fix or a loss shows when it struck."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._diagnosis: Diagnosis | None = None
        self._subject: _Subject | None = None
        self._opened = False
        self._fixes = TableView("Fixes", ROW_HEIGHT, select="rows", scrolls=True)
        self._losses = TableView("Money lost", ROW_HEIGHT, select="cells", scrolls=True)
        self._requests = TableView("Requests that lost tokens", ROW_HEIGHT)
        self._fixes.picked.connect(self._pick_fix)
        self._losses.picked.connect(self._pick_loss)
        for table in (self._fixes, self._losses):
            table.opened.connect(self._toggle)
        self._no_fixes, self._chart = centred(), ChartOrReason()
        self._title, self._lost_title = Text(bold=True), Text(bold=True)
        self._extent = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        self._basis = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._overlap = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._open = button("Show requests", self._toggle, "link")

        fixes_title = row(
            Text("Fixes, best first", bold=True), (self._overlap, 1), margins=NOTE_MARGINS
        )
        self._fixes_card = card(
            fixes_title, (self._fixes, 1), (self._no_fixes, 1), gap=0, margins=TABLE_MARGINS
        )
        chart_title = row((self._title, 1), self._open)
        chart = card(chart_title, self._extent, (self._chart, 1), gap=1, margins=CHART_MARGINS)
        losses_title = row((self._lost_title, 1), (self._basis, 2), margins=NOTE_MARGINS)
        self._losses_card = card(losses_title, (self._losses, 1), gap=0, margins=TABLE_MARGINS)
        requests_title = row(
            Text("A few of the requests", bold=True), STRETCH, margins=NOTE_MARGINS
        )
        self._requests_card = card(requests_title, self._requests, gap=0, margins=TABLE_MARGINS)
        top = row((self._fixes_card, 1), (chart, 1), gap=GAP)
        self._cards = column((top, 10), self._losses_card, self._requests_card, gap=GAP)
        self.setLayout(self._cards)

    def _pick_fix(self, place: int) -> None:
        assert self._diagnosis
        fix = self._diagnosis.fixes[place]
        self._losses.pick(-1)
        self._show(fix.group, why.cause_behind(fix, self._diagnosis))

    def _pick_loss(self, place: int, column_number: int) -> None:
        assert self._diagnosis
        self._fixes.pick(-1)
        self._show(*why.loss_at(self._diagnosis, place, column_number))

    def _show(self, group: str | None, cause: Cause | None) -> None:
        self._subject = None if cause is None else _Subject(group, cause)
        self.session.changed.emit()

    def _toggle(self) -> None:
        self._opened = self._subject is not None and not self._opened
        self.session.changed.emit()
        self._open.setFocus()

    def _start_on(self, diagnosis: Diagnosis) -> None:
        """A new diagnosis starts on its first fix, or else on its largest loss."""
        self._diagnosis, self._opened = diagnosis, False
        group, cause = why.loss_at(diagnosis, 0, 0)
        if diagnosis.fixes:
            group = diagnosis.fixes[0].group
            cause = why.cause_behind(diagnosis.fixes[0], diagnosis)
        self._subject = None if cause is None else _Subject(group, cause)
        self._fixes.pick(0)
        self._losses.pick(-1)

    def refresh(self) -> Shown | None:
        session, formats = self.session, self.session.formats
        asked = session.pricing, session.selection, session.by, MOST_GROUPS
        if (diagnosis := session.log.answer(LoadedLog.diagnosis, *asked)) is None:
            return None
        amounts = Amounts(diagnosis.rate, formats)
        self._fixes.show_table(why.fix_table(diagnosis, formats))
        self._losses.show_table(why.loss_table(diagnosis, formats))
        share_height(self._cards, self._losses_card, self._losses.table, 11)
        if diagnosis != self._diagnosis:
            self._start_on(diagnosis)
        self._no_fixes.setText("\n".join(why.lacks(diagnosis, formats)) or why.NO_FIXES)
        self._lost_title.show_words(f"Lost {amounts.period}, by cause")
        self._overlap.show_words(why.fix_caveat(diagnosis))
        self._basis.show_words(amounts.basis())

        current = session.log.knows(LoadedLog.diagnosis, *asked)
        found = self._evidence(diagnosis.by) if current else None
        opened = found if self._opened else None
        self._show_evidence(found, diagnosis, waiting=self._subject is not None)
        self._open.setText("Back to the fixes" if opened else "Show requests")
        show_only(
            {
                self._fixes: bool(diagnosis.fixes),
                self._no_fixes: not diagnosis.fixes,
                self._fixes_card: not opened,
                self._losses_card: not opened,
                self._requests_card: bool(opened),
                self._open: found is not None,
            }
        )
        if opened:
            return Shown(
                evidence.headline(opened, diagnosis.by, amounts),
                evidence.detail(opened),
                lambda: evidence.as_text(opened, diagnosis.by, amounts),
            )
        summary = session.summary()
        return Shown(
            why.headline(diagnosis, formats),
            why.detail(diagnosis, formats, bill.headline(summary, formats) if summary else ""),
            lambda: session.with_bill(why.as_text(diagnosis, formats)),
            caveats=why.lacks(diagnosis, formats),
        )

    def _evidence(self, by: str) -> Evidence | None:
        session = self.session
        if self._subject is None:
            return None
        asked = session.pricing, session.selection, by, *self._subject
        return session.log.answer(LoadedLog.evidence, *asked)

    def _show_evidence(
        self, found: Evidence | None, diagnosis: Diagnosis, *, waiting: bool
    ) -> None:
        formats = self.session.formats
        if found is None:
            self._title.show_words("When it was lost")
            self._extent.show_words("")
            self._chart.show_chart(None, "" if waiting else "There is no loss to show here.")
            return
        self._title.show_words(evidence.title(found, diagnosis.by))
        self._extent.show_words(evidence.extent(found, formats))
        self._chart.show_chart(loss_chart(found, formats), "These requests have no times.")
        self._requests.show_table(evidence.table(found, formats))
