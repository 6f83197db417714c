"""The Learn page shows the lesson in the main window."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut

from cacheworth.report.text import Words
from cacheworth.ui.controls.layout import column
from cacheworth.ui.document import Document
from cacheworth.ui.pages.learn.lesson import KEYS, LessonView
from cacheworth.ui.pages.learn.tutor import Tutor
from cacheworth.ui.pages.page import Page

_KEY = Qt.Key
_STEPS: dict[int, int] = {_KEY.Key_Left: -1, _KEY.Key_Right: 1}


class LearnPage(Page):
    """It takes a clicker's keys as Present does, so a lesson needs no second screen."""

    shows_the_plan = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tutor = Tutor(document)
        self._lesson = LessonView(self.tutor)
        self.setLayout(column(self._lesson))
        for key, direction in (("PgUp", -1), ("PgDown", 1)):
            QShortcut(QKeySequence(key), self, partial(self.tutor.walk, direction))

    def refresh(self) -> None:
        self.tutor.follow_plan()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _STEPS.get(event.key()):
            self.tutor.walk(direction)
        else:
            super().keyPressEvent(event)

    def footnote(self) -> Words:
        return f"Example rates are not a price quote  ·  Nothing here changes your plan  ·  {KEYS}"

    def caption(self) -> str:
        return self.tutor.step.source if self.tutor.step else ""

    def summary(self) -> str:
        return self._lesson.spoken()
