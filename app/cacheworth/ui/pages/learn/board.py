"""The lesson's chart, with the one control that a step frees."""

from functools import partial

from cacheworth.engine.evaluation import Focus
from cacheworth.model.inputs import SLIDERS
from cacheworth.report import verdict
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.input_slider import InputSlider
from cacheworth.ui.controls.layout import STRETCH, card, column, row, rule, sized
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.learn.tutor import Stage, Tutor
from cacheworth.ui.view import View


class ScenarioControl(View):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        names = [document.plan.today, *(each.name for each in document.plan.scenarios)]
        self._tabs = Tabs(
            "Lesson scenario",
            names,
            lambda name: document.select(Focus.of(document.plan, name)),
            "segment",
        )
        self.setLayout(row(STRETCH, self._tabs, STRETCH))

    def refresh(self) -> None:
        if self.document.evaluation.name in self._tabs.buttons:
            self._tabs.show_current(self.document.evaluation.name)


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
                "order": partial(ScenarioControl, document),
                "scenario": partial(ScenarioControl, document),
            }
        )
        parts = (self._verdict, (self._chart, 1), rule(), sized(self._controls, height=70))
        self.setLayout(column(card(*parts, margins=(18, 14, 18, 12))))

    def refresh(self) -> None:
        document, step = self.document, self._tutor.lesson.step
        guessing = self._tutor.stage is Stage.GUESS
        chart = self._tutor.lesson.chart(document.evaluation, document.formats, guessing=guessing)
        self._chart.show_chart(chart, hold_axes=document.held)
        # The verdict would give the answer away, and a step on tokens has no use for it.
        title = f"{chart.title}, {chart.subtitle.lower()}"
        quiet = guessing or step.chart == "One request"
        self._verdict.show_words(
            title if quiet else verdict.headline(document.evaluation.cost, document.formats)
        )
        self._controls.turn_to(step.control)
        self._controls.setEnabled(not guessing)
