"""Small logs for the tests, and their totals."""

import csv
import json
from pathlib import Path

import pytest

CASES = {
    case["name"]: case for case in json.loads(Path(__file__).with_name("cases.json").read_bytes())
}
SHARED_DATA = Path(__file__).parents[4] / "shared" / "data"
needs_shared_data = pytest.mark.skipif(not SHARED_DATA.is_dir(), reason="../shared/data is absent")


def record(name, **changes):
    """A fresh copy of a case's record."""
    found = json.loads(json.dumps(CASES[name]["record"]))
    return found | changes if changes else found


def chat(id="chatcmpl-1", prompt=1000, cached=600, output=50, **more):
    usage = {
        "prompt_tokens": prompt,
        "completion_tokens": output,
        "prompt_tokens_details": {"cached_tokens": cached},
    }
    return {"id": id, "object": "chat.completion", "model": "gpt-4.1", "usage": usage, **more}


def write_lines(path, records):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in records)
    path.write_text("".join(line + "\n" for line in lines), "utf-8")
    return path


def write_csv(path, rows, encoding="utf-8", delimiter=","):
    """Rows are lists, or dicts under a header of their keys."""
    if isinstance(rows[0], dict):
        rows = [list(rows[0]), *(list(row.values()) for row in rows)]
    with path.open("w", newline="", encoding=encoding, errors="replace") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)
    return path


def buckets(log):
    """Ordinary, written, read and output tokens."""
    return tuple(int(column.sum()) for column in (log.ordinary, log.write, log.read, log.output))


def named(log, label):
    """Each row's name for a label, or None."""
    codes, names = log.label(label)
    return [names[code] if code >= 0 else None for code in codes]
