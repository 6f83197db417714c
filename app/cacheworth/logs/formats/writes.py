"""Which models charge for cache writes, so that a missing write counter can be judged."""

import re

from cacheworth.logs.records.calls import Calls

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
