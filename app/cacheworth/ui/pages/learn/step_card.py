"""The card beside the board asks a step's question, takes a guess, and answers it."""

import html
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QWidget

from cacheworth.report.lessons.course import Step
from cacheworth.report.lessons.takeaway import reply_to
from cacheworth.report.text import Span, Tone, Words, plain, spans
from cacheworth.ui.controls.buttons import button, literal
from cacheworth.ui.controls.layout import STRETCH, card, column, holding, row, rule
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.learn.tutor import Phase, Tutor

LETTERS = "ABC"
_TYPE = 19
_TERM = '<span style="font-weight: 600">{}</span>'
_ONWARD = {Phase.GUESS: "Skip the guess", Phase.TRY: "Show the answer", Phase.ANSWER: "Next step"}


def _show(label: QLabel, words: Words) -> None:
    """Sets terms in bold. The words are escaped, so a user's name is never read as markup."""
    pieces = (
        _TERM.format(html.escape(span.text)) if span.bold else html.escape(span.text)
        for span in spans(words)
    )
    label.setTextFormat(Qt.TextFormat.RichText)
    label.setText("".join(pieces))
    label.setAccessibleName(plain(words))
    label.setVisible(bool(plain(words)))


class StepCard(QWidget):
    """Each phase shows only the words that it needs."""

    def __init__(self, tutor: Tutor) -> None:
        super().__init__()
        self._tutor = tutor
        self._introduction = paragraph(pixels=_TYPE)
        self._question = paragraph(pixels=_TYPE, bold=True)
        self.choices = [
            button("", partial(tutor.take_guess, place), "choice") for place in range(len(LETTERS))
        ]
        self._said, self._truth = Text(pixels=_TYPE), Text(pixels=_TYPE)
        self._why = paragraph(pixels=_TYPE)
        self._task = paragraph(pixels=_TYPE, tone=Tone.ACCENT)
        self._answer = paragraph(pixels=_TYPE)
        self._choosing, self._rule = holding(column(*self.choices, gap=6)), rule()
        self._back = button("Back", partial(tutor.walk, -1))
        self._skip = button(_ONWARD[Phase.GUESS], tutor.forward)
        self.onward = button("", tutor.forward, "primary")
        words = card(
            self._introduction,
            self._question,
            self._choosing,
            column(self._said, self._why, gap=2),
            self._task,
            self._rule,
            column(self._truth, self._answer, gap=2),
            STRETCH,
            row(self._back, STRETCH, self._skip, self.onward),
            gap=10,
            margins=(18, 14, 18, 14),
        )
        self.setLayout(column(words))

    def show_step(self, step: Step) -> None:
        tutor, phase = self._tutor, self._tutor.phase
        guessing, answered = phase is Phase.GUESS, phase is Phase.ANSWER
        reply = reply_to(step, tutor.guess)
        guessed = [Span("You said: "), Span(tutor.guess.text, bold=True)] if tutor.guess else []
        _show(self._introduction, "" if answered else step.introduction)
        _show(self._question, step.question)
        _show(self._task, step.task if phase is Phase.TRY else "")
        _show(self._why, reply.why if answered else "")
        _show(self._answer, step.answer if answered else "")
        said = reply.said if answered else guessed
        self._said.show_words(said)
        self._truth.show_words(reply.truth)
        for letter, choice_button, choice in zip(LETTERS, self.choices, step.choices, strict=False):
            choice_button.setText(f"{letter}:  {literal(choice.text)}")
            choice_button.setAccessibleName(choice.text)
        for place, choice_button in enumerate(self.choices):
            choice_button.setVisible(place < len(step.choices))
        for widget, shown in (
            (self.onward, not guessing),
            (self._skip, guessing),
            (self._choosing, guessing),
            (self._said, bool(said) and not guessing),
            (self._rule, answered),
            (self._truth, answered),
        ):
            widget.setVisible(shown)
        self._back.setEnabled(bool(tutor.place or phase))
        last = answered and step is tutor.steps[-1]
        self.onward.setText("Sum up" if last else _ONWARD[phase])

    def spoken(self) -> str:
        """Gives the words on show, in order, for a screen reader and for the clipboard."""
        labels = (self._introduction, self._question, self._said, self._why, self._task)
        shown = (each for each in (*labels, self._truth, self._answer) if each.isVisibleTo(self))
        return "\n".join(label.accessibleName() for label in shown)
