"""Lays out the lesson, and gives it its keys. The Learn page and Present each show one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeySequence,
    QShortcut,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QSlider, QWidget

from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice, Tabs
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, column, holding, row, sized
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.learn.board import Board
from cacheworth.ui.pages.learn.step_card import LETTERS, StepCard
from cacheworth.ui.pages.learn.takeaway import TakeawayView
from cacheworth.ui.pages.learn.tutor import Phase, Tutor

KEYS = "A, B and C guess  ·  + and − move the slider  ·  Arrow keys step"
_SUMMARY, _WORDS_WIDTH = "Summary", 400


class LessonView(QWidget):
    """It shows whatever the tutor is at. A hidden one costs nothing until it is shown."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self._tutor = tutor
        self._names = [*(str(number + 1) for number in range(len(tutor.steps))), _SUMMARY]
        self._title = Text(pixels=theme.HEADLINE, bold=True)
        self._source = Text(pixels=theme.LEAD, tone=Tone.MUTED)
        self._steps = Tabs("Step", self._names, self._jump, "segment")
        self._subject = Choice("Learn on", self._choose_subject, 250)
        # After a click on it, the arrow keys still step through the lesson.
        self._subject.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._card, self._board = StepCard(tutor), Board(tutor)
        step = holding(row(sized(self._card, _WORDS_WIDTH), (self._board, 1), gap=GAP))
        self._body = LazyStack(
            {"Step": lambda: step, _SUMMARY: partial(TakeawayView, tutor, _WORDS_WIDTH)}
        )
        self._body.turn_to("Step")
        heading = column(
            row((self._title, 1), self._steps),
            row((self._source, 1), Text("Learn on", tone=Tone.MUTED), self._subject),
            gap=2,
            margins=(4, 0, 0, 0),
        )
        self.setLayout(column(heading, (self._body, 1), margins=PAGE_MARGINS))
        for place, letter in enumerate(LETTERS):
            for key in (letter, str(place + 1)):
                QShortcut(QKeySequence(key), self, partial(tutor.take_guess, place))
        for key, direction in (("+", 1), ("=", 1), ("-", -1)):
            QShortcut(QKeySequence(key), self, partial(self._nudge, direction))
        # Enter on the slider goes on, as it does on the button that the slider comes before.
        for key in ("Return", "Enter"):
            shortcut = QShortcut(QKeySequence(key), self._board.slider, tutor.forward)
            shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        tutor.moved.connect(self._follow_tutor)

    def _jump(self, name: str) -> None:
        self._tutor.go_to(self._names.index(name))

    def _nudge(self, direction: int) -> None:
        self._tutor.turn_dial(self._tutor.stop + direction)

    def _subjects(self) -> list[str | None]:
        return [None, *(workload.name for workload in self._tutor.document.plan.workloads)]

    def _choose_subject(self, index: int) -> None:
        self._tutor.teach_on(self._subjects()[index])

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _follow_tutor(self) -> None:
        if not self.isVisible():
            return
        focused = self.window().focusWidget()
        by_keyboard = isinstance(focused, QAbstractButton | QSlider) and self._body.isAncestorOf(
            focused
        )
        self._refresh()
        if by_keyboard:
            self._next_control().setFocus()
        if QAccessible.isActive():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.spoken()))

    def _next_control(self) -> QWidget:
        """The focus goes to what each phase needs, so the keyboard never has to hunt for it."""
        if isinstance(page := self._body.currentWidget(), TakeawayView):
            return page.save
        needed = {Phase.GUESS: self._card.choices[0], Phase.TRY: self._board.slider}
        return needed.get(self._tutor.phase, self._card.onward)

    def spoken(self) -> str:
        if self._tutor.step is None:
            return self._tutor.takeaway.as_text()
        return "\n".join((self._title.text(), self._source.text(), self._card.spoken()))

    def _refresh(self) -> None:
        self._tutor.follow_plan()
        tutor, subjects = self._tutor, self._subjects()
        names = [f"My plan: {name}" if name else "The examples" for name in subjects]
        self._subject.show_options(names, subjects.index(tutor.workload))
        self._steps.show_current(self._names[tutor.place])
        for number, each in enumerate(tutor.steps, 1):
            self._steps.buttons[str(number)].setAccessibleName(f"Step {number}: {each.title}")
        if step := tutor.step:
            self._title.show_words(step.title)
            self._source.show_words(step.source)
            self._card.show_step(step)
            self._board.show_step()
            self._body.turn_to("Step")
        elif isinstance(page := self._body.turn_to(_SUMMARY), TakeawayView):
            self._title.show_words(tutor.takeaway.headline)
            self._source.show_words(tutor.takeaway.source)
            page.refresh()
