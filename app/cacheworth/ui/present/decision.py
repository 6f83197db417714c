"""The last step of a meeting records what was decided, by whom it is owned, and when."""

import datetime
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from cacheworth.engine.appraisal import Appraisal
from cacheworth.errors import InputError
from cacheworth.model.plan import Decision
from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.layout import STRETCH, column, grid, row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.dialogs import line_edit
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class DecisionForm(View):
    """It starts from the advice, and changes the plan only when the decision is recorded."""

    def __init__(self, document: Document, save: Callable[[], object]) -> None:
        super().__init__(document)
        self._shown: object = None
        self._place = 0
        self._choice = Choice("Decision", self._choose)
        self.owner = line_edit("Owner", placeholder="Who carries it out")
        self._date = sized(line_edit("Date"), 104)
        self._notes = line_edit("Notes on the decision", placeholder="Conditions, or the reason")
        self._record_button = button("Record the decision", self._record, "primary")
        self._withdraw = button("Withdraw it", self._remove, "link")
        self._save = button("Save the plan", save)

        def label(text: str) -> Text:
            return Text(text, tone=Tone.MUTED)

        fields = grid(
            (label("Decision"), self._choice),
            (label("Owner"), row((self.owner, 1), label("Date"), self._date)),
            (label("Notes"), self._notes),
            gap=6,
            stretch_column=1,
        )
        self.setLayout(
            column(fields, row(STRETCH, self._withdraw, self._save, self._record_button))
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # The key must stop here, or the stage would send the focus back to the owner.
        field = self.focusWidget()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and isinstance(field, QLineEdit):
            attempt(field, self._record)
        else:
            super().keyPressEvent(event)

    def _names(self) -> list[str]:
        plan = self.document.plan
        names = [plan.today, *(scenario.name for scenario in plan.scenarios)]
        # A decision outlives its scenario.
        return list(dict.fromkeys([*names, plan.decision.choice if plan.decision else plan.today]))

    def _choose(self, place: int) -> None:
        self._place = place
        options = ["Stay as it is", *(f"Go ahead with “{name}”" for name in self._names()[1:])]
        self._choice.show_options(options, place)

    def _record(self) -> None:
        try:
            date = datetime.date.fromisoformat(self._date.text().strip())
        except ValueError:
            today = datetime.date.today()
            raise InputError(f"Type the date as year, month and day, such as {today}") from None
        decision = Decision.checked(
            choice=self._names()[self._place],
            date=date,
            owner=self.owner.text().strip(),
            notes=self._notes.text().strip(),
        )
        self.document.apply(self.document.plan.but(decision=decision), "Record decision")
        self.window().setFocus()

    def _remove(self) -> None:
        self.document.apply(self.document.plan.but(decision=None), "Withdraw decision")

    def refresh(self) -> None:
        plan, decision = self.document.plan, self.document.plan.decision
        self._withdraw.setVisible(decision is not None)
        self._save.setVisible(decision is not None and self.document.unsaved)
        if self._shown == (decision, self._names()):
            return
        self._shown = decision, self._names()
        if decision is None:
            advised = Appraisal.of(plan).recommended
            decision = Decision(
                choice=advised.name if advised else plan.today,
                date=datetime.date.today(),
                owner=advised.work.owner if advised and advised.work else "",
            )
        self._choose(self._names().index(decision.choice))
        self.owner.setText(decision.owner)
        self._date.setText(decision.date.isoformat())
        self._notes.setText(decision.notes)
