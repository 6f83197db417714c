"""The Traffic tab estimates the hit rate from traffic, and says where the misses come from."""

from cacheworth.engine.edits.parts import copy_for_each_tenant
from cacheworth.engine.misses import estimate_misses
from cacheworth.errors import InputError
from cacheworth.model.traffic import Traffic
from cacheworth.report import misses
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, sized
from cacheworth.ui.controls.text import Text, caption, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.settling import SettlingForm

_METHOD = (
    "The estimate counts expiry and routing. Eviction loses more, and bursts less, so a log is "
    "better evidence. A miss costs a write less a read; new text costs only the write premium."
)
_FIELD_WIDTH = 80


class TrafficTab(SettlingForm):
    """The volume and the hit rate keep their one field each, beside the sliders."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._busiest = self._traffic("Busiest tenth’s share", Unit.PERCENT, "busiest_tenth_share")
        self._pauses = (
            self._traffic("Median pause, minutes", Unit.COUNT, "pause_median_minutes"),
            self._traffic("90th percentile, minutes", Unit.COUNT, "pause_p90_minutes"),
        )
        turns = self.field(
            "Turns", Unit.COUNT, lambda: self.workload.turns, self._set_turns, width=_FIELD_WIDTH
        )
        self._conversations = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._per_tenant = button("No part is a tenant’s: make them so", self._share_less, "link")
        groups = (
            (
                caption("Day"),
                self._traffic("Active hours", Unit.COUNT, "active_hours"),
                self._traffic("Lost to routing", Unit.PERCENT, "routing_loss"),
            ),
            (
                row(caption("Tenants"), STRETCH, self._per_tenant),
                self._traffic("Tenants", Unit.COUNT, "tenants"),
                self._busiest,
            ),
            (row(caption("Conversations"), (self._conversations, 1)), turns, *self._pauses),
        )
        fields = (
            column(title, *(row((Text(f.accessibleName()), 1), f) for f in listed), gap=6)
            for title, *listed in groups
        )
        self._headline = Text(pixels=17, bold=True)
        self._standing = Text(pixels=13, tone=Tone.MUTED)
        self._use = button("Use the estimate", self._use_estimate, "primary")
        self._dearest = paragraph(pixels=13)
        self._chart = ChartView()
        self._findings = holding(
            column(
                Text("Where the misses come from", bold=True),
                (self._chart, 1),
                self._dearest,
                paragraph(_METHOD, theme.SMALL, Tone.MUTED),
                gap=6,
            )
        )
        head = row((column(self._headline, self._standing, gap=0), 1), self._use)
        side = sized(holding(column(*fields, STRETCH, gap=18, margins=(0, 4, 0, 0))), 280)
        answer = column(head, (self._findings, 100), STRETCH, gap=12)
        self.setLayout(row(side, (answer, 1), gap=32))

    @property
    def _described(self) -> Traffic:
        return self.workload.traffic or Traffic()

    def _traffic(self, name: str, unit: Unit, field: str) -> NumberField:
        def put(value: float | None) -> None:
            self.document.set_fields(name, traffic=self._described.but(**{field: value}))

        def clear() -> None:
            put(Traffic.model_fields[field].default)

        def get() -> float | None:
            value: float | None = getattr(self._described, field)
            return None if field == "busiest_tenth_share" and not value else value

        return self.field(name, unit, get, put, clear=clear, placeholder="even", width=_FIELD_WIDTH)

    def _set_turns(self, turns: float) -> None:
        if not turns.is_integer():
            raise InputError("Turns must be a whole number")
        self.document.set_fields("Turns", turns=int(turns))

    def _share_less(self) -> None:
        document = self.document
        document.apply(copy_for_each_tenant(document.plan, document.focus), "Shared by")

    def _use_estimate(self) -> None:
        label = "Hit rate from traffic"
        self.document.set_fields(label, traffic=self._described, hit_rate="traffic")

    def settle(self) -> None:
        cost, formats = self.document.evaluation.cost, self.document.formats
        workload, tenants = self.workload, self._described.tenants
        self._busiest.setEnabled(tenants > 1)
        sharing = {part.shared_by for part in workload.parts}
        self._per_tenant.setVisible(
            tenants > 1 and "tenant" not in sharing and "everyone" in sharing
        )
        for field in self._pauses:
            field.setEnabled(workload.turns > 1)
        starts = workload.turns > 1 and (workload.requests_per_day or 0) / workload.turns
        self._conversations.show_words(f"{formats.count(starts)} a day" if starts else "")

        estimate = estimate_misses(cost)
        self._findings.setVisible(estimate is not None)
        self._use.setVisible(estimate is not None and not misses.follows_traffic(cost.resolved))
        if estimate is None:
            self._headline.show_words("There is no estimate yet.")
            self._standing.show_words(misses.why_no_estimate(cost))
            return
        self._headline.show_words(misses.estimate_headline(estimate, formats))
        self._standing.show_words(misses.estimate_standing(cost.resolved, formats))
        self._dearest.setText(misses.dearest_miss(estimate, cost, formats))
        self._chart.show_chart(misses.misses_chart(estimate, cost, formats))
