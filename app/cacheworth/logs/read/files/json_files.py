"""JSON Lines, captured streams and JSON documents as blocks of objects."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np

from cacheworth.logs.read import limits
from cacheworth.logs.read.files.source import CHUNK_BYTES, as_utf8, line_blocks, whole
from cacheworth.logs.read.labels import Index
from cacheworth.logs.read.records import BLOCK_ROWS, NOT_JSON, Text, split_list

# These events mean something only after their message_start, so a block never starts at one.
_CONTINUES = re.compile(rb'\A(\s*\Z|event:)|"type"\s*:\s*\\?"(content_block_|message_delta|ping)')
_WHOLE_LINE = re.compile(rb'^(?:data: ?)?\{\s*"[^\n]*(?:\}\s*?$|\Z)', re.MULTILINE)
_OPENS_DOCUMENT = re.compile(rb"\s*(\[\s*[{\[\]]|\{\s*\n)")
_NEXT_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\\n]++|\\.)*+"?)*+([\[\]{}]|\Z)')
_BETWEEN = re.compile(rb"[\s,]*")
_HEAD_BYTES = 65_536


def is_json(head: bytes) -> bool:
    head = next(as_utf8([head[:_HEAD_BYTES]], json.detect_encoding(head))).lstrip()
    return head.startswith((b"{", b"[", b"data:", b"event:")) or bool(_WHOLE_LINE.search(head))


def _is_document(head: bytes) -> bool:
    head = head[:_HEAD_BYTES]
    if _OPENS_DOCUMENT.match(head):
        return True
    # A note may stand above it.
    return bool(re.search(rb"(?m)^[{\[]", head)) and not _WHOLE_LINE.search(head) and b"\n " in head


def _is_utf8_with_line_feeds(head: bytes) -> bool:
    return json.detect_encoding(head) == "utf-8" and (b"\n" in head or b"\r" not in head)


def json_blocks(
    head: bytes, rest: Iterator[bytes], known_lines: bool
) -> Iterator[tuple[list[Text], Index]]:
    """Each block's texts and the line on which each starts."""
    chunks: Iterable[bytes] = chain([head], rest)
    if not known_lines and not _is_utf8_with_line_feeds(head):
        chunks = as_utf8(chunks, json.detect_encoding(head))
        head = next(chunks)
        chunks = chain([head], chunks)
    if known_lines or not _is_document(head):
        line = 1
        for texts in _whole_streams(line_blocks(chunks)):
            yield texts, np.arange(line, line + len(texts))
            line += len(texts)
        return
    lines: list[int] = []
    values = _document_values(whole(chunks), lines)
    for texts in _whole_streams(iter(lambda: list(islice(values, BLOCK_ROWS)), [])):
        yield texts, np.array(lines[: len(texts)], np.intp)
        del lines[: len(texts)]


def _whole_streams(blocks: Iterable[list[bytes]]) -> Iterator[list[Text]]:
    """The same texts, in blocks that keep each stream together."""
    held: list[bytes] = []
    for block in blocks:
        cut = next((at for at, text in enumerate(block) if not _CONTINUES.search(text)), len(block))
        # A file's last line, if it has no ending, comes alone and is not worth a block.
        cut = len(block) if len(block) == 1 and len(block[0]) < _HEAD_BYTES else cut
        held += block[:cut]
        if (
            cut < len(block)
            or len(held) > 50 * BLOCK_ROWS
            or sum(map(len, held)) > limits.LINE_BYTES
        ):
            if held:
                yield [*held]
            held = block[cut:]
    if held:
        yield [*held]


def _document_values(data: bytearray, lines: list[int]) -> Iterator[bytes]:
    """Top-level objects and the elements of top-level arrays. Notes each one's line."""
    line, counted = 1, 0
    view = memoryview(data)
    for start, end in _spans(data):
        line += data.count(b"\n", counted, start)
        counted = start
        lines.append(line)
        yield bytes(view[start:end])


def _spans(data: bytearray) -> Iterator[tuple[int, int]]:
    try:
        elements = split_list(data)
    except NOT_JSON:
        try:
            msgspec.json.decode(data, type=msgspec.Raw)
            yield _skip(data, 0), len(data)
        except NOT_JSON:
            yield from _spans_by_brackets(data)
        return
    end = data.index(b"[") + 1
    for element in elements:
        start = _skip(data, end)
        end = start + len(element)
        yield start, end


def _skip(data: bytearray, at: int) -> int:
    return match.end() if (match := _BETWEEN.match(data, at)) else at


def _spans_by_brackets(data: bytearray) -> Iterator[tuple[int, int]]:
    """For pages saved one after another, and for a document that is damaged or cut off."""
    depth = start = end = 0
    for match in _NEXT_BRACKET.finditer(data):
        bracket = match[1]
        if depth and bracket:
            depth += 1 if bracket in b"[{" else -1
            if not depth:
                end = match.end()
                yield start, end
        elif not depth:
            # Stray text may be the rest of a record that closed too early.
            if data[match.start() : match.start(1)].strip(b" \t\r\n,"):
                yield _skip(data, match.start()), match.start(1)
            if bracket == b"{":
                depth, start = 1, match.start(1)
    if depth:
        yield start, len(data)


def cuts(path: Path, size_bytes: int) -> list[int]:
    """Offsets at which a JSON Lines file divides among workers. None for any other file."""
    offsets = [0]
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
        if not (_is_utf8_with_line_feeds(head) and _WHOLE_LINE.match(head)) or _is_document(head):
            return []
        while offsets[-1] + 2 * CHUNK_BYTES < size_bytes:
            file.seek(offsets[-1] + CHUNK_BYTES)
            if (offset := _next_fresh_line(file)) is None:
                break
            offsets.append(offset)
    return offsets[1:]


def _next_fresh_line(file: BinaryIO) -> int | None:
    """None if there is none nearby, so that no piece is over the limit of a line."""
    limit = file.tell() + limits.LINE_BYTES - CHUNK_BYTES
    file.readline(limit - file.tell())
    while (offset := file.tell()) < limit and (line := file.readline(limit - offset)):
        if not _CONTINUES.search(line):
            return offset
    return None
