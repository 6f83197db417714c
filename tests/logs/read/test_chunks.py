"""A file gives the same log wherever it is cut."""

import json
import random
import tracemalloc

import pytest

from cacheworth.errors import InputError
from cacheworth.logs.read import reading
from cacheworth.logs.read.reading import read_logs
from cacheworth.logs.records import limits
from tests.benchmarks import logs
from tests.logs.read.logs import buckets, chat, record, write_csv


@pytest.mark.parametrize("kind", logs.KINDS)
def test_small_chunks_give_the_same_rows_and_lines(kind, tmp_path, monkeypatch):
    name, write = logs.KINDS[kind]
    path, totals = write(tmp_path / name, 120)
    whole = read_logs([path])
    monkeypatch.setattr(limits, "CHUNK_BYTES", 3000)
    cut = read_logs([path])
    assert (buckets(cut), cut.rejected) == (tuple(totals.values()), 0)
    assert (cut.line.tolist(), cut.skipped) == (whole.line.tolist(), whole.skipped)


@pytest.mark.parametrize("seed", range(12))
def test_nested_documents_keep_their_records_and_what_is_said_above_them(
    tmp_path, monkeypatch, seed
):
    rng = random.Random(seed)
    ids = iter(range(10**6))
    # Each record holds text and a list that look like the places between records.
    decoys = {"text": '"}, {"id": ]} \\', "calls": [{"id": 1}, {"id": 2}]}

    def page():
        records = [chat(str(next(ids)), **decoys) for _ in range(rng.choice([1, 3, 40]))]
        return {"task_kind": "triage", "data": records, "object": "page"}

    pages = [page() for _ in range(6)]
    indent = rng.choice([None, 1])
    documents = rng.choice([[pages], pages, [{"result": pages}]])
    text = "".join(json.dumps(document, indent=indent) for document in documents)
    (tmp_path / "log.json").write_text(text)
    monkeypatch.setattr(limits, "CHUNK_BYTES", rng.randrange(1500, 6000))
    log = read_logs([tmp_path])
    assert (len(log), log.rejected, log.duplicates, log.kind.min()) == (next(ids), 0, 0, 0)


@pytest.mark.parametrize(
    ("layout", "items"), [("{}\n{}\n", 2000), ("[{},{}]", 2000), ("{}{}", 400)]
)
def test_record_longer_than_a_chunk_is_never_cut(tmp_path, monkeypatch, layout, items):
    long = json.dumps(chat("", choices=[{"index": number} for number in range(items)]))
    (tmp_path / "log.json").write_text(layout.format(long, long))
    monkeypatch.setattr(limits, "CHUNK_BYTES", 1000)
    assert read_logs([tmp_path]).output.tolist() == [50, 50]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize("pages", [1, 3])
def test_key_after_a_list_that_was_cut_is_refused(tmp_path, monkeypatch, indent, pages):
    page = {"data": [chat(str(number)) for number in range(200)], "task_kind": "triage"}
    (tmp_path / "log.json").write_text(json.dumps(page, indent=indent) * pages)
    assert read_logs([tmp_path]).kind.tolist() == [0] * 200
    monkeypatch.setattr(limits, "CHUNK_BYTES", 2000)
    with pytest.raises(InputError, match="task_kind after its records"):
        read_logs([tmp_path])


def test_list_that_was_cut_takes_its_charges_once_and_allows_idle_keys(tmp_path, monkeypatch):
    records = [chat(str(number), team="a") for number in range(200)]
    after = {"has_more": True, "task": None, "note": '"team": 1', "next": {"user": "b"}}
    page = {"other_charges": 2.5, "data": records, **after}
    (tmp_path / "log.json").write_text(json.dumps(page))
    monkeypatch.setattr(limits, "CHUNK_BYTES", 2000)
    log = read_logs([tmp_path])
    assert (len(log), log.other_charges.sum(), log.pages_missing) == (200, 2.5, True)


def test_one_response_with_a_long_list_keeps_the_keys_after_it(tmp_path, monkeypatch):
    vectors = [{"index": number, "embedding": [0.5] * 20} for number in range(400)]
    (tmp_path / "log.json").write_text(json.dumps({"data": vectors, **chat("a")}))
    monkeypatch.setattr(limits, "CHUNK_BYTES", 2000)
    assert read_logs([tmp_path]).output.tolist() == [50]


@pytest.mark.parametrize("chunk_bytes", [300, limits.MEGABYTE])
@pytest.mark.parametrize(
    ("tokens", "last_row", "totals"),
    [
        (1000, {"ordinary_tokens": 5_000_000}, True),
        (300_000, {}, True),
        (300_000, {"date": "2026-01-01"}, False),
        (3_000_000, {"id": "a"}, False),
    ],
)
def test_whole_table_decides_whether_its_rows_are_totals(
    tmp_path, monkeypatch, chunk_bytes, tokens, last_row, totals
):
    days = [f"2026-{month:02}-{day:02}" for month in (1, 2, 3) for day in range(1, 29)]
    rows = [{"id": "", "date": day, "model": "gpt-5", "ordinary_tokens": tokens} for day in days]
    rows[-1] |= last_row
    monkeypatch.setattr(limits, "CHUNK_BYTES", chunk_bytes)
    log = read_logs([write_csv(tmp_path / "a.csv", rows)])
    assert log.aggregate.tolist() == [totals] * len(days)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be"])
@pytest.mark.parametrize(("rows", "padding"), [(3, 0), *((9000, padding) for padding in range(4))])
def test_names_survive_wherever_the_sample_of_the_encoding_ends(tmp_path, encoding, rows, padding):
    text = f"ordinary_tokens,team\n1{'0' * padding},Café\n" + "5,磋魂竟皆\n" * rows
    (tmp_path / "a.csv").write_bytes(text.encode(encoding))
    assert sorted(read_logs([tmp_path]).names["team"]) == ["Café", "磋魂竟皆"]


def test_streams_in_an_array_are_not_parted(tmp_path, monkeypatch):
    events = []
    for number in range(40):
        start, delta, stop = record("anthropic-stream-cumulative")
        start["message"]["id"] = f"msg_{number}"
        events += [start, *[{"type": "content_block_delta"}] * 9, delta, stop]
    (tmp_path / "log.json").write_text(json.dumps(events))
    monkeypatch.setattr(limits, "CHUNK_BYTES", 3000)
    assert read_logs([tmp_path]).output.tolist() == [333] * 40


def test_cells_that_span_lines_are_not_parted(tmp_path, monkeypatch):
    rows = [{"note": 'a\n"b"\nc', "ordinary_tokens": number} for number in range(500)]
    monkeypatch.setattr(limits, "CHUNK_BYTES", 700)
    log = read_logs([write_csv(tmp_path / "a.csv", rows)])
    assert (log.ordinary.tolist(), log.line.tolist()) == ([*range(500)], [*range(2, 1500, 3)])


def test_large_array_is_never_held_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "WORKERS_FROM_BYTES", 2**40)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 100_000)
    path = tmp_path / "log.json"
    path.write_text(json.dumps({"data": [chat(str(n), text="a" * 10_000) for n in range(2000)]}))
    tracemalloc.start()
    log = read_logs([path])
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(log) == 2000
    assert peak_bytes < path.stat().st_size / 3
