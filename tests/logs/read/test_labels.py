"""Whose each request is, and what may be kept of that."""

import pickle

from cacheworth.logs.read.mapping import ColumnMapping
from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import named, record, write_csv, write_lines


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


def test_typed_labels_ignore_letter_case_and_how_an_accent_is_encoded(tmp_path):
    teams = ["Büro", "BÜRO", "bu\u0308ro"]
    lines = [
        spend(team, team_id=team, session_id=team, spend=None, startTime=1798000000)
        for team in teams
    ]
    log = read_logs([write_lines(tmp_path / "log.jsonl", lines)])
    assert (named(log, "team"), named(log, "conversation")) == (["Büro"] * 3, teams)


def test_keys_show_only_an_alias_or_their_ends_and_stay_distinct(tmp_path):
    keys = ["sk-first0123456789wxyz", "sk-other0123456789wxyz", "sk-third0123456789abcd"]
    lines = [spend(f"r{at}", api_key=key) for at, key in enumerate([*keys, keys[2]])]
    lines[3]["metadata"] = {"user_api_key_alias": "billing"}
    log = read_logs([write_lines(tmp_path / "log.jsonl", lines)])
    assert sorted(named(log, "key")) == ["billing", "billing", "…wxyz", "…wxyz (2)"]
    assert b"0123456789" not in pickle.dumps(log)


def test_users_own_columns_are_labels_by_name_or_by_mapping(tmp_path):
    labels = {"Squad": "search", "API Key": "sk-live0123456789abcd", "User": 7, "Project": "shop"}
    path = write_csv(tmp_path / "a.csv", [{"ordinary_tokens": 1, **labels, "Tags": "beta"}])
    log = read_logs([path], mapping=ColumnMapping({"team": "Squad"}))
    found = [named(log, label)[0] for label in ("team", "key", "user", "project", "tag")]
    assert found == ["search", "…abcd", "7", "shop", "beta"]


def test_chain_of_previous_responses_is_one_conversation_across_files(tmp_path):
    def response(id, previous=None, **more):
        return record("responses-mixed-lifetimes", id=id, previous_response_id=previous, **more)

    write_lines(tmp_path / "a.jsonl", [response("c", "b"), response("z"), response("y", "lost")])
    later = [response("a"), response("b", "a"), response("m", conversation={"id": "conv_1"})]
    write_lines(tmp_path / "b.jsonl", [*later, response("n", "m"), response("loop", "loop")])
    conversations = named(read_logs([tmp_path]), "conversation")
    assert conversations == ["a", None, "lost", "a", "a", "conv_1", "conv_1", "loop"]
