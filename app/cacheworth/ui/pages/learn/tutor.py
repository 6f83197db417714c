"""The tutor knows where the learner is. It reads the open plan, and never edits it."""

from collections import defaultdict
from enum import IntEnum

from PySide6.QtCore import QObject, Signal

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.lessons.course import Step, course
from cacheworth.report.lessons.takeaway import Takeaway, takeaway
from cacheworth.storage.lessons import Choice
from cacheworth.ui.document import Document, local_formats


class Phase(IntEnum):
    """Each step takes a guess, frees its dial, and then answers."""

    GUESS = 0
    TRY = 1
    ANSWER = 2


class Tutor(QObject):
    """The page and Present share one tutor, so each carries on where the other stopped."""

    moved = Signal()
    """The step, its phase or the workload has changed."""
    turned = Signal()
    """Only the dial has moved."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.document, self.place = document, 0
        self._guesses: dict[str | None, dict[int, Choice]] = defaultdict(dict)
        self._plan_seen = (document.plan, document.focus.scenario)
        self.teach_on(None)

    def teach_on(self, workload: str | None) -> None:
        """Takes the name of one of the plan's workloads, or None for the examples."""
        document, self.workload = self.document, workload
        if workload is None:
            self.steps = course(local_formats())
        else:
            own = Evaluation.of(document.plan, document.focus._replace(workload=workload))
            self.steps = course(document.formats, own)
        self.go_to(self.place)

    def follow_plan(self) -> None:
        """Guesses about the plan's old figures no longer hold once it has changed."""
        plan, focus = self.document.plan, self.document.focus
        if (plan, focus.scenario) == self._plan_seen:
            return
        self._plan_seen = (plan, focus.scenario)
        self._guesses = defaultdict(dict, {None: self._guesses[None]})
        if self.workload is None:
            self.moved.emit()
        else:
            self.teach_on(focus._replace(workload=self.workload).within(plan).workload)

    @property
    def step(self) -> Step | None:
        """The page to take away follows the last step, and is no step itself."""
        return self.steps[self.place] if self.place < len(self.steps) else None

    @property
    def guess(self) -> Choice | None:
        return self._guesses[self.workload].get(self.place)

    @property
    def takeaway(self) -> Takeaway:
        return takeaway(self.steps, self._guesses[self.workload], self.workload or "")

    def go_to(self, place: int, phase: Phase = Phase.GUESS) -> None:
        self.place, self.phase = place, phase
        if step := self.step:
            dial = step.experiment.dial
            self.stop = dial.start if phase is Phase.TRY else dial.asked
        self.moved.emit()

    def take_guess(self, choice: int) -> None:
        step = self.step
        if step and self.phase is Phase.GUESS and choice < len(step.choices):
            self._guesses[self.workload][self.place] = step.choices[choice]
            self.forward()

    def turn_dial(self, stop: int) -> None:
        step = self.step
        if step and self.phase is not Phase.GUESS:
            self.stop = min(max(stop, 0), len(step.experiment.dial.stops) - 1)
            self.turned.emit()

    def walk(self, direction: int) -> None:
        """A clicker goes through every phase, and may pass a question with no guess."""
        position = self.place * len(Phase) + self.phase + direction
        if 0 <= position <= len(self.steps) * len(Phase):
            place, phase = divmod(position, len(Phase))
            self.go_to(place, Phase(phase))

    def forward(self) -> None:
        self.walk(1)

    def start_again(self) -> None:
        self._guesses[self.workload].clear()
        self.go_to(0)
