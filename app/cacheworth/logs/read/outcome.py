"""Accounts for the files and lines that gave no rows."""

from collections.abc import Collection, Sequence

from cacheworth.errors import InputError
from cacheworth.logs.read.extract import Extract
from cacheworth.logs.read.files.finding import LogFile
from cacheworth.logs.read.files.tables import unmapped
from cacheworth.logs.read.mapping import ColumnMapping, NeedsMapping
from cacheworth.logs.read.terms import Problem, SkippedFile
from cacheworth.logs.records import limits
from cacheworth.logs.records.calls import LINE_BITS


def refuse_if_unread(
    extract: Extract, files: Sequence[LogFile], route: str | None, mapping: ColumnMapping
) -> None:
    """If no record was recognised, raise whatever will help the user most."""
    if extract.rules and len(extract.failures) < len(files):
        if route and route not in extract.rules:
            raise InputError(f"No record has the counters of the route {route}.")
        return
    for number, fields in extract.unknown_fields.items():
        raise unmapped(files[number].path, fields, mapping)
    for number, failure in extract.failures.items():
        if isinstance(failure, NeedsMapping) and files[number].expected:
            raise failure
    for file, line, cause in problems_of(extract, files, used=())[0]:
        raise InputError(f"{file}{f', line {line}' if line else ''}: {cause}")
    where = files[0].path if len(files) == 1 else f"these {len(files):,} files"
    if not any(file.size_bytes for file in files):
        raise InputError(f"There is nothing in {where}.")
    raise InputError(f"Cacheworth found no token counts that it can read in {where}.")


def problems_of(
    extract: Extract, files: Sequence[LogFile], used: Collection[int]
) -> tuple[list[Problem], int]:
    """List the first problems, and count them all. `used` holds the files that gave rows."""

    def lines_count(number: int) -> bool:
        """A stray file that was never meant as a log has no bad lines."""
        return number not in extract.failures and (number in used or files[number].expected)

    failed = [number for number in extract.failures if files[number].expected]
    found = [(number << LINE_BITS, _failure(extract, files, number)) for number in failed]
    found += [problem for problem in extract.problems if lines_count(problem[0] >> LINE_BITS)]
    problems = [
        Problem(files[place >> LINE_BITS].path, place % 2**LINE_BITS, cause)
        for place, cause in sorted(found[: limits.PROBLEMS])
    ]
    lost = sum(count for number, count in extract.rejected.items() if lines_count(number))
    return problems, lost + len(failed)


def unused_files(
    extract: Extract, files: Sequence[LogFile], used: Collection[int]
) -> list[SkippedFile]:
    """Say of each file that gave no rows why it gave none."""

    def cause(number: int) -> str:
        if number in extract.failures:
            return _failure(extract, files, number)
        if lost := extract.rejected[number]:
            return f"None of its records could be used: {lost:,} rejected."
        return "No request was found in it." if files[number].size_bytes else "It is empty."

    return [SkippedFile(file.path, cause(n)) for n, file in enumerate(files) if n not in used]


def _failure(extract: Extract, files: Sequence[LogFile], number: int) -> str:
    return str(extract.failures[number]).removeprefix(f"{files[number].path}: ")
