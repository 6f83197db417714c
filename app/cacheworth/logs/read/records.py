"""A block of records, seen a column at a time, whether it came from JSON or a table.

A path names a field: `usage.input_tokens`. A `>` marks a field that is JSON in its own right,
as an object, a list or a string: `metadata>usage.input_tokens`, or `results>` for the field.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache, reduce
from itertools import repeat
from operator import iadd, is_not
from typing import Any, Union

import msgspec
import numpy as np
from msgspec.structs import astuple

from cacheworth.logs.read import spelling
from cacheworth.logs.read.labels import Index, Labels, Mask
from cacheworth.logs.read.spelling import Numbers

BLOCK_ROWS = 4096

Text = bytes | msgspec.Raw
NOT_JSON = (msgspec.DecodeError, ValueError, RecursionError)

split_list = msgspec.json.Decoder(list[msgspec.Raw]).decode


class Records(ABC):
    """What a route reads from."""

    def __init__(self) -> None:
        self._embedded: dict[str, JsonRecords] = {}
        self._labels: dict[str, Labels] = {}

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def _column(self, path: str) -> Sequence[Any] | None: ...

    def _load(self, paths: set[str]) -> None:  # noqa: B027
        """Only JSON has anything to prepare."""

    def load(self, paths: Iterable[str]) -> None:
        """Say which paths will be asked for, so that they are decoded together."""
        parts = [path.partition(">") for path in paths]
        self._load({outer + mark for outer, mark, _ in parts})
        for field in {outer for outer, _, inner in parts if inner}:
            self._inside(field).load(inner for outer, _, inner in parts if outer == field and inner)

    def values(self, path: str) -> Sequence[Any] | None:
        """The field of each record, None where absent. None alone if no record has it."""
        outer, _, inner = path.partition(">")
        return self._inside(outer).values(inner) if inner else self._column(path)

    def has(self, *paths: str) -> Mask:
        """The records that have any of these fields."""
        found = np.zeros(len(self), np.bool_)
        for values in filter(None, map(self.values, paths)):
            found |= all(values) or np.frombuffer(bytes(map(is_not, values, repeat(None))), bool)
        return found

    def labels(self, path: str) -> Labels:
        if path not in self._labels:
            values = self.values(path)
            self._labels[path] = Labels.of(values) if values else Labels.same("", len(self))
        return self._labels[path]

    def numbers(self, path: str) -> Numbers | None:
        values = self.values(path)
        return spelling.numbers(values, _json_number) if values else None

    def times(self, path: str) -> Numbers | None:
        values = self.values(path)
        return spelling.times(values, lambda: None) if values else None

    def items(self, path: str) -> tuple[JsonRecords, Index]:
        """The objects in a `field>`, one or a list, and the row that each came from."""
        texts: list[Text] = []
        rows: list[int] = []
        for row, value in enumerate(self.values(path) or ()):
            if value is None:
                continue
            text = _unquoted(value)
            if text.startswith(b"["):
                try:
                    found = split_list(text)
                except NOT_JSON:
                    continue
                texts += found
                rows += [row] * len(found)
            elif text.startswith(b"{"):
                texts.append(text)
                rows.append(row)
        return JsonRecords(texts, path), np.array(rows, np.intp)

    def _inside(self, field: str) -> JsonRecords:
        if field not in self._embedded:
            values = self.values(field + ">") or [None] * len(self)
            texts = [b"{}" if value is None else _unquoted(value) for value in values]
            self._embedded[field] = JsonRecords(texts, field)
        return self._embedded[field]


def _json_number(text: str) -> float:
    """A number in quotes. JSON has no thousands separators, so a comma is not guessed at."""
    return np.inf if "," in text else spelling.read_number(text, ".")


def _unquoted(value: Any) -> bytes:
    text = bytes(value) if isinstance(value, msgspec.Raw) else str(value).encode()
    if text.startswith(b'"'):
        with suppress(*NOT_JSON):
            text = json.loads(text).encode(errors="replace")
    return text.lstrip()


class _Schema:
    """A decoder for just these paths. It accepts any type anywhere: routes judge the values."""

    def __init__(self, paths: frozenset[str]) -> None:
        self.paths = paths
        below: dict[str, set[str]] = {}
        for path in sorted(paths):
            key, _, rest = path.partition(".")
            below.setdefault(key, set()).update([rest] if rest else [])
        self.children = {key: _schema(frozenset(rest)) for key, rest in below.items() if rest}
        self.slots = {key: slot for slot, key in enumerate(below)}
        fields = [
            (f"f{slot}", self._type(key), msgspec.field(default=None, name=key.removesuffix(">")))
            for key, slot in self.slots.items()
        ]
        self.type = msgspec.defstruct("Record", fields, gc=False)
        self.empty = self.type()

    def _type(self, key: str) -> Any:
        if key in self.children:
            return Union[self.children[key].type, list[Any], str, float, bool, None]  # noqa: UP007
        return msgspec.Raw if key.endswith(">") else Any


_schema = lru_cache(maxsize=256)(_Schema)

# The paths that the last block at each place needed: the next is most likely decoded just once.
_recent_paths: dict[str, frozenset[str]] = {}


class JsonRecords(Records):
    """JSON objects, of which only the fields that routes ask for are ever decoded."""

    def __init__(self, texts: Sequence[Text], place: str = "") -> None:
        super().__init__()
        self.texts = texts
        self.faults: dict[int, str] = {}
        """Why a text is not a JSON object, by row. Such a row has no fields."""
        self._place = place
        self._schema = _schema(frozenset())
        self._objects: list[Any] = []
        self._fields: dict[str, tuple[_Schema, list[Any]] | None] = {}

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, rows: Index) -> JsonRecords:
        if len(rows) == len(self):
            return self
        chosen = rows.tolist()
        taken = JsonRecords([self.texts[row] for row in chosen], self._place)
        if self._objects:
            taken._schema, taken._objects = self._schema, [self._objects[row] for row in chosen]
        return taken

    def _load(self, paths: set[str]) -> None:
        if paths <= self._schema.paths:
            return
        wanted = self._schema.paths | paths
        recent = _recent_paths.get(self._place, frozenset())
        try:
            self._schema = _schema(wanted | recent)
        except ValueError:  # A user's column is a field that a route reads as JSON, or the reverse.
            self._schema = _schema(frozenset(paths))
        _recent_paths[self._place] = self._schema.paths
        self._objects, self._fields = [], {}
        decode = msgspec.json.Decoder(self._schema.type).decode
        remaining = iter(self.texts)
        while len(self._objects) < len(self):
            try:
                self._objects.extend(map(decode, remaining))
            except NOT_JSON:
                self._objects.append(self._second_try(decode, len(self._objects)))

    def _second_try(self, decode: Any, row: int) -> Any:
        """Server-sent events, and what Python and JavaScript write that strict JSON forbids."""
        text = bytes(self.texts[row]).removeprefix(b"\xef\xbb\xbf").strip()
        text = text.removeprefix(b"data:").lstrip().removesuffix(b",")
        if (
            not text
            or text == b"[DONE]"
            or text.startswith((b"event:", b": ", b"#", b"//", b"```"))
        ):
            return self._schema.empty
        with suppress(*NOT_JSON):
            return decode(text)
        try:
            lenient = json.loads(text.decode(errors="replace"), parse_constant=_constant)
            return decode(json.dumps(lenient, ensure_ascii=False).encode(errors="replace"))
        except RecursionError:
            self.faults[row] = "The JSON is nested too deeply."
        except msgspec.ValidationError:
            self.faults[row] = "This is JSON, but not an object."
        except NOT_JSON:
            self.faults[row] = "This is not valid JSON; it may be cut off."
        return self._schema.empty

    def _column(self, path: str) -> Sequence[Any] | None:
        self._load({path})
        return self._decoded(path)

    def _decoded(self, path: str) -> list[Any] | None:
        parent, _, key = path.rpartition(".")
        if parent not in self._fields:
            self._fields[parent] = self._flattened(parent)
        if (found := self._fields[parent]) is None:
            return None
        schema, fields = found
        values = fields[schema.slots[key] :: len(schema.slots)]
        absent = values[0] is None and values[-1] is None and values.count(None) == len(values)
        return None if absent else values

    def _flattened(self, path: str) -> tuple[_Schema, list[Any]] | None:
        """Every field of every object at a path, in one list: a column is then a slice."""
        objects = self._decoded(path) if path else self._objects
        if not objects:
            return None
        schema = self._schema
        for key in filter(None, path.split(".")):
            schema = schema.children[key]
        try:
            return schema, reduce(iadd, map(astuple, objects), [])
        except TypeError:
            objects = [each if type(each) is schema.type else schema.empty for each in objects]
            return schema, reduce(iadd, map(astuple, objects), [])


def _constant(name: str) -> str | None:
    """NaN is how pandas writes an absent value; Infinity stays, to be rejected as a count."""
    return None if name == "NaN" else name
