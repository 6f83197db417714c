"""Separated values as rows of cells."""

import csv
from collections.abc import Iterator
from itertools import islice

from cacheworth.errors import InputError
from cacheworth.logs.read import limits
from cacheworth.logs.read.files.source import TOO_LONG, TOO_LONG_CAUSE, Source, as_utf8, line_blocks
from cacheworth.logs.read.files.tables import Rows, Sheet

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
_HEAD_BYTES = 65_536
_LINES_A_ROW = 10_000


def csv_sheet(source: Source, head: bytes) -> Sheet:
    import charset_normalizer

    sample = head[: head.rfind(b"\n", 0, _HEAD_BYTES) // 4 * 4] if len(head) > _HEAD_BYTES else head
    guess = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1).best()
    encoding = guess.encoding if guess and guess.encoding != "utf_8" else "utf_8_sig"
    top = next(as_utf8([sample], encoding)).decode().split("\n")[: limits.TITLE_ROWS]
    if "\x00" in "".join(top[:1]):
        raise InputError("It is not JSON, a table of text or an xlsx workbook.")
    csv.field_size_limit(limits.LINE_BYTES)
    delimiter = max(",;\t|", key=lambda mark: _names_in_a_row(top, mark))

    def rows(reading: Source) -> Iterator[Rows]:
        return _row_blocks(line_blocks(as_utf8(reading.chunks(), encoding)), delimiter)

    return Sheet(rows(source), lambda: rows(Source(source.path)))


def _names_in_a_row(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How well a delimiter divides a header. A sniffer is misled by titles and decimal commas."""
    rows = [next(csv.reader([line], delimiter=delimiter), []) for line in lines]
    return max((sum("token" in cell.lower() for cell in row), len(row)) for row in rows)


def _row_blocks(blocks: Iterator[list[bytes]], delimiter: str) -> Iterator[Rows]:
    def parse(lines: Iterator[str] | list[str]) -> Iterator[list[str]]:
        return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)

    def onward(at: int) -> Iterator[str]:
        while at < len(lines) or read_block():
            yield lines[at]
            at += 1

    def read_block() -> bool:
        lines.extend(map(bytes.decode, block := next(blocks, [])))
        return bool(block)

    lines: list[str] = []
    first_line = 1
    width = reread = 0
    too_long = TOO_LONG.decode()
    while lines or read_block():
        size = len(lines)
        try:
            rows = Rows(list(parse(lines)), list(range(first_line, first_line + size)))
        except csv.Error:
            rows = Rows([], [])
        at = size
        if len(rows.cells) != size or too_long in lines:
            # A cell spans lines, or a stray quote would swallow the lines after it.
            rows, at = Rows([], []), 0
            while at < size:
                reader = parse(islice(onward(at), _LINES_A_ROW))
                try:
                    cells = next(reader)
                except csv.Error:
                    cells = None
                span = reader.line_num  # type: ignore[attr-defined]
                if cells is None or lines[at] == too_long or (span > 1 and len(cells) < width):
                    quote = "A quotation mark is not closed where its cell ends."
                    rows.faults[first_line + at] = (
                        TOO_LONG_CAUSE if lines[at] == too_long else quote
                    )
                    reread, span = reread + span, 1
                    if reread > 100 * (first_line + at + _LINES_A_ROW):
                        raise InputError("Its quotation marks do not pair up.")
                else:
                    rows.cells.append(cells)
                    rows.lines.append(first_line + at)
                    width = width if span > 1 or not cells else len(cells)
                at += span
        elif rows.cells:
            width = len(rows.cells[-1])
        rows.ends_abruptly = not lines[at - 1].endswith("\n")
        yield rows
        first_line += at
        del lines[:at]
