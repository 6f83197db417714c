"""The Learn page."""

from cacheworth.report.text import Words
from cacheworth.ui.controls.layout import column
from cacheworth.ui.document import Document
from cacheworth.ui.pages.learn.lesson import LessonView
from cacheworth.ui.pages.learn.tutor import Tutor
from cacheworth.ui.pages.page import Page


class LearnPage(Page):
    shows_the_plan = False

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.tutor = Tutor(self)
        self.setLayout(column(LessonView(self.tutor)))

    def footnote(self) -> Words:
        return "Example rates, not a price quote  ·  Nothing here changes your plan"

    def summary(self) -> str:
        step = self.tutor.lesson.step
        right = step.choices[step.right - 1]
        return "\n\n".join(
            (step.title, step.introduction, f"{step.question} {right}.", step.answer)
        )
