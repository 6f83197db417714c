"""A user's own table has plainly named columns, or columns that the user has mapped."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.formats.writes import settle_free_writes
from cacheworth.logs.records.calls import Calls, Fields
from cacheworth.logs.records.format import Format, Layer
from cacheworth.logs.records.meanings import TABLE_FIELDS, WRITES
from cacheworth.logs.records.records import Records


def _meaning(column: str) -> str:
    return column.removeprefix("cache_").removesuffix("_tokens").replace("task_kind", "kind")


_FIELDS: Fields = {
    **{_meaning(column): column for column in TABLE_FIELDS},
    "read": ("cache_read_tokens", "cache_read_input_tokens", "cached_tokens", "read_tokens"),
    "write": ("cache_write_tokens", "cache_creation_input_tokens", "write_tokens"),
    "id": ("id", "request_id"),
    "kind": ("task_kind", "kind"),
    "conversation": ("conversation", "conversation_id", "session_id"),
    "time": ("time", "timestamp", "date"),
}


def _refine(calls: Calls, _: Records) -> Calls:
    split = np.array([calls[meaning] for meaning in WRITES])
    calls.fill("write", np.nansum(split, axis=0), ~np.isnan(split).all(axis=0))
    calls.mark("many", calls.known("requests") & (calls["requests"] != 1))
    calls.mark("may_be_total", ~calls.known("requests"))
    calls.mark("local_id")
    settle_free_writes(calls)
    return calls


INCLUSIVE = Format(
    name="table-inclusive",
    title="Table, input includes cached tokens",
    rule="Input includes reads and writes.",
    fields={**_FIELDS, "input": "total_input_tokens"},
    input_includes_cache=True,
    marks=("total_input_tokens",),
    layer=Layer.USER,
    family="table",
    refine=_refine,
    tabular=True,
)

EXCLUSIVE = replace(
    INCLUSIVE,
    name="table-exclusive",
    title="Table, input leaves out cached tokens",
    rule="Input leaves out reads and writes.",
    fields={**_FIELDS, "input": "ordinary_tokens"},
    input_includes_cache=False,
    marks=("ordinary_tokens",),
)


def mapped(columns: Mapping[str, str], input_includes_cache: bool) -> Format:
    """Make the format for a user's columns. An unmapped field is sought by its plain name."""
    if strange := sorted(columns.keys() - TABLE_FIELDS.keys()):
        raise InputError(
            f"A column cannot be mapped to {strange[0]}. Use: {', '.join(TABLE_FIELDS)}."
        )
    chosen = {_meaning(field): header for field, header in columns.items() if header}
    return replace(
        INCLUSIVE if input_includes_cache else EXCLUSIVE,
        fields={**_FIELDS, **chosen},
        marks=(chosen.get("input", "input_tokens"),),
    )
