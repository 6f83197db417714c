"""What a process sends back after reading its share of the files."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.read.buckets import settle
from cacheworth.logs.read.rows import Rows, rows_of, usable_calls
from cacheworth.logs.read.terms import Service
from cacheworth.logs.records import limits
from cacheworth.logs.records.calls import LINE_BITS, Calls
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.labels import Index


@dataclass
class Extract:
    """The rows that some chunks gave, and an account of everything else in them."""

    rows: list[Rows] = field(default_factory=list)
    unlinked: list[tuple[str, Calls]] = field(default_factory=list)
    """Calls that cannot become rows until their format has seen the rest of the log."""
    rules: dict[str, str] = field(default_factory=dict)
    """The rule of each format that was met, by its name."""
    skipped: int = 0
    duplicates: int = 0
    rejected: Counter[int] = field(default_factory=Counter)
    """How many records each file lost."""
    problems: list[tuple[int, str]] = field(default_factory=list)
    """The place and cause of the first records that were lost. Line 0 is the whole file."""
    failures: dict[int, InputError] = field(default_factory=dict)
    """Why a whole file is of no use."""
    unknown_fields: dict[int, tuple[str, ...]] = field(default_factory=dict)
    """The fields of one record, by its file, that has token counts in no known format."""
    lines: Counter[int] = field(default_factory=Counter)
    """How many lines of each file were read."""

    def reject(self, causes: dict[int, str], places: Index) -> None:
        """Count some records as lost. `causes` is keyed by their rows in `places`."""
        lost = places[list(causes)].tolist()
        self.rejected.update(place >> LINE_BITS for place in lost)
        room = limits.PROBLEMS - len(self.problems)
        self.problems += sorted(zip(lost, causes.values(), strict=True))[:room]

    def add_calls(self, calls: Calls, log_format: Format, sampled: Counter[Service]) -> None:
        """Check finished calls, and keep the sound ones as rows."""
        settle(calls, log_format)
        keep, skipped, causes = usable_calls(calls)
        self.skipped += skipped
        self.reject(causes, calls.place)
        self.duplicates += int((keep & calls.flag("repeat")).sum())
        keep &= ~calls.flag("repeat")
        if keep.any():
            calls = calls if keep.all() else calls.take(np.flatnonzero(keep))
            self.rows.append(rows_of(calls, log_format.name, sampled))

    def add(self, later: Extract) -> None:
        """Append an extract of later chunks. Its lines count on from where each file had got to."""
        for file in later.lines.keys() & self.lines.keys():
            later._move_down(file, self.lines[file])
        self.rows += later.rows
        self.unlinked += later.unlinked
        self.rules |= later.rules
        self.skipped += later.skipped
        self.duplicates += later.duplicates
        self.rejected.update(later.rejected)
        self.problems += later.problems[: limits.PROBLEMS - len(self.problems)]
        self.failures |= later.failures
        self.unknown_fields = self.unknown_fields or later.unknown_fields
        self.lines.update(later.lines)

    def _move_down(self, file: int, lines: int) -> None:
        blocks: list[Rows | Calls] = [*self.rows, *(calls for _, calls in self.unlinked)]
        for block in blocks:
            block.place = block.place + lines * (block.place >> LINE_BITS == file)
        self.problems = [
            (place + lines * (place >> LINE_BITS == file and place > file << LINE_BITS), cause)
            for place, cause in self.problems
        ]
