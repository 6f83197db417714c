"""The Best set-up tab offers the cheapest way to run the workload as a scenario."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFrame, QWidget

from cacheworth.catalogue.best_set_up import BestSetUp, best_set_up
from cacheworth.engine.set_ups import as_scenario
from cacheworth.report import set_ups
from cacheworth.report.best_set_up import Instructions, before_and_after, instructions
from cacheworth.report.prompt import prompt_picture
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.background import Background
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import GAP, STRETCH, column, holding, row, scrolling, sized
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.settling import AskingForm


class StepRow(QWidget):
    """A step's words wrap beside its number."""

    def __init__(self, place: int) -> None:
        super().__init__()
        self.words = paragraph()
        number = paragraph(f"{place + 1}.", tone=Tone.ACCENT, bold=True)
        self.setLayout(row(sized(number, 16), (self.words, 1), gap=4))


class SetUpCard(QFrame):
    """A card says what to change for one set-up, and what its bill rests on."""

    def __init__(self, name: str, add: Callable[[], object]) -> None:
        super().__init__()
        self.setObjectName("card")
        self._text = ""
        self._title, self._bill = Text(bold=True), Text("–", bold=True, right=True)
        self._basis = paragraph(pixels=theme.SMALL, tone=Tone.MUTED)
        self._steps, self._fields = RowList(StepRow), paragraph(pixels=13)
        self._fields.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._add = button("Add as a scenario", add, "primary", f"Add {name} as a scenario")
        self._copy = button("Copy the steps", self._copy_steps, "link", f"Copy {name}’s steps")
        words = scrolling(holding(column(self._steps, self._fields, self._basis, STRETCH)))
        head, actions = (
            row((self._title, 1), self._bill),
            row(self._add, self._copy, STRETCH, gap=14),
        )
        self.setLayout(column(head, (words, 1), actions, gap=6, margins=(12, 8, 12, 10)))

    def _copy_steps(self) -> None:
        QGuiApplication.clipboard().setText(self._text)

    def show_instructions(self, words: Instructions) -> None:
        self._text = words.as_text()
        self._title.show_words(words.title)
        self._bill.show_words(words.bill)
        for line, step in zip(self._steps.show_count(len(words.steps)), words.steps, strict=True):
            line.words.setText(step)
        self._fields.setText(words.request_fields)
        self._fields.setVisible(bool(words.request_fields))
        self._basis.setText(words.basis)
        self._add.setVisible(bool(words.steps))
        self._copy.setVisible(bool(words.steps))


class BestSetUpTab(AskingForm[BestSetUp]):
    """Opening the tab is the one action that starts the search."""

    def __init__(
        self, document: Document, background: Background, describe_traffic: Callable[[], object]
    ) -> None:
        super().__init__(document, background, best_set_up)
        self._headline = Text(pixels=17, bold=True)
        self._detail = Text(pixels=13, tone=Tone.MUTED)
        self._describe = button("Describe the traffic", describe_traffic)
        self._picture = PartsBar("Prompt in the best set-up")
        self._cards = [
            SetUpCard(name, partial(self._add, place))
            for place, name in enumerate(("the best set-up", "the contender"))
        ]
        self._table = TableView("Now and at best", 27, 13, sortable=False)
        self._comparison = sized(holding(column(self._table, STRETCH)), 340)
        cards = row(*((card, 1) for card in reversed(self._cards)), self._comparison, gap=GAP)
        self._body = holding(column(self._picture, (cards, 1), gap=10))
        self._body.hide()
        self._describe.hide()
        head = row((column(self._headline, self._detail, gap=0), 1), self._describe)
        self.setLayout(column(head, (self._body, 100), STRETCH, gap=8))

    def _add(self, place: int) -> None:
        if (found := self.answer) is None:
            return
        document, candidate = self.document, found.proposals[place].candidate
        words = instructions(found, place, document.formats)
        name = set_ups.scenario_name(candidate)
        plan = as_scenario(
            document.plan, document.focus, candidate, name, " ".join(words.steps), words.notes
        )
        self.open_new_scenario(plan, "Add a set-up")

    def show_no_answer(self, refusal: str) -> None:
        self._headline.show_words("The search stopped." if refusal else "Searching…")
        self._detail.show_words(refusal)
        self._body.setEnabled(False)

    def show_answer(self, answer: BestSetUp) -> None:
        search, formats = answer.search, self.document.formats
        self._headline.show_words(set_ups.search_headline(search, formats))
        self._detail.show_words(set_ups.search_detail(search, answer.tried, formats))
        self._describe.setVisible(self.workload.traffic is None)
        drawn = search.best if search.best.resolved.caching else search.contender or search.best
        self._picture.show_picture(prompt_picture(drawn.resolved, formats))
        for place, card in enumerate(self._cards):
            card.setVisible(place < len(answer.proposals))
            if place < len(answer.proposals):
                card.show_instructions(instructions(answer, place, formats))
        self._table.show_table(before_and_after(search, formats))
        self._comparison.setVisible(search.contender is None and bool(search.best.fields))
        self._body.setEnabled(True)
        self._body.show()
