"""Which files in a folder are read, and what is said of the others."""

import bz2
import gzip
import json
import lzma
from compression import zstd
from pathlib import Path

import pytest

from cacheworth.errors import InputError
from cacheworth.logs.read.agent_folders import agent_folders
from cacheworth.logs.read.reading import read_logs
from tests.logs.read.logs import chat, write_lines


def test_rotated_and_compressed_files_are_read(tmp_path):
    files = {
        "usage.jsonl": bytes,
        "usage.jsonl.1": bytes,
        "usage.jsonl.2026-12-15": bytes,
        "usage.jsonl-20261214.gz": gzip.compress,
        "usage.2026-12-13.JSONL.zst": zstd.compress,
        "usage.log.3.bz2": bz2.compress,
        "usage.log.xz": lzma.compress,
        "delivery-1-2026-12-12-0a1b": gzip.compress,
    }
    for name, pack in files.items():
        (tmp_path / name).write_bytes(pack(json.dumps(chat(name)).encode()))
    log = read_logs([tmp_path])
    assert (len(log), log.skipped_files, log.rejected) == (len(files), (), 0)


def test_every_file_that_is_passed_over_is_listed_with_its_cause(tmp_path):
    write_lines(tmp_path / "usage.jsonl", [chat()])
    for name in "notes.md", ".usage.jsonl.swp", "old.zip":
        write_lines(tmp_path / name, [chat(name)])
    write_lines(tmp_path / "settings.json", [{"theme": "dark"}])
    write_lines(tmp_path / "broken.jsonl", ['{"a": }'] * 2)
    write_lines(tmp_path / "server.log", ["[info] Started, with a token", "Stopped"])
    write_lines(tmp_path / "empty.csv", [])
    (tmp_path / ".git").mkdir()
    log = read_logs([tmp_path])
    assert {Path(file).name: cause for file, cause in log.skipped_files} == {
        ".git": "This folder belongs to another tool.",
        ".usage.jsonl.swp": "It is a hidden or temporary file.",
        "broken.jsonl": "None of its records could be used: 2 rejected.",
        "empty.csv": "It is empty.",
        "notes.md": "A .md file is not usually a log. Name it to read it.",
        "old.zip": "It is an archive. Unpack it to read what it holds.",
        "server.log": "None of its records could be used: 2 rejected.",
        "settings.json": "No request was found in it.",
    }
    assert (len(log), log.rejected) == (1, 2)
    named = read_logs([tmp_path, tmp_path / "notes.md"])
    assert (len(named), len(named.skipped_files)) == (2, 7)


def test_file_that_fails_part_way_adds_nothing(tmp_path):
    write_lines(tmp_path / "good.jsonl", [chat("a")])
    start = "".join(json.dumps(chat(str(n))) + "\n" for n in range(15_000)).encode()
    (tmp_path / "z.jsonl.gz").write_bytes(gzip.compress(start) + gzip.compress(b"\n" * 2**24))
    log = read_logs([tmp_path])
    assert (len(log), log.rejected) == (1, 1)
    assert "expands to over" in log.skipped_files[0].cause


@pytest.mark.parametrize(
    "record", [{"spent": {"promptTokens": 9}}, {"tokens": {"in": 9}}, {"usage": {"units": 9}}]
)
def test_usage_in_an_unknown_layout_is_asked_about(tmp_path, record):
    with pytest.raises(InputError, match="Say which hold"):
        read_logs([write_lines(tmp_path / "log.jsonl", [record])])


def test_agents_folders_are_offered_if_they_exist(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    monkeypatch.delenv("CLAUDE_CONFIG_DIR", raising=False)
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "moved"))
    folders = tmp_path / ".config/claude/projects", tmp_path / "moved/sessions"
    for folder in folders:
        folder.mkdir(parents=True)
    assert agent_folders() == [("Claude Code", folders[:1]), ("Codex CLI", folders[1:])]
