"""Records as columns named for what they mean, on their way to buckets."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np

from cacheworth.logs.read import limits, terms
from cacheworth.logs.read.labels import Ids, Index, Labels, Mask, as_ids
from cacheworth.logs.read.records import Records
from cacheworth.logs.read.spelling import Numbers

Fields = Mapping[str, str | tuple[str, ...]]
"""Where a route keeps each meaning. Several paths are aliases: they are never added."""

# A meaning is a count unless it is `id`, is listed here or ends in `_label`.
TIMES = {"time", "period_end", "first_token_time", "end_time"}
AMOUNTS = {"billed", "upstream_billed", "other_charges"}
AMOUNTS |= {
    "first_token_seconds",
    "request_seconds",
    "task_seconds",
    "first_token_ms",
    "request_ms",
}
LABELS = {
    "model",
    "provider",
    "tier",
    "speed",
    "region",
    "task",
    *terms.LABELS,
    "key_alias",
    "accepted",
}


def aliases(paths: str | tuple[str, ...]) -> tuple[str, ...]:
    return (paths,) if isinstance(paths, str) else paths


def paths_of(fields: Fields) -> list[str]:
    return [path for paths in fields.values() for path in aliases(paths)]


def under(prefixes: Iterable[str], fields: Fields) -> Fields:
    """The same fields inside each of some other objects."""
    return {
        meaning: tuple(prefix + path for prefix in prefixes for path in aliases(paths))
        for meaning, paths in fields.items()
    }


def is_count(meaning: str) -> bool:
    return not (meaning == "id" or meaning in TIMES | AMOUNTS or _is_label(meaning))


def _is_label(meaning: str) -> bool:
    return meaning in LABELS or meaning.endswith("_label")


def zero_if_absent(values: Numbers) -> Numbers:
    return np.where(np.isnan(values), 0, values)


class Calls:
    """A block's calls. `calls["read"]` is a column of numbers with NaN for absent, so that
    arithmetic on an unknown count stays unknown."""

    def __init__(self, position: Index) -> None:
        self.position = position
        """Which of the block's lines each call came from."""
        self.numbers: dict[str, Numbers] = {}
        self.labels: dict[str, Labels] = {}
        self.flags: dict[str, Mask] = {}
        self.ids: Ids = np.zeros(len(position), "S8")
        self.originals: dict[str, Numbers] = {}
        """The counters as the file has them, by path."""
        self.causes: dict[int, str] = {}
        """Why a call is rejected, by row."""
        self._doubts: list[tuple[str, Mask, str]] = []
        self._absent = np.broadcast_to(np.nan, len(position))

    def __len__(self) -> int:
        return len(self.position)

    def __getitem__(self, meaning: str) -> Numbers:
        return self.numbers.get(meaning, self._absent)

    def __setitem__(self, meaning: str, values: Numbers) -> None:
        self.numbers[meaning] = values

    def known(self, meaning: str) -> Mask:
        return ~np.isnan(self[meaning])

    def put(self, meaning: str, rows: Mask, values: Numbers | float) -> None:
        if rows.any():
            self[meaning] = np.where(rows, values, self[meaning])

    def fill(self, meaning: str, values: Numbers | float, rows: Mask | bool = True) -> None:
        """Supply what is absent, and leave what the record says."""
        self.put(meaning, np.isnan(self[meaning]) & rows, values)

    def label(self, meaning: str) -> Labels:
        return self.labels.get(meaning) or Labels.same("", len(self))

    def relabel(self, meaning: str, rows: Mask, name: str) -> None:
        self.labels[meaning] = self.label(meaning).replace(rows, name)

    def flag(self, name: str) -> Mask:
        return self.flags.get(name, np.zeros(len(self), np.bool_))

    def mark(self, name: str, rows: Mask | bool = True) -> None:
        self.flags[name] = self.flag(name) | rows

    def reject(self, rows: Mask, cause: str, *values: Numbers) -> None:
        """Reject rows. Each `{}` of the cause takes that row's number from `values`."""
        for row in np.flatnonzero(rows).tolist():
            if row not in self.causes:
                self.causes[row] = cause.format(*(f"{each[row]:,.15g}" for each in values))

    def take(self, rows: Index) -> Calls:
        taken = Calls(self.position[rows])
        taken.numbers = {name: values[rows] for name, values in self.numbers.items()}
        taken.originals = {name: values[rows] for name, values in self.originals.items()}
        taken.flags = {name: values[rows] for name, values in self.flags.items()}
        taken.labels = {name: values.take(rows) for name, values in self.labels.items()}
        taken.ids = self.ids[rows]
        taken._doubts = [(meaning, bad[rows], cause) for meaning, bad, cause in self._doubts]
        for row in np.flatnonzero(np.isin(rows, list(self.causes))).tolist() if self.causes else ():
            taken.causes[row] = self.causes[int(rows[row])]
        return taken

    def read(self, records: Records, fields: Fields) -> None:
        """Add the records' fields. What an envelope has said already stands, but for the model."""
        records.load(paths_of(fields))
        for meaning, paths in fields.items():
            for path in aliases(paths):
                if meaning == "id":
                    self._read_id(records, path)
                elif _is_label(meaning):
                    self._read_label(records, meaning, path)
                elif meaning in TIMES:
                    self._read_first(meaning, path, partial(records.times, path), "a date or time")
                elif meaning in AMOUNTS:
                    self._read_first(meaning, path, partial(records.numbers, path), "an amount")
                else:
                    self._read_count(records, meaning, path)

    def reject_unreadable(self) -> None:
        """Reject a time or an amount that made no sense, unless another field has supplied it."""
        while self._doubts:
            meaning, rows, cause = self._doubts.pop(0)
            self.reject(rows & ~self.known(meaning), cause)

    def _read_id(self, records: Records, path: str) -> None:
        if values := records.values(path):
            given = self.ids != b""
            self.ids = np.where(given, self.ids, as_ids(values)) if given.any() else as_ids(values)

    def _read_label(self, records: Records, meaning: str, path: str) -> None:
        found = records.labels(path)
        if not any(found.names):
            return
        if said := self.labels.get(meaning):
            found = found.otherwise(said) if meaning == "model" else said.otherwise(found)
        self.labels[meaning] = found

    def _read_first(
        self, meaning: str, path: str, read: Callable[[], Numbers | None], expected: str
    ) -> None:
        wanted = np.isnan(self[meaning])
        if wanted.any() and (values := read()) is not None:
            bad = wanted & (np.isinf(values) | (values < 0) | (values > limits.COUNT))
            if bad.any():
                self._doubts.append((meaning, bad, f"{_named(path)} is not {expected}."))
            self.put(meaning, wanted & ~bad, values)

    def _read_count(self, records: Records, meaning: str, path: str) -> None:
        values = records.numbers(path)
        if values is None:
            return
        bad = (values < 0) | (values > limits.COUNT) | (np.floor(values) < values)
        if bad.any():
            self.reject(np.isinf(values), f"{_named(path)} is not a number.")
            self.reject(bad, f"{_named(path)} is {{}}, which cannot be a count.", values)
            values = np.where(bad, np.nan, values)
        self.originals[path.replace(">", ".")] = values
        if meaning in self.numbers:
            # An alias left at its default of zero yields to one that was filled in.
            earlier = self[meaning]
            self.reject(
                (earlier > 0) & (values > 0) & (earlier != values),
                f"{_named(path)} is {{}}, but another name for the same count has {{}}.",
                values,
                earlier,
            )
            values = np.fmax(earlier, values)
        self[meaning] = values


def _named(path: str) -> str:
    return path.replace(">", ".").replace("{", "{{").replace("}", "}}")
