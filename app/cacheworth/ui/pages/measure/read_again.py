"""Offers to read again the logs that the plan was made from."""

from PySide6.QtWidgets import QWidget

from cacheworth.logs.ledger.source import LogChoices
from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.layout import STRETCH, row
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.session import Session


class ReadAgain(QWidget):
    """Shows only for a plan that remembers a log. Nothing is read until the user asks."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._choice = Choice("Remembered log", self._read, 420)
        read = button("Read it again", lambda: self._read(0), "primary")
        words = Text("This plan was made from", tone=Tone.MUTED)
        self.setLayout(row(STRETCH, words, self._choice, read, STRETCH))

    def _read(self, place: int) -> None:
        self._session.read_again(self._session.document.plan.findings.logs[-1 - place])

    def refresh(self) -> None:
        names = []
        for log in reversed(self._session.document.plan.findings.logs):
            source, selection, _ = LogChoices.of(log)
            where = (f"{label} {value}" for label, value in selection.where)
            names.append(", ".join([source.name, *where]))
        self._choice.show_options(names, 0)
        self.setVisible(bool(names))
