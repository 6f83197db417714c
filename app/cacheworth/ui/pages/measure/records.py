"""How the files were read: the routes, what was left out, and counters beside buckets."""

from cacheworth.logs.ledger.figures import Specimen
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.logs import bill
from cacheworth.report.text import Table, Tone
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.measure.panel import (
    NOTE_MARGINS,
    TABLE_MARGINS,
    Panel,
    Shown,
    listing,
)
from cacheworth.ui.pages.measure.session import Session

_MOST_PROBLEMS = 200


class RecordsPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen = 0
        self._choice = Choice("Record shown", self._choose, 460)
        self._counters = TableView("Original counters", 24, 13)
        self._buckets = TableView("Buckets of the record", 24, 13)
        self._notes = paragraph(pixels=13)
        self._problems = TableView("Problems", 22, 13)
        self._rules = paragraph(pixels=13, tone=Tone.MUTED)
        for text in (self._notes, self._rules):
            text.setContentsMargins(*NOTE_MARGINS)
        title = row(Text("One record", bold=True), STRETCH, self._choice, margins=NOTE_MARGINS)
        sides = row(
            (listing("Counters", self._counters), 3), (column(self._buckets, STRETCH), 2), gap=40
        )
        record = card(title, (sides, 1), gap=4, margins=TABLE_MARGINS)
        problems = card(
            row(Text("Problems, and each route’s rule", bold=True), STRETCH, margins=NOTE_MARGINS),
            (listing("List of problems", self._notes, self._problems, self._rules), 1),
            gap=4,
            margins=TABLE_MARGINS,
        )
        self.setLayout(column((record, 1), (problems, 1), gap=GAP))

    def _choose(self, index: int) -> None:
        self._chosen = index
        self.refresh()

    def refresh(self) -> Shown | None:
        session = self.session
        summary = session.summary()
        specimens: list[Specimen] | None = session.log.answer(LoadedLog.specimens, session.pricing)
        if summary is None or specimens is None:
            return None
        formats = bill.in_currency(session.formats, summary.pricing.currency)
        cautions = "\n".join(bill.cautions(summary, formats))
        self._notes.setText(cautions or "Both bills cover every record that was read.")
        self._rules.setText("\n".join(bill.rules(summary)))
        self._problems.show_table(bill.problem_table(summary, formats, _MOST_PROBLEMS))
        self._chosen = self._chosen if self._chosen < len(specimens) else 0
        self._choice.show_options(list(map(bill.specimen_name, specimens)), self._chosen)
        tables = Table([], []), Table([], [])
        if specimens:
            tables = bill.specimen_tables(specimens[self._chosen], formats)
        self._counters.show_table(tables[0])
        self._buckets.show_table(tables[1])
        return Shown(
            bill.record_headline(summary, formats),
            "Each token lands in one bucket, once. An absent counter is unknown, never zero.",
            lambda: bill.as_text(summary, formats, session.invoice),
        )
