"""Sorts and copies a table by what its cells show."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

from cacheworth.report.formats import CURRENCY_SIGNS, UNKNOWN, Formats
from cacheworth.report.text import Table, Words, plain, spans

_SIGNS = re.escape("".join(CURRENCY_SIGNS.values()))
_MULTIPLES = {"k": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
_SECONDS = {"ms": 1e-3, "s": 1, "m": 60, "minute": 60, "h": 3600, "hour": 3600, "day": 86400}
_SECONDS |= {"week": 7 * 86400, "month": 30 * 86400, "year": 360 * 86400}
_FALLING = re.compile(r"\b(lower|loses|lost|less)\b")
_NOTHING = re.compile(r"the same|saves nothing|at once", re.IGNORECASE)
_BLANKS = ("", UNKNOWN, "–", "—")
_HOLDS_FIGURE = re.compile(r"(?<![\w.-])\d")
_PLAIN_NUMBER = re.compile(rf"[−+-]?[{_SIGNS}]?\d[\d.,\s]*%?")
_AMOUNT = re.compile(rf"[{_SIGNS}]\d|\d[%×]")
_LONGEST_AMOUNT = 24
_FORMULA_STARTS = ("=", "+", "-", "@")


class Sorting(NamedTuple):
    """A table is sorted by this column, in this direction."""

    column: int
    descending: bool


def is_figure(text: str, *, among_names: bool) -> bool:
    """A figure is never cut short. In a column of names, it is a number or a short amount."""
    if not among_names:
        return bool(_HOLDS_FIGURE.search(text))
    short_amount = len(text) <= _LONGEST_AMOUNT and _AMOUNT.search(text)
    return bool(short_amount or _PLAIN_NUMBER.fullmatch(text))


@cache
def _figure_pattern(decimal_mark: str, group_mark: str) -> re.Pattern[str]:
    decimal, group = re.escape(decimal_mark), re.escape(group_mark)
    return re.compile(
        rf"(?<![\w.-])(?P<minus>[−-])?(?:[{_SIGNS}]|[A-Z]{{3}}\s)?"
        rf"(?P<digits>\d+(?:{group}\d{{3}})*(?:{decimal}\d+)?)"
        rf"(?:(?P<multiple>[kMBT])\b| ?(?P<unit>{'|'.join(_SECONDS)})s?\b)?"
    )


def value_of(cell: Words, formats: Formats) -> float | None:
    """Gives the value that the cell was given, or else the first figure that it shows."""
    for span in spans(cell):
        if span.value is not None:
            return span.value
    text = plain(cell)
    found = _figure_pattern(formats.decimal_mark, formats.group_mark).search(text)
    if found is None:
        return 0 if _NOTHING.fullmatch(text) else None
    size = float(found["digits"].replace(formats.group_mark, "").replace(formats.decimal_mark, "."))
    size *= _MULTIPLES.get(found["multiple"], 1) * _SECONDS.get(found["unit"], 1)
    return -size if found["minus"] or _FALLING.search(text) else size


def _as_name(text: str) -> list[str]:
    """Ignores case, and puts `Team 9` before `Team 10`."""
    parts = re.split(r"(\d+)", text.casefold())
    return [part.zfill(20) if index % 2 else part for index, part in enumerate(parts)]


def _sorted(table: Table, rows: list[int], sorting: Sorting, formats: Formats) -> list[int]:
    """Values come first, then words, then what is unknown, whichever the direction."""
    values, names, blanks = {}, {}, []
    for row in rows:
        cell = table.rows[row][sorting.column]
        text, given = plain(cell), any(span.value is not None for span in spans(cell))
        counts = given or sorting.column >= table.text_columns or _PLAIN_NUMBER.fullmatch(text)
        if counts and (value := value_of(cell, formats)) is not None:
            values[row] = value
        elif text.strip().casefold() in _BLANKS:
            blanks.append(row)
        else:
            names[row] = _as_name(text)
    return [
        *sorted(values, key=values.__getitem__, reverse=sorting.descending),
        *sorted(names, key=names.__getitem__, reverse=sorting.descending),
        *blanks,
    ]


def shown_rows(table: Table, sorting: Sorting | None, formats: Formats) -> list[int]:
    """Gives the rows in their sorted order. Total rows keep their places."""
    rows, totals = list(range(len(table.rows))), set(table.total_rows)
    if sorting is None:
        return rows
    moving = iter(_sorted(table, [row for row in rows if row not in totals], sorting, formats))
    return [row if row in totals else next(moving) for row in rows]


def _inert(cell: Words) -> str:
    """A spreadsheet reads this as a number or as text, and never as a formula."""
    text = re.sub(r"[\t\r\n]+", " ", plain(cell)).strip()
    if _PLAIN_NUMBER.fullmatch(text):
        return text.replace("−", "-").removeprefix("+")
    return "'" + text if text.startswith(_FORMULA_STARTS) else text


def for_spreadsheet(lines: Iterable[Sequence[Words]]) -> str:
    """Gives tab-separated text, which a spreadsheet pastes into cells."""
    text = io.StringIO()
    csv.writer(text, "excel-tab", lineterminator="\n").writerows(
        map(_inert, cells) for cells in lines
    )
    return text.getvalue()
