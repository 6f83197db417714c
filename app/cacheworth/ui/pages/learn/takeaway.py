"""The lesson ends on its rules and the learner's guesses, which can be copied or saved."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cacheworth.report.lessons.takeaway import TITLE
from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import GAP, STRETCH, card, row, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, caption, paragraph
from cacheworth.ui.dialogs import ask_save_path, file_name_for
from cacheworth.ui.pages.learn.takeaway_pdf import save_takeaway
from cacheworth.ui.pages.learn.tutor import Tutor

_MARGINS = (18, 14, 18, 14)


class TakeawayView(QWidget):
    """It says what was copied or saved itself, because Present has no footer."""

    def __init__(self, tutor: Tutor, rules_width: int) -> None:
        super().__init__()
        self._tutor = tutor
        self._rules = [paragraph(pixels=17) for step in tutor.steps if step.rule]
        self._guesses = TableView("Your guesses", pixels=15, row_height=34)
        self._done = Text(tone=Tone.ACCENT, right=True)
        self.save = button("Save as PDF…", self._save, "primary")
        numbered = (
            row(sized(paragraph(f"{number}.", 17, Tone.ACCENT, bold=True), 20), (rule, 1), gap=6)
            for number, rule in enumerate(self._rules, 1)
        )
        back, again = (
            button("Back", partial(tutor.walk, -1)),
            button("Start again", tutor.start_again),
        )
        rules = card(
            caption("The rules"), *numbered, row(back, STRETCH, again), gap=4, margins=_MARGINS
        )
        guesses = card(
            caption("Your guesses"),
            self._guesses,
            STRETCH,
            row((self._done, 1), button("Copy", self._copy), self.save),
            margins=_MARGINS,
        )
        self.setLayout(row(sized(rules, rules_width), (guesses, 1), gap=GAP))

    def refresh(self) -> None:
        page = self._tutor.takeaway
        for label, rule in zip(self._rules, page.rules, strict=True):
            label.setText(rule)
        self._guesses.show_table(page.guesses)
        self._done.show_words("")

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._tutor.takeaway.as_text())
        self._done.show_words("Copied")

    def _save(self) -> None:
        suggestion = Path.home() / file_name_for(TITLE, ".pdf")
        if path := ask_save_path(self, "Save the lesson", suggestion, "PDF"):
            save_takeaway(self._tutor.takeaway, path)
            self._done.show_words(f"Saved {path.name}")
