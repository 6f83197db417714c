"""Shows how the files were read: their format, what was left out, and counters beside buckets."""

from cacheworth.logs.formats import FORMATS
from cacheworth.logs.ledger.figures import Summary
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.report.logs import bill, records
from cacheworth.report.text import Table, Tone
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, row, rule, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.measure.panel import NOTE_MARGINS, TABLE_MARGINS, Panel, Shown, listing
from cacheworth.ui.pages.measure.session import Session

_MOST_PROBLEMS = 200
_ROW_HEIGHT = 24


class RecordsPanel(Panel):
    """Lets a person check the reading, and read the files by another format's rule."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen = 0
        self._route = Choice("Route", self._reroute)
        self._remap = button("Edit columns…", session.remap_requested.emit, "link")
        self._rules = paragraph(pixels=13, tone=Tone.MUTED)
        self._counts = TableView("Records", _ROW_HEIGHT)
        self._choice = Choice("Record shown", self._choose, 460)
        self._counters = TableView("Original counters", _ROW_HEIGHT, scrolls=True, sortable=False)
        self._buckets = TableView("Buckets of the record", _ROW_HEIGHT, sortable=False)
        self._notes = paragraph()
        self._notes.setContentsMargins(*NOTE_MARGINS)
        self._overlaps = TableView("Totals against requests", _ROW_HEIGHT)
        self._problems = TableView("Problems", _ROW_HEIGHT)

        route = column(
            row(Text("Format", bold=True), STRETCH, self._remap),
            self._route,
            (listing("Rules", self._rules), 1),
            rule(),
            margins=NOTE_MARGINS,
        )
        reading = sized(card((route, 1), self._counts, gap=4, margins=TABLE_MARGINS), 320)
        title = row(Text("One record", bold=True), STRETCH, self._choice, margins=NOTE_MARGINS)
        sides = row((self._counters, 3), (column(self._buckets, STRETCH), 2), gap=40)
        record = card(title, (sides, 1), gap=4, margins=TABLE_MARGINS)
        left_out = card(
            row(Text("What is left out or assumed", bold=True), STRETCH, margins=NOTE_MARGINS),
            (listing("List of problems", self._notes, self._overlaps, self._problems), 1),
            gap=4,
            margins=TABLE_MARGINS,
        )
        self.setLayout(row(reading, (column((left_out, 1), (record, 1), gap=GAP), 1), gap=GAP))

    def _reroute(self, index: int) -> None:
        log, route = self.session.log, [None, *FORMATS][index]
        if log.source and route != log.source.route:
            log.read(log.source._replace(route=route))

    def _choose(self, index: int) -> None:
        self._chosen = index
        self.refresh()

    def _show_route(self, summary: Summary) -> None:
        source, met = self.session.log.source, summary.routes
        assert source
        found = met[0][0] if len(met) == 1 else f"{len(met)} formats, recognised"
        first = found if met and not source.route else "Recognise it"
        options = [first, *(known.title for known in FORMATS.values())]
        self._route.show_options(options, [None, *FORMATS].index(source.route))
        self._remap.setVisible(source.mapping is not None)
        self._rules.setText("\n\n".join(records.rules(summary)))

    def refresh(self) -> Shown | None:
        session, summary = self.session, self.session.summary()
        specimens = session.log.answer(LoadedLog.specimens, session.pricing, session.selection)
        if summary is None or specimens is None:
            return None
        formats = bill.in_currency(session.formats, summary.pricing.currency)
        self._show_route(summary)
        self._counts.show_table(records.count_table(summary, formats))
        cautions = "\n".join(bill.cautions(summary, formats))
        self._notes.setText(cautions or "Both bills cover every record that was read.")
        self._overlaps.show_table(records.overlap_table(summary, formats, _MOST_PROBLEMS))
        self._problems.show_table(records.problem_table(summary, formats, _MOST_PROBLEMS))
        self._chosen = self._chosen if self._chosen < len(specimens) else 0
        self._choice.show_options(list(map(records.specimen_name, specimens)), self._chosen)
        tables = Table([], []), Table([], [])
        if specimens:
            tables = records.specimen_tables(specimens[self._chosen], formats)
        self._counters.show_table(tables[0])
        self._buckets.show_table(tables[1])
        return Shown(
            records.headline(summary, formats),
            "Each token lands in one bucket, once. An absent counter is unknown, never zero.",
            lambda: bill.as_text(summary, formats, session.invoice),
        )
