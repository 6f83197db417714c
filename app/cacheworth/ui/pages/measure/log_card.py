"""The log on show: how it was read, how it is priced and how much of it counts."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cacheworth.logs.formats import FORMATS
from cacheworth.logs.ledger.figures import Summary
from cacheworth.report.logs import bill, times
from cacheworth.report.text import Table, Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, card, column, row, rule, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, caption
from cacheworth.ui.pages.measure.panel import note
from cacheworth.ui.pages.measure.session import Session

_INSET = (8, 0, 8, 0)


class LogCard(QWidget):
    def __init__(
        self, session: Session, use: Callable[[], object], map_columns: Callable[[], object]
    ) -> None:
        super().__init__()
        self._session = session
        self._name = Text(bold=True)
        self._span = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        self._route, self._rule = Choice("Route", self._reroute), note()
        self._remap = button("Edit columns…", map_columns, "link")
        self._prices = Choice("Priced by", self._reprice)
        self._invoice = NumberField(
            "Invoice",
            Unit.MONEY,
            session.set_invoice,
            clear=lambda: session.set_invoice(None),
            placeholder="not given",
            width=104,
        )
        self._difference, self._counts = note(), TableView("Records", 22, 13)
        use_button = sized(button("Use as Today", use, "primary"), 288)
        close = button("Close", session.log.close, "link", "Close the log")
        top = column(
            row(caption("Log"), STRETCH, close),
            column(self._name, self._span, gap=0),
            rule(),
            row(caption("Route"), STRETCH, self._remap),
            self._route,
            self._rule,
            rule(),
            caption("Prices"),
            self._prices,
            row(Text("Invoice"), STRETCH, self._invoice),
            self._difference,
            rule(),
            gap=7,
            margins=_INSET,
        )
        bottom = row(use_button, margins=(0, 0, 0, 4))
        self.setLayout(
            column(card(top, self._counts, STRETCH, bottom, gap=4, margins=(7, 8, 7, 8)))
        )

    def _reroute(self, index: int) -> None:
        log = self._session.log
        route = [None, *FORMATS][index]
        if log.source and route != log.source.route:
            log.read(log.source._replace(route=route))

    def _reprice(self, index: int) -> None:
        contracts = self._session.document.plan.contracts
        self._session.price_by(contracts[index - 1].name if index else None)

    def show_log(self, summary: Summary | None) -> None:
        session = self._session
        log, formats = session.log, session.formats
        if log.source is None:
            return
        self._name.show_words(log.source.name)
        self._span.show_words(
            f"{times.dates(summary.span)}  ·  {formats.plural(summary.files, 'file')}"
            if summary
            else ""
        )
        met, route = summary.routes if summary else (), log.source.route
        found = met[0][0] if len(met) == 1 else f"{len(met)} routes, recognised"
        options = [
            found if met and not route else "Recognise it",
            *(known.title for known in FORMATS.values()),
        ]
        self._route.show_options(options, [None, *FORMATS].index(route))
        self._remap.setVisible(log.source.mapping is not None)
        self._rule.setText(bill.rule_in_short(met, chosen=route is not None))

        names = [one.name for one in session.document.plan.contracts]
        picked = names.index(session.contract.name) + 1 if session.contract else 0
        self._prices.show_options(["Each request’s list price", *names], picked)
        self._invoice.show_value(session.invoice, formats)
        difference = bill.against_billed(summary, formats, session.invoice) if summary else ""
        self._difference.setText(difference)
        self._difference.setVisible(bool(difference))
        self._counts.show_table(bill.record_table(summary, formats) if summary else Table([], []))
