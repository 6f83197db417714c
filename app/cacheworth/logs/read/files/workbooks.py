"""An xlsx workbook's sheets as rows of cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial, reduce
from itertools import count, islice
from typing import IO, Any

from cacheworth.errors import InputError
from cacheworth.logs.read import limits
from cacheworth.logs.read.files.compression import check_expansion
from cacheworth.logs.read.files.source import (
    CHUNK_BYTES,
    Source,
    check_whole,
    whole,
)
from cacheworth.logs.read.files.tables import Rows, Sheet
from cacheworth.logs.read.records import BLOCK_ROWS

ZIP_MAGIC = b"PK\x03\x04"

_FILLED_CELL = re.compile(rb" r=[\"']([A-Za-z]+\d+)[\"'][^/>]*>")
_UNPLACED_CELL = re.compile(rb"<c(?! r=)[ />]")
_ROW = re.compile(rb"<row r=[\"'](\d{1,18})")
_SHARED_END = re.compile(rb"</(?:\w+:)?si>")
_SHARED_USE = re.compile(rb" t=[\"']s[\"'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})")
_SMALL_SHEET_CELLS = 2_000_000


def workbook_sheets(source: Source) -> Iterator[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    data = io.BytesIO(whole(source.chunks()))
    size_bytes, source.done_bytes = source.done_bytes, 0
    try:
        _check_size(data)
        data.seek(0)
        book = CalamineWorkbook.from_filelike(data)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start:
                    rows = partial(_row_blocks, sheet, size_bytes)
                    yield Sheet(rows(source), partial(rows, Source(source.path)))
    except InputError:
        raise
    except CalamineError, ValueError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        raise InputError("It is not an xlsx workbook, or it is damaged.") from None


def _row_blocks(sheet: Any, size_bytes: int, source: Source) -> Iterator[Rows]:
    rows = sheet.iter_rows()
    for line in count(1, BLOCK_ROWS):
        if not (cells := list(islice(rows, BLOCK_ROWS))):
            return
        source.done_bytes = max(source.done_bytes, size_bytes * line // (sheet.end[0] + 1))
        yield Rows(cells, list(range(line, line + len(cells))))


def _check_size(data: IO[bytes]) -> None:
    """The reader holds every cell from the first to the last, filled or not, so look first."""
    with zipfile.ZipFile(data) as archive:
        members = archive.infolist()
        expanded_bytes = sum(member.file_size for member in members)
        check_expansion(expanded_bytes, sum(member.compress_size for member in members))
        check_whole(expanded_bytes)
        shared = [each for each in members if each.filename.lower().endswith("sharedstrings.xml")]
        lengths = [len(text) for each in shared for text in _SHARED_END.split(archive.read(each))]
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
    while chunk := xml.read(CHUNK_BYTES):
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
