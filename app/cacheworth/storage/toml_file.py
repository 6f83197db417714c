"""Small TOML files that a person may read and edit."""

import re
import tomllib
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from cacheworth.errors import InputError
from cacheworth.model.base import Frozen

MAX_BYTES = 5_000_000
MAX_KEY_DEPTH = 200


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Could not read {path}: {error.strerror}") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path.name} is over the limit of {MAX_BYTES // 1_000_000} MB")
    return content


def decode(content: bytes) -> str:
    # Unicode, or what older Windows editors save; a wider guess could garble names.
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None:
        raise InputError("it is not text in UTF-8")
    return str(decoded)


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
    """A model as TOML values, without the defaults and the `.0`s that would bury the rest."""
    if isinstance(value, Frozen):
        fields = type(value).model_fields
        return {
            name: plain(item)
            for name, item in value
            if item is not None and (name == "kind" or item != fields[name].default)
        }
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value
