"""Reads and writes the small TOML files that a person may also edit."""

import io
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from cacheworth.errors import InputError
from cacheworth.model.base import Frozen
from cacheworth.storage.files import failure_cause

MAX_BYTES = 5_000_000
MAX_KEY_DEPTH = 200


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not read {path}: {failure_cause(error)}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB")
    return content


def decode(content: bytes) -> str:
    """TOML is Unicode, but older Windows editors save it in Windows-1252."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeError:
        text = content.decode("cp1252", errors="replace")
    return io.StringIO(text, newline=None).read()


def _has_deep_key(line: str) -> bool:
    """Notes are long lines with many full stops, so quoted text is left out."""
    unquoted = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", line)
    return any(key.count(".") > MAX_KEY_DEPTH for key in re.split("[=,]", unquoted))


def parse(text: str) -> dict[str, Any]:
    # The parser's time grows with the square of a dotted key's depth.
    for number, line in enumerate(text.split("\n"), 1):
        if line.count(".") > MAX_KEY_DEPTH and _has_deep_key(line):
            raise InputError(f"line {number} is nested too deeply")
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("it is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"it is not valid TOML: {error}") from None


def plain(value: Any) -> Any:
    """Gives a model as TOML values, without the defaults and `.0`s that would bury the rest."""
    if isinstance(value, Frozen):
        fields = type(value).model_fields
        return {
            name: plain(item)
            for name, item in value
            if item is not None and item != fields[name].default
        }
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value
