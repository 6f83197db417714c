import os
import random
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.report.formats import Formats
from cacheworth.report.summary import summary
from cacheworth.storage import kept_contracts
from cacheworth.storage.plans import (
    EXAMPLES,
    example_path,
    load_plan,
    parse_plan,
    plan_bytes,
    save_plan,
)

SOURCE = example_path("document-qa").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_saved_plan_opens_the_same(name, tmp_path):
    plan = load_plan(example_path(name)).but(name='Größe "§" <b>', notes="a\n# End of plan\n\\ 語")
    save_plan(plan, tmp_path / "计划 (1).toml")
    assert load_plan(tmp_path / "计划 (1).toml") == plan


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_plan_opens_as_windows_editors_save_it(document_qa, encoding):
    plan = document_qa.but(name="Café für Größe – €")
    text = plan_bytes(plan).decode().replace("\n", "\r\n")
    assert parse_plan(text.encode(encoding), "p.toml").plan == plan


@given(st.text())
def test_any_notes_come_back_whole(document_qa, notes):
    assert parse_plan(plan_bytes(document_qa.but(notes=notes)), "p.toml").plan.notes == notes


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("format = 2", "format = 3", "newer"),
        ("format = 2", "", "format"),
        ("hit_rate = 0.04", "hit_rate = 71", "workloads 1, hit_rate"),
        ("hit_rate = 0.04", "hit_rate = nan", "hit_rate"),
        ("hit_rate = 0.04", "hit_rate = true", "hit_rate"),
        ("hit_rate = 0.04", "hit_rate = 0,71", "line 30"),
        ("hit_rate = 0.04", "hit_rate = 0.04\nhit_rat = 1", "hit_rat"),
        ("input_price = 3", "input_price = inf", "contracts 1, input_price"),
        ("requests_per_day = 42000", "", "requests_per_day"),
        ('opens_first = "After the fix"', 'opens_first = "Gone"', "(?i)opens_first.*Gone"),
        ('today = "As shipped"', 'today = "after the fix"', "already a scenario"),
        ('lifetime = "5m"', 'lifetime = "3h"', "it offers 5m, 1h"),
        ('"Timestamp", tokens', '"Question", tokens', "already a part named “Question”"),
        ("breakpoints = [", 'breakpoints = ["a", "b", "c", "d", ', "at most 4 breakpoints"),
        ("breakpoints = [", 'breakpoints = ["Gone", ', "no part has that name"),
        ("retry_rate = 0.04", "turns = 1001", "turns: must be at most 1,000"),
        ("retry_rate = 0.04", "turns = 1.5", "turns: must be a whole number"),
        ('name = "Question"', f'name = "{"x" * 81}"', "at most 80 characters"),
        (
            "retry_rate = 0.04",
            "traffic = { pause_median_minutes = 2, pause_p90_minutes = 1 }",
            "90th percentile",
        ),
        (', "Timestamp", ', ", ", "After the fix.*each part"),
    ],
)
def test_a_fault_is_named(old, new, named):
    assert old in SOURCE
    with pytest.raises(InputError, match=named):
        parse_plan(SOURCE.replace(old, new).encode(), "p.toml")


def test_a_saved_plan_cut_anywhere_is_refused(document_qa):
    whole = plan_bytes(document_qa).rstrip()
    for length in range(0, len(whole), 7):
        with pytest.raises(InputError):
            parse_plan(whole[:length], "p.toml")


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b"#" * 5_000_001, "5 MB"),
        (b"a = " + b"[" * 100_000, "nested"),
        (b"a." * 500_000 + b"a = 1", "nested"),
        (b"a = {" + b"a." * 500_000 + b"a = 1}", "nested"),
        (b"format = " + b"9" * 100_000, "TOML"),
    ],
    ids=["size", "arrays", "dotted key", "dotted inline key", "digits"],
)
def test_past_a_limit_it_is_refused(tmp_path, content, named):
    (tmp_path / "p.toml").write_bytes(content)
    with pytest.raises(InputError, match=named):
        load_plan(tmp_path / "p.toml")


@pytest.mark.parametrize("name", EXAMPLES)
def test_any_damage_ends_in_a_result_or_a_message(name):
    chance, opened = random.Random(name), 0
    lines = plan_bytes(load_plan(example_path(name))).decode().splitlines()
    values = [
        "0",
        "1",
        "-1",
        "1e-300",
        "1e15",
        "1e308",
        "nan",
        '""',
        '"x"',
        "[]",
        "{}",
        "true",
        "0.5",
    ]
    for _ in range(150):
        damaged = lines[:]
        for place in chance.sample(range(len(lines)), chance.randint(1, 2)):
            key, equals, _ = damaged[place].partition(" = ")
            damaged[place] = key + equals + chance.choice(values) if chance.random() < 0.8 else ""
        try:
            plan = parse_plan("\n".join(damaged).encode(), "p.toml").plan
        except InputError as error:
            assert "p.toml" in str(error)
            continue
        opened += 1
        for scenario in plan.scenarios:
            words = (
                summary(Evaluation.of(plan, Focus.of(plan, scenario.name)), Formats())
                .lower()
                .split()
            )
            assert not [word for word in words if word.strip("$%−").startswith(("nan", "inf"))]
    assert opened > 5


def test_a_full_disk_leaves_the_old_file_whole(document_qa, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "p.toml"
    before = save_plan(document_qa, path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_plan(document_qa.but(name="Other"), path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_dying_during_a_save_leaves_the_old_file_whole(document_qa, tmp_path):
    path = tmp_path / "p.toml"
    before = save_plan(document_qa, path)
    dying = (
        "import os, pathlib, sys; from cacheworth.storage.plans import *;"
        "os.fsync = lambda _: os._exit(9); path = pathlib.Path(sys.argv[1]);"
        "save_plan(load_plan(path).but(name='Other'), path)"
    )
    assert subprocess.run([sys.executable, "-c", dying, path]).returncode == 9
    assert path.read_bytes() == before


def test_the_examples_are_read_only(document_qa):
    with pytest.raises(InputError, match="read-only"):
        save_plan(document_qa, example_path("document-qa"))


def test_a_kept_contract_comes_back_until_forgotten(document_qa):
    contract = document_qa.contracts[0].but(name="../Ours: 2027?")
    kept_contracts.keep(contract, "EUR")
    assert [(one.contract, one.currency) for one in kept_contracts.kept_contracts()] == [
        (contract, "EUR")
    ]
    kept_contracts.forget(contract.name)
    assert kept_contracts.kept_contracts() == []
