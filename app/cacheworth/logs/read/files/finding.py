"""Finds the files that the user means, and says why any other in a folder is passed over."""

import glob
import os
import re
import stat
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cacheworth.errors import InputError
from cacheworth.logs.read.terms import SkippedFile
from cacheworth.storage.files import failure_cause

JSON_SUFFIXES = ("jsonl", "ndjson", "json")
TABLE_SUFFIXES = ("csv", "tsv", "xlsx")

# Rotation and compression add to a name: usage.jsonl.2.gz, usage.csv-20261215.
_LOG_NAME = re.compile(rf"\.({'|'.join((*JSON_SUFFIXES, *TABLE_SUFFIXES))})(?:[._-].*)?$")
_COMPRESSED = re.compile(r"\.(gz|gzip|zst|zstd|bz2|xz)$")
_OTHER_SUFFIX = re.compile(r"\.(?!log$)([a-z][a-z\d]{0,7})$")
_ARCHIVES = ("zip", "tar", "tgz", "rar")
_TOOL_FOLDERS = (".git", ".venv", "node_modules", "__MACOSX")


class LogFile(NamedTuple):
    """A file to read. Its path is plain text, because a folder may hold many thousands."""

    path: str
    size_bytes: int
    suffix: str
    """What the name says that it holds, such as `jsonl`, or nothing."""
    compressed: bool
    """Whether the name says so. The content has the last word."""
    named: bool
    """Whether the user named this file itself."""

    @property
    def expected(self) -> bool:
        """Whether it is meant to be a log, so that failing to read it is a problem."""
        return self.named or bool(self.suffix)


def find_files(paths: Iterable[os.PathLike[str] | str]) -> tuple[list[LogFile], list[SkippedFile]]:
    """Give each file once, whether it is named or in a named folder, and those passed over."""
    found: dict[object, LogFile] = {}
    skipped: dict[str, str] = {}
    given = [match for path in paths for match in _matching(os.fspath(path))]
    for top in given:
        is_folder = os.path.isdir(top)  # noqa: PTH112
        if not (is_folder or os.path.isfile(top)):  # noqa: PTH113
            raise InputError(f"There is no file or folder at {top}.")
        for path, name in _walk(top, skipped) if is_folder else [(top, os.path.split(top)[1])]:
            try:
                status = os.stat(path)  # noqa: PTH116
            except OSError as error:
                skipped[path] = unreadable(error)
                continue
            if not stat.S_ISREG(status.st_mode):
                skipped[path] = "It is not an ordinary file."
                continue
            suffix = _LOG_NAME.search(name := name.lower())
            compressed = bool(_COMPRESSED.search(name))
            file = LogFile(
                path, status.st_size, suffix[1] if suffix else "", compressed, path == top
            )
            found.setdefault((status.st_dev, status.st_ino or path), file)
    if not given:
        raise InputError("Choose a log file or a folder of them.")
    if not found:
        example = "".join(f" {path}: {cause}" for path, cause in list(skipped.items())[:1])
        raise InputError(f"{given[0]} holds no file that is named like a log.{example}")
    read = {file.path for file in found.values()}
    return [*found.values()], [
        SkippedFile(*pair) for pair in skipped.items() if pair[0] not in read
    ]


def _matching(name: str) -> list[str]:
    """Expand `*` and `?`, since Windows' shells do not. A name that matches nothing is kept."""
    if os.path.lexists(name):
        return [name]
    matches = glob.glob(name.replace("[", "[[]"), recursive=True)  # noqa: PTH207
    # Excel leaves a companion beside each workbook that it has open.
    return sorted(path for path in matches if not os.path.split(path)[1].startswith("~$")) or [name]


def unreadable(error: OSError) -> str:
    return f"It cannot be read: {failure_cause(error)}."


def _walk(top: str, skipped: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Yield the path and name of each file worth opening, and note the others in `skipped`."""

    def note(error: OSError) -> None:
        skipped[error.filename] = unreadable(error)

    for parent, folders, names in os.walk(top, onerror=note):
        start = os.path.join(parent, "")  # noqa: PTH118
        for folder in folders:
            if folder in _TOOL_FOLDERS:
                skipped[start + folder] = "This folder belongs to another tool."
            elif os.path.islink(start + folder):  # noqa: PTH114
                skipped[start + folder] = "It is a link to another folder. Name it to read it."
        folders[:] = sorted(folder for folder in folders if start + folder not in skipped)
        for name in sorted(names):
            if cause := _cause_to_pass_over(name.lower()):
                skipped[start + name] = cause
            else:
                yield start + name, name


def _cause_to_pass_over(name: str) -> str:
    """Notes and code may quote usage records, so such files are read only when they are named."""
    # Excel and macOS leave companions that have the suffix of the file that they describe.
    if name.startswith((".", "~$")):
        return "It is a hidden or temporary file."
    other = _OTHER_SUFFIX.search(_COMPRESSED.sub("", name))
    if other and other[1] in _ARCHIVES:
        return "It is an archive. Unpack it to read what it holds."
    if other and not _LOG_NAME.search(name):
        return f"A .{other[1]} file is not usually a log. Name it to read it."
    return ""
