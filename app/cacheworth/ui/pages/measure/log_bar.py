"""Names the log on show, and holds the choices that apply to every tab."""

from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Summary
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.report.logs import filters, times
from cacheworth.report.text import Span, Tone
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.layout import card, column, row
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.filter_form import ask_filters
from cacheworth.ui.pages.measure.session import Session


class LogBar(QWidget):
    """Lets a person filter, group and price the log."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._labels: dict[str, list[str]] = {}
        self._name = Text()
        self._clear = button("Show all", lambda: session.choose(EVERYTHING, session.by), "link")
        self._filter = button("Filter…", self._ask_filters, "link")
        self._by = Choice("Group by", self._regroup, 136)
        self._prices = Choice("Priced by", self._reprice, 200)
        parts = row(
            (self._name, 1),
            self._clear,
            self._filter,
            row(Text("Group by", tone=Tone.MUTED), self._by),
            row(Text("Prices", tone=Tone.MUTED), self._prices),
            gap=18,
        )
        self.setLayout(column(card(parts, margins=(15, 4, 5, 4))))

    def _ask_filters(self) -> None:
        session = self._session
        if (selection := ask_filters(self, self._labels, session.selection)) is not None:
            session.choose(selection, session.by)

    def _regroup(self, index: int) -> None:
        self._session.choose(self._session.selection, list(self._labels)[index])

    def _reprice(self, index: int) -> None:
        contracts = self._session.document.plan.contracts
        self._session.price_by(contracts[index - 1].name if index else None)

    def show_log(self, summary: Summary | None) -> None:
        session, formats = self._session, self._session.formats
        if session.log.source is None:
            return
        facts = []
        if summary:
            facts = [times.dates(summary.span), formats.plural(summary.totals.records, "record")]
            facts += [formats.plural(summary.files, "file")] if summary.files > 1 else []
        chosen = filters.in_words(session.selection)
        self._name.show_words(
            [
                Span(session.log.source.name, bold=True),
                Span(f"   {chosen}" if chosen else "", Tone.ACCENT, bold=True),
                Span("   " + "  ·  ".join(facts), Tone.MUTED),
            ]
        )
        self._clear.setVisible(bool(chosen))

        by = session.by
        try:
            self._labels = session.log.answer(LoadedLog.labels, session.pricing) or {}
            by = by or session.log.answer(LoadedLog.best_label, session.pricing, session.selection)
        except InputError:
            pass  # The tab on show gives the reason.
        labels = list(self._labels)
        self._by.show_options(
            [label.capitalize() for label in labels], labels.index(by) if by in labels else -1
        )
        self._filter.setEnabled(bool(labels))

        names = [contract.name for contract in session.document.plan.contracts]
        picked = names.index(session.contract.name) + 1 if session.contract else 0
        self._prices.show_options(["Each request’s list price", *names], picked)
