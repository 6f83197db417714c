"""The four watches: their limits, and when they would have fired."""

from functools import partial

from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.watches import Backtest, Limits, Watch
from cacheworth.model.findings import Thresholds
from cacheworth.report.charts.log_watch import watch_chart
from cacheworth.report.logs import alerts
from cacheworth.report.logs.watch_rules import TITLES, watch_rules
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    ChartOrReason,
    Panel,
    Shown,
    centred,
    ways_in,
)
from cacheworth.ui.pages.measure.session import Session

# Each watch's field of `Thresholds` and `Limits`, with what the field is called.
_FIELDS = {
    Watch.CACHED_SHARE: ("cached_share_drop", "Drop in cached share"),
    Watch.BREAK_EVEN: ("break_even", "Lowest hit rate"),
    Watch.EFFECTIVE_PRICE: ("effective_price", "Highest input price"),
    Watch.PREFIX_SHARE: ("prefix_share", "Lowest prefix share"),
}


class AlertsPanel(Panel):
    needs_a_log = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tabs = Tabs("Watch", list(TITLES.values()), lambda _: self.refresh())
        self._chart = ChartOrReason()
        self._back_test = holding(column(row(self._tabs, STRETCH), (self._chart, 1), gap=4))
        invitation = centred("Drop a usage log here to see when these would have fired.")
        self._invitation = holding(column(STRETCH, invitation, ways_in(session), STRETCH, gap=14))
        self._fields: dict[str, NumberField] = {}
        self._rules = [Text(pixels=theme.SMALL, tone=Tone.MUTED) for _ in Watch]
        self._statuses = [sized(Text(" ", 13, right=True), 250, 18) for _ in Watch]
        lines = []
        for watch, rule, status in zip(Watch, self._rules, self._statuses, strict=True):
            unit = Unit.MONEY if watch is Watch.EFFECTIVE_PRICE else Unit.PERCENT
            words = column(Text(TITLES[watch], bold=True), rule, gap=0)
            lines.append(row(self._field(*_FIELDS[watch], unit), (words, 1), status, gap=12))
        least = self._field("least_requests", "Least requests an hour", Unit.COUNT)
        self._reset = button("Reset the limits", lambda: self._keep(Thresholds()), "link")
        quiet = Text("requests, at least, before an hour is judged", tone=Tone.MUTED)
        limits = card(*lines, row(least, quiet, STRETCH, self._reset, gap=12), gap=6)
        chart = card(self._back_test, self._invitation, margins=CHART_MARGINS)
        self.setLayout(column((chart, 1), limits, gap=GAP))

    def _field(self, key: str, name: str, unit: Unit) -> NumberField:
        usual = getattr(Thresholds(), key)
        edit = partial(self._edit, key)
        self._fields[key] = NumberField(
            name, unit, edit, clear=lambda: edit(usual), placeholder="none", width=76
        )
        return self._fields[key]

    def _edit(self, key: str, value: float | None) -> None:
        self._keep(self.session.document.plan.findings.thresholds.but(**{key: value}))

    def _keep(self, thresholds: Thresholds) -> None:
        document = self.session.document
        findings = document.plan.findings.but(thresholds=thresholds)
        document.apply(document.plan.but(findings=findings), "Alert limit")

    def refresh(self) -> Shown:
        log, document = self.session.log, self.session.document
        result, formats = document.result, document.formats
        limits = Limits.of(result)
        for key, field in self._fields.items():
            field.show_value(alerts.shown_limit(limits, key), formats)
        self._reset.setVisible(result.plan.findings.thresholds != Thresholds())
        for label, (_, rule) in zip(self._rules, watch_rules(result, formats), strict=True):
            label.show_words(rule)

        pricing = Pricing.of(result.plan, result.case.contract)
        tests: list[Backtest] | None = log.answer(LoadedLog.backtest, pricing, limits)
        for place, label in enumerate(self._statuses):
            label.show_words(alerts.status(tests[place], formats) if tests else "")
        self._invitation.setVisible(log.source is None)
        self._back_test.setVisible(log.source is not None)
        test = tests[list(TITLES.values()).index(self._tabs.current)] if tests else None
        self._chart.show_chart(
            watch_chart(test, formats) if test else None, f"{alerts.silence(test)}." if test else ""
        )
        return Shown(
            alerts.headline(tests, result, formats),
            alerts.detail(tests, result, formats),
            lambda: alerts.as_text(tests, result, formats),
            own_prices=True,
        )
