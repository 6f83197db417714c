"""The plans in format-1/ were saved or opened by 4a0dabe, whose `calc` gave figures.jsonl."""

import json
import random
from pathlib import Path

import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.errors import InputError
from cacheworth.storage.plans import parse_plan, plan_bytes

FOLDER = Path(__file__).parent / "format-1"
NAMES = sorted(path.stem for path in FOLDER.glob("*.toml"))
FIGURES = list(map(json.loads, (FOLDER / "figures.jsonl").read_text().splitlines()))


def opened(name, *replacements):
    text = (FOLDER / f"{name}.toml").read_text(encoding="utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return parse_plan(text.encode(), name)


@pytest.mark.parametrize("name", NAMES)
def test_every_scenario_keeps_its_name_and_figures(command, name):
    path = FOLDER / f"{name}.toml"
    before = path.read_bytes()
    _, out, note = command("calc", path, "--json")
    rows = {(row["name"], row["workload"]): row | {"plan": name} for row in out["scenarios"]}
    released = [row for row in FIGURES if row["plan"] == name]
    assert released
    for was in released:
        now = rows[was["name"], was["workload"]]
        assert {key: now[key] for key in was} == approx(was)
    assert note.count("Today is taken to be") == 1
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", NAMES)
def test_a_migrated_plan_saves_as_format_2_and_says_nothing_more(name):
    plan = opened(name).plan
    assert parse_plan(plan_bytes(plan), name) == (plan, "")


def test_the_reference_becomes_today_and_an_equal_scenario_takes_the_work():
    plan = opened("document-qa").plan
    assert (plan.today, plan.opens_first) == ("As shipped", "After the fix")
    assert [(each.name, each.work and each.work.one_off_cost) for each in plan.scenarios] == [
        ("After the fix", 12_000),
        ("Perfect cache", None),
    ]
    assert "The timestamp comes first" in plan.workloads[0].notes


def test_with_no_reference_today_has_no_cache_and_the_proposal_keeps_its_case():
    plan, note = opened("three-workloads")
    proposal = Appraisal.of(plan).recommended
    assert (proposal.name, round(proposal.total.bill * 30)) == ("Proposal", 53_373)
    assert proposal.first_year_net == approx((83_091.6 - 53_372.997 - 2000) * 12 - 60_000)
    assert len(proposal.scenario.change_to("Agent").ranges) == 2
    assert "no cache for “Document QA”" in note


def test_an_unticked_workload_stays_out_of_every_total():
    plan = opened("three-workloads", ("batch = true", "batch = true\nproposed = false")).plan
    appraisal = Appraisal.of(plan)
    assert round(appraisal.today.bill * 30) == 83_092 - 15_300
    assert appraisal.option("Nightly batch on Y").gain == 0


def test_a_measured_workload_is_today_as_it_was_measured():
    appraisal = Appraisal.of(opened("currency-usd").plan)
    assert appraisal.today.saving > 0
    assert appraisal.recommended is None


def test_prefixes_become_tenants_and_the_note_names_the_rates_that_move():
    traffic = 'hit_rate = "traffic"\ntraffic = { distinct_prefixes = 200, routing_loss = 0.1 }'
    plan, note = opened("shrink", ("hit_rate = 0.71", traffic))
    (workload,) = plan.workloads
    assert (workload.traffic.tenants, workload.parts[0].shared_by) == (200, "tenant")
    assert (plan.monthly_growth, workload.traffic.routing_loss) == (-0.1, 0.1)
    assert "“Today” (it was 46.6%)" in note


def test_findings_carry_over():
    findings = "[findings.thresholds]\neffective_price = 2.7\n[proposal]"
    assert (
        opened("shrink", ("[proposal]", findings)).plan.findings.thresholds.effective_price == 2.7
    )


@pytest.mark.parametrize("name", NAMES[::2])
def test_any_damage_ends_in_a_plan_or_a_message(name):
    chance, lines = random.Random(name), (FOLDER / f"{name}.toml").read_text("utf-8").splitlines()
    values = ("0", "1", "-1", "1e-300", "1e15", "nan", '""', '"Today"', '"traffic"', "[]", "{}")
    for _ in range(120):
        damaged = lines[:]
        place = chance.randrange(len(lines))
        key, equals, _ = damaged[place].partition(" = ")
        damaged[place] = key + equals + chance.choice(values) if chance.random() < 0.8 else ""
        try:
            plan = parse_plan("\n".join(damaged).encode(), "p.toml").plan
        except InputError as error:
            assert "p.toml" in str(error)
        else:
            assert Appraisal.of(plan).today.bill >= 0


def test_a_plan_that_proposed_nothing_gains_no_empty_proposal():
    text = (FOLDER / "shrink.toml").read_text(encoding="utf-8").partition("[proposal]")[0]
    plan, note = parse_plan(text.encode(), "shrink")
    assert plan.scenarios == ()
    assert "work" not in note
