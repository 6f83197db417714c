"""Keeps work that takes longer than a frame out of a slider's way."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.ui.background import Background
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form

_REST_MS = 150


class SettlingForm(Form):
    """During a drag, `settle` waits until the pointer rests or lets go."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._settled: tuple[Evaluation, Formats] | None = None
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._settle_if_stale)

    def settle(self) -> None:
        """Shows what is slow to work out."""

    def refresh(self) -> None:
        super().refresh()
        if self.document.held:
            self._rest.start()
        else:
            self._settle_if_stale()

    def _settle_if_stale(self) -> None:
        evaluation, formats = self.document.evaluation, self.document.formats
        seen = self._settled
        if seen is None or seen[0] is not evaluation or seen[1] != formats:
            self._settled = evaluation, formats
            self.settle()


class AskingForm[Answer](SettlingForm):
    """Another process answers one question at a time, and only the latest answer is shown."""

    def __init__(
        self, document: Document, background: Background, ask: Callable[[Plan, Focus], Answer]
    ) -> None:
        super().__init__(document)
        self._background, self._ask = background, ask
        self._waiting = False
        self._answered: tuple[Evaluation, Answer] | None = None

    @property
    def answer(self) -> Answer | None:
        """It is None while the plan has changed since the last answer."""
        answered = self._answered
        return answered[1] if answered and answered[0] is self.document.evaluation else None

    def show_answer(self, answer: Answer) -> None:
        """Shows an answer that holds for the plan as it is."""

    def show_no_answer(self, refusal: str) -> None:
        """The refusal is empty while an answer is on its way."""

    def open_new_scenario(self, plan: Plan, label: str) -> None:
        """Takes a plan whose last scenario has just been made from an answer."""
        document, name = self.document, plan.scenarios[-1].name
        document.apply(plan, label, Focus(name, document.focus.workload))
        document.announced.emit(f"Added the scenario “{name}”. Give its cost on Propose")

    def settle(self) -> None:
        if (answer := self.answer) is not None:
            self.show_answer(answer)
            return
        self.show_no_answer("")
        if not self._waiting:
            self._waiting, asked = True, self.document.evaluation
            job = partial(self._ask, asked.plan, asked.focus)
            self._background.run(job, partial(self._take, asked), partial(self._refused, asked))

    def _take(self, asked: Evaluation, answer: Answer) -> None:
        self._waiting, self._answered = False, (asked, answer)
        self._look_again()

    def _refused(self, asked: Evaluation, refusal: InputError) -> None:
        self._waiting = False
        if asked is self.document.evaluation:
            self.show_no_answer(str(refusal))
        else:
            self._look_again()

    def _look_again(self) -> None:
        self._settled = None
        self._refresh_if_seen()
