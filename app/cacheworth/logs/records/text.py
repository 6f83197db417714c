"""What a value says as text, and whether that text may be kept."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

_NAME = re.compile(r"(?=.{0,160}$)[^\s\x00-\x1f]*( [^\s\x00-\x1f]+){0,4}")
_SECRET_STARTS = (
    *("sk-", "sk_", "gsk_", "xai-", "AIza", "AKIA", "ASIA", "eyJ", "Bearer "),
    *("doo_v1_", "dop_v1_", "dor_v1_"),
)
_SECRET = re.compile(rf"\b({'|'.join(_SECRET_STARTS)})\S{{8}}")
# Spreadsheets translate true and false.
_YES = {"true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "waar"}
_NO = {"false", "f", "no", "n", "0", "falsch", "faux", "falso", "onwaar"}


def as_text(value: Any) -> str:
    """Spell a value the same whether or not a spreadsheet kept it as a number."""
    if isinstance(value, str):
        # A table's cell holds a list of tags as JSON.
        if value.startswith(('["', "[]")):
            with suppress(ValueError, RecursionError):
                return as_text(json.loads(value))
        return value.strip()
    if isinstance(value, list):
        return ", ".join(sorted({item.strip() for item in value if isinstance(item, str)} - {""}))
    return str(value).lower().removesuffix(".0") if isinstance(value, int | float) else ""


def is_name(text: str) -> bool:
    """A few words may be kept and shown. A prompt or a key may not."""
    return bool(_NAME.fullmatch(text)) and not _SECRET.search(text)


def are_names(texts: Sequence[str]) -> bool:
    """Check quickly that many short texts are all single ASCII words, and that none is a key."""
    joined = ",".join(texts)
    plain = joined.isascii() and joined.isprintable() and " " not in joined
    return plain and not (any(map(joined.__contains__, _SECRET_STARTS)) and _SECRET.search(joined))


def is_yes(text: str) -> bool:
    return text.lower() in _YES


def is_no(text: str) -> bool:
    return text.lower() in _NO
