"""The scenarios that the log would give, before they join the plan."""

from dataclasses import replace

from cacheworth.engine.evaluation import Evaluation
from cacheworth.logs.ledger.measured import new_plan
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.logs import scenario
from cacheworth.report.logs.bill import in_currency
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import GAP, card, column, row
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    TABLE_MARGINS,
    ChartOrReason,
    Panel,
    ShortList,
    Shown,
    heading,
    listing,
)
from cacheworth.ui.pages.measure.session import Session


class ScenarioPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._table, self._chart = ShortList("Measured workloads"), ChartOrReason()
        self._charted = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._assumptions = paragraph(pixels=13)
        title = row(heading("Break-even"), (self._charted, 1))
        chart = card(title, (self._chart, 1), gap=4, margins=CHART_MARGINS)
        assumptions = listing("Assumptions", self._assumptions)
        grounds = card(heading("What it rests on"), assumptions, margins=CHART_MARGINS)
        top = row((chart, 3), (grounds, 2), gap=GAP)
        self.setLayout(column((top, 1), card(self._table, margins=TABLE_MARGINS), gap=GAP))

    def refresh(self) -> Shown | None:
        if (measurement := self.session.measurement()) is None:
            return None
        formats = in_currency(self.session.formats, measurement.pricing.currency)
        self._table.show_table(scenario.workload_table(measurement, formats))
        self._assumptions.setText("\n\n".join(scenario.assumptions(measurement, formats)))
        dearest, chart = tuple(measurement.usable[:1]), None
        if dearest:
            plan = new_plan(replace(measurement, parts=dearest), "Measured")
            chart = break_even_chart(Evaluation.of(plan), formats)
        self._charted.show_words("".join(one.workload.name for one in dearest))
        self._chart.show_chart(chart, "No model here has list prices. Price the log by a contract.")
        gap = scenario.gap_sentence(measurement, formats)
        return Shown(
            scenario.headline(measurement, formats),
            f"There is one workload for each model, tier and lifetime. {gap}",
            lambda: scenario.as_text(measurement, formats),
        )
