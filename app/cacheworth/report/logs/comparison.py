"""Before and after in words: the verdict, its reason, the figures and the checklist."""

from collections.abc import Callable

from cacheworth.logs.ledger.comparison import (
    COMPARABLE,
    LIKE_PRODUCTION,
    PARTS,
    Ground,
    change,
    ground,
    split,
)
from cacheworth.model.findings import Comparison, Side
from cacheworth.model.outcome import change_between
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs.bill import in_currency
from cacheworth.report.text import Span, Table, Tone, Words, change_words, plain

_TONES = {"adopt": Tone.GOOD, "inspect": Tone.BAD, "provisional": Tone.CAUTION}


def label(key: str) -> str:
    """A question of the checklist, or a part of the split."""
    return key.replace("_", " ").capitalize()


def _listed(questions: list[str]) -> str:
    words = [label(one.removeprefix("same_")).lower() for one in questions]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def task_cost(amount: float, formats: Formats) -> str:
    """A task often costs a few cents, so two sides need more digits to be told apart."""
    return formats.money(amount) if amount >= 10 else formats.exact_money(float(f"{amount:.3g}"))


def headline(comparison: Comparison, formats: Formats) -> Words:
    verdict, moved = ground(comparison).verdict, change(comparison)
    word = Span(verdict.capitalize(), _TONES[verdict])
    before, after = (one.cost_per_accepted_task for one in (comparison.before, comparison.after))
    if before is None or after is None or moved is None:
        none = 0 in (comparison.before.accepted, comparison.after.accepted)
        why = "undefined, since one side accepted nothing" if none else "not known"
        return [word, Span(f": the change in cost per accepted task is {why}.")]
    was, now = task_cost(before, formats), task_cost(after, formats)
    if not moved:
        return [word, Span(f": cost per accepted task stayed at {now}.")]
    went = f"{'rose' if moved > 0 else 'fell'} {formats.percent(abs(moved))}"
    return [word, Span(f": cost per accepted task {went}, from {was} to {now}.")]


def _cause(comparison: Comparison, formats: Formats) -> str:
    before, after = comparison.before, comparison.after
    rates = " to ".join(formats.percent(one.acceptance_rate or 0) for one in (before, after))
    match ground(comparison):
        case Ground.NOT_COMPARABLE:
            unlike = [one for one in COMPARABLE if comparison.answer(one) is False]
            return f"The two sides are not comparable: they differ in {_listed(unlike)}."
        case Ground.COST_INCOMPLETE:
            share = formats.percent(max(before.left_out_share, after.left_out_share))
            return f"The cost is not complete: {share} of one side’s records are left out."
        case Ground.ACCEPTED_UNKNOWN:
            return "How many tasks were accepted is not known."
        case Ground.TOO_FEW:
            fewest = formats.plural(min(before.accepted or 0, after.accepted or 0), "accepted task")
            least = formats.count(comparison.least_accepted)
            return f"One side has {fewest}; a verdict takes {least}."
        case Ground.RATE_UNKNOWN:
            return "How many tasks were run is not known, so neither is the acceptance rate."
        case Ground.ACCEPTANCE_FELL:
            return f"The acceptance rate fell, from {rates}."
        case Ground.NOT_CHEAPER:
            return f"The acceptance rate held ({rates}), but an accepted task is no cheaper."
        case Ground.CHEAPER:
            return f"The acceptance rate held ({rates}), and an accepted task is cheaper."


def _billed_otherwise(side: Side) -> bool:
    if side.billed is None:
        return False
    tokens = side.input_cost + side.output_cost
    return not 0.99 * tokens <= side.billed <= 1.01 * (tokens + side.other_charges)


def reason(comparison: Comparison, formats: Formats) -> str:
    said = _cause(comparison, formats)
    if ground(comparison).verdict == "adopt":
        if any(map(_billed_otherwise, (comparison.before, comparison.after))):
            said += " The billed amounts differ from these costs."
        if unchecked := [one for one in COMPARABLE if comparison.answer(one) is None]:
            said += f" Not checked: {_listed(unchecked)}."
        if absent := [one for one in LIKE_PRODUCTION if comparison.answer(one) is False]:
            said += f" The sample lacks {_listed(absent)}."
    return said


def judged(comparison: Comparison) -> Comparison:
    """The comparison with its verdict written out, as a plan keeps it."""
    formats = in_currency(Formats(), comparison.currency)
    return comparison.but(verdict=ground(comparison).verdict, reason=reason(comparison, formats))


def figure_table(comparison: Comparison, formats: Formats) -> Table:
    def line(
        name: str, of: Callable[[Side], float | None], write: Callable[[float], str], cost: bool
    ) -> list[Words]:
        was, now = of(comparison.before), of(comparison.after)
        moved: Words = ""
        if was and now is not None:
            moved = change_words(change_between(was, now), formats)
            moved = moved if cost else moved.text
        values = (Span(UNKNOWN, Tone.MUTED) if one is None else write(one) for one in (was, now))
        return [name, *values, moved]

    def seconds(value: float) -> str:
        return f"{formats.count(value)} s"

    def a_task(side: Side) -> float | None:
        return side.attempts / side.tasks if side.attempts and side.tasks else None

    rows = [
        line("Cost, all in", lambda one: one.cost, formats.money, False),
        line("Attempts a task", a_task, formats.count, False),
        line("Accepted tasks", lambda one: one.accepted, formats.count, False),
        [*line("Acceptance rate", lambda one: one.acceptance_rate, formats.percent, False)[:3], ""],
        line(
            "Cost per accepted task",
            lambda one: one.cost_per_accepted_task,
            lambda one: task_cost(one, formats),
            True,
        ),
        line("First token, median", lambda one: one.first_token_seconds, seconds, True),
        line("Whole task, median", lambda one: one.task_seconds, seconds, True),
    ]
    for column, side in enumerate((comparison.before, comparison.after), 1):
        if side.accepted == 0:
            rows[4][column] = Span("undefined", Tone.MUTED)
    if comparison.before.billed is not None or comparison.after.billed is not None:
        rows.append(line("Billed, by the log", lambda one: one.billed, formats.money, False))
    return Table(["", "Before", "After", "Change"], rows, highlighted_row=4)


def signed_money(amount: float, formats: Formats) -> str:
    return ("+" if amount > 0 else "") + formats.money(amount)


def as_text(comparison: Comparison, formats: Formats) -> str:
    answers = {True: "yes", False: "no", None: "not known"}
    checklist: list[list[Words]] = [
        [label(one), answers[comparison.answer(one)]] for one in (*COMPARABLE, *LIKE_PRODUCTION)
    ]
    if comparison.accepted_means:
        checklist.insert(0, ["Accepted means", comparison.accepted_means])
    paragraphs = [
        f"{plain(headline(comparison, formats))}\n{reason(comparison, formats)}",
        f"Before: {comparison.before.name}\nAfter: {comparison.after.name}",
        figure_table(comparison, formats).as_text(),
    ]
    if parts := split(comparison):
        rows: list[list[Words]] = [[label(one), signed_money(parts[one], formats)] for one in PARTS]
        rows.append(["In all", signed_money(sum(parts.values()), formats)])
        paragraphs.append(Table(["Change in total cost", ""], rows).as_text())
    return "\n\n".join([*paragraphs, Table([], checklist, text_columns=2).as_text()])
