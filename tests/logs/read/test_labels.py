"""Whose each request is, and what may be kept of that."""

import pickle

from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import named, record, write_lines


def spend(request_id, **labels):
    return record("litellm-anthropic-names-inclusive", request_id=request_id, **labels)


def test_labels_join_across_files(tmp_path):
    write_lines(tmp_path / "a.jsonl", [spend("a", team_id="search", session_id="s1"), spend("b")])
    write_lines(tmp_path / "b.jsonl", [spend("c", team_id="search", request_tags=["y", "x"])])
    log = read_logs([tmp_path])
    assert named(log, "team") == ["search", None, "search"]
    assert log.team[0] == log.team[2]
    assert named(log, "conversation") == ["s1", None, None]
    assert named(log, "tag") == [None, None, "x, y"]


def test_keys_show_only_an_alias_or_their_ends_and_stay_distinct(tmp_path):
    keys = ["sk-first0123456789wxyz", "sk-other0123456789wxyz", "sk-third0123456789abcd"]
    lines = [spend(f"r{at}", api_key=key) for at, key in enumerate([*keys, keys[2]])]
    lines[3]["metadata"] = {"user_api_key_alias": "billing"}
    log = read_logs([write_lines(tmp_path / "log.jsonl", lines)])
    assert sorted(named(log, "key")) == ["billing", "billing", "…wxyz", "…wxyz (2)"]
    assert b"0123456789" not in pickle.dumps(log)
