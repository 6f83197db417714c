"""Parts to one log."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from cacheworth.logs.read import limits
from cacheworth.logs.read.labels import Hashes, Index
from cacheworth.logs.read.log import COLUMNS, Log, is_constant
from cacheworth.logs.read.names import Names
from cacheworth.logs.read.owners import in_use, unite
from cacheworth.logs.read.parts import PART_COLUMNS, Identity, Part
from cacheworth.logs.read.repeats import Columns, without_repeats
from cacheworth.logs.read.spelling import DAY_SECONDS
from cacheworth.logs.read.terms import LABELS, Problem, Service, SkippedFile

Name = TypeVar("Name", bound=Hashable)


class Merger:
    """Takes parts in the order of their files and lines."""

    def __init__(self, files: Sequence[str]) -> None:
        self.files = tuple(files)
        self.routes: dict[str, str] = {}
        self.problems: list[Problem] = []
        self._parts: list[Part] = []
        self._services: dict[Service, int] = {}
        self.skipped_files: list[SkippedFile] = []
        self._samples: list[dict[str, float]] = []
        self._skipped = self._rejected = 0

    def add(self, part: Part, file: int, lines_before: int) -> None:
        self._skipped += part.skipped
        self._rejected += part.rejected
        self.routes.update([part.route] if part.route else [])
        self.problems += [
            Problem(self.files[file], line and line + lines_before, cause)
            for line, cause in part.problems[: limits.PROBLEMS - len(self.problems)]
        ]
        if not part.rows:
            return
        columns = part.columns
        columns["file"] = np.int32(file)
        columns["line"] = columns["line"] + lines_before
        columns["service"] = _recoded(columns["service"], part.services, self._services)
        if part.samples:
            columns["sample"] = columns["sample"] + (columns["sample"] >= 0) * len(self._samples)
            self._samples += part.samples
        self._parts.append(part)

    def log(self, pause: Callable[[], None]) -> Log:
        """`pause` is called between steps, and may raise to stop them."""
        columns: Columns = {}
        duplicates, pages_missing = 0, False
        names = {label: self._unite(label) for label in LABELS}
        if self._parts:
            for name in PART_COLUMNS:
                columns[name] = self._joined(name)
                pause()
            place = columns["file"].astype(np.int64) << 40 | columns["line"]
            if (place[1:] < place[:-1]).any():
                _take(columns, np.argsort(place, kind="stable"))
            del place
            pages_missing = bool(columns["more_pages"].any() and not columns["last_page"].any())
            _end_periods(columns)
            keep = without_repeats(columns)
            pause()
            dropped = ~keep & ~columns["further"]
            self._skipped += int((dropped & columns["interim"]).sum())
            duplicates = int((dropped & ~columns["interim"]).sum())
            if not keep.all():
                _take(columns, np.flatnonzero(keep))
            columns["task"] = _numbered(columns["task"])
            for label in filter(names.get, LABELS):
                columns[label], names[label] = in_use(columns[label], names[label], label == "key")
            _place_notes(columns)
        order = {name: at for at, name in enumerate(self.files)}
        return Log.of(
            len(columns.get("line", ())),
            services=_in_use(columns, "service", tuple(self._services)),
            names=names,
            skipped_files=tuple(self.skipped_files),
            files=self.files,
            samples=tuple(self._samples),
            routes=tuple(self.routes.items()),
            duplicates=duplicates,
            rejected=self._rejected,
            skipped=self._skipped,
            pages_missing=pages_missing,
            problems=tuple(sorted(self.problems, key=lambda each: (order[each.file], each.line))),
            **{name: columns[name] for name in columns.keys() & COLUMNS},
        )

    def _unite(self, label: str) -> Names:
        parts = [part for part in self._parts if label in part.owners]
        if not parts:
            return Names.of(())
        recoded, names = unite([part.owners.pop(label) for part in parts])
        for part, codes in zip(parts, recoded, strict=True):
            part.columns[label] = codes[part.columns[label]]
        return names

    def _joined(self, name: str) -> NDArray[Any]:
        """One column of every part, which then let it go."""
        dtype, default = PART_COLUMNS[name]
        absent = dtype(default)
        pieces = [part.columns.pop(name, absent) for part in self._parts]
        rows = sum(part.rows for part in self._parts)
        if not any(isinstance(piece, np.ndarray) and piece.ndim for piece in pieces):
            distinct = np.unique(np.array(pieces, dtype))
            if len(distinct) == 1:
                return np.broadcast_to(distinct[0], rows)
        column = np.empty(rows, dtype)
        start = 0
        for part, piece in zip(self._parts, pieces, strict=True):
            column[start : start + part.rows] = piece
            start += part.rows
        return column


def _recoded[Name: Hashable](codes: Any, names: list[Name], table: dict[Name, int]) -> Any:
    """A part's codes as the log's. -1 stays -1."""
    return np.array([*(table.setdefault(name, len(table)) for name in names), -1], np.int32)[codes]


def _in_use[Name: Hashable](
    columns: Columns, name: str, table: tuple[Name, ...]
) -> tuple[Name, ...]:
    """The table without what only dropped rows used, with the column renumbered to suit."""
    if not table:
        return ()
    used = np.zeros(len(table) + 1, np.bool_)
    used[columns[name]] = True
    if not used[:-1].all():
        columns[name] = np.append(np.cumsum(used[:-1]) - 1, -1)[columns[name]]
    return tuple(entry for entry, kept in zip(table, used, strict=False) if kept)


def _take(columns: Columns, rows: Index) -> None:
    for name, column in columns.items():
        columns[name] = (
            np.broadcast_to(column[0], len(rows)) if is_constant(column) else column[rows]
        )


def _numbered(hashes: Hashes) -> NDArray[np.int32]:
    """Codes from 0 for hashes, and -1 for none."""
    if is_constant(hashes):
        return np.broadcast_to(np.int32(0 if hashes[0] else -1), len(hashes))
    # Neighbours are mostly equal, so only the start of each run is sorted.
    starts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
    distinct, codes = np.unique(hashes[starts], return_inverse=True)
    codes = (codes - (distinct[0] == 0)).astype(np.int32)
    return np.repeat(codes, np.diff(starts, append=len(hashes)))


def _end_periods(columns: Columns) -> None:
    """An export that gives only starts is daily if they are all at midnight, and else hourly."""
    open_ended = (columns["identity"] >= Identity.TABLE_ROW) & np.isnan(columns["period_end"])
    if open_ended.any():
        time, file = columns["time"], columns["file"]
        hourly = np.isin(file, np.unique(file[open_ended & (time % DAY_SECONDS != 0)]))
        end = time + np.where(hourly, 3600, DAY_SECONDS)
        columns["period_end"] = np.where(open_ended, end, columns["period_end"])


def _place_notes(columns: Columns) -> None:
    """A note has no model: it goes with its task's last call, or else with the call before it."""
    note = columns["note"]
    if not note.any() or note.all():
        return
    notes, calls, task = np.flatnonzero(note), np.flatnonzero(~note), columns["task"]
    last_call = np.full(task.max() + 2, -1)
    last_call[task[calls]] = calls
    last_call[-1] = -1
    source = last_call[task[notes]]
    source = np.where(source < 0, calls[np.maximum(calls.searchsorted(notes) - 1, 0)], source)
    service, time = columns["service"].copy(), columns["time"].copy()
    service[notes] = service[source]
    time[notes] = np.where(np.isnan(time[notes]), time[source], time[notes])
    columns |= {"service": service, "time": time}
