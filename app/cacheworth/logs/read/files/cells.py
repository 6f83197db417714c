"""A table's cells as records, read by the way that this table spells dates and numbers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from math import inf, isfinite
from typing import Any

from cacheworth.logs.read import spelling
from cacheworth.logs.read.calls import AMOUNTS, TIMES, aliases, is_count
from cacheworth.logs.read.labels import Index
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.records import Records
from cacheworth.logs.read.route import ANNOTATIONS, Route
from cacheworth.logs.read.spelling import Numbers, read_number

_BLANKS = {
    spelled: None for blank in spelling.BLANKS for spelled in (blank, blank.upper(), blank.title())
} | {"NaN": None, " ": None}


@lru_cache(maxsize=4096)
def header_key(name: str) -> str:
    """`Input Tokens`, `input_tokens` and `inputTokens` are one column."""
    return re.sub(r"[\s_.>\ufeff-]", "", name).casefold()


@dataclass
class Conventions:
    """What is true of a whole table. A cell that reads two ways is settled by the others."""

    file: str
    headers: tuple[str, ...]
    mapping: ColumnMapping
    route: Route
    reread: Callable[[], Iterable[list[list[Any]]]]

    @cached_property
    def _indexes(self) -> dict[str, int]:
        return {header_key(name): at for at, name in reversed(list(enumerate(self.headers)))}

    def has_column(self, path: str) -> bool:
        return header_key(path) in self._indexes

    def index(self, path: str) -> int:
        if path in self.headers:
            return self.headers.index(path)
        return self._indexes[header_key(path)]

    def _texts(self, wanted: Callable[[str], bool]) -> Iterator[str]:
        fields = [*ANNOTATIONS.items(), *self.route.fields.items()]
        paths = [path for meaning, each in fields if wanted(meaning) for path in aliases(each)]
        columns = {self.index(path) for path in paths if self.has_column(path)}
        for block in self.reread():
            cells = (row[at] for row in block for at in columns if at < len(row))
            yield from dict.fromkeys(cell for cell in cells if isinstance(cell, str))

    @cached_property
    def day_first(self) -> bool:
        if self.mapping.day_first is not None:
            return self.mapping.day_first
        for text in self._texts(TIMES.__contains__):
            if (proof := spelling.day_comes_first(text)) is not None:
                return proof
        cause = "Its dates read two ways, as 01/02/2026 does. Say whether the day comes first."
        raise NeedsMapping(f"{self.file}: {cause}", self.file, self.headers, "day_first")

    @cached_property
    def decimal_mark(self) -> str:
        if self.mapping.decimal_mark:
            return self.mapping.decimal_mark
        fractions: set[str] = set()
        ungrouped = False
        for text in self._texts(lambda meaning: is_count(meaning) or meaning in AMOUNTS):
            readings = {mark: read_number(text, mark) for mark in ".,"}
            possible = [mark for mark, number in readings.items() if isfinite(number)]
            if len(possible) == 1:
                return possible[0]
            ungrouped |= text.strip().isdecimal() and len(text.strip()) > 3
        # Counts are whole, so a table that writes every large one like 1.234 groups thousands.
        for text in () if ungrouped else self._texts(is_count):
            fractions.update(mark for mark in ".," if 0 < read_number(text, mark) % 1 < 1)
        if len(fractions) == 1:
            return "," if "." in fractions else "."
        cause = "Its numbers read two ways, as 1.234 does. Say which mark is the decimal one."
        raise NeedsMapping(f"{self.file}: {cause}", self.file, self.headers, "decimal_mark")

    def number(self, text: str) -> float:
        point, comma = read_number(text, "."), read_number(text, ",")
        if point == comma or inf in (point, comma) or point != point:
            return min(point, comma)
        return point if self.decimal_mark == "." else comma


class TableRecords(Records):
    """Rows of one width, laid end to end."""

    def __init__(self, cells: list[Any], lines: Index, conventions: Conventions) -> None:
        super().__init__()
        self.lines = lines
        self.has_column = conventions.has_column
        self._cells = cells
        self._conventions = conventions
        self._columns: dict[int, list[Any] | None] = {}

    def __len__(self) -> int:
        return len(self.lines)

    def column_at(self, index: int) -> list[Any] | None:
        if index not in self._columns:
            cells = self._cells[index :: len(self._conventions.headers)]
            if not _BLANKS.keys().isdisjoint(cells):
                cells = list(map(_BLANKS.get, cells, cells, strict=False))
            self._columns[index] = None if cells.count(None) == len(cells) else cells
        return self._columns[index]

    def _column(self, path: str) -> Sequence[Any] | None:
        return self.column_at(self._conventions.index(path)) if self.has_column(path) else None

    def numbers(self, path: str) -> Numbers | None:
        values = self.values(path)
        return spelling.numbers(values, self._conventions.number) if values else None

    def times(self, path: str) -> Numbers | None:
        values = self.values(path)
        day_first = partial(getattr, self._conventions, "day_first")
        return spelling.times(values, day_first) if values else None
