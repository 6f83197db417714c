"""The lesson's chart, with the one control that a step frees."""

from functools import partial

from cacheworth.model.editing import reorder_parts
from cacheworth.model.inputs import SLIDERS
from cacheworth.model.prompt import Order
from cacheworth.report import verdict
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.input_slider import InputSlider
from cacheworth.ui.controls.layout import STRETCH, card, column, row, rule, sized
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.learn.tutor import Stage, Tutor
from cacheworth.ui.view import View


class OrderControl(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bar = PartsBar()
        self._bar.reordered.connect(self._reorder)
        self._bar.held.connect(document.hold)
        self.setLayout(column(self._bar))

    def _reorder(self, order: Order) -> None:
        document = self.document
        document.apply(reorder_parts(document.plan, document.scenario_name, order), "Prompt order")

    def refresh(self) -> None:
        if layout := self.document.result.case.layout:
            self._bar.show_layout(layout, self.document.formats)


class ScenarioControl(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        names = [one.name for one in document.plan.scenarios]
        self._tabs = Tabs("Lesson scenario", names, document.select, "segment")
        self.setLayout(row(STRETCH, self._tabs, STRETCH))

    def refresh(self) -> None:
        if self.document.scenario_name in self._tabs.buttons:
            self._tabs.show_current(self.document.scenario_name)


class Board(View):
    def __init__(self, tutor: Tutor) -> None:
        document = tutor.document
        super().__init__(document)
        self._tutor = tutor
        self._verdict = Text(pixels=17, bold=True)
        self._chart = ChartView(zoom=1.15)
        self._controls = LazyStack(
            {
                **{one.value: partial(InputSlider, document, one, bare=True) for one in SLIDERS},
                "order": partial(OrderControl, document),
                "scenario": partial(ScenarioControl, document),
            }
        )
        parts = (self._verdict, (self._chart, 1), rule(), sized(self._controls, height=70))
        self.setLayout(column(card(*parts, margins=(18, 14, 18, 12))))

    def refresh(self) -> None:
        document, step = self.document, self._tutor.lesson.step
        guessing = self._tutor.stage is Stage.GUESS
        chart = self._tutor.lesson.chart(document.result, document.formats, guessing=guessing)
        self._chart.show_chart(chart, hold_axes=document.held)
        # The verdict would give the answer away, and a step on tokens has no use for it.
        title = f"{chart.title}, {chart.subtitle.lower()}"
        quiet = guessing or step.chart == "One request"
        self._verdict.show_words(
            title if quiet else verdict.headline(document.result.outcome, document.formats)
        )
        self._controls.turn_to(step.control)
        self._controls.setEnabled(not guessing)
