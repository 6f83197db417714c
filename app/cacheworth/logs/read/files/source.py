"""A file's bytes and lines, within the limits."""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from cacheworth.errors import InputError
from cacheworth.logs.read import limits
from cacheworth.logs.read.files.compression import DamagedError, expand, is_compressed
from cacheworth.logs.read.records import BLOCK_ROWS

CHUNK_BYTES = 4 * limits.MEGABYTE

TOO_LONG = b"\x00 too long\n"
"""Stands in for a line past the limit."""
TOO_LONG_CAUSE = f"The line is longer than {limits.LINE_BYTES // limits.MEGABYTE} MB."


@dataclass
class Source:
    """A file, or a run of whole lines in it. Gzip is known by its content, not its name."""

    path: Path
    start: int = 0
    end: int | None = None
    done_bytes: int = 0
    damaged: bool = False
    """Whether a gzip file broke off. What came before the break has been read."""

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            if not self.start and is_compressed(head := file.peek(8)):
                try:
                    for chunk in expand(file, head, CHUNK_BYTES):
                        self.done_bytes = file.tell()
                        yield chunk
                except DamagedError:
                    self.damaged = True
                return
            file.seek(self.start)
            while chunk := file.read(CHUNK_BYTES if self.end is None else self.end - file.tell()):
                self.done_bytes = file.tell() - self.start
                yield chunk


def as_utf8(chunks: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """Text in any encoding and with any line ending as UTF-8 with line feeds."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    for chunk in chunks:
        yield decoder.decode(chunk).encode(errors="replace")
    yield decoder.decode(b"", final=True).encode(errors="replace")


def whole(chunks: Iterable[bytes]) -> bytearray:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        check_whole(len(data))
    return data


def check_whole(size_bytes: int) -> None:
    if size_bytes > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"It holds over {limits.WHOLE_FILE_BYTES // limits.MEGABYTE:,} MB. "
            "Save a log this large as JSON Lines or CSV."
        )


def line_blocks(chunks: Iterable[bytes]) -> Iterator[list[bytes]]:
    """Lines, with their endings, a block at a time."""
    begun: list[bytes] = []
    begun_bytes = 0
    for chunk in chunks:
        lines = io.BytesIO(chunk).readlines()
        unfinished = lines.pop() if lines and not chunk.endswith(b"\n") else b""
        if lines:
            too_long = begun_bytes + len(lines[0]) > limits.LINE_BYTES
            lines[0] = TOO_LONG if too_long else b"".join([*begun, lines[0]])
            begun, begun_bytes = [], 0
        begun_bytes += len(unfinished)
        begun = [TOO_LONG] if begun_bytes > limits.LINE_BYTES else [*begun, unfinished]
        size = -(-len(lines) // (len(lines) // BLOCK_ROWS + 1)) or 1
        for start in range(0, len(lines), size):
            yield lines[start : start + size]
    if begun_bytes:
        yield [b"".join(begun)]
