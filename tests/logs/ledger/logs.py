"""Logs built straight from columns, and as files for the commands and the page."""

import json

import numpy as np

from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.read.log import Log, Service

MONDAY = 1_793_577_600  # 2 November 2026, 00:00 UTC
LISTED = Pricing()
SONNET = Service("anthropic-messages", "claude-sonnet-4-6")  # $3, $0.30, $15
PREFIX, VARIABLE, OUTPUT = 1900, 4720, 350


def desk(*services, **columns):
    rows = max((len(one) for one in columns.values() if np.ndim(one)), default=1)
    columns.setdefault("time", MONDAY)
    return LoadedLog(Log.of(rows, services=services or (SONNET,), files=("log",), **columns), "log")


def document_qa_columns(hits, writes="prefix"):
    hits = np.asarray(hits, bool)
    read, missed = hits * PREFIX, ~hits * PREFIX
    ordinary, written = {
        "prefix": (VARIABLE + 0 * read, missed),
        "prompt": (0 * read, missed + VARIABLE),
        "prompt on a miss": (hits * VARIABLE, ~hits * (PREFIX + VARIABLE)),
        "no counter": (VARIABLE + missed, 0 * read),
    }[writes]
    return {"ordinary": ordinary, "write_5m": written, "read": read, "output": OUTPUT}


def hours(*hit_counts, requests=100):
    """`document-qa` traffic. Each hour is a count of hits, or a pair of hits and requests."""
    hits, time = [], []
    for hour, one in enumerate(hit_counts):
        hit, count = one if isinstance(one, tuple) else (one, requests)
        hits += [place < hit for place in range(count)]
        time += [MONDAY + 3600 * (hour + place / count) for place in range(count)]
    return {**document_qa_columns(hits), "time": time}


def message(number, ordinary, written, read, output, model=SONNET.model, **wrapper):
    usage = {
        "input_tokens": int(ordinary),
        "cache_creation_input_tokens": int(written),
        "cache_read_input_tokens": int(read),
        "cache_creation": {
            "ephemeral_5m_input_tokens": int(written),
            "ephemeral_1h_input_tokens": 0,
        },
        "output_tokens": int(output),
    }
    return {"id": f"msg_{number}", "type": "message", "model": model, "usage": usage, **wrapper}


def write_lines(path, records):
    path.write_text("".join(json.dumps(one) + "\n" for one in records), encoding="utf-8")
    return path


def write_hours(path, *hit_counts, **wrapper):
    columns = hours(*hit_counts)
    rows = zip(*(columns[name] for name in ("ordinary", "write_5m", "read", "time")), strict=True)
    records = (
        message(number, *counts, OUTPUT, time=time, **wrapper)
        for number, (*counts, time) in enumerate(rows)
    )
    return write_lines(path, records)
