from pathlib import Path

import pytest
from pytest import approx

from cacheworth.storage.plans import save_plan
from tests.proposal_plans import example


def test_five_features_as_json(command):
    status, answer, _ = command("propose", "five-features", "--json")
    assert (status, answer["recommended"], answer["provisional"]) == (0, "Mixed", False)
    assert round(answer["today"]["bill_per_month"]) == 113_065
    losing = {row["workload"]: round(row["loss_per_month"]) for row in answer["today"]["losing"]}
    assert losing == {"Document QA": 1_465, "Contract review": 875}
    keys = ("bill_per_month", "invoice_change_per_month", "gain_per_month", "first_year_net")
    assert [[row[key] for key in keys] for row in answer["scenarios"]] == [
        approx(figures, abs=0.6)
        for figures in (
            [104_054, -9_011, 7_546, 66_554],
            [113_778, 713, -3_053, -76_637],
            [95_845, -17_220, 15_755, 138_058],
            [121_327, 8_262, -8_262, -104_144],
            [83_774, -29_291, 26_951, None],
        )
    ]
    paybacks = [row["payback_months"] for row in answer["scenarios"]]
    assert paybacks == approx([3.2, None, 2.9, None, None], abs=0.05)


def test_the_text_leads_with_the_recommendation_and_opens_the_named_scenario(command):
    _, text, _ = command("propose", "five-features", "--scenario", "premium AGENT")
    assert text.startswith("Do “Mixed”: it pays back in 2.9 months")
    assert "Contract X → Premium" in text


@pytest.mark.parametrize("opens_first", ["Move all to Y", "Perfect caches"])
def test_no_figure_depends_on_what_is_open(command, tmp_path, opens_first):
    save_plan(example("five-features").but(opens_first=opens_first), tmp_path / "plan.toml")
    for options in ([], ["--json"]):
        shipped = command("propose", "five-features", *options)
        assert command("propose", tmp_path / "plan.toml", *options) == shipped


def test_an_unknown_cost_is_provisional_and_has_a_limit(command):
    _, answer, _ = command("propose", "eighty-percent-reuse", "--json")
    row = answer["scenarios"][0]
    assert answer["provisional"] and (row["first_year_net"], row["payback_months"]) == (None, None)
    assert row["worth_doing_under"] == approx(1.39 * 360)


def test_a_plan_that_does_not_repay_shows_no_payback(command):
    shrink = Path(__file__).parent.parent / "storage" / "format-1" / "shrink.toml"
    _, answer, _ = command("propose", shrink, "--json")
    assert answer["recommended"] is None and answer["scenarios"][0]["payback_months"] is None


def test_an_unknown_scenario_is_explained(command):
    status, _, error = command("propose", "document-qa", "--scenario", "Other")
    assert status == 2 and "no scenario named “Other”" in error
