"""Finds the table in pasted text, and reads its cells as the figures that they show."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from cacheworth.errors import InputError
from cacheworth.model.scenario import MAX_ITEMS
from cacheworth.report.formats import Formats
from cacheworth.report.pasting.headings import Heading, Meaning, read_heading
from cacheworth.report.typed import Unit, read_typed

MAX_CHARACTERS = 1_000_000
_MOST_TITLE_ROWS = 20
_MOST_COLUMNS = 200
_WORDS = (Meaning.NAME, Meaning.MODEL, Meaning.CACHING)
_SHARES = (Meaning.HIT_RATE, Meaning.PREFIX_SHARE)
_AMOUNTS = (Meaning.BILL, Meaning.INPUT_PRICE, Meaning.OUTPUT_PRICE)
_BLANK = re.compile(r"[-–—:?]*|n/?a|#n/a|tbd|unknown|null", re.IGNORECASE)
_NO_CACHE = re.compile(r"(cache )?off|no(ne| cache|t cached)?|disabled", re.IGNORECASE)
_TOTAL = re.compile(r"(grand |sub-?)?totals?:?|sum|total\b.*|average", re.IGNORECASE)
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")

Cells = dict[Meaning, str]
"""A row holds its cells by their meaning, and leaves out the blank ones."""


@dataclass(frozen=True)
class Sheet:
    """It holds the rows under the headings, without empty rows and totals."""

    headings: dict[Meaning, Heading]
    rows: list[Cells]
    unused: list[str]
    """These headings name nothing that a workload needs."""
    formats: Formats
    marks_proven: bool
    """Some cell shows which mark is the decimal one, so 1.250 can be read only one way."""
    fractions: frozenset[Meaning]
    """These columns write 71% as 0.71."""

    def number(self, row: Cells, meaning: Meaning) -> float | None:
        if (text := row.get(meaning)) is None:
            return None
        heading, digits = self.headings[meaning], _digits(text)
        doubtful = _TWO_WAYS.fullmatch(digits) and self.formats.decimal_mark in digits
        unit = Unit.MONEY if meaning in _AMOUNTS else Unit.COUNT
        try:
            if doubtful and not self.marks_proven and meaning not in _SHARES:
                raise InputError("It can be read two ways, so leave the separator out")
            figure = re.sub(r"^[~≈]|\s*tokens?$", "", text, flags=re.IGNORECASE)
            if meaning in _SHARES:
                signed = figure if "%" in figure or meaning in self.fractions else figure + "%"
                return read_typed(signed, Unit.PERCENT, self.formats, bare_is_fraction=True)
            return read_typed(figure, unit, self.formats)
        except InputError as error:
            raise InputError(
                f"“{text[:40]}” under “{heading.text}” is not clear. {error}"
            ) from None


def _digits(text: str) -> str:
    return re.sub(r"[^0-9.,]", "", text)


def _decimal_mark(text: str) -> str | None:
    """Gives the decimal mark that a figure proves, if it proves one."""
    marks = re.findall("[.,]", digits := _digits(text))
    if not marks or _TWO_WAYS.fullmatch(digits) or not digits[-1].isdigit():
        return None
    last: str = marks[-1]
    return last if marks.count(last) == 1 else ".,".replace(last, "")


def _headed_table(text: str) -> tuple[list[Heading], list[list[str]]]:
    """The headings are the row, and the separator, that name the most things that we know."""
    best: tuple[int, list[Heading], int, str] = (0, [], 0, "\t")

    def split(separator: str) -> Iterator[list[str]]:
        return csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )

    for separator in "\t;,|":
        filled = ((at, row) for at, row in enumerate(split(separator)) if "".join(row).strip())
        for at, row in islice(filled, _MOST_TITLE_ROWS):
            headings = [read_heading(cell) for cell in row[:_MOST_COLUMNS]]
            known = len({heading.meaning for heading in headings} - {None})
            if known > best[0]:
                best = (known, headings, at, separator)
    known, headings, at, separator = best
    if known < 2:
        raise InputError(
            "No row of headings was found. Copy the headings too, such as Name, Requests a day, "
            "Input tokens and Output tokens"
        )
    return headings, list(split(separator))[at + 1 :]


def _columns(headings: list[Heading], rows: list[list[str]]) -> dict[Meaning, int]:
    columns: dict[Meaning, int] = {}
    for place, heading in enumerate(headings):
        if heading.meaning is None:
            continue
        earlier = headings[columns.setdefault(heading.meaning, place)]
        # The same volume or bill often stands twice, for two periods.
        if (
            earlier is not heading
            and earlier.days == heading.days
            and heading.meaning not in _WORDS
        ):
            raise InputError(
                f"Both “{earlier.text}” and “{heading.text}” could be the {heading.meaning}. "
                "Leave one of them out"
            )
    if Meaning.NAME not in columns:
        for place, heading in enumerate(headings):
            cells = "".join(row[place] for row in rows if place < len(row))
            if heading.meaning is None and any(map(str.isalpha, cells)):
                return columns | {Meaning.NAME: place}
    return columns


def read_sheet(text: str, formats: Formats) -> Sheet:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"That is over the limit of {MAX_CHARACTERS:,} characters")
    try:
        headings, lines = _headed_table(text)
    except csv.Error:
        raise InputError("That is not a table: a quotation mark may not be closed") from None
    columns = _columns(headings, lines)
    rows: list[Cells] = []
    for line in lines:
        cells = {key: " ".join(line[at].split()) for key, at in columns.items() if at < len(line)}
        row = {key: cell for key, cell in cells.items() if not _BLANK.fullmatch(cell)}
        if _NO_CACHE.fullmatch(row.get(Meaning.HIT_RATE, "")):
            del row[Meaning.HIT_RATE]
            row.setdefault(Meaning.CACHING, "no")
        first_cell = next((cell.strip(" *") for cell in line if cell.strip()), "")
        # A note under the table fills one cell, and a repeated header has no figure.
        has_figures = any(_digits(cell) for key, cell in row.items() if key not in _WORDS)
        if has_figures and not _TOTAL.fullmatch(first_cell):
            if (
                any(cell.strip() for cell in line[len(headings) :])
                and len(headings) < _MOST_COLUMNS
            ):
                raise InputError(f"The row “{first_cell[:40]}” has more cells than the headings")
            rows.append(row)
    if not 0 < len(rows) <= MAX_ITEMS:
        raise InputError(f"Paste from 1 to {MAX_ITEMS:,} rows of figures under the headings")

    figures = [cell for row in rows for key, cell in row.items() if key not in _WORDS]
    proven = set(filter(None, map(_decimal_mark, figures)))
    if len(proven) == 1:
        (mark,) = proven
        formats = replace(formats, decimal_mark=mark, group_mark=".,".replace(mark, ""))
    fractions = frozenset(
        key
        for key in _SHARES
        if all(re.fullmatch(r"0?[.,]\d+|[01]([.,]0*)?|.*%", row.get(key, "0")) for row in rows)
    )
    return Sheet(
        {meaning: headings[place] for meaning, place in columns.items()},
        rows,
        [each.text for at, each in enumerate(headings) if each.text and at not in columns.values()],
        formats,
        len(proven) == 1,
        fractions,
    )
