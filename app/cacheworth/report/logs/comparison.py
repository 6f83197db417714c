"""Puts a before-and-after comparison into words and tables."""

from collections.abc import Callable

from cacheworth.logs.ledger.comparison import (
    COMPARABLE,
    LIKE_PRODUCTION,
    PARTS,
    split,
)
from cacheworth.logs.ledger.verdict import (
    Ground,
    change,
    change_interval,
    ground,
    spread_is_assumed,
)
from cacheworth.model.findings import Comparison, Side
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs.bill import in_currency
from cacheworth.report.text import Span, Table, Tone, Words, change_words, plain

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
TONES = {"adopt": Tone.GOOD, "inspect": Tone.BAD, "provisional": Tone.CAUTION}


def label(key: str) -> str:
    """Names a question of the checklist, or a part of the split."""
    return key.replace("_", " ").capitalize()


def _listed(questions: list[str]) -> str:
    words = [label(name.removeprefix("same_")).lower() for name in questions]
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def task_cost(amount: float, formats: Formats) -> str:
    """A task often costs a few cents, so two sides need more digits to be told apart."""
    return formats.money(amount) if amount >= 10 else formats.exact_money(float(f"{amount:.3g}"))


def headline(comparison: Comparison, formats: Formats) -> Words:
    verdict, moved = ground(comparison).verdict, change(comparison)
    word = Span(verdict.capitalize(), TONES[verdict])
    before, after = (side.cost_per_accepted_task for side in comparison.sides)
    if before is None or after is None or moved is None:
        none = 0 in (comparison.before.accepted, comparison.after.accepted)
        why = "undefined, since one side accepted nothing" if none else "not known"
        return [word, Span(f": the change in cost per accepted task is {why}.")]
    was, now = task_cost(before, formats), task_cost(after, formats)
    if not moved:
        return [word, Span(f": cost per accepted task stayed at {now}.")]
    went = f"{'rose' if moved > 0 else 'fell'} {formats.percent(abs(moved))}"
    return [word, Span(f": cost per accepted task {went}, from {was} to {now}.")]


def signed_percent(share: float, formats: Formats) -> str:
    return ("+" if share > 0 else "") + formats.percent(share)


def interval_words(comparison: Comparison, formats: Formats) -> str:
    interval = change_interval(comparison)
    return " to ".join(signed_percent(end, formats) for end in interval) if interval else UNKNOWN


def what_is_compared(comparison: Comparison) -> str:
    said = f"{comparison.before.name}  →  {comparison.after.name}"
    days = ", ".join(WEEKDAYS[day] for day in comparison.weekdays)
    return f"{said}, on {days} only" if days else said


def _cause(comparison: Comparison, formats: Formats) -> str:
    before, after = comparison.before, comparison.after
    rates = " to ".join(formats.percent(side.acceptance_rate or 0) for side in (before, after))
    interval = f"95% interval {interval_words(comparison, formats)}"
    match ground(comparison):
        case Ground.NOT_COMPARABLE:
            unlike = [name for name in COMPARABLE if comparison.answer(name) is False]
            return f"The two sides are not comparable: they differ in {_listed(unlike)}."
        case Ground.COST_INCOMPLETE:
            share = formats.percent(max(before.left_out_share, after.left_out_share))
            return f"The cost is not complete: {share} of one side’s records are left out."
        case Ground.ACCEPTED_UNKNOWN:
            said = "How many tasks were accepted is not known."
            if before.cost and before.tasks and after.cost and after.tasks:
                was = task_cost(before.cost / before.tasks, formats)
                now = task_cost(after.cost / after.tasks, formats)
                return f"{said} Counting every task, one cost {was} before and {now} after."
            return said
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
        case Ground.WITHIN_CHANCE:
            return f"The change could be chance ({interval})."
        case Ground.CHEAPER:
            return f"The fall is beyond chance ({interval}), and acceptance held ({rates})."


def _billed_otherwise(side: Side) -> bool:
    if side.billed is None:
        return False
    tokens = side.input_cost + side.output_cost
    return not 0.99 * tokens <= side.billed <= 1.01 * (tokens + side.other_charges)


def reason(comparison: Comparison, formats: Formats) -> str:
    said = _cause(comparison, formats)
    if ground(comparison).verdict != "provisional" and spread_is_assumed(comparison):
        said += " Totals hide how much tasks differ, so the interval is an estimate."
    if ground(comparison).verdict == "adopt":
        if any(map(_billed_otherwise, comparison.sides)):
            said += " The billed amounts differ from these costs."
        if unchecked := [name for name in COMPARABLE if comparison.answer(name) is None]:
            said += f" Not checked: {_listed(unchecked)}."
        if absent := [name for name in LIKE_PRODUCTION if comparison.answer(name) is False]:
            said += f" The sample lacks {_listed(absent)}."
    return said


def judged(comparison: Comparison) -> Comparison:
    """Writes the verdict into the comparison, as a plan keeps it."""
    formats = in_currency(Formats(), comparison.currency)
    return comparison.but(verdict=ground(comparison).verdict, reason=reason(comparison, formats))


def figure_table(comparison: Comparison, formats: Formats) -> Table:
    def line(
        name: str, of: Callable[[Side], float | None], write: Callable[[float], str], cost: bool
    ) -> list[Words]:
        was, now = of(comparison.before), of(comparison.after)
        moved: Words = ""
        if was and now is not None:
            moved = change_words(now / was - 1, formats)
            moved = moved if cost else moved.text
        values = (
            Span(UNKNOWN, Tone.MUTED) if value is None else write(value) for value in (was, now)
        )
        return [name, *values, moved]

    def seconds(value: float) -> str:
        return f"{formats.count(value)} s"

    def a_task(side: Side) -> float | None:
        return side.attempts / side.tasks if side.attempts and side.tasks else None

    rows = [
        line("Cost, all in", lambda side: side.cost, formats.money, False),
        line("Attempts a task", a_task, formats.count, False),
        line("Accepted tasks", lambda side: side.accepted, formats.count, False),
        [
            *line("Acceptance rate", lambda side: side.acceptance_rate, formats.percent, False)[:3],
            "",
        ],
        line(
            "Cost per accepted task",
            lambda side: side.cost_per_accepted_task,
            lambda cost: task_cost(cost, formats),
            True,
        ),
        line("First token, median", lambda side: side.first_token_seconds, seconds, True),
        line("Whole task, median", lambda side: side.task_seconds, seconds, True),
    ]
    for column, side in enumerate(comparison.sides, 1):
        if side.accepted == 0:
            rows[4][column] = Span("undefined", Tone.MUTED)
    if comparison.before.billed is not None or comparison.after.billed is not None:
        rows.append(line("Billed, by the log", lambda side: side.billed, formats.money, False))
    return Table(["", "Before", "After", "Change"], rows, highlighted_row=4)


def signed_money(amount: float, formats: Formats) -> str:
    return ("+" if amount > 0 else "") + formats.money(amount)


def as_text(comparison: Comparison, formats: Formats) -> str:
    answers = {True: "yes", False: "no", None: "not known"}
    checklist: list[list[Words]] = [
        [label(name), answers[comparison.answer(name)]] for name in (*COMPARABLE, *LIKE_PRODUCTION)
    ]
    if comparison.accepted_means:
        checklist.insert(0, ["Accepted means", comparison.accepted_means])
    paragraphs = [
        f"{plain(headline(comparison, formats))}\n{reason(comparison, formats)}",
        f"{what_is_compared(comparison)}\n"
        f"95% interval of the change: {interval_words(comparison, formats)}",
        figure_table(comparison, formats).as_text(),
    ]
    if parts := split(comparison):
        rows: list[list[Words]] = [
            [label(part), signed_money(parts[part], formats)] for part in PARTS
        ]
        rows.append(["In all", signed_money(sum(parts.values()), formats)])
        paragraphs.append(Table(["Change in total cost", ""], rows).as_text())
    return "\n\n".join([*paragraphs, Table([], checklist, text_columns=2).as_text()])
