"""How a user describes a table that no format recognises."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cacheworth.errors import InputError
from cacheworth.logs.records.meanings import TABLE_FIELDS as FIELDS

__all__ = ["FIELDS", "ColumnMapping", "NeedsMapping"]


@dataclass(frozen=True)
class ColumnMapping:
    """The user's answers about a table. None leaves a question to the file."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The table's header for each key of `FIELDS` that it has."""
    input_includes_cache: bool | None = None
    """Whether the input column contains the read and written tokens."""
    day_first: bool | None = None
    """Whether 01/02/2026 is in February. Applies to recognised tables too."""
    decimal_mark: Literal[".", ","] | None = None
    """Settles whether 1.234 is over a thousand. Applies to recognised tables too."""


class NeedsMapping(InputError):
    """A table that cannot be read until the user answers a question of `ColumnMapping`."""

    def __init__(
        self,
        message: str,
        file: str,
        headers: tuple[str, ...],
        question: Literal["columns", "input_includes_cache", "day_first", "decimal_mark"],
    ) -> None:
        super().__init__(message, file, headers, question)
        self.file = file
        self.headers = headers
        self.question = question

    def __str__(self) -> str:
        return str(self.args[0])
