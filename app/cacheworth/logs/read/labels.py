"""Columns of text: labels that repeat, and ids that are only ever compared."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Index = NDArray[np.intp]
Ids = NDArray[np.bytes_]
Hashes = NDArray[np.uint64]

_ID_BYTES = 96
_NAME = re.compile(r"(?=.{0,160}$)[^\s\x00-\x1f]*( [^\s\x00-\x1f]+){0,4}")
_SECRET_STARTS: tuple[str, ...] = (
    "sk-",
    "sk_",
    "gsk_",
    "xai-",
    "AIza",
    "AKIA",
    "ASIA",
    "eyJ",
    "Bearer ",
)
_SECRET_STARTS += ("doo_v1_", "dop_v1_", "dor_v1_")
_SECRET = re.compile(rf"\b({'|'.join(_SECRET_STARTS)})\S{{8}}")


def as_text(value: Any) -> str:
    """A scalar as text, the same whether a spreadsheet kept it as a number or not."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return ", ".join(sorted({item.strip() for item in value if isinstance(item, str)} - {""}))
    if value is None or not isinstance(value, int | float):
        return ""
    return str(value).lower().removesuffix(".0")


def is_name(text: str) -> bool:
    """Whether text may be kept and shown: a few words, not a prompt or a key."""
    return bool(_NAME.fullmatch(text)) and not _SECRET.search(text)


def are_names(texts: Sequence[str]) -> bool:
    """Whether short texts are all single ASCII words and none is a key. It is quick for many."""
    joined = ",".join(texts)
    plain = joined.isascii() and joined.isprintable() and " " not in joined
    return plain and not (any(map(joined.__contains__, _SECRET_STARTS)) and _SECRET.search(joined))


@dataclass(frozen=True)
class Labels:
    """Text with few distinct values, so that a rule runs once a value. Absent is empty."""

    codes: Index
    names: Sequence[str]

    @classmethod
    def same(cls, name: str, rows: int) -> Labels:
        return cls(np.zeros(rows, np.intp), [name])

    @classmethod
    def of(cls, values: Sequence[Any]) -> Labels:
        if values and values[0] == values[-1] and values.count(values[0]) == len(values):
            return cls.same(as_text(values[0]), len(values))
        try:
            codes = {value: code for code, value in enumerate(dict.fromkeys(values))}
        except TypeError:
            return cls.of([as_text(value) for value in values])
        found = np.fromiter(map(codes.__getitem__, values), np.intp, len(values))
        return cls(found, [as_text(value) for value in codes])

    def test(self, rule: Callable[[str], object]) -> Mask:
        return np.array([bool(rule(name)) for name in self.names], np.bool_)[self.codes]

    def among(self, *names: str) -> Mask:
        return self.test(lambda name: name.lower() in names)

    def map(self, rule: Callable[[str], str]) -> Labels:
        return Labels(self.codes, [rule(name) for name in self.names])

    def take(self, rows: Index) -> Labels:
        return Labels(self.codes[rows], self.names)

    def replace(self, rows: Mask, other: Labels | str) -> Labels:
        if not rows.any():
            return self
        codes, names = (0, [other]) if isinstance(other, str) else (other.codes, other.names)
        return Labels(np.where(rows, codes + len(self.names), self.codes), [*self.names, *names])

    def otherwise(self, other: Labels | str) -> Labels:
        return self.replace(self.among(""), other)

    def name_hashes(self) -> Hashes:
        return hashed(as_ids(self.names))

    def hashes(self) -> Hashes:
        return self.name_hashes()[self.codes]


def as_ids(values: Sequence[Any]) -> Ids:
    """Ids as fixed-width bytes. A long one is replaced by its digest."""
    values = [value or "" for value in values] if not all(values) else values
    try:
        if "".join(values).isascii():
            ids = np.array(values, f"S{_ID_BYTES}")
            used = np.flatnonzero(ids.view(np.uint64).reshape(len(ids), -1).any(axis=0))
            width = 8 * (int(used.max(initial=0)) + 1)
            if width < _ID_BYTES:
                return ids.astype(f"S{width}")
    except TypeError, ValueError:
        pass
    encoded = (as_text(value).encode(errors="replace") for value in values)
    return np.array(
        [text if len(text) < _ID_BYTES else hashlib.sha256(text).digest() for text in encoded],
        f"S{_ID_BYTES}",
    )


def hashed(ids: Ids) -> Hashes:
    """64 bits an id, the same in every process and at any width. An empty id gives 0."""
    words = ids.view(np.uint64).reshape(len(ids), ids.itemsize // 8)
    total = np.zeros(len(ids), np.uint64)
    for word in words.T[::-1]:
        total = mixed(total, word)
    return total


def mixed(hashes: Hashes, values: NDArray[Any]) -> Hashes:
    """Hashes that also depend on `values`. The steps are SplitMix64's; zeros stay zero."""
    bits = values.view(np.uint64) if values.itemsize == 8 else values.astype(np.uint64)
    state: Hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + bits
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        state ^= state >> np.uint64(shift)
        state *= np.uint64(factor)
    return state ^ (state >> np.uint64(31))


def is_yes(text: str) -> bool:
    """True as programs write it, and as spreadsheets translate it."""
    return text.lower() in {
        "true",
        "t",
        "yes",
        "y",
        "1",
        "wahr",
        "vrai",
        "verdadero",
        "vero",
        "waar",
    }


def is_no(text: str) -> bool:
    return text.lower() in {"false", "f", "no", "n", "0", "falsch", "faux", "falso", "onwaar"}
