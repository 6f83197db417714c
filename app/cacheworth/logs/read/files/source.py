"""Reads a file's bytes and lines within the limits."""

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from cacheworth.errors import InputError
from cacheworth.logs.read.files.compression import DamagedError, expand, is_compressed
from cacheworth.logs.records import limits

TOO_LONG = b"\x00 too long\n"
"""This stands in for a line that is past the limit."""
TOO_LONG_CAUSE = f"The line is longer than {limits.LINE_BYTES // limits.MEGABYTE} MB."


@dataclass
class Source:
    """A file, or a range of whole lines in it, that is being read."""

    path: str
    start: int = 0
    end: int | None = None
    done_bytes: int = 0
    damage: str = ""
    """Why the content broke off, if it did. What came before the break has been read."""

    def content(self) -> Iterator[bytes]:
        with open(self.path, "rb") as file:  # noqa: PTH123
            left_bytes = (self.end or file.seek(0, io.SEEK_END)) - self.start
            file.seek(self.start)
            # One read spares the copies that would join the two halves of a line.
            whole = bool(self.end) or left_bytes < 2 * limits.CHUNK_BYTES
            data = file.read(left_bytes if whole else limits.CHUNK_BYTES)
            if not self.start and is_compressed(data):
                file.seek(0)
                try:
                    for expanded in expand(file, data[:8], limits.CHUNK_BYTES):
                        self.done_bytes = file.tell()
                        yield expanded
                except DamagedError as error:
                    self.damage = str(error)
                return
            while data:
                self.done_bytes += len(data)
                yield data
                data = b"" if whole else file.read(limits.CHUNK_BYTES)


def as_utf8(content: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    """Turn text in any encoding and with any line ending into UTF-8 with line feeds."""
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)("replace"), True)
    for data in content:
        yield decoder.decode(data).encode(errors="replace")
    yield decoder.decode(b"", final=True).encode(errors="replace")


def check_whole(size_bytes: int) -> None:
    if size_bytes > limits.WHOLE_FILE_BYTES:
        raise InputError(
            f"It holds over {limits.WHOLE_FILE_BYTES // limits.MEGABYTE:,} MB. "
            "Save a log this large as JSON Lines or CSV."
        )


def whole_lines(content: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the same text in runs that end where a line ends."""
    begun: list[bytes] = []
    begun_bytes = 0
    for data in content:
        if end := data.rfind(b"\n") + 1:
            first_end = data.find(b"\n") + 1
            if begun_bytes + first_end > limits.LINE_BYTES:
                yield TOO_LONG + data[first_end:end]
            else:
                yield b"".join([*begun, memoryview(data)[:end]]) if begun else data[:end]
            begun, begun_bytes = [], 0
        if end < len(data):
            begun_bytes += len(data) - end
            begun = [TOO_LONG] if begun_bytes > limits.LINE_BYTES else [*begun, data[end:]]
    if begun:
        yield b"".join(begun)
