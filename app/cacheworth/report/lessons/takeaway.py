"""Answers a guess, and gathers the guesses and the rules into a page to take away."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cacheworth.report.lessons.course import Step
from cacheworth.report.text import Span, Table, Tone, Words
from cacheworth.storage.lessons import Choice

TITLE = "What a prompt cache is worth"
_EXAMPLE_MARK, _ESTIMATE_MARK = " (example)", " (estimate)"


class Reply(NamedTuple):
    """It says what the learner said, what is true, and why the two differ."""

    said: list[Span]
    truth: list[Span]
    why: str


def reply_to(step: Step, guess: Choice | None) -> Reply:
    truth = Span(step.right.text, Tone.GOOD, bold=True)
    if guess == step.right:
        return Reply([], [Span("You were right: "), truth], "")
    said = [Span("You said: "), Span(guess.text, Tone.BAD, bold=True)] if guess else []
    return Reply(said, [Span("In fact: "), truth], guess.why if guess else "")


class Takeaway(NamedTuple):
    """The window, the clipboard and the PDF all show this."""

    headline: str
    source: str
    guesses: Table
    rules: list[str]

    def as_text(self) -> str:
        rules = "\n".join(f"{number}. {rule}" for number, rule in enumerate(self.rules, 1))
        return "\n\n".join((TITLE, f"{self.headline} {self.source}", rules, self.guesses.as_text()))


def takeaway(steps: Sequence[Step], guesses: Mapping[int, Choice], workload: str = "") -> Takeaway:
    """`guesses` go by each step's place. `workload` names the user's, if the lesson ran on it."""
    mixed = any(step.own for step in steps)
    rows: list[list[Words]] = []
    rules = []
    for place, step in enumerate(steps):
        mark = _EXAMPLE_MARK if mixed and not step.own else _ESTIMATE_MARK * step.estimated
        guess = guesses.get(place)
        said = Span(guess.text, Tone.BAD) if guess else Span("No guess", Tone.MUTED)
        right = Span("You were right", Tone.GOOD)
        rows.append([step.topic + mark, step.right.text, right if guess == step.right else said])
        if step.rule:
            has_figures = any(letter.isdigit() for letter in step.rule)
            rules.append(step.rule.removesuffix(".") + mark * has_figures + ".")
    score = sum(guess == steps[place].right for place, guess in guesses.items())
    source = "The figures are from examples, and are not a price quote."
    if mixed:
        source = f"The figures are for “{workload}”, except where marked as an example."
    return Takeaway(
        f"You guessed {score} of {len(guesses)} right." if guesses else "What to take away.",
        source,
        Table(["Question", "Answer", "You said"], rows, text_columns=3),
        rules,
    )
