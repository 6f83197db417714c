"""Shows where edits are going, and lets the user move or take back each of a scenario's changes."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits import overrides
from cacheworth.engine.edits.inputs import make_true_today, revert
from cacheworth.engine.evaluation import Focus
from cacheworth.report.changes import ChangedInput, changed_inputs, editing_words, label_of
from cacheworth.report.text import Span, Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import STRETCH, card, column, holding, row, scrolling, sized
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

TRUE_TODAY = "This is true today"
_OVERRIDE = "Only in this scenario"
_MOST_LISTED = 60
_HELP = (
    "A scenario follows Today in everything else. A choice, such as the hit rate or the contract, "
    "changes this scenario alone. A fact, such as the volume or a price, changes Today too, "
    f"unless you then choose “{_OVERRIDE}”."
)


class EditingLine(View):
    """After an edit, it offers to send that edit to the place where it did not go."""

    def __init__(
        self, document: Document, review: Callable[[], object], add: Callable[[], object]
    ) -> None:
        super().__init__(document)
        self._words = Text(pixels=13, tone=Tone.MUTED)
        self._edited = Text(" ", theme.SMALL, Tone.MUTED)
        self._true_today = button(TRUE_TODAY, self._make_true_today, "link")
        self._override = button(_OVERRIDE, self._keep_to_scenario, "link")
        self._review = button("Changes…", review, "link")
        self._add = button("New scenario…", add, "link")
        self._offer = holding(row(self._edited, self._true_today, gap=5))
        links = (self._offer, self._override, self._review, self._add)
        line = row((self._words, 1), *links, gap=14, margins=(15, 0, 15, 0))
        self.setLayout(column(sized(holding(line, "card"), height=30)))

    def _last_edit(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Gives the facts and the choices that the last step edited."""
        step = self.document.last_step
        if step is None or step.text() == _OVERRIDE:
            return (), ()
        sides = step.before, step.after
        return overrides.edited_facts(*sides), overrides.edited_choices(*sides)

    def _make_true_today(self) -> None:
        document = self.document
        plan = make_true_today(document.plan, document.focus, *self._last_edit()[1])
        document.apply(plan, "Change to Today")
        document.announced.emit("Today has that value now, and this scenario follows it")

    def _keep_to_scenario(self) -> None:
        document = self.document
        if step := document.last_step:
            document.apply(overrides.only_in_scenario(step.before, step.after), _OVERRIDE)
            document.announced.emit("Today is as it was, and this scenario has its own value")

    def refresh(self) -> None:
        document = self.document
        facts, choices = self._last_edit()
        self._words.show_words(editing_words(document.evaluation, facts, document.formats))
        # Showing a link lays the page out again, which is too slow during a drag.
        if not document.held:
            self._edited.show_words(f"{label_of(choices[0])}:" if choices else "")
            self._offer.setVisible(bool(choices))
            self._override.setVisible(bool(facts))
            self._review.setVisible(document.focus.scenario is not None)
            self._add.setVisible(document.focus.scenario is None)


class _ChangeRow(QWidget):
    """It shows one changed input, with the two ways to make it the same as Today again."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._what, self._today, self._changed = Text(), Text(tone=Tone.MUTED), Text()
        self._revert = button("Revert", self._take_back)
        self._true_today = button(TRUE_TODAY, self._move_to_today)
        texts = ((self._what, 1), (self._today, 1), (self._changed, 1))
        self.setLayout(row(*texts, sized(self._revert, 80), sized(self._true_today, 150), gap=10))

    def show_change(self, changed: ChangedInput, *, name_workload: bool) -> None:
        self._input = changed
        workload = Span(f"  {changed.workload}" if name_workload else "", Tone.MUTED)
        self._what.show_words([Span(changed.label, bold=True), workload])
        self._today.show_words(changed.today)
        self._changed.show_words(changed.in_scenario)
        subject = f"{changed.label} of {changed.workload}"
        self._revert.setAccessibleName(f"Revert {subject}")
        self._true_today.setAccessibleName(f"{subject} is true today")

    def _focus(self) -> Focus:
        return Focus(self._document.focus.scenario, self._input.workload)

    def _take_back(self) -> None:
        plan = revert(self._document.plan, self._focus(), self._input.field)
        self._document.apply(plan, f"Revert {self._input.label}")

    def _move_to_today(self) -> None:
        plan = make_true_today(self._document.plan, self._focus(), self._input.field)
        self._document.apply(plan, "Change to Today")


class ChangesPanel(View):
    """It lists the open scenario's changes in the charts' place."""

    def __init__(self, document: Document, back: Callable[[], object]) -> None:
        super().__init__(document)
        self._title = Text(pixels=theme.LEAD, bold=True)
        self._headings = [Text(pixels=theme.SMALL, tone=Tone.MUTED) for _ in range(3)]
        self._rows = RowList(lambda _: _ChangeRow(document))
        self._more = Text(pixels=13, tone=Tone.MUTED)
        headings = row(*((text, 1) for text in self._headings), gap=10, margins=(0, 0, 250, 0))
        listed = scrolling(holding(column(headings, self._rows, self._more, STRETCH)))
        heading = row((self._title, 1), button("Back to charts", back))
        help_ = paragraph(_HELP, theme.SMALL, Tone.MUTED)
        self.setLayout(column(card(heading, (listed, 1), help_, margins=(15, 8, 15, 12))))

    def refresh(self) -> None:
        evaluation = self.document.evaluation
        found = list(islice(changed_inputs(evaluation, self.document.formats), _MOST_LISTED + 1))
        listed, several = found[:_MOST_LISTED], len(evaluation.plan.workloads) > 1
        for line, changed in zip(self._rows.show_count(len(listed)), listed, strict=True):
            line.show_change(changed, name_workload=several)
        self._title.show_words(f"What “{evaluation.name}” changes")
        titles = ("Input", evaluation.plan.today, evaluation.name)
        for heading, title in zip(self._headings, titles, strict=True):
            heading.show_words(title if listed else "")
        if evaluation.scenario is None:
            self._more.show_words("Every scenario is a change to this. Open one to see how.")
        elif len(found) > len(listed):
            self._more.show_words("There are more. Open a workload to list its changes first.")
        else:
            self._more.show_words("" if listed else "Nothing yet. Move a slider to change it.")
