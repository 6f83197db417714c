"""Shows each workload's four watches: their limits, and when they would have fired."""

from functools import partial
from pathlib import Path

from cacheworth.engine.edits.names import replaced
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Backtest, Backtests, Limits, Watch, Watched
from cacheworth.logs.ledger.backtest import backtest, backtest_all
from cacheworth.logs.ledger.joining import new_plan
from cacheworth.model.findings import Thresholds
from cacheworth.model.plan import Plan
from cacheworth.report.charts.log_watch import watch_chart
from cacheworth.report.logs import alerts
from cacheworth.report.logs.prometheus import METRICS, rules_text
from cacheworth.report.logs.today import for_plan
from cacheworth.report.logs.watch_rules import TITLES, watch_rules
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.storage.files import write_whole
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.dialogs import CANCEL, ask, ask_save_path, file_name_for
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    TABLE_MARGINS,
    ChartOrReason,
    Panel,
    Shown,
    centred,
    ways_in,
)
from cacheworth.ui.pages.measure.session import Session

_PREVIEW = "These limits come from the log’s own workloads. Use as Today to keep or change them."
# Each watch has a field in `Thresholds`, and a name for that field.
_FIELDS = {
    Watch.CACHED_SHARE: ("cached_share_drop", "Drop in cached share"),
    Watch.BREAK_EVEN: ("break_even", "Lowest hit rate"),
    Watch.EFFECTIVE_PRICE: ("effective_price", "Highest input price"),
    Watch.PREFIX_SHARE: ("prefix_share", "Lowest prefix share"),
}


class AlertsPanel(Panel):
    """Watches the plan. If that does not describe the log, it previews the log's own plan."""

    needs_a_log = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._tabs = Tabs("Watch", list(TITLES.values()), lambda _: self.refresh())
        self._chart = ChartOrReason()
        self._preview: Watched | None = None
        self._picked = ""
        self._back_test = holding(column(row(self._tabs, STRETCH), (self._chart, 1), gap=4))
        invitation = centred("Drop a usage log here to see when these would have fired.")
        self._invitation = holding(column(STRETCH, invitation, ways_in(session), STRETCH, gap=14))
        self._workloads = TableView("Watched workloads", 26, select="rows", scrolls=True)
        self._workloads.picked.connect(self._pick)
        self._workload_card = sized(card(self._workloads, margins=TABLE_MARGINS), 330)

        self._fields: dict[str, NumberField] = {}
        self._rules = [Text(tone=Tone.MUTED) for _ in Watch]
        self._statuses = [sized(Text(" ", right=True), 250, 20) for _ in Watch]
        lines = []
        for watch, rule, status in zip(Watch, self._rules, self._statuses, strict=True):
            unit = Unit.MONEY if watch is Watch.EFFECTIVE_PRICE else Unit.PERCENT
            words = column(row(Text(TITLES[watch], bold=True), STRETCH, status), rule, gap=0)
            lines.append(row(self._field(*_FIELDS[watch], unit), (words, 1), gap=12))
        least = self._field("least_requests", "Least requests an hour", Unit.COUNT)
        quiet = Text("requests, at least, before an hour is judged", tone=Tone.MUTED)
        self._reset = button("Reset the limits", lambda: self._keep(Thresholds()), "link")
        export = button("Export to Prometheus…", self._export)
        limits = card(*lines, row(least, quiet, STRETCH, self._reset, export, gap=12), gap=6)
        chart = card(self._back_test, self._invitation, margins=CHART_MARGINS)
        top = row(self._workload_card, (chart, 1), gap=GAP)
        self.setLayout(column((top, 1), limits, gap=GAP))

    @property
    def _watched(self) -> Watched:
        return self._preview or Watched(self.session.document.plan, self.session.document.focus)

    @property
    def _limits(self) -> Limits:
        return self._watched._replace(only_the_focus=True).limits()[0]

    def _field(self, key: str, name: str, unit: Unit) -> NumberField:
        usual, edit = getattr(Thresholds(), key), partial(self._edit, key)
        self._fields[key] = NumberField(
            name, unit, edit, clear=lambda: edit(usual), placeholder="none", width=76
        )
        return self._fields[key]

    def _edit(self, key: str, value: float | None) -> None:
        self._keep(self._limits.typed.but(**{key: value}))

    def _keep(self, thresholds: Thresholds) -> None:
        if self._preview:
            raise InputError("Choose Use as Today first, so that the plan has this workload")
        document = self.session.document
        plan, name = document.plan, document.focus.workload
        own = None if thresholds == plan.findings.thresholds else thresholds
        workloads = replaced(plan.workloads, name, plan.workload(name).but(thresholds=own))
        document.apply(plan.but(workloads=workloads), "Alert limit")

    def _pick(self, place: int, _column: int) -> None:
        focus = self._watched.focus._replace(workload=self._watched.limits()[place].workload.name)
        if self._preview:
            self._picked = focus.workload
            self.session.changed.emit()
        else:
            self.session.document.select(focus)

    def _export(self) -> None:
        document, by_title = self.session.document, {each.title: each for each in METRICS.values()}
        question = "The rules read token counters. Which software exports yours?"
        title = ask(self, "Export to Prometheus", question, [CANCEL, *reversed(by_title)])
        suggestion = Path.cwd() / file_name_for(f"{self._watched.plan.name} alerts", ".yml")
        if title and (path := ask_save_path(self, "Save the rules", suggestion, "Rules")):
            write_whole(path, rules_text(self._watched.limits(), by_title[title]).encode())
            document.announced.emit(f"Saved the rules as {path.name}")

    def _show_limits(self, tests: list[Backtest]) -> None:
        limits, formats = self._limits, self.session.document.formats.for_plan(self._watched.plan)
        for key, field in self._fields.items():
            field.show_value(alerts.shown_limit(limits, key), formats)
        self._reset.setVisible(limits.typed != Thresholds())
        for label, (_, rule) in zip(self._rules, watch_rules(limits, formats), strict=True):
            label.show_words(rule)
        for place, label in enumerate(self._statuses):
            label.show_words(alerts.status(tests[place], formats) if tests else "")

    def _show_workloads(self, found: Backtests | None) -> None:
        watched = self._watched.limits()
        self._workload_card.setVisible(len(watched) > 1)
        self._workloads.show_table(alerts.workload_table(watched, found))
        names = [limits.workload.name for limits in watched]
        self._workloads.pick(names.index(self._watched.focus.workload))

    def _preview_focus(self, plan: Plan, found: Backtests) -> Focus:
        """Opens on the workload that the user picked, or else on the first that fired."""
        fired = [test.workload for test in found.paged]
        names = [workload.name for workload in plan.workloads]
        name = self._picked if self._picked in names else (fired or names)[0]
        return Focus.opening(plan)._replace(workload=name)

    def _backtests(self) -> Backtests | None:
        session = self.session
        self._preview, choices = None, (session.pricing, session.selection)
        found = session.log.answer(backtest, *choices, self._watched)
        measurement = session.measurement() if found and found.is_other_traffic else None
        if measurement and measurement.usable:
            plan = new_plan(for_plan(measurement, session.formats, None))
            found = session.log.answer(backtest_all, *choices, plan)
            if found:
                self._preview = Watched(plan, self._preview_focus(plan, found))
        return found

    def refresh(self) -> Shown:
        session, found = self.session, self._backtests()
        watched = self._watched
        formats = session.document.formats.for_plan(watched.plan)
        tests = found.of(watched.focus.workload) if found else []
        self._show_limits(tests)
        self._show_workloads(found)
        self._invitation.setVisible(session.log.source is None)
        self._back_test.setVisible(session.log.source is not None)
        test = tests[list(TITLES.values()).index(self._tabs.current)] if tests else None
        reason = f"{alerts.silence(test)}." if test else ""
        self._chart.show_chart(watch_chart(test, formats) if test else None, reason)
        return Shown(
            alerts.headline(found, watched),
            _PREVIEW if self._preview else alerts.detail(found, watched, formats),
            lambda: alerts.as_text(found, watched, formats),
            own_prices=True,
        )
