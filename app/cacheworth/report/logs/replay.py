"""Puts a replay into words: the cheapest lifetime for each group, and what it rests on."""

import math

from cacheworth.logs.ledger.diagnosis import Figure, Lifetimes, Replay, Replayed
from cacheworth.report.formats import Formats
from cacheworth.report.logs.amounts import Amounts, owner
from cacheworth.report.text import Span, Table, Tone, Words, plain
from cacheworth.report.verdict import NO_CACHE

AS_LOGGED = "As logged"
DETAIL = (
    "Each request is priced again at its own time, with a clock for each prefix and conversation."
)
_MOST_IN_TEXT = 20


def _same(cost: float, other: float) -> bool:
    return math.isclose(cost, other, rel_tol=1e-9)


def choices(bills: Lifetimes) -> dict[str, Replayed]:
    """Lists the bills to choose from. The log's own is listed only if it mixes lifetimes."""
    found = {NO_CACHE: Replayed(bills.cost_without_cache, 0), **bills.replayed}
    if not any(_same(bills.logged.cost, bill.cost) for bill in found.values()):
        found[AS_LOGGED] = bills.logged
    return found


def _saves(bills: Lifetimes) -> bool:
    saving = bills.saving(bills.cheapest).likely
    return saving > 0 and not _same(bills.logged.cost - saving, bills.logged.cost)


def headline(replay: Replay, formats: Formats) -> Words:
    amounts, overall = Amounts(replay.rate, formats), replay.overall
    movers = {name: bills for name, bills in replay.groups.items() if _saves(bills)}
    if not overall.caches:
        return "Nothing was cached, so no lifetime changes the bill."
    if not movers and len(replay.groups) > 1:
        able = all(bills.replayed for bills in replay.groups.values() if bills.caches)
        which = replay.by if able else f"{replay.by} that can be replayed"
        return f"Each {which} is already on its cheapest lifetime."
    if not movers:
        if AS_LOGGED in choices(overall):
            return "The log’s own mix of lifetimes is cheapest."
        return f"{_subject(overall.cheapest)} is cheapest, and it is what the log already pays."
    start = f"Moving every {replay.by} to its cheapest choice saves "
    if len(movers) == 1:
        ((name, bills),) = movers.items()
        whose = f" for {owner(replay.by, name)}" if len(replay.groups) > 1 else ""
        start = f"{_subject(bills.cheapest)} is cheapest{whose}: it saves "
    chosen = [bills.replayed[bills.cheapest] for bills in movers.values() if bills.cheapest]
    about = "about " * (any(bill.estimate for bill in chosen) and not replay.best_saving.bounds)
    saving = f"{about}{amounts.figure(replay.best_saving).text} {amounts.period}"
    return [Span(start), Span(saving, Tone.GOOD), Span(".")]


def _subject(lifetime: str | None) -> str:
    return f"The {lifetime} lifetime" if lifetime else NO_CACHE


def bill_figure(bill: Replayed) -> Figure:
    certain = bill.cost_without_guesses
    return Figure(bill.cost, bill.cost if certain is None else certain)


def table(replay: Replay, formats: Formats) -> Table:
    """Has a row for each group, and then one for the whole log on a single lifetime."""
    amounts, names = Amounts(replay.rate, formats), list(replay.overall.replayed)

    def line(group: str, bills: Lifetimes) -> list[Words]:
        saves = _saves(bills)
        cells = [
            amounts.figure(bill_figure(bills.replayed[name]), bold=saves and name == bills.cheapest)
            if name in bills.replayed and bills.caches
            else Span("")
            for name in names
        ]
        best: Words = Span(bills.cheapest or NO_CACHE, bold=True)
        if not saves:
            mixed = AS_LOGGED in choices(bills)
            best = Span("its own mix" if mixed else f"{plain(best)}, as logged", Tone.MUTED)
        if not (saves or bills.replayed):
            best = Span("cannot be replayed", Tone.MUTED)
        return [
            Span(group, bold=True),
            best if bills.caches else Span("not cached", Tone.MUTED),
            amounts.money(bills.logged.cost),
            Span(amounts.money(bills.cost_without_cache), bold=saves and not bills.cheapest),
            *cells,
            amounts.figure(bills.saving(bills.cheapest), Tone.GOOD, bold=True) if saves else "",
        ]

    header = [
        replay.by.capitalize(),
        "Cheapest",
        AS_LOGGED,
        NO_CACHE,
        *names,
        f"Saves {amounts.period}",
    ]
    rows = [line(name, bills) for name, bills in replay.groups.items()]
    if len(rows) == 1:
        return Table(header, rows, text_columns=2)
    total = line("One choice for all", replay.overall)
    return Table(header, [*rows, total], text_columns=2, total_rows=(len(rows),))


def best_place(replay: Replay) -> int:
    """Gives the row of `table` that has the most to save."""
    savings = [bills.saving(bills.cheapest).likely for bills in replay.groups.values()]
    return savings.index(max(savings))


def bills_at(replay: Replay, place: int) -> tuple[str, Lifetimes]:
    """Gives the name and the bills of a row of `table`."""
    if place >= len(replay.groups):
        return f"one choice in every {replay.by}", replay.overall
    name = list(replay.groups)[place]
    return owner(replay.by, name), replay.groups[name]


def notes(replay: Replay, formats: Formats) -> list[str]:
    return [Amounts(replay.rate, formats).basis(), *caveats(replay, formats)]


def caveats(replay: Replay, formats: Formats) -> list[str]:
    found = []
    bills = [bill for group in replay.groups.values() for bill in group.replayed.values()]
    if any(bill.estimate for bill in bills):
        found.append("A longer lifetime is an estimate: prompts are matched by their token counts.")
    if any(bill_figure(bill).bounds for bill in bills):
        found.append("A range is a guess, for want of conversation ids.")
    if replay.unchanged_records:
        records = formats.plural(replay.unchanged_records, "record")
        found.append(f"Left as logged, for want of a time or of these lifetimes: {records}.")
    return found


def as_text(replay: Replay, formats: Formats) -> str:
    whole = table(replay, formats)
    rows = whole.rows[:_MOST_IN_TEXT] + whole.rows[_MOST_IN_TEXT:][-1:]
    shown = Table(whole.header, rows, text_columns=whole.text_columns).as_text()
    return "\n".join(
        [f"{plain(headline(replay, formats))} {DETAIL}", shown, *notes(replay, formats)]
    )
