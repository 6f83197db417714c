"""The Traffic tab: which lifetime suits the traffic, and the hit rate that it would give."""

from cacheworth.engine.lifetimes import choose_lifetime
from cacheworth.model.inputs import Input
from cacheworth.report.charts.traffic import traffic_chart
from cacheworth.report.lifetimes import (
    lifetime_caveats,
    lifetime_detail,
    lifetime_verdict,
    lifetimes_table,
)
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, grid, holding, row, scrolling, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form

_PREFIXES = "Distinct prefixes"
_CAVEAT = (
    "It assumes that requests arrive at random, and counts expiry and the routing loss alone. "
    "Bursts lose less. Replaying a real log on the Measure page is better evidence."
)


class TrafficTab(Form):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        volume = Input.REQUESTS_PER_DAY
        fields = {
            volume.label: self.field(
                "Traffic requests a day",
                Unit.COUNT,
                lambda: self.workload.requests_per_day and document.result.case.requests_per_day,
                lambda count: document.move(volume, count),
                width=104,
            ),
            "Active hours a day": self._traffic("Active hours", Unit.COUNT, "active_hours"),
            _PREFIXES: self._traffic(_PREFIXES, Unit.COUNT, "distinct_prefixes"),
            "Lost to routing": self._traffic("Lost to routing", Unit.PERCENT, "routing_loss"),
        }
        self._verdict = Text(pixels=17, bold=True)
        self._detail = Text(tone=Tone.MUTED)
        self._caveats = paragraph(tone=Tone.MUTED)
        self._table = TableView("Lifetimes", pixels=13)
        self._usable: list[str] = []
        self._use = Choice("Set the hit rate from", self._use_estimate)
        self._chart = ChartView()
        self._titles = {title: Text(title, bold=True) for title in fields}
        side = column(
            grid(*zip(self._titles.values(), fields.values(), strict=True)),
            (scrolling(holding(column(self._table, STRETCH))), 1),
            self._use,
            paragraph(_CAVEAT, theme.SMALL, Tone.MUTED),
        )
        body = row(sized(holding(side), 300), (self._chart, 1), gap=20)
        head = column(self._verdict, self._detail, self._caveats, gap=2)
        self.setLayout(column(head, (body, 1), gap=12))

    def _traffic(self, name: str, unit: Unit, attribute: str) -> NumberField:
        def put(value: float) -> None:
            traffic = self.workload.traffic.but(**{attribute: value})
            self.put_workload(self.workload.but(traffic=traffic))

        return self.field(
            name, unit, lambda: getattr(self.workload.traffic, attribute), put, width=104
        )

    def _use_estimate(self, index: int) -> None:
        case = self.document.result.case
        if index:
            case = case.with_lifetime(self._usable[index - 1]).edited(hit_rate="traffic")
            self.document.apply_case(case, "Hit rate from traffic")
        elif case.scenario.edits.hit_rate == "traffic":
            self.document.apply_case(case.linked(Input.HIT_RATE), "Link hit rate")

    def refresh(self) -> None:
        super().refresh()
        case, formats = self.document.result.case, self.document.formats
        talks = case.workload.resends_history
        self._titles[_PREFIXES].show_words("Conversations at once" if talks else _PREFIXES)
        choice = choose_lifetime(case)
        flips = choice.flips()
        self._verdict.show_words(lifetime_verdict(choice, formats))
        self._detail.show_words(lifetime_detail(case, choice, flips, formats))
        self._caveats.setText(lifetime_caveats(case, choice))
        self._caveats.setVisible(bool(self._caveats.text()))
        self._table.show_table(lifetimes_table(choice, formats))
        self._chart.show_chart(traffic_chart(choice, flips, formats), hold_axes=self.document.held)
        self._usable = [option.lifetime.name for option in choice.options]
        used, linked = case.contract.lifetime_in_use.name, case.scenario.edits.hit_rate == "traffic"
        self._use.show_options(
            [
                "Stop using the estimate" if linked else "Set the slider from an estimate…",
                *(f"Hit rate from the {name} estimate" for name in self._usable),
            ],
            self._usable.index(used) + 1 if linked and used in self._usable else 0,
        )
        self._use.setEnabled(bool(self._usable))
