"""Walks a room from Today's bill to a decision, with the five sliders live throughout."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.model.memory import remembered
from cacheworth.report.charts.ghost import with_ghost
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.overlay import OVERLAID_TITLES
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.formats import Formats
from cacheworth.report.meeting.slides import STEPS, Meeting
from cacheworth.report.meeting.what_if import also_moved, effect, question
from cacheworth.report.text import Span, Table, Tone, plain, spans
from cacheworth.report.verdict import today_name
from cacheworth.ui import theme
from cacheworth.ui.charts.scenario_view import DRAGGED_INPUTS
from cacheworth.ui.controls.buttons import Choice, Tabs, button, tick_box
from cacheworth.ui.controls.headline import Headline
from cacheworth.ui.controls.input_slider import InputSlider
from cacheworth.ui.controls.layout import GAP, STRETCH, card, column, holding, row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.present.decision import DecisionForm
from cacheworth.ui.present.exhibit import Exhibit
from cacheworth.ui.present.room import Room
from cacheworth.ui.risk_finder import RiskFinder
from cacheworth.ui.view import View

KEYS = "← → step  ·  ↑ ↓ scenario  ·  W workload  ·  O overlay"

_NAMES = list(STEPS)
_INVITATION = "What if? Move a slider, or just type a hit rate and press Enter."
_HOW_TO_DECIDE = "Press Enter, type the owner, and press Enter again to record the decision."
_DECIDED = "Ctrl+S saves the plan. Escape leaves, and Export then gives the memo and the slides."
# These steps take too long for a frame, so they wait for the end of a drag.
_SLOW_STEPS = ("Risks", "Decision")


@remembered
def _chart_before(title: str, before: Evaluation, formats: Formats) -> Chart:
    return SCENARIO_CHARTS[title](before, formats)


class MeetingShow(View):
    """One step is on show at a time. A strip under its headline follows any what-if."""

    def __init__(self, real: Document, save: Callable[[], object]) -> None:
        self.room = room = Room(real)
        super().__init__(room)
        room.setParent(self)
        self.small_print = Text(pixels=11, tone=Tone.MUTED)
        real.announced.connect(self._announce)
        self.risk_finder = RiskFinder(self, self.refresh)
        self._steps = Tabs("Step", _NAMES, self._turn_to)
        self._headline, self._form = Headline(), DecisionForm(real, save)
        self._exhibit = Exhibit(self._form)
        self._exhibit.chart.held.connect(room.hold)
        self._exhibit.chart.dragged.connect(
            lambda value: room.move(DRAGGED_INPUTS[self._steps.current], value)
        )
        self._exhibit.table.picked.connect(self._pick_row)
        self._scenario = Choice("Scenario", self._open_scenario, 160)
        self._workload = Choice("Workload", self._open_workload, 140)
        self._overlay = tick_box("All scenarios", lambda _: self.refresh())
        self._overlay.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._what_if = Text(pixels=theme.BODY)
        self._answers = holding(
            row(
                button("Keep (K)", room.keep, "primary", "Keep it as a scenario"),
                button("Drop (D)", room.drop, name="Drop the what-if"),
            )
        )
        self._sliders = {which: InputSlider(room, which, bare=True) for which in SLIDERS}
        spread = [item for slider in self._sliders.values() for item in (STRETCH, slider)][1:]
        strip = sized(holding(row((self._what_if, 1), self._overlay, self._answers)), height=28)
        body = row(
            (card((self._exhibit, 1), margins=(12, 8, 10, 5)), 1),
            sized(card(*spread, gap=0), 262),
            gap=GAP,
        )
        top = row(self._steps, STRETCH, self._workload, self._scenario, margins=(4, 0, 0, 0))
        self.setLayout(column(top, self._headline, (body, 1), strip, gap=6, margins=(16, 6, 16, 0)))

    def step(self, direction: int) -> None:
        place = _NAMES.index(self._steps.current) + direction
        if 0 <= place < len(_NAMES):
            self._turn_to(_NAMES[place])

    def _turn_to(self, name: str) -> None:
        room = self.room
        self._steps.show_current(name)
        self.window().setFocus()
        # From the options on, a what-if is nearly always about the scenario that leads.
        about_a_scenario = _NAMES.index(name) >= _NAMES.index("Options")
        if about_a_scenario and not (room.focus.scenario or room.what_if.moves):
            subject = Appraisal.of(room.plan).subject
            room.select(Focus.of(room.plan, subject.name) if subject else room.focus)
        self.refresh()

    def _scenario_names(self) -> list[str | None]:
        return [None, *(scenario.name for scenario in self.room.plan.scenarios)]

    def _table_names(self) -> list[str | None]:
        """Names the scenario in each row of Options, which puts the best first when it has many."""
        return [None, *(plain(cells[0]) for cells in self._exhibit.table.table.rows[1:])]

    def _announce(self, text: str) -> None:
        if text:
            self.small_print.show_words(Span(text, Tone.ACCENT, bold=True))

    def _move_through_scenarios(self, direction: int) -> None:
        on_options = self._steps.current == "Options"
        names = self._table_names() if on_options else self._scenario_names()
        self._open(names[(names.index(self.room.focus.scenario) + direction) % len(names)])

    def _toggle_overlay(self) -> None:
        """Only two charts can be overlaid, so from any other step the key turns to the first."""
        if self._steps.current in OVERLAID_TITLES:
            self._overlay.click()
        else:
            self._overlay.setChecked(True)
            self._turn_to(OVERLAID_TITLES[0])

    def _open_scenario(self, place: int) -> None:
        self._open(self._scenario_names()[place])

    def _open(self, scenario: str | None) -> None:
        self.room.select(self.room.focus._replace(scenario=scenario))
        self.window().setFocus()

    def _open_workload(self, place: int) -> None:
        workloads = self.room.plan.workloads
        self.room.select(self.room.focus._replace(workload=workloads[place % len(workloads)].name))
        self.window().setFocus()

    def _pick_row(self, row: int, column: int) -> None:
        plan = self.room.plan
        if self._steps.current != "Today":
            self._open(self._table_names()[row])
        elif row:
            included = [workload for workload in plan.workloads if workload.included]
            self._open_workload(plan.workloads.index(included[row - 1]))

    def leave(self) -> None:
        """Escape first drops a what-if, so that one press never loses the room's place."""
        self.room.drop() if self.room.what_if.moves else self.window().close()

    def take_key(self, event: QKeyEvent) -> bool:
        key = Qt.Key
        actions: dict[int, Callable[[], object]] = {
            key.Key_Up: partial(self._move_through_scenarios, -1),
            key.Key_Down: partial(self._move_through_scenarios, 1),
            key.Key_W: partial(self._open_workload, self._workload.currentIndex() + 1),
            key.Key_O: self._toggle_overlay,
            key.Key_K: self.room.keep,
            key.Key_D: self.room.drop,
        }
        if self._form.isVisible():
            actions[key.Key_Return] = actions[key.Key_Enter] = self._form.owner.setFocus
        if action := actions.get(event.key()):
            action()
        elif event.text().isdigit():
            field = self._sliders[Input.HIT_RATE].field
            field.setFocus()
            field.selectAll()
            field.insert(event.text())
        return action is not None

    def _show_slide(self, name: str) -> None:
        room = self.room
        overlaid = self._overlay.isChecked()
        meeting = Meeting(room.evaluation, room.formats, overlaid, self.risk_finder.risks)
        slide = STEPS[name](meeting)
        exhibit = slide.exhibit
        if room.what_if.moves and name in OVERLAID_TITLES and isinstance(exhibit, Chart):
            exhibit = with_ghost(
                exhibit, _chart_before(name, room.before, room.formats), room.formats
            )
        self._headline.show_words(slide.headline, slide.detail)
        self._exhibit.chart.draggable = name in DRAGGED_INPUTS
        self._exhibit.show_exhibit(exhibit, held=room.held)
        if isinstance(exhibit, Table):
            place = self._table_names().index(room.focus.scenario) if name == "Options" else -1
            self._exhibit.table.pick(place)
        others = also_moved(room.what_if)
        start = [Span(f"{others}  ·  ", Tone.ACCENT)] if others else []
        self.small_print.show_words([*start, *spans(meeting.small_print(name))])

    def refresh(self) -> None:
        room, name = self.room, self._steps.current
        plan, focus, formats = room.plan, room.focus, room.formats
        if not (room.held and name in _SLOW_STEPS):
            self._show_slide(name)
        scenarios, workloads = self._scenario_names(), [each.name for each in plan.workloads]
        options = [scenario or today_name(plan) for scenario in scenarios]
        self._scenario.show_options(options, scenarios.index(focus.scenario))
        self._workload.show_options(workloads, workloads.index(focus.workload))
        self._workload.setVisible(len(workloads) > 1)
        trying = bool(room.what_if.moves)
        self._answers.setVisible(trying)
        self._overlay.setVisible(name in OVERLAID_TITLES and len(scenarios) > 1 and not trying)
        if trying:
            asked = Span(f"{question(room.what_if, formats)}?  ", Tone.ACCENT, bold=True)
            self._what_if.show_words([asked, *spans(effect(room.before, room.evaluation, formats))])
        else:
            closing = _DECIDED if plan.decision else _HOW_TO_DECIDE
            hint = closing if name == "Decision" else _INVITATION
            self._what_if.show_words(Span(hint, Tone.MUTED))
