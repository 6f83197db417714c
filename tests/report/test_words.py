import pytest

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report import verdict
from cacheworth.report.formats import Formats
from cacheworth.report.notices import notices
from cacheworth.report.summary import summary
from cacheworth.report.text import plain
from cacheworth.report.workings import workings
from tests.plans import TWO_LIFETIMES, contract, cost_in, plan_of, workload

FORMATS = Formats()


@pytest.mark.parametrize(
    ("cost", "words"),
    [
        (cost_in(), "Caching saves $4,069 a month, 13.4% of the bill."),
        (cost_in(hit_rate=0.04), "Caching loses $1,465 a month, adding 4.8% to the bill."),
        (cost_in(hit_rate=0.25 / 1.15), "breaks even"),
        (cost_in(writes="nothing"), "Caching is off: the bill is $30,316 a month."),
        (cost_in(write_multiplier=1), "never loses"),
        (cost_in(read_discount=0), "never pays"),
        (cost_in(prefix_tokens=0), "nothing to cache"),
        (cost_in(terms=contract(minimum_prefix_tokens=4096)), "under the 4,096-token minimum"),
    ],
)
def test_the_verdict_follows_the_sign(cost, words):
    assert words in plain(verdict.headline(cost, FORMATS)) + verdict.bounds(cost, FORMATS)


@pytest.mark.parametrize(
    "cost",
    [
        cost_in(),
        cost_in(writes="prompt"),
        cost_in(workload(other_charges_per_request=0.01)),
        cost_in(workload(batch=True), contract(batch={"input": 0.5, "read": 1, "output": 0.5})),
    ],
)
def test_each_working_adds_up_as_it_is_written(cost):
    def value(text):
        sum_ = text.translate(str.maketrans("−×÷", "-*/", "$,")).replace(")(", ")*(")
        return eval(sum_.replace("%", "/100"))

    for step in workings(cost, FORMATS):
        assert value(step.numbers) == pytest.approx(value(step.answer), rel=1e-4, abs=0.002), step


def test_unknown_terms_are_said():
    found = " ".join(
        notices(cost_in(workload(batch=True), contract(minimum_prefix_tokens=None)), FORMATS)
    )
    assert "batch price is unknown" in found
    assert "minimum prefix is unknown" in found


def test_a_today_that_costs_nothing_gives_no_percentage():
    plan = plan_of(workload(variable=0, output=0, h=1), contract(d=1), hit_rate=0.5)
    evaluation = Evaluation.of(plan)
    assert evaluation.change_from_today is None
    assert "The invoice rises" in summary(evaluation, FORMATS)


@pytest.mark.parametrize(("prefix", "claimed"), [(4095, False), (4096, True)])
def test_no_saving_is_claimed_under_a_minimum_that_nobody_has_given(prefix, claimed):
    plan = plan_of(workload(prefix), contract(minimum_prefix_tokens=None), hit_rate=0.9)
    text = summary(Evaluation.of(plan), FORMATS)
    assert ("saves" in text, "lower" in text, "minimum" not in text) == (claimed,) * 3


def test_a_converted_rate_whose_ends_disagree_says_where_the_advice_flips():
    cost = cost_in(workload(h=0.3), contract(lifetimes=TWO_LIFETIMES), lifetime="1h")
    assert plain(verdict.headline(cost, FORMATS)).startswith("Caching may lose")
    (notice,) = notices(cost, FORMATS)
    assert f"30.0% to {1 - 0.7**12:.1%}, and caching pays above 52.6%" in notice
