"""The unit of work: a file, or a run of lines in a large one, read into parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from cacheworth.errors import InputError
from cacheworth.logs.formats import ROUTES, plain
from cacheworth.logs.read.files.csv_files import csv_sheet
from cacheworth.logs.read.files.finding import JSON_SUFFIXES, TABLE_SUFFIXES, suffix_of
from cacheworth.logs.read.files.json_files import is_json, json_blocks
from cacheworth.logs.read.files.source import CHUNK_BYTES, TOO_LONG, TOO_LONG_CAUSE, Source
from cacheworth.logs.read.files.tables import read_sheet
from cacheworth.logs.read.files.workbooks import ZIP_MAGIC, workbook_sheets
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.parts import Part
from cacheworth.logs.read.recognition import Recogniser
from cacheworth.logs.read.records import JsonRecords
from cacheworth.logs.read.route import Route


@dataclass(frozen=True)
class Piece:
    number: int
    file: int
    path: Path
    start: int = 0
    end: int | None = None


@dataclass
class Report:
    """What has come of a piece since its last report."""

    piece: int
    parts: list[Part]
    done_bytes: int
    lines: int = 0
    finished: bool = False
    error: InputError | None = None
    """Why the whole file is of no use."""


def chosen_route(name: str | None, mapping: ColumnMapping) -> Route | None:
    if name is not None and name not in ROUTES:
        raise InputError(f"There is no route {name}. The routes are: {', '.join(ROUTES)}.")
    route = ROUTES[name] if name else None
    inclusive = mapping.input_includes_cache
    if route in (plain.INCLUSIVE, plain.EXCLUSIVE):
        inclusive = route is plain.INCLUSIVE
    elif route:
        return route
    return None if inclusive is None else plain.mapped(mapping.columns, inclusive)


class PieceReader:
    def __init__(self, route: str | None, mapping: ColumnMapping) -> None:
        self._mapping = mapping
        self._recogniser = Recogniser(chosen_route(route, mapping))
        self._lines = self._json_bytes = 0

    def read(self, piece: Piece) -> Iterator[Report]:
        source = Source(piece.path, piece.start, piece.end)
        report = Report(piece.number, [], 0)
        self._lines = self._json_bytes = 0
        try:
            for part in self._parts(source):
                # A JSON document is loaded long before it has been read.
                done_bytes = min(source.done_bytes, self._json_bytes or source.done_bytes)
                if done_bytes > report.done_bytes + CHUNK_BYTES // 4 or len(report.parts) > 30:
                    if report.parts:
                        yield report
                    report = Report(piece.number, [], done_bytes)
                if part.route or part.skipped or part.rejected:
                    report.parts.append(part)
        except InputError as error:
            report.error = error
        except OSError as error:
            report.error = InputError(f"It cannot be read: {error.strerror}.")
        except MemoryError:
            report.error = InputError("There is not enough memory to read it.")
        if source.damaged:
            report.parts.append(Part.of_problems({0: "The compressed data is cut off or damaged."}))
        report.lines, report.done_bytes, report.finished = self._lines, source.done_bytes, True
        yield report

    def _parts(self, source: Source) -> Iterator[Part]:
        chunks = source.chunks()
        head = next(chunks, b"")
        known_lines = source.start > 0 or source.end is not None
        suffix = suffix_of(source.path)
        if known_lines or (
            not head.startswith(ZIP_MAGIC)
            and (suffix in JSON_SUFFIXES or (suffix not in TABLE_SUFFIXES and is_json(head)))
        ):
            for texts, lines in json_blocks(head, chunks, known_lines):
                self._lines = int(lines[-1])
                self._json_bytes += sum(map(len, texts))
                for part in self._recogniser.read_json(JsonRecords(texts)):
                    part.problems = [
                        (at, TOO_LONG_CAUSE if texts[at] == TOO_LONG else cause)
                        for at, cause in part.problems
                    ]
                    yield part.place(lines)
        elif head.startswith(ZIP_MAGIC):
            yield from self._workbook(source)
        elif head.strip():
            sheet = csv_sheet(source, head)
            yield from read_sheet(sheet, str(source.path), self._mapping, self._recogniser)

    def _workbook(self, source: Source) -> Iterator[Part]:
        """Sheets of notes and pivot tables are passed over if another sheet is usage."""
        passed_over: list[InputError] = []
        read_one = False
        for sheet in workbook_sheets(source):
            try:
                yield from read_sheet(sheet, str(source.path), self._mapping, self._recogniser)
                read_one = True
            except InputError as error:
                if isinstance(error, NeedsMapping) and error.question != "columns":
                    raise
                passed_over.append(error)
        if passed_over and not read_one:
            raise max(passed_over, key=lambda error: len(getattr(error, "headers", ())))
