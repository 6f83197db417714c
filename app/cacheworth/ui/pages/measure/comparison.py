"""Compares two periods of the log, two logs, or two sets of typed totals."""

from functools import partial

from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.logs.ledger import periods
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.comparison import of_logs, same_measurements, shared_weekdays
from cacheworth.logs.ledger.promise import Delivery, delivery
from cacheworth.model.findings import Comparison
from cacheworth.report.charts.log_change import change_chart, interval_chart
from cacheworth.report.logs import comparison as words
from cacheworth.report.logs import times
from cacheworth.report.logs.bill import in_currency
from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import Choice, Tabs, button
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.checklist import ChecklistCard
from cacheworth.ui.pages.measure.panel import (
    CHART_MARGINS,
    NOTE_MARGINS,
    TABLE_MARGINS,
    ChartOrReason,
    Panel,
    Shown,
    centred,
    ways_in,
)
from cacheworth.ui.pages.measure.promise import PromiseView
from cacheworth.ui.pages.measure.session import Session
from cacheworth.ui.pages.measure.typed_totals import ask_totals

_PERIODS, _LOGS, _SAVED = "Two periods of this log", "Two logs", "The saved verdict"
_PROMISE = "This log and a scenario"
_CHARTS = {
    "How sure": (interval_chart, "The interval needs each side’s cost and accepted tasks."),
    "Where it came from": (change_chart, "The split needs each side’s tasks, attempts and cost."),
}
_INVITATION = (
    "Open a log that spans the change, or the one from after it; or type two sets of totals."
)


class ComparisonPanel(Panel):
    """An edit to the checklist is an edit to the plan, so it saves the verdict that is on show."""

    needs_a_log = False

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._kinds: list[str] = []
        self._kind: str | None = None
        self._cuts: list[float] = []
        self._cut: float | None = None
        self._shown: Comparison | None = None
        self._kind_choice = Choice("What to compare", self._choose_kind, 220)
        self._cut_choice = Choice("After begins on", self._choose_cut, 170)
        self._scenario_choice = Choice("Scenario that was promised", self._choose_scenario, 260)
        self._promise = PromiseView()
        self._save = button("Save with the plan", self._keep_shown)
        self._saved = Text("Saved with the plan", tone=Tone.MUTED)
        self._earlier = button("Open an earlier log…", self._open_earlier, "link")
        type_totals = partial(ask_totals, self, session.document, self._keep_typed)
        links = row(self._earlier, button("Type totals…", type_totals, "link"), gap=14)
        bar = row(
            self._kind_choice,
            self._cut_choice,
            self._scenario_choice,
            links,
            STRETCH,
            self._save,
            self._saved,
            gap=10,
        )

        self._table, self._chart = TableView("Before and after", 26), ChartOrReason()
        self._names = Text(tone=Tone.MUTED)
        self._chart_tabs = Tabs("Chart of the change", list(_CHARTS), lambda _: self.refresh())
        self._checklist = sized(ChecklistCard(self._keep), 340)
        title = row(self._chart_tabs, STRETCH)
        figures = column(
            card(row(self._names, margins=NOTE_MARGINS), self._table, gap=0, margins=TABLE_MARGINS),
            (card(title, (self._chart, 1), gap=0, margins=CHART_MARGINS), 1),
            gap=GAP,
        )
        self._body = holding(row((figures, 1), self._checklist, gap=GAP))
        self._message, self._ways_in = (
            centred(),
            ways_in(session, button("Type totals…", type_totals)),
        )
        self._empty = card(STRETCH, self._message, self._ways_in, STRETCH, gap=14)
        self._bar = sized(holding(bar), height=26)
        self.setLayout(column(self._bar, (self._body, 1), (self._promise, 1), (self._empty, 1)))

    def _choose_kind(self, index: int) -> None:
        self._kind = self._kinds[index]
        self.session.changed.emit()

    def _choose_cut(self, index: int) -> None:
        self._cut = self._cuts[index]
        self.session.changed.emit()

    def _choose_scenario(self, index: int) -> None:
        document = self.session.document
        document.select(Focus.of(document.plan, document.plan.scenarios[index].name))

    def _open_earlier(self) -> None:
        if self.session.browse(self.session.earlier):
            self._kind = _LOGS

    def _keep(self, comparison: Comparison) -> None:
        document = self.session.document
        was = document.plan.findings.comparison
        findings = document.plan.findings.but(comparison=words.judged(comparison))
        document.apply(document.plan.but(findings=findings), "Verdict")
        if was and not same_measurements(was, comparison):
            document.announced.emit("This verdict replaced the saved one. Undo brings that back")

    def _keep_shown(self) -> None:
        if self._shown:
            self._keep(self._shown)

    def _keep_typed(self, comparison: Comparison) -> None:
        self._keep(self._with_own_terms(comparison))
        self._kind = _SAVED
        self.session.changed.emit()

    def _with_own_terms(self, fresh: Comparison) -> Comparison:
        if saved := self.session.document.plan.findings.comparison:
            return fresh.but(
                accepted_means=saved.accepted_means, least_accepted=saved.least_accepted
            )
        return fresh

    def _of_periods(self) -> Comparison | None:
        log, pricing, selection = self.session.log, self.session.pricing, self.session.selection
        if (cuts := log.answer(periods.cuts, pricing, selection)) is None:
            return None
        self._cuts, likeliest = cuts
        cut = self._cut if self._cut and self._cut in self._cuts else likeliest
        options = [f"After: from {times.when(start)}" for start in self._cuts]
        self._cut_choice.show_options(options, self._cuts.index(cut))
        return log.answer(periods.two_periods, pricing, selection, cut, times.when(cut))

    def _of_logs(self) -> Comparison | None:
        logs = self.session.earlier, self.session.log
        pricing, selection = self.session.pricing, self.session.selection
        before, after = (log.answer(periods.whole_log, pricing, selection) for log in logs)
        if weekdays := shared_weekdays(before, after) if before and after else ():
            before, after = (
                log.answer(periods.on_weekdays, pricing, selection, weekdays) for log in logs
            )
        return (
            of_logs(before, after, weekdays)
            if before and after and before.currency == after.currency
            else None
        )

    def _show_kinds(self) -> str | None:
        """Offers the comparisons that can be made, and gives the one to show."""
        session, plan = self.session, self.session.document.plan
        has_log = session.log.source is not None
        offered = {
            _LOGS: has_log and session.earlier.source,
            _PERIODS: has_log,
            _PROMISE: has_log and plan.scenarios,
            _SAVED: plan.findings.comparison,
        }
        self._kinds = [kind for kind, there in offered.items() if there]
        kind = self._kind if self._kind in self._kinds else next(iter(self._kinds), None)
        self._kind_choice.show_options(self._kinds, self._kinds.index(kind) if kind else -1)
        self._bar.setVisible(kind is not None)
        self._earlier.setVisible(has_log)
        self._scenario_choice.setVisible(kind == _PROMISE)
        self._cuts = []
        return kind

    def _delivery(self) -> Delivery | None:
        """With Today open, it takes the plan's first scenario."""
        session, plan = self.session, self.session.document.plan
        names, focus = [scenario.name for scenario in plan.scenarios], session.document.focus
        name = focus.scenario or names[0]
        self._scenario_choice.show_options(names, names.index(name))
        watched = Watched(plan, focus if focus.scenario else Focus.of(plan, name))
        return session.log.answer(delivery, session.pricing, session.selection, watched)

    def _comparison(self, kind: str | None) -> Comparison | None:
        saved = self.session.document.plan.findings.comparison
        if kind in (_SAVED, None):
            return saved
        fresh = self._of_periods() if kind == _PERIODS else self._of_logs()
        if fresh and saved and same_measurements(fresh, saved):
            return saved
        return fresh and self._with_own_terms(fresh)

    def refresh(self) -> Shown:
        session, message = self.session, "" if self.session.log.source else _INVITATION
        kind, shown, delivered = self._show_kinds(), None, None
        try:
            if kind == _PROMISE:
                delivered = self._delivery()
            else:
                shown = self._comparison(kind)
        except InputError as refusal:
            message = f"{refusal}."
        self._shown = shown
        kept = shown is not None and shown == session.document.plan.findings.comparison
        self._cut_choice.setVisible(bool(self._cuts))
        self._save.setVisible(shown is not None and not kept)
        self._saved.setVisible(kept)
        self._body.setVisible(shown is not None)
        self._promise.setVisible(delivered is not None)
        self._empty.setVisible(shown is None and delivered is None)
        if delivered:
            return self._promise.show_delivery(delivered, session.document.formats)
        if shown is None:
            self._message.setText(message)
            self._ways_in.setVisible(session.log.source is None)
            detail = "The two sides are compared by all that they cost, over the tasks accepted."
            return Shown("Did the change pay?", detail, lambda: detail)
        formats = in_currency(session.document.formats, shown.currency)
        self._table.show_table(words.figure_table(shown, formats))
        self._names.show_words(words.what_is_compared(shown))
        draw, lack = _CHARTS[self._chart_tabs.current]
        self._chart.show_chart(draw(shown, formats), lack)
        self._checklist.show_comparison(shown, formats)
        return Shown(
            words.headline(shown, formats),
            words.reason(shown, formats),
            lambda: words.as_text(shown, formats),
            own_prices=kind == _SAVED,
        )
