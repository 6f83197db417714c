"""Shows a log's answer in one sentence, over a tab for each question."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Summary, printable
from cacheworth.logs.ledger.source import SAMPLE, Source
from cacheworth.logs.read.mapping import NeedsMapping
from cacheworth.report.logs import bill
from cacheworth.report.text import Span, Tone, Words, plain
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.headline import Headline
from cacheworth.ui.controls.layout import (
    PAGE_MARGINS,
    STRETCH,
    card,
    column,
    holding,
    row,
    sized,
)
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.dialogs import tell
from cacheworth.ui.document import Document
from cacheworth.ui.pages.measure.activity import Activity
from cacheworth.ui.pages.measure.alerts import AlertsPanel
from cacheworth.ui.pages.measure.bill import BillPanel
from cacheworth.ui.pages.measure.comparison import ComparisonPanel
from cacheworth.ui.pages.measure.log_bar import LogBar
from cacheworth.ui.pages.measure.mapping_form import ask_mapping
from cacheworth.ui.pages.measure.open_log import OpenLog
from cacheworth.ui.pages.measure.panel import Panel, Shown, centred, show_only, ways_in
from cacheworth.ui.pages.measure.read_again import ReadAgain
from cacheworth.ui.pages.measure.records import RecordsPanel
from cacheworth.ui.pages.measure.replay import ReplayPanel
from cacheworth.ui.pages.measure.session import Session
from cacheworth.ui.pages.measure.today import TodayPanel
from cacheworth.ui.pages.measure.use_as_today import use_as_today
from cacheworth.ui.pages.measure.why import WhyPanel
from cacheworth.ui.pages.page import Page

_PANELS: dict[str, type[Panel]] = {
    "Why": WhyPanel,
    "Bill": BillPanel,
    "Replay": ReplayPanel,
    "Today": TodayPanel,
    "Before and after": ComparisonPanel,
    "Alerts": AlertsPanel,
    "Records": RecordsPanel,
}
_QUESTION = "Where did the money go?"
_PROMISE = (
    "A usage log shows what caching saved, whose misses cost the most, and what to fix first."
)
_TAKES = (
    "Responses, transcripts or usage exports from OpenAI, Anthropic, Gemini, Bedrock, OpenRouter,\n"
    "LiteLLM and others, or your own table: JSON Lines, JSON, CSV, TSV or xlsx, gzipped or not."
)
_PRIVATE = "Logs are read on this computer. No prompt text or key is kept"


class MeasurePage(Page):
    """Invites a log, and then frames the tabs that question it."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.session = session = Session(self, document)
        self._shown = Shown(_QUESTION, _PROMISE, str)
        self._summary: Summary | None = None
        self._use_when_known = False
        self._questions: dict[tuple[Path, ...], NeedsMapping] = {}
        self.headline, self._activity = Headline(), Activity(session)
        self._tabs = Tabs("Question", list(_PANELS), lambda _: self.refresh())
        self._log_bar = LogBar(session)
        self._use = button("Use as Today", self._use_as_today, "primary")
        self._stack = LazyStack({name: partial(made, session) for name, made in _PANELS.items()})
        self._links = holding(
            row(
                button("Open files…", session.browse, "link"),
                button("Open a folder…", lambda: session.browse(folder=True), "link"),
                button("Coding agents…", session.open_agent_logs, "link"),
                button("Close", session.log.close, "link", "Close the log"),
                self._use,
                gap=14,
            )
        )
        drop = centred("Drop a usage log here, or a folder of them", 17, bold=True)
        self._read_again = ReadAgain(session)
        self._invitation = card(
            STRETCH, drop, centred(_TAKES), ways_in(session), self._read_again, STRETCH, gap=16
        )
        self._reason = centred()
        self._blank = card(self._reason)
        bar = row(self._tabs, STRETCH, self._activity, self._links, margins=(2, 0, 0, 0))
        places: list[QWidget] = [self._stack, self._invitation, self._blank]
        body = row(*((place, 1) for place in places))
        self.setLayout(
            column(
                self.headline,
                sized(holding(bar), height=30),
                self._log_bar,
                (body, 1),
                margins=PAGE_MARGINS,
            )
        )
        session.changed.connect(self._session_changed)
        session.remap_requested.connect(self._map_again)
        for log in (session.log, session.earlier):
            log.refused.connect(partial(self._refused, log))

    def take_files(self, paths: list[Path]) -> None:
        self.session.log.read(Source(tuple(paths)))

    def _session_changed(self) -> None:
        if not self.isVisible():
            self._use_when_known = False
            return
        self.refresh()
        if self._use_when_known:
            attempt(self._use, self._use_as_today)

    def refresh(self) -> None:
        session, name = self.session, self._tabs.current
        has_log, shown, reason = session.log.source is not None, None, ""
        self._summary = None
        try:
            self._summary = session.summary()
        except InputError as refusal:
            reason = f"{refusal}."
        try:
            if has_log or not _PANELS[name].needs_a_log:
                panel = self._stack.turn_to(name)
                assert isinstance(panel, Panel)
                shown = panel.refresh()
        except InputError as refusal:
            reason = f"{refusal}."
        self._shown = shown or Shown(_QUESTION, _PROMISE, lambda: reason)
        if shown is None and self._summary:
            formats = session.formats
            answer = bill.headline(self._summary, formats)
            self._shown = Shown(answer, bill.detail(self._summary.totals, formats), lambda: reason)
        self.headline.show_words(self._shown.answer, self._shown.detail)
        self._reason.setText(reason)
        self._log_bar.show_log(self._summary)
        self._activity.refresh()
        self._read_again.refresh()
        visible: dict[QWidget, bool] = {
            self._log_bar: has_log,
            self._stack: shown is not None,
            self._blank: shown is None and has_log,
            self._invitation: shown is None and not has_log,
            self._links: has_log and not (session.log.arriving or session.earlier.arriving),
        }
        show_only(visible)
        # Hiding the button that opened a log hands the focus on, out of Escape's reach.
        if session.log.arriving and not self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()
        self.footnote_changed.emit()

    def _use_as_today(self) -> None:
        session, document = self.session, self.document
        self._use_when_known = False
        measurement = session.measurement()
        if measurement is None or not session.measurement_is_current:
            self._use_when_known = session.log.source is not None
            self._activity.refresh()
            return
        if use_as_today(self, session, measurement):
            self.turn_requested.emit("Propose" if document.plan.scenarios else "Explore")

    def _refused(self, log: OpenLog, source: Source, refusal: InputError) -> None:
        if isinstance(refusal, NeedsMapping):
            self._questions.setdefault(source.paths, refusal)
            self._ask(log, source, refusal, str(refusal))
        elif source.mapping and not source.route and source.paths in self._questions:
            # A wrong answer is put right in the form, which still holds the others.
            self._ask(log, source, self._questions[source.paths], str(refusal))
        else:
            tell(self, f"{source.name} could not be read", printable(str(refusal))[:1000])

    def _ask(self, log: OpenLog, source: Source, question: NeedsMapping, why: str) -> None:
        if mapping := ask_mapping(self, question, source.mapping, why):
            log.read(source._replace(mapping=mapping))

    def _map_again(self) -> None:
        log = self.session.log
        if log.source and (question := self._questions.get(log.source.paths)):
            self._ask(log, log.source._replace(route=None), question, log.source.name)
        elif log.source:
            # The columns came from the plan, so reading without them brings the question up.
            log.read(Source(log.source.paths))

    def footnote(self) -> Words:
        summary, source = self._summary, self.session.log.source
        if summary is None or source is None:
            return _PRIVATE
        said = ["The sample is invented"] if source.paths == (SAMPLE,) else []
        if self._shown.own_prices:
            return "  ·  ".join([*said, "Times are UTC"])
        found = bill.cautions(summary, self.session.formats)
        said += [f"{len(found) - 1} more under Records"] if len(found) > 1 else []
        said += [bill.priced_by(summary), "Times are UTC"]
        first = [*found[:1], *self._shown.caveats[:1]]
        return [*(Span(f"{text}  ·  ", Tone.CAUTION) for text in first), Span("  ·  ".join(said))]

    def summary(self) -> str:
        return self._shown.as_text() or plain(self._shown.answer)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and (
            self.session.log.arriving or self.session.earlier.arriving
        ):
            self._activity.cancel()
        else:
            super().keyPressEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.log.close()
        self.session.earlier.close()
