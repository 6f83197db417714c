"""Kinds of file, damage, limits and privacy."""

import gzip
import json
import pickle
import random
import tracemalloc
from compression import zstd

import pytest
import xlsxwriter

from cacheworth.errors import InputError
from cacheworth.logs.read.reading import read_logs
from cacheworth.logs.records import limits
from tests.benchmarks import logs
from tests.logs.read.logs import CASES, buckets, chat, record, write_csv, write_lines


@pytest.mark.parametrize("kind", logs.KINDS)
def test_every_kind_of_file_gives_what_was_written(kind, tmp_path):
    name, write = logs.KINDS[kind]
    path, totals = write(tmp_path / name, 300)
    log = pickle.loads(pickle.dumps(read_logs([path])))
    assert buckets(log) == tuple(totals.values())
    assert (log.requests.sum(), log.rejected, log.incomplete.sum()) == (300, 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_in_any_encoding_one_after_another(tmp_path, encoding, indent):
    texts = (json.dumps(chat(id, text="é"), indent=indent, ensure_ascii=False) for id in "ab")
    (tmp_path / "log.json").write_text("\n".join(texts), encoding, newline="\r\n")
    log = read_logs([tmp_path])
    assert (log.read.sum(), log.rejected) == (1200, 0)


def test_bad_lines_cost_only_themselves(tmp_path):
    whole = json.dumps(chat("b"))
    deep = '{"a":' * 100_000
    lines = [
        whole[30:],
        chat("a", text="\ud83d"),
        "",
        whole[:-9],
        "7",
        deep,
        {"used_tokens": 5},
        whole,
    ]
    log = read_logs([write_lines(tmp_path / "log.txt", lines)])
    assert log.line.tolist() == [2, 8]
    assert [problem.line for problem in log.problems] == [1, 4, 5, 6, 7]
    assert "nested too deeply" in log.problems[3].cause


def test_cut_array_and_cut_gzip_keep_what_came_first(tmp_path):
    records = [chat(str(number)) for number in range(3000)]
    (tmp_path / "log.json").write_text(json.dumps(records[:3], indent=1)[:-20])
    log = read_logs([tmp_path / "log.json"])
    assert (log.line.tolist(), log.problems[0].line) == ([2, 14], 26)
    packed = gzip.compress("\n".join(map(json.dumps, records)).encode())
    (tmp_path / "log.jsonl.gz").write_bytes(packed[: len(packed) // 2])
    log = read_logs([tmp_path / "log.jsonl.gz"])
    assert len(log) > 1000
    assert "compressed data is cut off" in log.problems[0].cause


def test_streams_and_line_numbers_survive_the_cuts_between_pieces(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CHUNK_BYTES", 1500)
    lines = []
    for number in range(40):
        start, delta, stop = record("anthropic-stream-cumulative")
        start["message"]["id"] = f"msg_{number}"
        lines += [start, *[{"type": "content_block_delta"}] * 9, delta, stop]
    log = read_logs([write_lines(tmp_path / "log.jsonl", [*lines, "{"])])
    assert log.output.tolist() == [333] * 40
    assert (log.line.tolist(), log.problems[0].line) == (list(range(1, 480, 12)), 481)


def test_problems_are_capped_but_counted(tmp_path):
    log = read_logs([write_lines(tmp_path / "log.jsonl", [chat(), *["{"] * 1500])])
    assert (len(log.problems), log.rejected) == (limits.PROBLEMS, 1500)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", b"", "There is nothing in"),
        ("a.jsonl", b"{oops\n", "line 1: This is not valid JSON"),
        ("a.csv", b"1,2,3\n", "no header"),
        ("a.xlsx", b"PK\x03\x04 oops", "damaged"),
        ("a.bin", bytes(range(256)), "not JSON, a table"),
    ],
)
def test_unusable_file_names_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_logs([tmp_path / name])


@pytest.fixture
def little_memory():
    tracemalloc.start()
    yield
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < 2 * limits.LINE_BYTES


def test_huge_line_is_passed_over_without_being_held(tmp_path, monkeypatch, little_memory):
    monkeypatch.setattr("cacheworth.logs.read.reading.WORKERS_FROM_BYTES", 2**40)
    with (tmp_path / "log.jsonl").open("wb") as file:
        file.write(b'{"text":"')
        file.seek(3 * limits.LINE_BYTES)
        file.write(b'"}\n' + json.dumps(chat()).encode())
    log = read_logs([tmp_path])
    assert (log.line.tolist(), log.problems[0].cause) == ([2], "The line is longer than 64 MB.")


@pytest.mark.parametrize("compress", [gzip.compress, zstd.compress])
@pytest.mark.parametrize("filler", [b"a", b"\n", b"[", b"{}\n"])
def test_bomb_is_refused(tmp_path, compress, filler, monkeypatch, little_memory):
    monkeypatch.setattr("cacheworth.logs.read.reading.WORKERS_FROM_BYTES", 2**40)
    (tmp_path / "log.json.gz").write_bytes(compress(filler * 2**22) * 2000)
    with pytest.raises(InputError, match=r"expands to over|nested too deeply"):
        read_logs([tmp_path])


def test_workbook_with_a_cell_in_the_far_corner_is_refused(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="spans 17,179,869,184 cells"):
        read_logs([tmp_path])


def test_workbook_that_repeats_a_long_text_without_end_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10 * limits.MEGABYTE)
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["a" * 30_000] * 400)
    with pytest.raises(InputError, match="holds over 10 MB"):
        read_logs([tmp_path])


SECRETS = "Dear team the merger with Initech closes on Friday", "sk-ant-api03-Initech0123456789"


def mutated(value, rng):
    if isinstance(value, dict) and rng.random() < 0.97:
        return {key: mutated(each, rng) for key, each in value.items() if rng.random() < 0.97}
    if isinstance(value, list) and rng.random() < 0.9:
        return [mutated(each, rng) for each in value]
    odd = [None, -1, 0, 0.5, 1e308, 10**40, True, "", "é\ud800", [], [1], [{}], {}, *SECRETS]
    return rng.choice(odd) if rng.random() < 0.12 else value


@pytest.mark.parametrize("seed", range(6))
def test_mangled_records_give_sound_rows_and_leak_nothing(tmp_path, seed):
    rng = random.Random(seed)
    lines = []
    for case in list(CASES.values()) * 8:
        for each in case["record"] if isinstance(case["record"], list) else [case["record"]]:
            told = {"prompt": SECRETS[0], "api_key": SECRETS[1], "task_kind": "a", "task": "t"}
            each = {**told, "response": each} if rng.random() < 0.3 else each | told
            line = json.dumps(mutated(each, rng))
            lines.append(line[: rng.randrange(len(line))] if rng.random() < 0.05 else line)
    write_lines(tmp_path / "log.jsonl", lines)
    for name in "anthropic-console-csv", "openai-csv-floats-no-30m-column":
        cells = record(name)
        rows = [[mutated(cell, rng) for cell in cells.values()] for _ in range(50)]
        write_csv(tmp_path / f"{name}.csv", [list(cells), *rows])
    log = read_logs([tmp_path])
    assert len(log) > 20
    assert log.rejected > 20
    for column in log.ordinary, log.read, log.output, log.unsplit, *log.writes.values():
        assert 0 <= column.min() <= column.max() <= 2 * limits.COUNT
    assert b"Initech" not in pickle.dumps(log)
