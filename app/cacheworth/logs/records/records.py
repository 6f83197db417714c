"""A block of records, seen a column at a time, whether it came from JSON or from a table.

A path such as `usage.input_tokens` names a field. Each dot may step into an object, into JSON
that is held as text, or into OpenTelemetry's list of keys and values. It may also be part of a
key, so `attributes.gen_ai.usage.input_tokens` needs no quoting.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, compress, repeat
from operator import is_not_none
from types import NoneType
from typing import Any, NamedTuple

import msgspec
import numpy as np

from cacheworth.logs.records import spelling
from cacheworth.logs.records.labels import Index, Labels, Mask
from cacheworth.logs.records.shapes import Shape, is_object
from cacheworth.logs.records.spelling import Numbers


class Column(NamedTuple):
    """One field of every record, with None where it is absent, and the types among its values."""

    values: list[Any]
    types: set[type]

    @classmethod
    def of(cls, values: list[Any]) -> Column | None:
        """Gives None if no record has the field."""
        types = set(map(type, values))
        return cls(values, types) if types - {NoneType} else None


class Records(ABC):
    """A format reads its fields from here."""

    def __init__(self, rows: int) -> None:
        self._rows = rows
        self._columns: dict[str, Column | None] = {}
        self._insides: dict[str, list[Records]] = {}
        self._decodings: dict[str, Column] = {}
        self._labels: dict[str, Labels] = {}

    def __len__(self) -> int:
        return self._rows

    @abstractmethod
    def _own_column(self, key: str) -> Column | None:
        """Give the field that has exactly this key."""

    @abstractmethod
    def _shape_of(self, key: str) -> Shape:
        """Give the shape of the JSON inside the field that has this key."""

    def values(self, path: str) -> list[Any] | None:
        """Give each record's value, or just None if no record has the field."""
        column = self._column(path)
        return column.values if column else None

    def has(self, *paths: str) -> Mask:
        """Find the records that have any of these fields. A null is not a value."""
        found = np.zeros(len(self), np.bool_)
        for values, types in filter(None, map(self._column, paths)):
            if NoneType not in types:
                return ~np.zeros_like(found)
            found |= np.frombuffer(bytes(map(is_not_none, values)), np.bool_)
        return found

    def has_text(self, path: str) -> Mask:
        column = self._column(path)
        if not column or str not in column.types:
            return np.zeros(len(self), np.bool_)
        return np.frombuffer(bytes(map(isinstance, column.values, repeat(str))), np.bool_)

    def labels(self, path: str) -> Labels:
        if path not in self._labels:
            values = self.values(path)
            self._labels[path] = Labels.of(values) if values else Labels.same("", len(self))
        return self._labels[path]

    def numbers(self, path: str) -> Numbers | None:
        if not (column := self._column(path)):
            return None
        if column.types <= {int, float, NoneType}:
            with suppress(OverflowError):
                return np.fromiter(column.values, np.float64, len(self))
        return spelling.numbers(column.values, self._number_from_text)

    def _number_from_text(self, text: str) -> float:
        """JSON has no thousands separators, so a comma in a quoted number is not guessed at."""
        return np.inf if "," in text else spelling.read_number(text, ".")

    def times(self, path: str) -> Numbers | None:
        values = self.values(path)
        return spelling.times(values, lambda: None) if values else None

    def items(self, path: str) -> tuple[JsonRecords, Index]:
        """Give the objects in a field that holds one or a list, and the row that each came from."""
        if self._key_column(path):
            return _objects_in(self._decoded(path), self._shape_of(path))
        for inside, rest in self._steps(path):
            if inside._column(rest):
                return inside.items(rest)
        return JsonRecords([], Shape()), np.zeros(0, np.intp)

    def _key_column(self, key: str) -> Column | None:
        if (name := "." + key) not in self._columns:
            self._columns[name] = self._own_column(key)
        return self._columns[name]

    def _column(self, path: str) -> Column | None:
        if path not in self._columns:
            nested = (inside._column(rest) for inside, rest in self._steps(path))
            self._columns[path] = _first_of([self._key_column(path), *nested])
        return self._columns[path]

    def _steps(self, path: str) -> list[tuple[Records, str]]:
        """List each way to take one step along a path, with the rest of the path."""
        steps = []
        dot = 0
        while (dot := path.find(".", dot + 1)) > 0:
            steps += [(inside, path[dot + 1 :]) for inside in self._inside(path[:dot])]
        return steps

    def _inside(self, key: str) -> list[Records]:
        if key not in self._insides:
            insides = self._insides[key] = []
            if self._key_column(key):
                column, shape = self._decoded(key), self._shape_of(key)
                if any(map(is_object, column.types)):
                    insides.append(JsonRecords(column.values, shape))
                if list in column.types and shape.may_have("key") and shape.may_have("value"):
                    insides.append(_Attributes(len(self), *_objects_in(column, shape)))
        return self._insides[key]

    def _decoded(self, key: str) -> Column:
        """Give a field that some record has, with any JSON that it holds as text decoded."""
        column = self._key_column(key)
        assert column
        if str not in column.types:
            return column
        if key in self._decodings:
            return self._decodings[key]
        texts = {
            row: value.encode(errors="replace")
            for row, value in enumerate(column.values)
            if type(value) is str and value.lstrip().startswith(("{", "["))
        }
        values = _with_decoded(column.values, texts, self._shape_of(key))
        return self._decodings.setdefault(key, Column(values, set(map(type, values))))


class JsonRecords(Records):
    """JSON objects, of which only the fields that a format asks for are ever decoded."""

    def __init__(self, objects: list[Any], shape: Shape) -> None:
        super().__init__(len(objects))
        self.objects = objects
        self._shape = shape

    def take(self, rows: Index) -> JsonRecords:
        return JsonRecords(list(map(self.objects.__getitem__, rows.tolist())), self._shape)

    def _shape_of(self, key: str) -> Shape:
        return self._shape.child(key)

    def _column(self, path: str) -> Column | None:
        return super()._column(path) if self._shape.may_lead_to(path) else None

    def _own_column(self, key: str) -> Column | None:
        if not self._shape.may_have(key):
            return None
        column = Column.of(self._shape.pick(self.objects, key))
        if not column or msgspec.Raw not in column.types:
            return column
        raw = {row: text for row, text in enumerate(column.values) if type(text) is msgspec.Raw}
        return Column.of(_with_decoded(column.values, raw, self._shape_of(key)))


class _Attributes(Records):
    """OpenTelemetry's lists of keys and typed values, seen as one object a list."""

    _SCALARS = ("stringValue", "intValue", "doubleValue", "boolValue")

    def __init__(self, rows: int, pairs: JsonRecords, owner: Index) -> None:
        super().__init__(rows)
        self._pairs, self._owner = pairs, owner
        self._keys = pairs.labels("key")
        self._code_of = {name: code for code, name in enumerate(self._keys.names)}
        self._first_words = {name.partition(".")[0] for name in self._code_of}

    def _column(self, path: str) -> Column | None:
        return super()._column(path) if path.partition(".")[0] in self._first_words else None

    def _shape_of(self, key: str) -> Shape:
        return self._pairs._shape_of("value").child("stringValue")

    def _own_column(self, key: str) -> Column | None:
        if key not in self._code_of:
            return None
        rows = np.flatnonzero(self._keys.codes == self._code_of[key])
        pairs = self._pairs.take(rows)
        found = [pairs._column(f"value.{kind}") for kind in self._SCALARS]
        elements, holder = pairs.items("value.arrayValue.values")
        if texts := elements.values("stringValue"):
            lists: list[Any] = [None] * len(pairs)
            for row, text in zip(holder.tolist(), texts, strict=True):
                lists[row] = lists[row] or []
                lists[row].append(text)
            found.append(Column.of(lists))
        if not (column := _first_of(found) or pairs._column("value")):
            return None
        values = np.full(len(self), None, object)
        values[self._owner[rows]] = np.fromiter(column.values, object, len(rows))
        return Column.of(values.tolist())


def _with_decoded(values: list[Any], texts: dict[int, Any], shape: Shape) -> list[Any]:
    values = values.copy()
    for row, value in zip(texts, shape.decode(list(texts.values()))[0], strict=True):
        values[row] = value
    return values


def _objects_in(column: Column, shape: Shape) -> tuple[JsonRecords, Index]:
    objects, types = column
    rows = np.arange(len(objects))
    if list in types:
        lists: Sequence[list[Any]] = objects
        if len(types) > 1:
            lists = [value if type(value) is list else [value] for value in objects]
        rows = np.repeat(rows, np.fromiter(map(len, lists), np.intp, len(lists)))
        objects = list(chain.from_iterable(lists))
        types = set(map(type, objects))
    if not all(map(is_object, types)):
        kept = list(map(set(filter(is_object, types)).__contains__, map(type, objects)))
        objects, rows = list(compress(objects, kept)), rows[np.array(kept, np.bool_)]
    return JsonRecords(objects, shape), rows


def _first_of(columns: Sequence[Column | None]) -> Column | None:
    """Give each record the first value that it has among the columns."""
    found = [column for column in columns if column]
    if len(found) < 2:
        return found[0] if found else None
    rows = zip(*(column.values for column in found), strict=True)
    return Column.of([next((value for value in row if value is not None), None) for row in rows])
