"""Counters become buckets here, the one place where a format's rule is turned into arithmetic."""

import numpy as np

from cacheworth.logs.read.terms import Unknown
from cacheworth.logs.records.calls import Calls, zero_if_absent
from cacheworth.logs.records.format import Format
from cacheworth.logs.records.labels import Mask
from cacheworth.logs.records.meanings import WRITES
from cacheworth.logs.records.spelling import Numbers


def settle(calls: Calls, log_format: Format) -> None:
    """Give the calls their buckets and `unknown`, and reject those that cannot be true."""
    if calls.flag("unbilled").any():
        for meaning in "input", "write", "read", "output", *WRITES:
            calls.put(meaning, calls.flag("unbilled"), 0)
    inclusive = calls.flag("other_kind") != log_format.input_includes_cache
    if inclusive.any():
        _divide_input(calls, inclusive)
    calls.put("ordinary", ~inclusive, calls["input"])
    unknown = _divide_write(calls, log_format.lifetimes)
    for meaning in "ordinary", "write", "read", "output":
        unknown = unknown + np.isnan(calls[meaning]) * Unknown[meaning.upper()].value
    calls["unknown"] = unknown


def _divide_input(calls: Calls, rows: Mask) -> None:
    total, stated = calls["input"], calls["ordinary"]
    cached = zero_if_absent(calls["read"]) + zero_if_absent(calls["write"])
    calls.reject(
        rows & (cached > total),
        "Reads and writes add up to {}, more than the {} input tokens that include them.",
        cached,
        total,
    )
    rest = total - cached - zero_if_absent(stated)
    divided = calls.known("read") & calls.known("write")
    calls.reject(
        rows & calls.known("ordinary") & ((rest < 0) | (divided & (rest > 0))),
        "Uncached input ({}) and cached input ({}) do not add up to the {} input tokens.",
        stated,
        cached,
        total,
    )
    # What is left over belongs to the one bucket that is missing, or is nothing.
    missing = sum(np.isnan(calls[meaning]) for meaning in ("ordinary", "write", "read"))
    certain = rows & ((missing == 1) | (rest == 0))
    for meaning in "ordinary", "write", "read":
        calls.fill(meaning, rest, certain)
    calls.put("unsplit", rows & ~certain, rest)


def _divide_write(calls: Calls, lifetimes: tuple[str, ...]) -> Numbers:
    """Partition the write by lifetime. Gives `Unknown.LIFETIME` where one is lacking."""
    write = calls["write"]
    split = np.zeros(len(calls))
    for meaning in calls.numbers.keys() & WRITES:
        split += zero_if_absent(calls[meaning])
    missing = sum(np.isnan(calls[f"write_{lifetime}"]) for lifetime in lifetimes)
    rest = write - split
    whole = np.equal(missing, 0) & bool(lifetimes) & ~calls.flag("split_may_lag")
    calls.reject(
        (rest < 0) | (whole & (rest > 0)),
        "The lifetime counts add up to {}, but {} tokens were written.",
        split,
        write,
    )
    implied = np.equal(missing, 1) & (rest > 0)
    for lifetime in lifetimes:
        calls.fill(f"write_{lifetime}", rest, implied)
    unreported = (rest > 0) & ~implied
    calls.put("write_no_lifetime", unreported, rest)
    return np.where(unreported & calls.flag("lifetime_expected"), float(Unknown.LIFETIME), 0.0)
