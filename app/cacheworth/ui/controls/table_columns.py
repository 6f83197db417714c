"""Shares a table's width among its columns, so that names give way and figures never do."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from cacheworth.report.tables import is_figure
from cacheworth.report.text import Table, plain
from cacheworth.ui import theme

GAP = 14
_SHORTEST_NAME, _SHORTEST_HEADING = 90, 44
_SMALLEST_PIXELS = 11
# Laying out every cell of a long table would be slow, and its widest are among its longest.
_MEASURED_CELLS = 30


class Columns(NamedTuple):
    """This holds each column's width with its gap, and the size of type at which they fit."""

    widths: list[float]
    pixels: int


def _widest(texts: Sequence[str], pixels: int) -> float:
    if len(texts) > _MEASURED_CELLS:
        texts = heapq.nlargest(_MEASURED_CELLS, set(texts), key=len)
    return max([theme.typeset(text, pixels, True)[1] for text in texts], default=0)


def fit_columns(table: Table, room: float, pixels: int, scale: float) -> Columns:
    """Names are shortened first, and then type shrinks. Past that, the table scrolls sideways."""
    cells = [[plain(cell) for cell in column] for column in zip(*table.rows, strict=True)]
    cells = cells or [[] for _ in table.header]
    count, gap, size = len(cells), GAP * scale, round(pixels * scale)
    headings = [theme.typeset(text, round(theme.SMALL * scale))[1] for text in table.header]
    headings = headings or [0] * count

    def needs_at(size: int) -> list[float]:
        return [max(_widest(cells[n], size), headings[n]) + gap for n in range(count)]

    needs = needs_at(size)
    # Equal columns hold still as their figures change.
    if not count or max(needs) <= room / count:
        return Columns([room / count for _ in cells], size)
    if sum(needs) <= room:
        return Columns([need + (room - sum(needs)) / count for need in needs], size)

    # A lone column holds workings and not names.
    name_columns = table.text_columns if count > 1 else 0
    figures = [
        [text for text in texts if is_figure(text, among_names=column < name_columns)]
        for column, texts in enumerate(cells)
    ]
    while True:
        floors = [
            max(_widest(texts, size), (_SHORTEST_HEADING if texts else _SHORTEST_NAME) * scale)
            for texts in figures
        ]
        floors = [min(floor + gap, need) for floor, need in zip(floors, needs, strict=True)]
        if sum(floors) <= room or size <= round(_SMALLEST_PIXELS * scale):
            return Columns(_grown(floors, needs, room), size)
        size -= 1
        needs = needs_at(size)


def _grown(floors: list[float], needs: list[float], room: float) -> list[float]:
    """Columns that are nearly wide enough are made whole first. The rest share what is left."""
    widths, spare = floors[:], max(room - sum(floors), 0)
    order = sorted(range(len(floors)), key=lambda column: needs[column] - floors[column])
    for done, column in enumerate(order):
        extra = min(needs[column] - floors[column], spare / (len(order) - done))
        widths[column] += extra
        spare -= extra
    return [width + spare / len(widths) for width in widths]
