"""Shows the grid of workloads by contracts as a table, and says which contract wins."""

from collections.abc import Mapping, Sequence

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.cost import change_between
from cacheworth.engine.evaluation import Total
from cacheworth.engine.grid import Grid, Priced, Row, Unpriced, cheapest
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.text import Span, Table, Tone, Words, quoted, shortened

PICKED = "● "
_UNSURE = "≈"
# Up to this many contracts leave room for their no-cache bills too.
_CONTRACTS_IN_FULL = 2
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def opening_scenario(appraisal: Appraisal) -> str | None:
    """The grid starts from Today. If nothing caches Today, it starts from the leading option."""
    caches = any(cost.resolved.caching for cost in appraisal.today_costs)
    return None if caches or appraisal.leading is None else appraisal.leading.name


def column_contracts(grid: Grid, contracts: Sequence[str] | None = None) -> list[str]:
    """Names the contract of each column after the first. A few contracts have two columns each."""
    names = list(contracts or grid.totals)
    in_full = len(grid.totals) <= _CONTRACTS_IN_FULL
    return [name for name in names for _ in range(2 if in_full else 1)]


def grid_table(
    grid: Grid,
    formats: Formats,
    picks: Mapping[str, str] = {},
    contracts: Sequence[str] | None = None,
) -> Table:
    """The total is the first row. A row's lowest bill is bold, and a dot marks its contract."""
    columns, several = column_contracts(grid, contracts), len(grid.totals) > 1
    # A contract's second column holds its bill with no cache.
    seconds = [place > 0 and columns[place - 1] == name for place, name in enumerate(columns)]

    def cell(total: Total | None, start: str, best: bool, second: bool, tone: Tone | None) -> Span:
        if total is None:
            return Span(UNKNOWN, Tone.CAUTION)
        if second:
            text = f"{formats.for_period(total.uncached)} ({formats.percent(total.saving)})"
            return Span(text, Tone.MUTED, value=total.uncached)
        return Span(start + formats.for_period(total.bill), tone, best and several, total.bill)

    def line(row: Row) -> list[Words]:
        best, picked = cheapest(row.bills), picks.get(row.workload, row.contract)
        plain = None if row.included else Tone.MUTED
        cells: list[Words] = [Span(row.workload + " (left out)" * (not row.included), plain)]
        for name, second in zip(columns, seconds, strict=True):
            priced = found if isinstance(found := row.cells[name], Priced) else None
            start = PICKED * (several and name == picked) + _UNSURE * bool(priced and priced.unsure)
            tone = Tone.ACCENT if name == picked != row.contract else plain
            cells.append(cell(priced and priced.total, start, name in best, second, tone))
        return cells

    pairs, winners = list(zip(columns, seconds, strict=True)), cheapest(grid.bills)
    header = [f"Bill a {formats.period.word}"]
    header += ["No cache (saving)" if second else name for name, second in pairs]
    total: list[Words] = ["All on one contract"]
    total += [cell(grid.totals[name], "", name in winners, second, None) for name, second in pairs]
    return Table(header, [total, *map(line, grid.rows)], highlighted_row=0, total_rows=(0,))


def ranking(grid: Grid, formats: Formats) -> str:
    """It is empty when there is nothing to rank."""
    bills = list(grid.bills.values())
    if len(grid.totals) == 1 or not bills:
        return ""
    winners = cheapest(grid.bills)
    name = shortened(winners[0], 40)
    if len(bills) == 1:
        return f"{name} is the only contract that can be priced in full."
    if len(winners) > 1:
        return f"{quoted(winners)} tie for the lowest bill."
    scope = "overall" if len(bills) == len(grid.totals) else "among those priced in full"
    text = f"{name} wins {scope}, by {formats.a_period(bills[1] - bills[0])}"
    if lost := sum(winners[0] not in cheapest(row.bills) for row in grid.included):
        count = _COUNTS[lost] if lost < len(_COUNTS) else formats.count(lost)
        text += f", though it is dearer for {count} workload{'' if lost == 1 else 's'}"
    return f"{text}."


def picks_sentence(grid: Grid, picks: Mapping[str, str], formats: Formats) -> str:
    if not picks:
        several = len(grid.totals) > 1
        return (
            f"{PICKED}marks where each workload is now."
            if several
            else "The plan has only one contract."
        )
    before, after = grid.total_of({}), grid.total_of(picks)
    if before is None or after is None:
        return "The bill for these cells is unknown."
    text = f"The picked cells cost {formats.a_period(after.bill)}"
    if change_between(before.bill, after.bill) == 0:
        return f"{text}, the same as now."
    difference = formats.for_period(abs(after.bill - before.bill))
    return f"{text}, {difference} {'less' if after.bill < before.bill else 'more'} than now."


def grid_notes(grid: Grid, formats: Formats) -> list[str]:
    """Says what would change the winner, what a mix would save, and why any cell is unknown."""
    notes = []
    if flip := grid.overtaking:
        side = "below" if flip.hit_rate < flip.hit_rate_now else "above"
        notes.append(
            f"{shortened(flip.runner_up, 40)} wins {side} {formats.percent(flip.hit_rate)} hits "
            f"on {shortened(flip.workload, 40)}."
        )
    mix, lowest = grid.total_of(grid.cheapest_picks), min(grid.bills.values(), default=None)
    if mix and lowest and change_between(lowest, mix.bill):
        less = formats.a_period(lowest - mix.bill)
        notes.append(f"Each workload on its own cheapest contract would cost {less} less.")
    if any(isinstance(c, Priced) and c.unsure for row in grid.rows for c in row.cells.values()):
        notes.append(f"{_UNSURE} marks a bill whose hit rate or minimum prefix is not known.")
    gaps: dict[str, dict[str, None]] = {}
    for row in grid.rows:
        for contract, cell in row.cells.items():
            if isinstance(cell, Unpriced):
                gaps.setdefault(cell.reason, {})[contract] = None
    return notes + [f"A cell is unknown on {quoted([*on])}: {why}." for why, on in gaps.items()]
