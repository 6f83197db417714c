"""Shows what today's list prices would change in the plan, and applies them if asked."""

__lazy_modules__ = ["cacheworth.report.rates"]

from PySide6.QtWidgets import QWidget

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.rates import refresh_rates
from cacheworth.ui.controls.layout import column, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, tell
from cacheworth.ui.document import Document


def offer_refresh(parent: QWidget, document: Document) -> None:
    formats = document.formats
    plan, changes = refresh_rates(document.plan, formats)
    if not changes.rows:
        text = "No listed rate in the plan has changed. Typed and negotiated ones are left alone."
        tell(parent, "Nothing to refresh", text)
        return
    before, after = document.evaluation, Evaluation.of(plan, document.focus)
    effect = (
        f"“{before.name}” would go from {formats.for_period(before.company.bill)} "
        f"to {formats.a_period(after.company.bill)}."
    )
    table = TableView("Changes", pixels=13, scrolls=True)
    table.show_table(changes)
    body = column(sized(table, height=240), paragraph(effect))
    if Dialog(parent, "Refresh list prices?", body, [CANCEL, "Refresh"], width=940).run():
        document.apply(plan, "Refresh list prices")
