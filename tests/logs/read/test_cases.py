"""Invented records with known buckets, and real ones with known totals."""

import json

import pytest

from cacheworth.logs.read.log import Unknown
from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import (
    CASES,
    SHARED_DATA,
    buckets,
    needs_shared_data,
    write_csv,
    write_lines,
)

CAUSES = {
    "cache_exceeds_input": "add up to 3,500, more than the 3,000 input tokens",
    "lifetime_split_mismatch": "add up to 6,000, but 7,000 tokens were written",
    "alias_conflict": "is 4,096, but another name for the same count has 5,120",
}


def lines_of(case):
    return case["record"] if isinstance(case["record"], list) else [case["record"]]


def check(log, case):
    expected = case["expect"]
    if "error" in expected:
        assert (len(log), log.rejected) == (0, 1)
        assert CAUSES[expected["error"]] in log.problems[0].cause
        return
    assert log.rejected == 0
    if "unknown" in expected:
        names = (name.replace("write_by_", "").upper() for name in expected["unknown"])
        assert log.unknown.tolist() == [sum(Unknown[name] for name in names)]
        return
    assert buckets(log) == tuple(expected[name] for name in ("ordinary", "write", "read", "output"))
    assert not log.incomplete.any()
    assert not log.unsplit.any()
    for lifetime, tokens in expected.get("write_by_lifetime", {}).items():
        assert log.writes[lifetime].sum() == tokens


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case_is_recognised_and_bucketed(case, tmp_path):
    if case["route"].endswith("-csv"):
        path = write_csv(tmp_path / "log.csv", [case["record"]])
    else:
        path = write_lines(tmp_path / "log.jsonl", lines_of(case))
    route = case["route"].replace("openai-batch", "openai-responses")
    for override in None, route:
        log = read_logs([path], override)
        assert [name for name, _ in log.routes] == [route]
        check(log, case)


def test_routes_mixed_in_one_file_read_as_they_do_alone(tmp_path):
    cases = [case for case in CASES.values() if not case["route"].endswith("-csv")]
    path = write_lines(tmp_path / "log.jsonl", [line for case in cases for line in lines_of(case)])
    log = read_logs([path])
    assert log.rejected == len(CAUSES)
    first = 1
    for case in cases:
        last = first + len(lines_of(case))
        if "error" not in case["expect"]:
            rows = log.select((log.line >= first) & (log.line < last))
            check(type(log).of(len(rows), **vars(rows) | {"rejected": 0}), case)
        first = last


@needs_shared_data
def test_real_files_have_their_published_totals():
    for name, expected in json.loads((SHARED_DATA / "expected.json").read_bytes()).items():
        log = read_logs([SHARED_DATA / name])
        assert {key: int(getattr(log, key).sum()) for key in expected} == expected, name
        assert (log.rejected, log.duplicates) == (0, 0), name
