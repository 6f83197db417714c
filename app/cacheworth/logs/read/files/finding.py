"""Which files the user means."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from cacheworth.errors import InputError

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".xlsx")


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def find_files(paths: Iterable[Path | str]) -> list[Path]:
    """Each file once: those named, whatever their suffix, and the logs in those folders."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        try:
            if not (path.is_dir() or path.is_file()):
                raise InputError(f"There is no file or folder at {path}.")
            files = sorted(_logs_in(path)) if path.is_dir() else [path]
        except OSError as error:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
        if not files:
            raise InputError(f"{path} holds no {', '.join(SUFFIXES)} file, gzipped or not.")
        for file in files:
            found.setdefault(file.resolve(), file)
    if not found:
        raise InputError("Choose a log file or a folder of them.")
    return list(found.values())


def _logs_in(folder: Path) -> Iterator[Path]:
    def fail(error: OSError) -> None:
        raise error

    for parent, _, names in os.walk(folder, onerror=fail):
        for name in names:
            path = Path(parent, name)
            # Excel and macOS leave companions with the suffix of the file that they describe.
            if suffix_of(path) in SUFFIXES and not name.startswith((".", "~$")) and path.is_file():
                yield path
