"""Asks the questions that a before-and-after verdict rests on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.comparison import COMPARABLE, LIKE_PRODUCTION
from cacheworth.model.findings import Comparison
from cacheworth.report.formats import Formats
from cacheworth.report.logs.comparison import label
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.buttons import Choice, Tabs
from cacheworth.ui.controls.fields import NumberField, TextField
from cacheworth.ui.controls.layout import STRETCH, card, column, holding, row, rule
from cacheworth.ui.controls.text import Text, caption

_FROM_LOGS = {None: "Not known", True: "Yes, measured", False: "No, measured"}
_ANSWERS = (None, True, False)
_LISTS = {"Sides alike?": COMPARABLE, "Like production?": LIKE_PRODUCTION}
_SIDES = ("before", "after")


class ChecklistCard(QWidget):
    """Shows what the logs answer, and lets the user overrule them."""

    def __init__(self, keep: Callable[[Comparison], None]) -> None:
        super().__init__()
        self._keep = keep
        self._shown: Comparison | None = None
        self._means = TextField(
            "What counts as accepted", lambda text: self._edit(accepted_means=text.strip())
        )
        self._means.setPlaceholderText("What counts as accepted?")
        self._accepted = {
            side: NumberField(
                f"Accepted {side}",
                Unit.COUNT,
                partial(self._accept, side),
                clear=partial(self._accept, side, None),
                width=76,
            )
            for side in _SIDES
        }
        self._least = NumberField(
            "Least accepted tasks", Unit.COUNT, lambda n: self._edit(least_accepted=n), width=76
        )
        self._choices = {
            question: Choice(label(question), partial(self._answer, question), 150)
            for question in (*COMPARABLE, *LIKE_PRODUCTION)
        }
        before, after = self._accepted.values()
        self._lists = {
            title: holding(column(*map(self._line, questions), gap=8))
            for title, questions in _LISTS.items()
        }
        self._lists["Like production?"].hide()
        self.setLayout(
            column(
                card(
                    caption("Accepted tasks"),
                    self._means,
                    row(Text("Before"), before, STRETCH, Text("After"), after, gap=6),
                    row(Text("A verdict takes at least"), STRETCH, self._least),
                    rule(),
                    Tabs("Checklist", list(_LISTS), self._show_list),
                    *self._lists.values(),
                    STRETCH,
                    gap=10,
                    margins=(15, 12, 15, 12),
                )
            )
        )

    def _show_list(self, shown: str) -> None:
        for title, questions in self._lists.items():
            questions.setVisible(title == shown)

    def _line(self, question: str) -> QBoxLayout:
        return row(Text(label(question)), STRETCH, self._choices[question], gap=0)

    def _edit(self, **changes: object) -> None:
        if self._shown:
            self._keep(self._shown.but(**changes))

    def _accept(self, side: str, count: float | None) -> None:
        if count is not None and not count.is_integer():
            raise InputError("Type a whole number of tasks")
        self._edit(**{side: getattr(self._shown, side).with_accepted(count)})

    def _answer(self, question: str, index: int) -> None:
        if self._shown:
            self._edit(answers=self._shown.answers.but(**{question: _ANSWERS[index]}))

    def show_comparison(self, comparison: Comparison, formats: Formats) -> None:
        self._shown = comparison
        self._means.show_text(comparison.accepted_means)
        self._least.show_value(comparison.least_accepted, formats)
        for side, field in self._accepted.items():
            field.show_value(getattr(comparison, side).accepted, formats)
        for question, choice in self._choices.items():
            told = _FROM_LOGS[getattr(comparison.from_logs, question)]
            own = _ANSWERS.index(getattr(comparison.answers, question))
            choice.show_options([told, "Yes", "No"], own)
