"""Shows the plan that the log would make, before it is used as Today."""

from cacheworth.logs.ledger.joining import new_plan
from cacheworth.report.logs import today
from cacheworth.report.logs.bill import in_currency
from cacheworth.report.text import Table
from cacheworth.ui.controls.layout import GAP, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    TABLE_MARGINS,
    Panel,
    Shown,
    heading,
    listing,
)
from cacheworth.ui.pages.measure.session import Session


class TodayPanel(Panel):
    """Lists the workloads, the scenarios that the fixes become, and the caveats."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._workloads = TableView("Measured workloads", 26, scrolls=True)
        self._scenarios = TableView("Scenarios from the fixes", 26, scrolls=True)
        self._caveats = paragraph()
        caveats = listing("Caveats", self._caveats)
        grounds = card(heading("What it rests on"), caveats, gap=4, margins=CHART_MARGINS)
        self._scenario_card = card(self._scenarios, margins=TABLE_MARGINS)
        below = row((self._scenario_card, 1), (grounds, 1), gap=GAP)
        workloads = card(self._workloads, margins=TABLE_MARGINS)
        self.setLayout(column((workloads, 6), (below, 5), gap=GAP))

    def refresh(self) -> Shown | None:
        if (measurement := self.session.measurement()) is None:
            return None
        formats = in_currency(self.session.formats, measurement.summary.pricing.currency)
        self._workloads.show_table(today.workload_table(measurement, formats))
        self._caveats.setText("\n\n".join(today.assumptions(measurement, formats)))
        scenarios = Table([], [])
        if measurement.fixes:
            plan = new_plan(today.for_plan(measurement, formats, None))
            scenarios = today.scenario_table(plan, formats)
        self._scenarios.show_table(scenarios)
        self._scenario_card.setVisible(bool(measurement.fixes))
        gap = today.gap_sentence(measurement, formats)
        return Shown(
            today.headline(measurement, formats),
            f"Use as Today makes a plan of these. {gap}",
            lambda: today.as_text(measurement, formats),
        )
