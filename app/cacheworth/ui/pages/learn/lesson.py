"""One step: its words, its guess and its board. The page and Present each show one of these."""

from functools import partial

from cacheworth.report.text import Span, Tone, Words
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Tabs, button, literal
from cacheworth.ui.controls.layout import (
    GAP,
    PAGE_MARGINS,
    STRETCH,
    card,
    column,
    holding,
    row,
    sized,
)
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.learn.board import Board
from cacheworth.ui.pages.learn.tutor import Stage, Tutor
from cacheworth.ui.view import View


class LessonView(View):
    def __init__(self, tutor: Tutor) -> None:
        super().__init__(tutor.document)
        self._tutor = tutor
        numbers = [str(number + 1) for number in range(len(tutor.lessons))]
        self._title = Text(pixels=theme.HEADLINE, bold=True)
        self._steps = Tabs("Step", numbers, lambda name: tutor.go_to(int(name) - 1), "segment")
        self._introduction = paragraph(pixels=17)
        self._question = paragraph(pixels=17, bold=True)
        self._choices = [button("", partial(self._guess, number), "choice") for number in (1, 2, 3)]
        self._choice_list = holding(column(*self._choices))
        self._guessed = Text(pixels=theme.LEAD, tone=Tone.MUTED)
        self._right = Text(pixels=17, bold=True)
        self._task = paragraph(pixels=17, tone=Tone.ACCENT)
        self._answer = paragraph(pixels=17)
        self._back = button("Back", tutor.back)
        self._forward = button("", self._go_on, "primary")
        words = card(
            self._introduction,
            self._question,
            self._choice_list,
            column(self._right, self._guessed, gap=2),
            self._task,
            self._answer,
            STRETCH,
            row(self._back, STRETCH, self._forward),
            gap=16,
            margins=(22, 18, 22, 16),
        )
        heading = row((self._title, 1), self._steps, margins=(4, 10, 0, 10))
        body = row(sized(words, 420), (Board(tutor), 1), gap=GAP)
        self.setLayout(column(heading, (body, 1), margins=PAGE_MARGINS))

    def _guess(self, number: int) -> None:
        by_keyboard = self._choices[number - 1].hasFocus()
        self._tutor.take_guess(number)
        if by_keyboard:
            self._forward.setFocus()

    def _go_on(self) -> None:
        self._tutor.go_to(0) if self._tutor.finished else self._tutor.forward()

    def _guess_words(self) -> Words:
        tutor, step = self._tutor, self._tutor.lesson.step
        if tutor.guess is None:
            return ""
        if tutor.stage is Stage.ANSWER and tutor.guess == step.right:
            return Span("You guessed it.")
        return f"Your guess: {step.choices[tutor.guess - 1]}"

    def refresh(self) -> None:
        tutor, step, stage = self._tutor, self._tutor.lesson.step, self._tutor.stage
        self._title.show_words(step.title)
        self._steps.show_current(str(tutor.index + 1))
        for choice, text in zip(self._choices, step.choices, strict=True):
            choice.setText(literal(text))
        self._guessed.show_words(self._guess_words())
        self._right.show_words(step.choices[step.right - 1])
        for label, text in (
            (self._introduction, step.introduction),
            (self._question, step.question),
            (self._task, step.task),
            (self._answer, step.answer),
        ):
            label.setText(text)
        for widget, shown in (
            (self._introduction, stage is not Stage.ANSWER),
            (self._choice_list, stage is Stage.GUESS),
            (self._guessed, tutor.guess is not None),
            (self._forward, stage is not Stage.GUESS),
            (self._task, stage is Stage.TRY),
            (self._right, stage is Stage.ANSWER),
            (self._answer, stage is Stage.ANSWER),
        ):
            widget.setVisible(shown)
        self._back.setEnabled(bool(tutor.index or stage))
        onward = "Start again" if tutor.finished else "Next step"
        self._forward.setText(onward if stage is Stage.ANSWER else "Show the answer")
