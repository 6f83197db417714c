"""Rows of cells to records: the header, the route, and the rows that are not data."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, compress
from typing import Any

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.formats import ROUTES, plain
from cacheworth.logs.read import limits
from cacheworth.logs.read.calls import aliases, paths_of
from cacheworth.logs.read.files.cells import Conventions, TableRecords, header_key
from cacheworth.logs.read.labels import Labels, as_text, is_name
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.parts import Part
from cacheworth.logs.read.recognition import Recogniser
from cacheworth.logs.read.route import Route

_TOTAL = re.compile(
    r"(grand |sub-?)?(totals?|sum|summe|gesamt\w*|totale?|totaal|average)(:| .*|)|.* total",
    re.IGNORECASE,
)
_COUNTER_HINTS = {"read": "(?<!un)cached|read|hit", "write": "writ|creat"}


@dataclass
class Rows:
    cells: list[list[Any]]
    lines: list[int]
    faults: dict[int, str] = field(default_factory=dict)
    ends_abruptly: bool = False
    """Whether the last row has no line ending, and so may be cut off."""


@dataclass
class Sheet:
    blocks: Iterator[Rows]
    reread: Callable[[], Iterator[Rows]]
    """The same rows from the top, for settling how the table spells dates and numbers."""


def read_sheet(
    sheet: Sheet, file: str, mapping: ColumnMapping, recogniser: Recogniser
) -> Iterator[Part]:
    top = Rows([], [])
    for rows in sheet.blocks:
        top = Rows(top.cells + rows.cells, top.lines + rows.lines, top.faults | rows.faults)
        top.ends_abruptly = rows.ends_abruptly
        if len(top.cells) > limits.TITLE_ROWS:
            break
    at, headers, route = _find_header(top.cells, file, mapping, recogniser.chosen)
    faults = {line: cause for line, cause in top.faults.items() if line > top.lines[at]}
    header_cells = top.cells[at]
    below = Rows(top.cells[at + 1 :], top.lines[at + 1 :], faults, top.ends_abruptly)
    conventions = Conventions(
        file, headers, mapping, route, lambda: (rows.cells for rows in sheet.reread())
    )
    for rows in chain([below], sheet.blocks):
        records, skipped = _data_rows(rows, header_cells, conventions, route)
        problems = Part.of_problems(dict(sorted(rows.faults.items())))
        problems.skipped = skipped
        yield problems
        if len(records):
            yield recogniser.read_table(records, route).place(records.lines)


def _is_header(text: str) -> bool:
    return 0 < len(text) <= 64 and is_name(text.replace(" ", "_"))


def _headers(cells: Sequence[Any]) -> tuple[str, ...]:
    names = (" ".join(as_text(cell).split()) for cell in cells)
    return tuple(name if _is_header(name) else f"Column {n}" for n, name in enumerate(names, 1))


def _find_header(
    top: list[list[Any]], file: str, mapping: ColumnMapping, chosen: Route | None
) -> tuple[int, tuple[str, ...], Route]:
    top = top[: limits.TITLE_ROWS + 1]
    if max(map(len, top), default=0) > limits.TABLE_COLUMNS:
        raise InputError(f"It has over {limits.TABLE_COLUMNS:,} columns.")
    routes = [*filter(None, [chosen]), *(route for route in ROUTES.values() if route.tabular)]
    for at, cells in enumerate(top):
        keys = set(map(header_key, _headers(cells)))
        for route in routes:
            if all(header_key(mark) in keys for mark in route.marks):
                if route.name in (plain.INCLUSIVE.name, plain.EXCLUSIVE.name):
                    route = _as_mapped(route, mapping, file, _headers(cells))
                return at, _headers(cells), route

    # The header is the widest row of words. Without one, no cell is fit to be shown.
    def words(cells: list[Any]) -> int:
        texts = [text for text in map(as_text, cells) if text]
        return len(texts) if all(re.search(r"[^\W\d]", text) for text in texts) else 0

    header = max(top, key=words, default=[])
    if words(header) < 2:
        raise InputError("It has no header row that names its columns.")
    raise unmapped(file, _headers(header), mapping)


def unmapped(file: str, headers: tuple[str, ...], mapping: ColumnMapping) -> NeedsMapping:
    """The first question that stands between these columns and a route."""
    column = mapping.columns.get("input_tokens") or "input_tokens"
    if header_key(column) not in map(header_key, headers):
        cause = "No route knows its fields. Say which hold the input, cached and output tokens."
        return NeedsMapping(f"{file}: {cause}", file, headers, "columns")
    cause = (
        f"Say whether {column} includes the cached tokens, "
        "or name the column total_input_tokens if it does and ordinary_tokens if not."
    )
    return NeedsMapping(f"{file}: {cause}", file, headers, "input_includes_cache")


def _as_mapped(route: Route, mapping: ColumnMapping, file: str, headers: tuple[str, ...]) -> Route:
    """A plain table's route with the user's columns. Asks before it passes over a counter."""
    present = {header_key(name): name for name in headers}
    for column in filter(None, mapping.columns.values()):
        if header_key(column) not in present:
            raise NeedsMapping(f"{file}: It has no column {column}.", file, headers, "columns")
    if mapping.columns:
        columns = {"input_tokens": route.marks[0], **mapping.columns}
        return plain.mapped(columns, route.input_includes_cache)
    used = set(map(header_key, paths_of(route.fields)))
    for meaning, hint in _COUNTER_HINTS.items():
        if present.keys().isdisjoint(map(header_key, aliases(route.fields[meaning]))):
            for key, name in present.items():
                if key not in used and "token" in key and re.search(hint, key):
                    cause = f"No route knows its column {name}. Say which holds cache {meaning}s."
                    raise NeedsMapping(f"{file}: {cause}", file, headers, "columns")
    return route


def _data_rows(
    rows: Rows, header: list[Any], conventions: Conventions, route: Route
) -> tuple[TableRecords, int]:
    """The rows that are data, and how many others were skipped. Adds to the rows' faults."""
    width = len(header)
    cells, lines = rows.cells, np.array(rows.lines, np.intp)
    keep = np.ones(len(cells), np.bool_)

    def reject(row: int, cause: str) -> None:
        rows.faults[int(lines[row])] = cause
        keep[row] = False

    for row in np.flatnonzero(np.fromiter(map(len, cells), np.intp, len(cells)) != width).tolist():
        found = cells[row]
        cut_off = rows.ends_abruptly and row == len(cells) - 1 and 1 < len(found) < width
        if cut_off or any(map(as_text, found[width:])):
            reject(row, f"The row has {len(found)} cells, but the header has {width}.")
        cells[row] = [*found[:width], *[""] * (width - len(found))]
    faulty = int((~keep).sum())
    records = TableRecords(list(chain.from_iterable(cells)), lines, conventions)

    # Blank rows, notes, totals and the header again, where exports were pasted together.
    counters = [path for name in ("input", "output") for path in aliases(route.fields[name])]
    keep &= records.has(*counters)
    naming = [*_present(records, route, "time"), *_present(records, route, "model")]
    for column in filter(None, list(map(records.values, naming)) or [records.column_at(0)]):
        if re.search("tot|sum|gesamt|average", " ".join(map(str, column)).lower()):
            keep &= ~Labels.of(column).test(_TOTAL.fullmatch)
    for path in counters:
        if (counts := records.values(path)) and (name := header[conventions.index(path)]) in counts:
            keep &= np.array([cell != name for cell in counts])
    skipped = int((~keep).sum()) - faulty

    if naming:
        named = records.has(*naming)
        for row in np.flatnonzero(keep & ~records.has(naming[-1])).tolist():
            if any(_TOTAL.fullmatch(as_text(cell)) for cell in cells[row]):
                keep[row], skipped = False, skipped + 1
            elif len(naming) > 1 and not named[row]:
                reject(row, "The row has neither a time nor a model, so it may be a total.")
    if not keep.all():
        kept = list(chain.from_iterable(compress(cells, keep)))
        records = TableRecords(kept, lines[keep], conventions)
    return records, skipped


def _present(records: TableRecords, route: Route, meaning: str) -> list[str]:
    return [path for path in aliases(route.fields.get(meaning, ())) if records.has_column(path)]
