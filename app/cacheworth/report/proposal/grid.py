"""The grid of workloads and contracts as a table, with who wins and what to bear in mind."""

from collections.abc import Sequence

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.grid import Column, Grid, Row, Total, nearest_overtaking, same_money
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.text import Span, Table, Tone, Words, quoted, shortened

CONTRACTS_ABREAST = 5
# Up to this many contracts leave room for their no-cache bills too.
_CONTRACTS_IN_FULL = 2
_ROWS_ABOVE_A_TOTAL = 3
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
# It comes first, where shortening a long name cannot remove it.
_EDITED = "* "


def _saving(total: Total | None, formats: Formats, *, muted: bool) -> Span:
    if total is None:
        return Span(UNKNOWN, Tone.CAUTION)
    text = f"{formats.for_period(total.saving_per_day)} ({formats.percent(total.saving)})"
    return Span(text, Tone.MUTED if muted else Tone.of_saving(total.saving))


def _mention(name: str, ranks: dict[str, str]) -> str:
    """Long names that start alike are told apart by their ranks."""
    short = shortened(name)
    alike = short != name and any(one != name and shortened(one) == short for one in ranks)
    return ranks.get(name, "") + short if alike else short


def _winner(names: list[str], ranks: dict[str, str], *, of_all: bool) -> str:
    if len(names) != 1:
        return "a tie" if names else UNKNOWN
    return _mention(names[0], ranks) + ("" if of_all else ", of those known")


def grid_table(grid: Grid, columns: Sequence[Column], chosen: Column, formats: Formats) -> Table:
    """Bills on `columns`, and the saving on `chosen`. A row's lowest bill is bold."""
    several, in_full = len(grid.columns) > 1, len(grid.columns) <= _CONTRACTS_IN_FULL
    ranks = {one.name: f"{rank}. " for rank, one in enumerate(grid.ranked, 1) if several}
    header = [f"Bill a {formats.period.word}"]
    for column in columns:
        name = ranks.get(column.name, "") + _EDITED * column.edited + column.name
        header += [name, "with no cache"] if in_full else [name]
    header += [f"Saving on {_mention(chosen.name, ranks)}", "Cheapest"] if several else ["Saving"]

    def line(name: str, totals: dict[str, Total | None], best: list[str], out: bool) -> list[Words]:
        tone = Tone.MUTED if out else None
        cells: list[Words] = [Span(name, tone)]
        for column in columns:
            if total := totals[column.name]:
                bill = Span(formats.for_period(total.bill), tone, several and column.name in best)
                pair = [bill, Span(formats.for_period(total.uncached), Tone.MUTED)]
            else:
                pair = [Span(UNKNOWN, Tone.CAUTION)] * 2
            cells += pair if in_full else pair[:1]
        return [*cells, _saving(totals[chosen.name], formats, muted=out)]

    def workload_line(row: Row) -> list[Words]:
        cells = {column.name: row.cells[column.name] for column in (*columns, chosen)}
        totals = {
            k: Total.of([c]) if isinstance(c, WorkloadCost) else None for k, c in cells.items()
        }
        out, best = not row.workload.proposed, row.cheapest
        name = _EDITED * row.edited + row.workload.name + " (left out)" * out
        of_all = all(isinstance(cell, WorkloadCost) for cell in row.cells.values())
        winner = Span(_winner(best, ranks, of_all=of_all), Tone.MUTED if out else None)
        return [*line(name, totals, best, out), *[winner] * several]

    rows = [workload_line(row) for row in grid.rows]
    if len(rows) == 1 or not grid.proposed:
        return Table(header, rows)
    best = [one.name for one in grid.winners]
    total = line("Total", {one.name: one.total for one in grid.columns}, best, False)
    total += [_winner(best, ranks, of_all=len(grid.ranked) == len(grid.columns))] * several
    # At the foot of a long list, the answer would be out of sight.
    place = 0 if len(rows) > _ROWS_ABOVE_A_TOTAL else len(rows)
    rows.insert(place, total)
    return Table(header, rows, highlighted_row=place)


def ranking(grid: Grid, formats: Formats) -> str:
    """Empty when there is nothing to rank."""
    bills = [one.total.bill for one in grid.columns if one.total]
    if len(grid.columns) == 1 or not bills:
        return ""
    winners, name = grid.winners, shortened(grid.columns[0].name, 40)
    if len(bills) == 1:
        return f"{name} is the only contract that can be priced in full."
    if len(winners) > 1:
        return f"{quoted([one.name for one in winners])} tie for the lowest bill."
    scope = "overall" if len(bills) == len(grid.columns) else "among those priced in full"
    text = f"{name} wins {scope}, by {formats.a_period(bills[1] - bills[0])}"
    if lost := len(grid.rows_lost(winners[0])):
        count = _COUNTS[lost] if lost < len(_COUNTS) else formats.count(lost)
        text += f", while losing {count} {'row' if lost == 1 else 'rows'}"
    return f"{text}."


def mix_note(grid: Grid, chosen: Column, formats: Formats) -> str:
    """What is given up by making the case on this one contract."""
    lowest = grid.columns[0].total
    if chosen.total is None or lowest is None:
        return ""
    if not same_money(lowest.bill, chosen.total.bill):
        more = formats.a_period(chosen.total.bill - lowest.bill)
        return f"The case is made on {shortened(chosen.name, 40)}, which costs {more} more."
    if not same_money(grid.best_mix_per_day, lowest.bill):
        less = formats.a_period(lowest.bill - grid.best_mix_per_day)
        return f"Each workload on its own cheapest contract would cost {less} less."
    return ""


def overtaking_note(grid: Grid, formats: Formats) -> str:
    flip = nearest_overtaking(grid)
    if flip is None:
        return ""
    side = "below" if flip.hit_rate < flip.resolved.hit_rate else "above"
    return (
        f"{shortened(flip.runner_up.name, 40)} wins {side} {formats.percent(flip.hit_rate)} hits "
        f"on {shortened(flip.resolved.workload.name, 40)}."
    )


def gap_notes(grid: Grid) -> list[str]:
    """Why each contract without a total has none, and why any other cell is unknown."""
    notes = []
    for column in grid.columns:
        by_reason: dict[str, list[str]] = {}
        for row in grid.rows:
            if not isinstance(cell := row.cells[column.name], WorkloadCost):
                by_reason.setdefault(cell.reason, []).append(row.workload.name)
        start = column.name + (" is unknown" if column.total else " is not ranked. It is unknown")
        notes += [f"{start} for {quoted(names)}: {why}." for why, names in by_reason.items()]
    return notes


def edits_note(grid: Grid) -> str:
    sides: list[Row | Column] = [*grid.rows, *grid.columns]
    names = dict.fromkeys(one.scenario.name for one in sides if one.edited and one.scenario)
    return f"{_EDITED}As edited in {quoted(list(names))}." if names else ""
