"""Each case is modelled on a public bug report, and has its right buckets and cost."""

import json
import random
from pathlib import Path

import pytest

from cacheworth.logs.formats import FORMATS
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.read import reading
from cacheworth.logs.read.reading import read_logs
from cacheworth.logs.records import limits
from tests.logs.read.logs import write_lines

CASES = {
    case["name"]: case for case in json.loads(Path(__file__).with_name("cases.json").read_bytes())
}
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def write_case(case, folder):
    return [write_lines(folder / name, lines) for name, lines in case["files"].items()]


def check(log, case):
    priced = Priced(log, Pricing())
    found = {name: getattr(log, name).sum() for name in case["expect"].keys() - {"cost"}}
    assert found | {"cost": priced.total(priced.bill.total)} == pytest.approx(case["expect"])
    assert priced.covered.all()
    assert (log.rejected, log.incomplete.sum()) == (0, 0)


@each_case
@pytest.mark.parametrize("chunk_bytes", [limits.CHUNK_BYTES, 3000, 200])
def test_a_case_has_its_buckets_and_cost_wherever_it_is_cut(
    case, chunk_bytes, tmp_path, monkeypatch
):
    monkeypatch.setattr(limits, "CHUNK_BYTES", chunk_bytes)
    check(read_logs(write_case(case, tmp_path)), case)


@each_case
def test_a_case_is_the_same_as_an_indented_array_and_when_given_twice(case, tmp_path):
    for name, lines in case["files"].items():
        (tmp_path / name).with_suffix(".json").write_text(json.dumps(lines, indent=2))
    check(read_logs([tmp_path]), case)
    write_case(case, tmp_path)
    check(read_logs([tmp_path]), case)


def test_workers_read_all_the_cases_together_as_one_process_does(tmp_path, monkeypatch):
    for name, case in CASES.items():
        (tmp_path / name).mkdir()
        write_case(case, tmp_path / name)
    alone = read_logs([tmp_path])
    monkeypatch.setattr(reading, "WORKERS_FROM_BYTES", 0)
    monkeypatch.setattr(limits, "CHUNK_BYTES", 3000)
    shared = read_logs([tmp_path])
    assert len(alone) > 40
    for column in "file", "line", "ordinary", "write", "read", "output", "unknown":
        assert getattr(shared, column).tolist() == getattr(alone, column).tolist()


JUNK = [None, "", "x", "{", -1, 0, 2.5, 1e300, True, [], {}, [1, None], {"total": []}, "12"]


def damaged(value, rng):
    """Replace or drop a few of a record's values, at any depth."""
    if rng.random() < 0.03:
        return rng.choice(JUNK)
    if isinstance(value, dict):
        return {key: damaged(item, rng) for key, item in value.items() if rng.random() > 0.02}
    return [damaged(item, rng) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("seed", range(6))
def test_damaged_records_never_crash_or_give_impossible_counts(seed, tmp_path):
    rng = random.Random(seed)
    lines = [line for case in CASES.values() for file in case["files"].values() for line in file]
    path = write_lines(tmp_path / "log.jsonl", [json.dumps(damaged(x, rng)) for x in lines * 8])
    log = read_logs([path])
    assert len(log) > 30
    for column in log.ordinary, *log.writes.values(), log.read, log.output, log.unsplit:
        assert 0 <= column.min() <= column.max() < 10**6
    priced = Priced(log, Pricing())
    assert priced.total(priced.bill.total) > 0


def test_the_manual_lists_every_format():
    manual = (Path(__file__).parents[3] / "docs" / "log-formats.md").read_text("utf-8")
    assert [name for name in FORMATS if f"`{name}`" not in manual] == []
