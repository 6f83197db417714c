"""What a route is: how to know its records, where its counters are and what they mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from cacheworth.logs.read.calls import Calls, Fields
from cacheworth.logs.read.labels import Mask
from cacheworth.logs.read.records import Records

# What a user may add beside a response, or in a wrapper around it.
ANNOTATIONS: Fields = {
    "time": ("time", "timestamp"),
    "conversation": ("conversation", "conversation_id"),
    "task": ("task", "task_id"),
    "kind": "task_kind",
    "accepted": "accepted",
    "provider": "provider",
    "tier": "tier",
    "billed": "billed",
    "other_charges": "other_charges",
    "first_token_seconds": "first_token_seconds",
    "request_seconds": "request_seconds",
    "task_seconds": "task_seconds",
}


@dataclass(frozen=True)
class Route:
    """One way of reporting usage.

    `fields` may give `input`, `read`, `write`, `write_5m` and its like, `output`, `ordinary` and
    `total`, any column of the log, and whatever else `refine` needs. `refine` may set the flags
    that `buckets` and `parts` name.
    """

    name: str
    title: str
    rule: str
    fields: Fields
    input_includes_cache: bool
    marks: tuple[str, ...]
    """The paths that recognition looks at."""
    recognises: Callable[[Records], Mask] | None = None
    """Which JSON records are this route's. By default, those with every mark."""
    ignores: Callable[[Records], Mask] | None = None
    """Which JSON records are this route's but hold no usage."""
    refine: Callable[[Calls, Records], Calls] | None = None
    """Whatever the field map cannot say."""
    lifetimes: tuple[str, ...] = ()
    """The lifetimes between which the route divides a write."""
    tabular: bool = False
    """Whether a table with a column for every mark is this route's."""
    annotated: bool = True
    """Whether `ANNOTATIONS` are looked for beside the route's own fields."""


_GPT_VERSION = re.compile(r"gpt-?([1-9])(?:[.-](\d)(?!\d))?(?!\d)", re.IGNORECASE)


def is_claude(model: str) -> bool:
    return bool(re.search("claude|anthropic|opus|sonnet|haiku", model, re.IGNORECASE))


def bills_writes(model: str) -> bool:
    """Whether the model has a write price, so that a missing write counter hides a charge."""
    version = _GPT_VERSION.search(model)
    return (int(version[1]), int(version[2] or 0)) >= (5, 6) if version else is_claude(model)


def settle_free_writes(calls: Calls) -> None:
    """Where a model has no write price, a miss is ordinary input and no write is missing."""
    free = ~calls.label("model").test(bills_writes)
    calls.fill("write", 0, free & calls.known("input"))
    calls.mark("no_write_counter", free & ~(calls["write"] > 0))
