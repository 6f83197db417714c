"""The scenarios that the log would give, before they join the plan."""

from cacheworth.report.logs import scenario
from cacheworth.report.logs.bill import in_currency
from cacheworth.ui.controls.layout import GAP, card, column
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import caption, paragraph
from cacheworth.ui.pages.measure.panel import TABLE_MARGINS, Panel, Shown, listing
from cacheworth.ui.pages.measure.session import Session


class ScenarioPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table = TableView("Measured workloads")
        self._assumptions = paragraph(pixels=13)
        workloads = card(listing("Workloads", self._table), margins=TABLE_MARGINS)
        grounds = card(caption("What it rests on"), self._assumptions, gap=4)
        self.setLayout(column((workloads, 1), grounds, gap=GAP))

    def refresh(self) -> Shown | None:
        if (measurement := self.session.measurement()) is None:
            return None
        formats = in_currency(self.session.formats, measurement.pricing.currency)
        self._table.show_table(scenario.workload_table(measurement, formats))
        self._assumptions.setText("\n".join(scenario.assumptions(measurement, formats)))
        gap = scenario.gap_sentence(measurement, formats)
        return Shown(
            scenario.headline(measurement, formats),
            f"There is one workload for each model, tier and lifetime. {gap}",
            lambda: scenario.as_text(measurement, formats),
        )
