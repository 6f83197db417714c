import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from cacheworth.logs.ledger.comparison import PARTS, change, of_logs, of_totals, split
from cacheworth.logs.read.log import Service, Unknown
from cacheworth.model.findings import Checklist, Comparison, Findings, Side, Thresholds
from cacheworth.report.logs.comparison import judged
from cacheworth.storage.plans import parse_plan, plan_bytes
from tests.logs.ledger.logs import LISTED, MONDAY, desk

M = 1_000_000


def side(**changes):
    costs = {"input_cost": 3, "input_cost_without_cache": 3, "output_cost": 1}
    counts = {"tasks": 200, "attempts": 200, "accepted": 150}
    tokens = {"ordinary_tokens": M, "output_tokens": M}
    return Side(name="Side", **costs | counts | tokens | changes)


def compared(before=None, **after):
    return judged(Comparison(before=before or side(), after=side(**after)))


def test_retries_failures_and_tools_are_all_in_the_cost():
    log = desk(
        ordinary=100_000,
        task=[0, 0, 1, 2, 2],
        accepted=[0, 1, 0, 1, 1],
        other_charges=[0, 0, 0.5, 0, 0],
        first_token_seconds=[1, 2, 3, 4, 5],
        request_seconds=10,
        time=MONDAY + np.array([0, 20, 40, 60, 65]),
    )
    found = log.profile(LISTED).side
    assert (found.tasks, found.attempts, found.accepted) == (3, 5, 2)
    assert found.cost_per_accepted_task == approx((1.5 + 0.5) / 2)
    assert (found.first_token_seconds, found.task_seconds) == (3, 15)


def test_a_task_goes_whole_to_the_period_in_which_it_began():
    log = desk(ordinary=1, task=[0, 0, 1], time=MONDAY + np.array([-5, 5, 9]))
    assert [one.side.attempts for one in log.periods(LISTED, MONDAY, "Monday")] == [2, 1]


@pytest.mark.parametrize(
    ("after", "verdict", "reason"),
    [
        ({"input_cost": 2}, "adopt", "held"),
        ({"input_cost": 1, "accepted": 140}, "inspect", "fell, from 75.0% to 70.0%"),
        ({"input_cost": 4}, "inspect", "no cheaper"),
        ({}, "inspect", "no cheaper"),
        ({"input_cost": 1, "accepted": 99}, "provisional", "99 accepted tasks"),
        ({"accepted": None}, "provisional", "not known"),
        ({"input_cost": 1, "left_out_share": 0.2}, "provisional", "not complete"),
    ],
)
def test_the_verdict(after, verdict, reason):
    comparison = compared(**after)
    assert comparison.verdict == verdict
    assert reason in comparison.reason


def test_nothing_accepted_has_no_cost_per_task():
    comparison = compared(accepted=0)
    assert (comparison.after.cost_per_accepted_task, change(comparison)) == (None, None)


def test_the_logs_fill_the_checklist_and_the_user_outranks_them():
    columns = {"ordinary": [1000] * 100, "accepted": 1}
    haiku = Service("anthropic-messages", "claude-haiku-4-5")
    comparison = of_logs(desk(**columns).profile(LISTED), desk(haiku, **columns).profile(LISTED))
    assert judged(comparison).reason == "The two sides are not comparable: they differ in model."
    assert judged(comparison.but(answers=Checklist(same_model=True))).verdict == "adopt"


def test_an_incomplete_record_still_counts_as_an_attempt():
    found = desk(ordinary=[M, 0], unknown=[0, Unknown.OUTPUT], other_charges=1).profile(LISTED).side
    assert (found.attempts, found.left_out_share, found.cost) == (2, 0.5, approx(5))


def test_the_split_takes_each_part_in_order():
    after = {"tasks": 400, "attempts": 600, "ordinary_tokens": 6 * M, "output_tokens": 1.5 * M}
    costs = {"input_cost_without_cache": 12, "input_cost": 9, "output_cost": 1.5}
    # 4 → 8 → 12 → 21 → 19.5 → 13.5 → 10.5
    assert list(split(compared(**after, **costs)).values()) == approx([4, 4, 9, -1.5, -6, -3])


amounts = st.integers(0, 10**7)


@given(st.lists(st.tuples(amounts, amounts, amounts, amounts), min_size=2, max_size=2))
def test_the_parts_sum_to_the_change(document_qa, figures):
    before, after = (
        side(ordinary_tokens=a + 1, read_tokens=b, output_tokens=c, other_charges=d / M)
        for a, b, c, d in figures
    )
    comparison = of_totals(before, after, document_qa.contracts[0], "USD")
    parts = split(comparison)
    assert tuple(parts) == PARTS
    assert sum(parts.values()) == approx(comparison.after.cost - comparison.before.cost, abs=1e-9)


def test_findings_survive_saving(document_qa):
    comparison = compared(accepted=0).but(answers=Checklist(same_tier=False), accepted_means="ok")
    findings = Findings(thresholds=Thresholds(break_even=0), comparison=comparison)
    plan = document_qa.but(findings=findings)
    assert parse_plan(plan_bytes(plan), "plan.toml") == plan


def test_a_task_with_no_usage_was_attempted_and_billed_amounts_stand_beside_the_cost():
    log = desk(ordinary=[M, M, 0], task=[0, 1, 2], requests=[1, 1, 0], billed=[4, 5, np.nan])
    found = log.profile(LISTED).side
    assert (found.tasks, found.attempts, found.cost, found.billed) == (3, 3, 6, 9)
    assert "billed amounts differ" in compared(input_cost=2, billed=20).reason


def test_an_undated_retry_goes_with_its_task_and_is_not_left_out():
    log = desk(ordinary=M, task=[0, 0, 1], time=[MONDAY, np.nan, MONDAY + 90_000])
    before, after = (one.side for one in log.periods(LISTED, MONDAY + 86_400, "then"))
    assert (before.cost, before.left_out_share, after.left_out_share) == (6, 0, 0)
