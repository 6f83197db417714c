"""The board shows a step's chart, above the one dial that the step frees."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from cacheworth.report.text import Span, Tone
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.layout import card, column, holding, row, rule
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.controls.slider import Slider
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.learn.tutor import Phase, Tutor


class Board(QWidget):
    """A move of the dial redraws only this, which keeps a frame short."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self._tutor, self._drawn = tutor, -1
        self._reading = Text(pixels=17, bold=True)
        self._prompt = PartsBar()
        self._chart = ChartView(zoom=1.2)
        self._setting = Text(pixels=17)
        self.slider = Slider("Dial", 0, 1, 1)
        # After a drag, the arrow keys still step through the lesson.
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.moved.connect(lambda stop: tutor.turn_dial(round(stop)))
        self._dial = holding(column(rule(), row((self._setting, 1)), self.slider, gap=6))
        parts = (self._reading, self._prompt, (self._chart, 1), self._dial)
        self.setLayout(column(card(*parts, margins=(18, 14, 18, 12))))
        tutor.turned.connect(self._show_stop)

    def show_step(self) -> None:
        if step := self._tutor.step:
            self.slider.setAccessibleName(step.dial_name)
            self.slider.show_range(0, len(step.experiment.dial.stops) - 1)
            self._dial.setVisible(self._tutor.phase is not Phase.GUESS)
            self._drawn = -1
            self._draw()

    def _show_stop(self) -> None:
        if self.isVisible():
            self._draw()

    def _draw(self) -> None:
        step, stop = self._tutor.step, self._tutor.stop
        if step is None:
            return
        experiment, dial = step.experiment, step.experiment.dial
        self.slider.show_value(stop, dial.asked)
        if stop == self._drawn:
            return
        self._drawn, value = stop, dial.stops[stop]
        guessing = self._tutor.phase is Phase.GUESS
        exhibit = experiment.puzzle if guessing else experiment.draw(value)
        self._reading.show_words(exhibit.reading)
        self._prompt.setVisible(exhibit.prompt is not None)
        if exhibit.prompt:
            self._prompt.show_picture(exhibit.prompt)
        self._chart.show_chart(exhibit.chart)
        setting = Span(dial.write(value), Tone.ACCENT, bold=True)
        self._setting.show_words([Span(f"{step.dial_name}: ", bold=True), setting])
        # A screen reader would otherwise give only the number of the stop.
        self.slider.setAccessibleDescription(f"{setting.text}. {self._reading.text()}")
