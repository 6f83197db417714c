"""Files and folders to one log."""

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from cacheworth.errors import InputError
from cacheworth.logs.read import limits
from cacheworth.logs.read.files.finding import find_files, suffix_of
from cacheworth.logs.read.files.json_files import cuts
from cacheworth.logs.read.files.source import CHUNK_BYTES
from cacheworth.logs.read.files.tables import unmapped
from cacheworth.logs.read.log import Log
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.merging import Merger
from cacheworth.logs.read.parts import Part
from cacheworth.logs.read.pieces import Piece, PieceReader, Report, chosen_route
from cacheworth.logs.read.terms import SkippedFile
from cacheworth.logs.read.workers import reports_from_workers

# Below this much JSON, or work to match, starting workers takes longer than reading.
WORKERS_FROM_BYTES = 24 * limits.MEGABYTE
_WORK_A_BYTE = {".csv": 6, ".tsv": 6, ".xlsx": 50, ".gz": 30}
_WORK_A_FILE_BYTES = 200_000


class Cancelled(Exception):
    """Reading stopped because the caller asked."""


def read_logs(
    paths: Iterable[Path | str],
    route: str | None = None,
    mapping: ColumnMapping | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancelled: Callable[[], bool] | None = None,
) -> Log:
    """Read files and folders into one log, in worker processes if they are large.

    `route` is a key of `cacheworth.logs.formats.ROUTES` (each has a `name`, `title` and `rule`)
    and overrides recognition. `progress` gets bytes done and bytes in all. Once `cancelled`
    returns true, this raises `Cancelled`. A bad line is a problem in the log, which has no rows
    if every record was rejected. `InputError` means that no record was recognised, and
    `NeedsMapping` that a table needs the user's answer.
    """

    def stop_if_cancelled() -> None:
        if cancelled and cancelled():
            raise Cancelled

    mapping = mapping or ColumnMapping()
    chosen_route(route, mapping)  # Refuses a name that is no route's or field's.
    files = find_files(paths)
    sizes = [_size_bytes(file) for file in files]
    pieces = _pieces(files, sizes)
    work = sum(map(_work_bytes, files, sizes, strict=False))
    read = _reports_here if work < WORKERS_FROM_BYTES else reports_from_workers

    results = [Report(piece.number, [], 0) for piece in pieces]
    done_bytes, total_bytes = 0, sum(sizes)
    with closing(read(pieces, route, mapping)) as reports:
        for report in reports:
            stop_if_cancelled()
            if report is None:
                continue
            if isinstance(report.error, NeedsMapping) and _is_usage(report.error):
                raise report.error
            earlier = results[report.piece]
            done_bytes += report.done_bytes - earlier.done_bytes
            report.parts[:0] = earlier.parts
            results[report.piece] = report
            if progress:
                progress(min(done_bytes, total_bytes), total_bytes)

    log = _merged(files, pieces, results, mapping).log(stop_if_cancelled)
    if route and route not in dict(log.routes):
        raise InputError(f"No record has the counters of the route {route}.")
    if progress:
        progress(total_bytes, total_bytes)
    return log


def _size_bytes(file: Path) -> int:
    with suppress(OSError):  # Reading it will say why.
        return file.stat().st_size
    return 0


def _work_bytes(file: Path, size_bytes: int) -> int:
    weight = _WORK_A_BYTE.get(file.suffix.lower(), 1)
    return _WORK_A_FILE_BYTES + size_bytes * max(weight, _WORK_A_BYTE.get(suffix_of(file), 1))


def _pieces(files: Sequence[Path], sizes: Sequence[int]) -> list[Piece]:
    pieces: list[Piece] = []
    for file, (path, size_bytes) in enumerate(zip(files, sizes, strict=True)):
        offsets: list[int] = []
        with suppress(OSError):
            offsets = cuts(path, size_bytes) if size_bytes > 2 * CHUNK_BYTES else []
        for start, end in zip([0, *offsets], [*offsets, None], strict=True):
            pieces.append(Piece(len(pieces), file, path, start, end))
    return pieces


def _reports_here(
    pieces: Sequence[Piece], route: str | None, mapping: ColumnMapping
) -> Generator[Report | None]:
    reader = PieceReader(route, mapping)
    for piece in pieces:
        yield from reader.read(piece)


def _is_usage(question: NeedsMapping) -> bool:
    """A folder may hold a table about something else, which must not hold up its logs."""
    return question.question != "columns" or "token" in " ".join(question.headers).lower()


def _merged(
    files: Sequence[Path],
    pieces: Sequence[Piece],
    results: Sequence[Report],
    mapping: ColumnMapping,
) -> Merger:
    merger = Merger([str(file) for file in files])
    questions: list[NeedsMapping] = []
    lines_before = 0
    for piece, result in zip(pieces, results, strict=True):
        lines_before = lines_before if piece.start else 0
        if isinstance(result.error, NeedsMapping):
            questions.append(result.error)
        if result.error:
            cause = str(result.error).removeprefix(f"{piece.path}: ")
            merger.skipped_files.append(SkippedFile(str(piece.path), cause))
            result.parts = [Part.of_problems({0: cause})]
        for part in result.parts:
            if part.strange_paths and not questions:
                questions.append(unmapped(str(piece.path), part.strange_paths, mapping))
            merger.add(part, piece.file, lines_before)
        lines_before += result.lines
    if merger.routes:
        return merger
    if questions:
        raise questions[0]
    if merger.problems:
        file, line, cause = merger.problems[0]
        raise InputError(f"{file}{f', line {line}' if line else ''}: {cause}")
    where = files[0] if len(files) == 1 else f"these {len(files):,} files"
    raise InputError(f"There is no usage record in {where}.")
