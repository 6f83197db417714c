"""The Lifetimes tab compares every lifetime, with pings and without, and caching off."""

from cacheworth.catalogue.switching import rules_for
from cacheworth.engine.set_ups import Candidate, Variants, compare_lifetimes
from cacheworth.engine.volumes import sweep_volumes
from cacheworth.report.charts.volumes import volumes_chart
from cacheworth.report.lifetimes import lifetimes_headline, lifetimes_notes, lifetimes_table
from cacheworth.report.misses import why_no_estimate
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.action_table import ActionTable
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, rule, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.settling import SettlingForm

_LINE_HEIGHT, _MOST_LINES = 25, 7


class LifetimesTab(SettlingForm):
    """The table converts the workload's own hit rate, while the chart rests on traffic alone."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._candidates: list[Candidate] = []
        self._headline = Text(pixels=17, bold=True)
        self._table = ActionTable("Lifetimes compared", self._use, sortable=False)
        keep_alive = self.field(
            "Keep alive, minutes",
            Unit.COUNT,
            lambda: self.workload.keep_alive_minutes or None,
            self._keep_alive,
            clear=lambda: self._keep_alive(0),
            placeholder="no pings",
            width=84,
        )
        self._notes = paragraph(pixels=13, tone=Tone.MUTED)
        self._chart_note = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._no_chart = paragraph(pixels=13, tone=Tone.MUTED)
        self._chart = ChartView()
        side = column(row((Text(keep_alive.accessibleName()), 1), keep_alive), (self._notes, 1))
        by_volume = column(
            row(Text("Which wins at which volume", bold=True), (self._chart_note, 1)),
            self._no_chart,
            (self._chart, 100),
            STRETCH,
            gap=2,
        )
        below = row(sized(holding(side), 250), (by_volume, 1), gap=28)
        self.setLayout(column(self._headline, self._table, rule(), (below, 1), gap=6))

    def _keep_alive(self, minutes: float) -> None:
        self.document.set_fields("Keep alive", keep_alive_minutes=minutes)

    def _use(self, row: int) -> None:
        self.document.set_fields("Lifetime", **self._candidates[row].fields)

    def settle(self) -> None:
        document, formats = self.document, self.document.formats
        variants, rules = Variants(document.plan, document.focus), rules_for(self.contract)
        search = compare_lifetimes(variants, rules)
        self._candidates = search.tried
        self._headline.show_words(lifetimes_headline(search, formats))
        self._table.show_table(lifetimes_table(search, formats))
        sized(self._table, height=_LINE_HEIGHT * min(len(search.tried) + 1, _MOST_LINES) + 4)
        self._notes.setText("\n\n".join(lifetimes_notes(search, formats)))

        sweep = sweep_volumes(variants, rules)
        self._chart.setVisible(sweep is not None)
        self._no_chart.setVisible(sweep is None)
        if sweep is None:
            self._chart_note.show_words("")
            self._no_chart.setText(why_no_estimate(document.evaluation.cost))
            return
        basis = "from traffic alone" if self.workload.traffic else "for even traffic, day and night"
        self._chart_note.show_words(f"Saving, estimated {basis}")
        self._chart.show_chart(volumes_chart(sweep, formats))
