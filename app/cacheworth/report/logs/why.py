"""Puts a diagnosis into words: what to fix first, and where the money went."""

from collections.abc import Mapping

from cacheworth.logs.ledger.causes import MENDS, Cause, Fix
from cacheworth.logs.ledger.diagnosis import Diagnosis, Figure, Lack, RankedFix
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.amounts import Amounts, owner
from cacheworth.report.text import Span, Table, Tone, Words, plain

CAUSE_NAMES = {
    Cause.CHANGED: "Changed",
    Cause.EXPIRED: "Expired",
    Cause.CONCURRENT: "Concurrent",
    Cause.MODEL_SWITCH: "Model switch",
    Cause.COMPACTION: "Compaction",
    Cause.UNDER_MINIMUM: "Under minimum",
    Cause.NOT_ENABLED: "Not enabled",
    Cause.UNTIMED: "Cause unknown",
}
_ACTIONS = {
    Fix.STABLE_PREFIX: "keep the prefix stable",
    Fix.LIFETIME: "use the {lifetime} lifetime",
    Fix.WARM_UP: "warm the cache",
    Fix.ONE_MODEL: "stay on one model",
    Fix.LENGTHEN_PREFIX: "lengthen the prefix",
    Fix.SWITCH_ON: "switch caching on",
    Fix.SWITCH_OFF: "switch caching off",
}
_HOW = {
    Fix.STABLE_PREFIX: "Look for a timestamp, an id or reordered tools near the top of the prompt.",
    Fix.LIFETIME: "Replayed at the log’s own times, with every write at that lifetime’s price.",
    Fix.WARM_UP: "Parallel requests each pay for the same write. Send one, and the rest once its "
    "response begins.",
    Fix.ONE_MODEL: "Each model has its own cache, so a switch writes the whole conversation again.",
    Fix.LENGTHEN_PREFIX: "The prompts are too short to cache. Pad the prefix to the model’s "
    "minimum, or use a model with a lower one.",
    Fix.SWITCH_ON: "Nothing is cached. The saving holds if the prompts share all that their "
    "lengths allow.",
    Fix.SWITCH_OFF: "The writes cost more than the reads save.",
}
_LACKS = {
    Lack.REQUESTS: "Totals show no single requests, so causes are missing for {records}.",
    Lack.READS: "Cache reads are not reported for {records}.",
    Lack.PRICES: "Prices are missing for {records}: pick a contract to include them.",
    Lack.WRITES: "The cost of writes is not known, so no fix is priced for {records}.",
    Lack.TIMES: "Times of day are missing for {records}, so expiry cannot be told from change.",
    Lack.CONVERSATIONS: "With no conversation ids, the turn before is a guess for {records}.",
    Lack.MINIMUM: "No minimum prefix is listed, so no saving is claimed for {records} that "
    "cached nothing.",
    Lack.LIFETIME: "No lifetime is stated for {records}, so five minutes is assumed.",
}
# These lacks stop a diagnosis. The others only weaken it.
_BLOCKING = {
    Lack.REQUESTS: "one record for each request, not totals",
    Lack.READS: "each request’s cache reads",
    Lack.PRICES: "prices for its models",
    Lack.WRITES: "each request’s cache writes",
    Lack.TIMES: "the time of each request",
    Lack.MINIMUM: "the model’s minimum prefix",
}
NO_FIXES = "No change that was replayed lowers the bill."
_MOST_IN_TEXT = 20


def action(fix: RankedFix) -> str:
    said = _ACTIONS[fix.fix].format(lifetime=fix.lifetime)
    return f"{said}, for {fix.lifetime}" if fix.lifetime and fix.fix is not Fix.LIFETIME else said


def cause_behind(fix: RankedFix, diagnosis: Diagnosis) -> Cause | None:
    """Gives the cause whose evidence best explains a fix."""
    lost = next((group.lost for group in diagnosis.groups if group.name == fix.group), {})
    if MENDS.get(fix.fix) in lost:
        return MENDS[fix.fix]
    return _largest(lost)


def _largest(lost: Mapping[Cause, Figure]) -> Cause | None:
    return max(lost, key=lambda cause: lost[cause].likely, default=None)


def _first_fix(diagnosis: Diagnosis) -> RankedFix | None:
    return next((fix for fix in diagnosis.fixes if fix.ended is None), None)


def _blocker(diagnosis: Diagnosis) -> Lack | None:
    most = diagnosis.records / 2
    return next((lack for lack in _BLOCKING if diagnosis.lacks.get(lack, 0) > most), None)


def headline(diagnosis: Diagnosis, formats: Formats) -> Words:
    amounts = Amounts(diagnosis.rate, formats)
    if fix := _first_fix(diagnosis):
        todo = _ACTIONS[fix.fix].format(lifetime=fix.lifetime)
        saving = amounts.figure(fix.saving, Tone.GOOD)
        hedged = fix.saving.up_to or fix.saving.bounds or fix.fix is Fix.SWITCH_OFF
        return [
            Span(f"First, {todo} for {owner(diagnosis.by, fix.group)}: it saves "),
            Span(f"{'' if hedged else 'about '}{saving.text} {amounts.period}", Tone.GOOD),
            Span("."),
        ]
    if lack := _blocker(diagnosis):
        return f"To say what to fix, this log needs {_BLOCKING[lack]}."
    if diagnosis.fixes:
        return "Nothing is left to fix: the faults in this log have ended."
    return "Nothing in this log is worth fixing."


def detail(diagnosis: Diagnosis, formats: Formats, bill_answer: Words = "") -> str:
    """`bill_answer` stands in where the log can give no diagnosis."""
    if fix := _first_fix(diagnosis):
        if fix.began is None:
            return _HOW[fix.fix]
        amounts, began = Amounts(diagnosis.rate, formats), times.when(fix.began)
        since = _saving_since(fix, amounts)
        rate = f"That is the log’s average: since the fault began on {began}, it is {since}."
        return f"{rate} {_HOW[fix.fix]}"
    if _blocker(diagnosis):
        return plain(bill_answer)
    return lost_in_all(diagnosis, formats)


def _saving_since(fix: RankedFix, amounts: Amounts) -> str:
    """Gives the saving at the rate since the fault began, which is what its scenario takes."""
    return amounts.figure(fix.saving.times(1 / fix.share_since)).text


def lost_in_all(diagnosis: Diagnosis, formats: Formats) -> str:
    amounts = Amounts(diagnosis.rate, formats)
    if not diagnosis.lost:
        return "No request was found to miss a prompt that an earlier one had cached."
    lost = _sum(diagnosis.lost)
    return (
        f"Misses cost {amounts.figure(lost).text} of a bill of {amounts.money(diagnosis.cost)} "
        f"{amounts.period}."
    )


def _sum(lost: Mapping[Cause, Figure]) -> Figure:
    return Figure(
        sum(figure.likely for figure in lost.values()),
        sum(figure.without_guesses for figure in lost.values()),
        any(figure.up_to for figure in lost.values()),
    )


def fix_table(diagnosis: Diagnosis, formats: Formats) -> Table:
    amounts, rows = Amounts(diagnosis.rate, formats), []
    for fix in diagnosis.fixes:
        todo = action(fix)
        when = (
            f"since {times.day(fix.began)}, now {_saving_since(fix, amounts)}" if fix.began else ""
        )
        when = f"ended {times.day(fix.ended)}" if fix.ended else when
        words = [Span(todo[0].upper() + todo[1:]), Span(f"  {when}" if when else "", Tone.MUTED)]
        saving = amounts.figure(fix.saving, Tone.MUTED if fix.ended else Tone.GOOD, bold=True)
        cells: list[Words] = [Span(fix.group, bold=True), words, saving]
        rows.append(cells)
    return Table(
        [diagnosis.by.capitalize(), "Fix", f"Saves {amounts.period}"], rows, text_columns=2
    )


def causes_shown(diagnosis: Diagnosis) -> list[Cause]:
    return sorted(diagnosis.lost, key=lambda cause: -diagnosis.lost[cause].likely)


def loss_at(diagnosis: Diagnosis, row: int, column: int) -> tuple[str | None, Cause | None]:
    """Gives the group and cause of a cell of `loss_table`, or else the row's largest loss."""
    group = diagnosis.groups[row] if row < len(diagnosis.groups) else None
    lost, causes = group.lost if group else diagnosis.lost, causes_shown(diagnosis)
    cause = causes[column - 1] if 0 < column <= len(causes) else None
    return group.name if group else None, cause if cause in lost else _largest(lost)


def loss_table(diagnosis: Diagnosis, formats: Formats) -> Table:
    """Has a row for each group and a column for each cause, and then a row of totals."""
    amounts, causes = Amounts(diagnosis.rate, formats), causes_shown(diagnosis)

    def line(
        name: Span, lost: Mapping[Cause, Figure], first_use: float | None, cost: float | None
    ) -> list[Words]:
        worst = _largest(lost)
        cells = [
            amounts.figure(lost[cause], Tone.BAD if cause is worst else None, bold=cause is worst)
            if cause in lost
            else Span("", value=0)
            for cause in causes
        ]
        bill = Span(UNKNOWN, Tone.MUTED) if cost is None else Span(amounts.money(cost))
        return [name, *cells, Span(amounts.money(first_use) if first_use else "", Tone.MUTED), bill]

    rows = [
        line(Span(group.name, bold=True), group.lost, group.first_use, group.cost)
        for group in diagnosis.groups
    ]
    header = [
        diagnosis.by.capitalize(),
        *(CAUSE_NAMES[cause] for cause in causes),
        "First use",
        "Bill",
    ]
    if diagnosis.group_count == 1:
        return Table(header, rows)
    name = (
        "In all"
        if len(rows) == diagnosis.group_count
        else f"All {formats.count(diagnosis.group_count)}"
    )
    priced = any(group.cost is not None for group in diagnosis.groups)
    cost = diagnosis.cost if priced else None
    total = line(Span(name, bold=True), diagnosis.lost, diagnosis.first_use, cost)
    return Table(header, [*rows, total], total_rows=(len(rows),))


def lacks(diagnosis: Diagnosis, formats: Formats) -> list[str]:
    return [
        _LACKS[lack].format(records=formats.plural(count, "record"))
        for lack, count in diagnosis.lacks.items()
    ]


def fix_caveat(diagnosis: Diagnosis) -> str:
    """Says that the savings are estimates, and warns against adding up one group's."""
    groups = [fix.group for fix in diagnosis.fixes]
    if len(set(groups)) < len(groups):
        return f"Savings are estimates, and one {diagnosis.by}’s do not add up."
    return "Savings are estimates, from replaying the log." if groups else ""


def notes(diagnosis: Diagnosis, formats: Formats) -> list[str]:
    basis = Amounts(diagnosis.rate, formats).basis()
    return [note for note in (basis, *lacks(diagnosis, formats), fix_caveat(diagnosis)) if note]


def as_text(diagnosis: Diagnosis, formats: Formats) -> str:
    def first_rows(table: Table) -> str:
        rows = table.rows[:_MOST_IN_TEXT]
        rows += [table.rows[place] for place in table.total_rows if place >= _MOST_IN_TEXT]
        return Table(table.header, rows, text_columns=table.text_columns).as_text()

    said = [plain(headline(diagnosis, formats))]
    if _first_fix(diagnosis):
        said[0] += f"\n{detail(diagnosis, formats)}"
    if diagnosis.fixes:
        said.append(first_rows(fix_table(diagnosis, formats)))
    if diagnosis.lost or diagnosis.group_count > 1:
        said.append(
            f"{lost_in_all(diagnosis, formats)}\n{first_rows(loss_table(diagnosis, formats))}"
        )
    return "\n\n".join([*said, "\n".join(notes(diagnosis, formats))])
