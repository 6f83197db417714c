import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from cacheworth.logs.ledger import periods
from cacheworth.logs.ledger.comparison import PARTS, of_logs, of_totals, split
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.logs.ledger.tasks import students_t
from cacheworth.logs.ledger.verdict import change, change_interval
from cacheworth.logs.read.log import Service, Unknown
from cacheworth.model.findings import Checklist, Comparison, Findings, Margins, Side, Thresholds
from cacheworth.report.logs.comparison import judged
from cacheworth.storage.plans import parse_plan, plan_bytes
from tests.logs.ledger.logs import LISTED, MONDAY, desk

M = 1_000_000


def whole_log(log, pricing):
    return periods.whole_log(log, pricing, EVERYTHING)


def two_periods(log, pricing, cut, name):
    return periods.two_periods(log, pricing, EVERYTHING, cut, name)


def side(**changes):
    costs = {"input_cost": 3, "input_cost_without_cache": 3, "output_cost": 1}
    counts = {"tasks": 200, "attempts": 200, "accepted": 150}
    tokens = {"ordinary_tokens": M, "output_tokens": M, "margins": Margins(cost_per_task=0.01)}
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
    found = whole_log(log, LISTED).side
    assert (found.tasks, found.attempts, found.accepted) == (3, 5, 2)
    assert found.cost_per_accepted_task == approx((1.5 + 0.5) / 2)
    assert (found.first_token_seconds, found.task_seconds) == (3, 15)


def test_a_task_goes_whole_to_the_period_in_which_it_began():
    log = desk(ordinary=1, task=[0, 0, 1], time=MONDAY + np.array([-5, 5, 9]))
    assert [side.attempts for side in two_periods(log, LISTED, MONDAY, "Monday").sides] == [2, 1]


@pytest.mark.parametrize(
    ("after", "verdict", "reason"),
    [
        ({"input_cost": 2}, "adopt", "held"),
        ({"input_cost": 1, "accepted": 130}, "inspect", "fell, from 75.0% to 65.0%"),
        ({"input_cost": 1, "accepted": 145}, "adopt", "held (75.0% to 72.5%)"),
        ({"input_cost": 4}, "inspect", "no cheaper"),
        ({"input_cost": 2.8}, "inspect", "could be chance"),
        ({}, "inspect", "could be chance"),
        ({"input_cost": 1, "accepted": 100, "tasks": 130}, "adopt", "beyond chance"),
        ({"input_cost": 1, "margins": Margins()}, "adopt", "interval is an estimate"),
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
    comparison = of_logs(
        whole_log(desk(**columns), LISTED), whole_log(desk(haiku, **columns), LISTED)
    )
    assert judged(comparison).reason == "The two sides are not comparable: they differ in model."
    assert judged(comparison.but(answers=Checklist(same_model=True))).verdict == "adopt"


def test_an_incomplete_record_still_counts_as_an_attempt():
    found = whole_log(
        desk(ordinary=[M, 0], unknown=[0, Unknown.OUTPUT], other_charges=1), LISTED
    ).side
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
    assert parse_plan(plan_bytes(plan), "plan.toml").plan == plan


def test_a_task_with_no_usage_was_attempted_and_billed_amounts_stand_beside_the_cost():
    log = desk(ordinary=[M, M, 0], task=[0, 1, 2], requests=[1, 1, 0], billed=[4, 5, np.nan])
    found = whole_log(log, LISTED).side
    assert (found.tasks, found.attempts, found.cost, found.billed) == (3, 3, 6, 9)
    assert "billed amounts differ" in compared(input_cost=2, billed=20).reason


def test_an_undated_retry_goes_with_its_task_and_is_not_left_out():
    log = desk(ordinary=M, task=[0, 0, 1], time=[MONDAY, np.nan, MONDAY + 90_000])
    before, after = two_periods(log, LISTED, MONDAY + 86_400, "then").sides
    assert (before.cost, before.left_out_share, after.left_out_share) == (6, 0, 0)


def test_students_t_matches_the_table():
    assert [students_t(n) for n in (2, 4, 19, 1000)] == approx([4.303, 2.776, 2.093, 1.962], 0.01)


def test_the_interval_of_typed_totals_is_the_textbook_one():
    # A side's relative variance is 1/200 for its cost, and 0.25/150 for its acceptance.
    comparison = compared(side(margins=Margins()), input_cost=1, margins=Margins())
    factor = np.exp(1.96 * np.sqrt(2 * (1 / 200 + 0.25 / 150)))
    assert change_interval(comparison) == approx((0.5 / factor - 1, 0.5 * factor - 1))


def conversations(rng, named, cheaper=1.0, count=40):
    """Conversations whose turns cost alike, so that 600 requests tell no more than 40 would."""
    conversation = np.repeat(np.arange(count), rng.integers(5, 26, count))
    size = rng.lognormal(9, 0.5, count)[conversation] * rng.uniform(0.9, 1.1, len(conversation))
    log = desk(
        ordinary=size * cheaper,
        conversation=conversation if named else -1,
        accepted=rng.random(len(size)) < 0.9,
        time=MONDAY + 600 * conversation + rng.uniform(0, 300, len(size)),
    )
    return whole_log(log, LISTED)


def adopted_share(named, cheaper, runs):
    rng, alike = np.random.default_rng(7), Checklist(same_prompt_sizes=True)
    pairs = ((conversations(rng, named), conversations(rng, named, cheaper)) for _ in range(runs))
    verdicts = [judged(of_logs(*pair).but(answers=alike)).verdict for pair in pairs]
    return verdicts.count("adopt") / runs


@pytest.mark.parametrize("named", [True, False])
def test_identical_sides_are_rarely_adopted_and_a_real_fall_usually_is(named):
    assert adopted_share(named, 1, 200) <= 0.05
    assert adopted_share(named, 0.55, 30) >= 0.9


def days_of_tasks(first, last):
    day = np.repeat(np.arange(first, last), 120)
    cheap_weekend = np.where(day % 7 > 4, 900, 1000)
    return desk(ordinary=cheap_weekend, accepted=1, time=MONDAY + 86_400 * day + 3600)


def test_periods_are_cut_to_the_same_weekdays():
    comparison = judged(two_periods(days_of_tasks(0, 11), LISTED, MONDAY + 4 * 86_400, "Friday"))
    assert (comparison.weekdays, comparison.after.tasks) == ((0, 1, 2, 3), 480)
    assert (change(comparison), comparison.verdict) == (0, "inspect")


def test_a_weekend_is_not_compared_with_working_days():
    comparison = judged(two_periods(days_of_tasks(0, 7), LISTED, MONDAY + 5 * 86_400, "Saturday"))
    assert comparison.reason == "The two sides are not comparable: they differ in weekdays."
