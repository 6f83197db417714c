"""The names of what a record can say, whatever its format calls them."""

LIFETIMES = ("5m", "30m", "1h", "12h")
WRITES = (*(f"write_{lifetime}" for lifetime in LIFETIMES), "write_no_lifetime")
BUCKETS = ("ordinary", *WRITES, "read", "output", "unsplit")

LABELS = ("team", "key", "user", "project", "tag", "kind", "conversation")
"""These say whose a request is. Each is a column of the log."""
SERVICE = ("model", "provider", "tier", "speed", "region")
"""These decide a request's rates."""

_TEXTS = {*LABELS, *SERVICE, "key_alias", "follows", "task", "accepted"}
TIMES = {"time", "period_end", "first_token_time", "end_time"}
BILLED = {"billed", "upstream_billed"}

# A user's own table can hold these columns. One with such a name needs no mapping.
TABLE_FIELDS = {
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
    "team": "Team",
    "key": "API key",
    "user": "User",
    "project": "Project",
    "tag": "Tag",
    "conversation": "Conversation",
    "task": "Task",
    "task_kind": "Kind of task",
    "accepted": "Accepted",
    "first_token_seconds": "Seconds to first token",
    "request_seconds": "Seconds for the request",
    "task_seconds": "Seconds for the task",
}


def is_text(meaning: str) -> bool:
    return meaning in _TEXTS or meaning.endswith("_label")


def is_time(meaning: str) -> bool:
    return meaning in TIMES


def is_amount(meaning: str) -> bool:
    """Money and durations may have a fraction, which a count may not."""
    return meaning in BILLED or meaning.endswith(("_charges", "_seconds", "_ms"))


def is_reference(meaning: str) -> bool:
    """A reference is an id of something else, such as a parent span. It is only ever compared."""
    return meaning.endswith("_id")


def is_count(meaning: str) -> bool:
    kinds = is_text, is_time, is_amount, is_reference
    return meaning != "id" and not any(kind(meaning) for kind in kinds)
