"""Every figure here is from the worked examples."""

import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.cost import cost_of
from cacheworth.engine.curves import discount_steps
from cacheworth.engine.edits.inputs import move, set_fields
from cacheworth.engine.edits.scenarios import add_scenario, make_today
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.goal_seek import seek
from cacheworth.model.inputs import Input
from cacheworth.storage.plans import example_path, load_plan

FIXED = Focus("After the fix", "Document QA")


def percent(*shares, decimals=1):
    return tuple(round(share * 100, decimals) for share in shares)


def month(per_day):
    return round(per_day * 30)


@pytest.mark.parametrize(
    ("name", "hits", "price", "day", "saving"),
    [
        ("As shipped", (4, 1.1), 3.18, 1059, -4.8),
        ("After the fix", (71, 20.4), 2.51, 875, 13.4),
        ("Perfect cache", (100, 28.7), 2.23, 795, 21.3),
    ],
)
def test_document_qa(document_qa, name, hits, price, day, saving):
    cost = Evaluation.of(document_qa, Focus.of(document_qa, name)).cost
    assert percent(cost.resolved.hit_rate, cost.token_hit_rate) == hits
    assert (round(cost.effective_input_price, 2), round(cost.bill.total)) == (price, day)
    assert percent(cost.saving, cost.break_even_hit_rate, cost.ceiling) == (saving, 21.7, 21.3)


def test_the_invoice_fell_by_a_gain_and_a_loss_stopped(document_qa):
    option = Appraisal.of(document_qa).recommended
    assert (option.name, round(option.payback_months, 1)) == ("After the fix", 2.9)
    figures = option.invoice_change.total, option.gain, option.loss_stopped
    assert tuple(map(month, figures)) == (-5534, 4069, 1465)
    assert percent(Evaluation.of(document_qa).change_from_today) == (-17.4,)


def test_the_questions_about_document_qa(document_qa):
    cost = Evaluation.of(document_qa).cost

    def moved(which, value):
        return cost_of(cost.resolved.moved(which, value))

    assert percent(*discount_steps(cost)) == (90, 25.8, 21.3, 13.4)
    assert month(moved(Input.HIT_RATE, 0.5).saving_per_day) == 2334
    assert percent(seek(cost, 0.15).hit_rate, *seek(cost, 0.3)[1:]) == (76.8, 64.2, 40.4)
    free_writes, deeper = moved(Input.WRITE_MULTIPLIER, 1), moved(Input.READ_DISCOUNT, 0.95)
    assert percent(free_writes.saving, deeper.saving) == (15.1, 14.3)
    dear = moved(Input.WRITE_MULTIPLIER, 2)
    assert percent(dear.break_even_hit_rate, dear.hit_rate_for(cost.saving)) == (52.6, 82.4)
    whole = Evaluation.of(set_fields(document_qa, FIXED, writes="prompt")).cost
    figures = whole.break_even_hit_rate, whole.ceiling, whole.saving, whole.floor
    assert percent(*figures) == (75.7, 6.6, -1.3, -20.6)


@pytest.mark.parametrize(
    ("name", "bill", "change", "saving"),
    [
        ("No caching", 4, 0, 0),
        ("With caching", 2.61, -34.75, 34.75),
        ("Longer answers", 4.61, 15.25, 23.17),
    ],
)
def test_eighty_percent_reuse(eighty_percent, name, bill, change, saving):
    evaluation = Evaluation.of(eighty_percent, Focus.of(eighty_percent, name))
    assert evaluation.cost.bill.total == approx(bill)
    shares = evaluation.change_from_today, evaluation.cost.saving
    assert percent(*shares, decimals=2) == (change, saving)


def test_three_workloads(three_workloads):
    appraisal = Appraisal.of(three_workloads)
    on_x, on_y = appraisal.options[:2]
    assert [month(gain.changed.bill.total) for gain in on_x.gains] == [26_247, 11_826, 15_300]
    assert [month(gain.changed.bill.total) for gain in on_y.gains] == [23_138, 18_855, 12_750]
    assert [month(n) for n in (*on_x.total, *on_y.total)] == [53_373, 83_092, 54_743, 69_243]
    assert (appraisal.recommended, percent(on_x.total.saving)) == (on_x, (35.8,))


def test_five_features():
    appraisal = Appraisal.of(load_plan(example_path("five-features")))
    assert tuple(map(month, appraisal.today)) == (113_065, 173_830)
    assert [month(cost.loss_per_day) for cost in appraisal.losing] == [1465, 875]
    assert [
        (
            month(option.total.bill),
            month(option.gain),
            option.first_year_net and round(option.first_year_net),
            option.payback_months and round(option.payback_months, 1),
        )
        for option in appraisal.options
    ] == [
        (104_054, 7_546, 66_554, 3.2),
        (113_778, -3_053, -76_637, None),
        (95_845, 15_755, 138_058, 2.9),
        (121_327, -8_262, -104_144, None),
        (83_774, 26_951, None, None),
    ]
    assert (appraisal.recommended.name, appraisal.provisional) == ("Mixed", False)


def test_support_chat():
    appraisal = Appraisal.of(load_plan(example_path("support-chat")))
    bills = [*reversed(appraisal.today), *(option.total.bill for option in appraisal.options)]
    assert bills == approx([422, 237, 194, 168, 220, 517], abs=1)
    assert appraisal.recommended.name == "Reorder, one hour"


def test_a_team_at_71_percent_gains_only_the_step_to_85(document_qa):
    work = document_qa.scenario("After the fix").work
    plan = make_today(document_qa, "After the fix")
    plan = add_scenario(plan, plan.scenario("Perfect cache").but(name="Better", work=work))
    plan = move(plan, Focus("Better", "Document QA"), Input.HIT_RATE, 0.85)
    option = Appraisal.of(plan).recommended
    assert (round(option.payback_months, 1), round(option.first_year_net)) == (10.4, 1876)
