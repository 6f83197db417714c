"""Reads an xlsx workbook's sheets into rows of cells."""

__lazy_modules__ = ["python_calamine", "zipfile"]

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial, reduce
from importlib.util import find_spec
from itertools import batched
from typing import IO, Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from cacheworth.errors import InputError
from cacheworth.logs.read.files.cells import Cells
from cacheworth.logs.read.files.compression import check_expansion
from cacheworth.logs.read.files.source import (
    Source,
    check_whole,
)
from cacheworth.logs.records import limits

_FILLED_CELL = re.compile(rb" r=[\"']([A-Za-z]+\d+)[\"'][^/>]*>")
_UNPLACED_CELL = re.compile(rb"<c(?! r=)[ />]")
_ROW = re.compile(rb"<row r=[\"'](\d{1,18})")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>")
_SHARED_USE = re.compile(rb" t=[\"']s[\"'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})")
_SMALL_SHEET_CELLS = 2_000_000


def workbook_sheets(path: str) -> Iterator[Callable[[], Iterator[Cells]]]:
    """Yield, for each visible sheet, a function that gives its cells from the top."""
    if not find_spec("python_calamine"):
        raise InputError(
            "Reading a workbook needs python-calamine, which Windows on ARM lacks. "
            "Save the sheet as CSV."
        )
    data = io.BytesIO()
    for content in Source(path).content():
        data.write(content)
        check_whole(data.tell())
    try:
        _check_size(data)
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start:
                    yield partial(_blocks, sheet)
    except InputError:
        raise
    except CalamineError, ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError("It is not an xlsx workbook, or it is damaged.") from None


def _blocks(sheet: Any) -> Iterator[Cells]:
    for number, rows in enumerate(batched(sheet.iter_rows(), limits.BLOCK_ROWS, strict=False)):
        line = number * limits.BLOCK_ROWS + 1
        yield Cells(list(rows), list(range(line, line + len(rows))))


def _check_size(data: IO[bytes]) -> None:
    """The reader holds every cell from the first to the last, filled or not, so look first."""
    with zipfile.ZipFile(data) as archive:
        members = archive.infolist()
        expanded_bytes = sum(member.file_size for member in members)
        check_expansion(expanded_bytes, sum(member.compress_size for member in members))
        check_whole(expanded_bytes)
        shared = [part for part in members if part.filename.lower().endswith("sharedstrings.xml")]
        lengths = [len(text) for part in shared for text in _SHARED_END.split(archive.read(part))]
        for member in members:
            with archive.open(member) as xml:
                cells = _extent(xml)
            if cells > min(limits.SHEET_CELLS, max(_SMALL_SHEET_CELLS, member.file_size)):
                raise InputError(
                    f"A sheet spans {cells:,} cells. Delete any cell that is far from the table, "
                    "or save it as CSV."
                )
            # Text is stored once, but the reader copies it into each cell that shows it.
            if cells * max(lengths, default=0) > limits.WHOLE_FILE_BYTES:
                uses = (int(use[1]) for use in _SHARED_USE.finditer(archive.read(member)))
                check_whole(sum(lengths[use] for use in uses if use < len(lengths)))


def _extent(xml: IO[bytes]) -> int:
    columns = rows = 0
    tail = b""
    while chunk := xml.read(limits.CHUNK_BYTES):
        places = b" ".join(_FILLED_CELL.findall(tail + chunk)).upper()
        tail = chunk[-256:]
        for letters in set(places.translate(None, b"0123456789").split()):
            columns = max(columns, reduce(lambda n, letter: n * 26 + letter - 64, letters[:9], 0))
        digits = set(places.translate(None, bytes(range(65, 91))).split())
        rows = max([rows, *(int(number[:18]) for number in digits)])
        if _UNPLACED_CELL.search(chunk):
            # Such a cell follows the one before it, in the row that holds it.
            columns = max(columns, *(row.count(b"<c") for row in chunk.split(b"<row")))
            rows = max([rows, *map(int, _ROW.findall(chunk))])
    return columns * rows
