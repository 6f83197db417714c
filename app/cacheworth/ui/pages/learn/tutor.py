"""Where the learner is. It has a document of its own, so no lesson touches the user's plan."""

from enum import IntEnum

from PySide6.QtCore import QObject

from cacheworth.report.lessons import prepare
from cacheworth.storage.lessons import load_steps
from cacheworth.ui.document import Document, local_formats


class Stage(IntEnum):
    GUESS = 0
    TRY = 1
    ANSWER = 2


class Tutor:
    def __init__(self, owner: QObject) -> None:
        self.lessons = [prepare(step, local_formats()) for step in load_steps()]
        self.document = Document(self.lessons[0].start)
        self.document.setParent(owner)
        self.go_to(0)

    def go_to(self, index: int) -> None:
        self.index, self.lesson, self.stage = index, self.lessons[index], Stage.GUESS
        self.guess: int | None = None
        self.document.load(self.lesson.start)

    @property
    def finished(self) -> bool:
        return self.stage is Stage.ANSWER and self.index == len(self.lessons) - 1

    def take_guess(self, number: int | None) -> None:
        """Choices count from 1. A presenter may go on without one."""
        if self.stage is Stage.GUESS:
            self.guess, self.stage = number, Stage.TRY
            self.document.changed.emit()

    def forward(self) -> None:
        if self.stage is Stage.GUESS:
            self.take_guess(None)
        elif self.stage is Stage.TRY:
            self.stage = Stage.ANSWER
            self.document.load(self.lesson.end)
        elif not self.finished:
            self.go_to(self.index + 1)

    def back(self) -> None:
        self.go_to(max(self.index - (self.stage is Stage.GUESS), 0))
