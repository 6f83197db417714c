"""How a user describes a table that no route recognises."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from cacheworth.errors import InputError

# What a column can hold, with its label. A column with one of these names needs no mapping.
FIELDS = {
    "input_tokens": "Input tokens",
    "cache_read_tokens": "Cache read tokens",
    "cache_write_tokens": "Cache write tokens",
    "output_tokens": "Output tokens",
    "model": "Model",
    "time": "Time",
    "id": "Request id",
    "requests": "Number of requests",
    "cache_write_5m_tokens": "5-minute write tokens",
    "cache_write_30m_tokens": "30-minute write tokens",
    "cache_write_1h_tokens": "1-hour write tokens",
    "cache_write_12h_tokens": "12-hour write tokens",
    "provider": "Provider",
    "tier": "Tier",
    "billed": "Billed amount",
    "other_charges": "Other charges",
    "conversation": "Conversation",
    "task": "Task",
    "task_kind": "Kind of task",
    "accepted": "Accepted",
    "first_token_seconds": "Seconds to first token",
    "request_seconds": "Seconds for the request",
    "task_seconds": "Seconds for the task",
}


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
