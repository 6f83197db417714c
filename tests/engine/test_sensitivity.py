import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.drivers import CashInput, suggested_range
from cacheworth.engine.edits.proposals import set_range, set_range_end
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.extremes import band
from cacheworth.errors import InputError
from cacheworth.model.inputs import Input
from tests.plans import contract, workload
from tests.proposal_plans import (
    A_FULL_HIT_RATE,
    PREFIX_A_MONTH,
    company,
    driver_of,
    ranges,
    scenario,
    sensitivity_of,
)

YEAR = 12 * A_FULL_HIT_RATE
CONTRACTS = [contract(), contract(0.5, 1, name="Y", input_price=2.5, output_price=10)]


def test_document_qa_flips_where_the_gain_just_covers_the_work(document_qa):
    sensitivity = sensitivity_of(document_qa)
    assert sensitivity.swings[0].driver.which is Input.HIT_RATE
    assert sensitivity.leading_flip == (approx(0.25 / 1.15 + 12_000 / YEAR), None)


def test_a_scenarios_own_hit_rate_moves_against_a_fixed_today():
    swing = sensitivity_of(company(scenario(hit_rate=0.85))).swings[0]
    assert (swing.at_low, swing.at_high) == approx((-0.01 * YEAR - 12_000, 0.29 * YEAR - 12_000))


@pytest.mark.parametrize(
    ("which", "value", "fact"),
    [
        (Input.HIT_RATE, 0.5, {"h": 0.5}),
        (Input.HIT_RATE, 0.1, {"h": 0.1}),
        (Input.REQUESTS_PER_DAY, 9_000, {"requests_per_day": 9_000}),
        (Input.PREFIX_SHARE, 0.5, {"prefix": 3310, "variable": 3310}),
        (Input.OUTPUT_SHARE, 0.5, {"output": 1655}),
    ],
)
def test_an_input_taken_from_today_moves_both_bills(which, value, fact):
    def moving_to_y(work):
        return company(scenario(contract="Y"), workloads=[work], contracts=CONTRACTS)

    sensitivity = sensitivity_of(moving_to_y(workload()))
    edited = Appraisal.of(moving_to_y(workload(**fact))).options[0]
    assert sensitivity.net_at(driver_of(sensitivity, which), value) == approx(edited.known_net)


def test_a_contracts_term_moves_every_workload_on_it():
    changes = [{"workload": name, "hit_rate": 0.81} for name in "WV"]
    plan = company(scenario() | {"changes": changes}, workloads=[workload(), workload(name="V")])
    sensitivity = sensitivity_of(plan)
    discount = driver_of(sensitivity, Input.READ_DISCOUNT)
    assert discount.workloads == ("W", "V")
    assert sensitivity.net_at(discount, 0.67) == approx(0.2 * YEAR * 0.92 / 1.15 - 12_000)


def test_the_decision_flips_to_a_rival_before_it_flips_to_nothing():
    plan = company(scenario("Bold", 5_000, hit_rate=0.95), scenario("Safe", 1_000, hit_rate=0.8))
    sensitivity = sensitivity_of(plan)
    flip = sensitivity.flip(driver_of(sensitivity, Input.HIT_RATE))
    assert (flip.value, flip.rival.name) == (approx(0.8 + 4_000 / YEAR), "Safe")
    flip = sensitivity.flip(driver_of(sensitivity, CashInput.ONE_OFF))
    assert flip.value == approx(1_000 + 0.15 * YEAR)


def test_a_flip_at_the_minimum_prefix_is_found_at_its_step():
    plan = company(
        scenario(cost=100, hit_rate=0.9), contracts=[contract(minimum_prefix_tokens=1024)]
    )
    sensitivity = sensitivity_of(plan)
    flip = sensitivity.flip(driver_of(sensitivity, Input.PREFIX_SHARE))
    assert flip.value == approx(1024 / 6620, rel=1e-5)


def test_three_workloads_spread(three_workloads):
    spread = sensitivity_of(three_workloads).spread
    assert (round(spread.worst.known_net), round(spread.best.known_net)) == (134_194, 349_573)


@settings(max_examples=40)
@given(st.floats(0.05, 0.9), st.floats(1_000, 90_000), st.floats(0.1, 0.6))
def test_the_spread_holds_every_plan_within_the_ranges(hit_rate, volume, prefix_share):
    def plan(work):
        terms = [CONTRACTS[0].but(minimum_prefix_tokens=1024), CONTRACTS[1]]
        return company(scenario(contract="Y"), workloads=[work], contracts=terms)

    typed = ranges(hit_rate=(0.05, 0.9), requests_per_day=(1_000, 90_000), prefix_share=(0.1, 0.6))
    spread = sensitivity_of(plan(workload(ranges=typed))).spread
    prefix = prefix_share * 6620
    inside = plan(workload(prefix, 6620 - prefix, h=hit_rate, requests_per_day=volume))
    net = Appraisal.of(inside).options[0].known_net
    assert spread.worst.known_net - 0.01 <= net <= spread.best.known_net + 0.01


def test_a_range_is_kept_with_today_or_with_the_scenario_that_changes_the_input():
    plan = company(scenario(hit_rate=0.85))
    for which, ends in ((Input.HIT_RATE, (0.8, 0.9)), (Input.REQUESTS_PER_DAY, (10, 20))):
        plan = set_range(plan, "S", driver_of(sensitivity_of(plan), which), ends)
    assert [span.input for span in plan.workloads[0].ranges] == [Input.REQUESTS_PER_DAY]
    assert [span.input for span in plan.scenarios[0].changes[0].ranges] == [Input.HIT_RATE]
    for which in (Input.HIT_RATE, Input.REQUESTS_PER_DAY):
        plan = set_range(plan, "S", driver_of(sensitivity_of(plan), which), None)
    assert plan == company(scenario(hit_rate=0.85))


def test_a_suggested_end_gives_way_and_a_typed_one_does_not():
    def typing(plan, value, high):
        driver = driver_of(sensitivity_of(plan), CashInput.ONE_OFF)
        return set_range_end(plan, "S", driver, value, high=high)

    plan = typing(company(scenario(hit_rate=0.85)), 20_000, high=False)
    assert plan.scenarios[0].work.one_off_range.high == 30_000
    with pytest.raises(InputError, match="low value cannot be above"):
        typing(plan, 10_000, high=True)


def test_the_band_spans_the_savings_at_the_ends_of_a_range():
    plan = company(scenario(hit_rate=0.71, ranges=ranges(hit_rate=(0.5, 1))))
    found = band(Evaluation.of(plan, Focus("S", "W")))
    assert (round(found.lowest[1] * 30_315.6), round(found.highest[1], 3)) == (2_334, 0.213)
    assert band(Evaluation.of(plan, Focus(None, "W"))) is None


def test_the_band_runs_from_the_worst_terms_to_the_best():
    typed = ranges(read_discount=(0.5, 0.9), write_multiplier=(1, 2))
    found = band(Evaluation.of(company(workloads=[workload(ranges=typed)])))
    assert [30_315.6 * saving / PREFIX_A_MONTH for saving in found.at(0.5)] == approx([-0.25, 0.45])


@pytest.mark.parametrize("prefix", [700, 1024, 1900])
def test_the_spread_finds_each_side_of_the_minimum(prefix):
    """Y caches from 1,024 tokens and Today from the first, so Y is worst just under that."""
    terms = [contract(0.5, 1), contract(0.9, 1, name="Y", minimum_prefix_tokens=1024)]
    work = workload(prefix, 6620 - prefix, h=1, ranges=ranges(prefix_share=(0.1, 0.3)))
    plan = company(scenario(contract="Y"), workloads=[work], contracts=terms)
    spread, token = sensitivity_of(plan).spread, 42_000 * 3 / 1e6
    expected = -0.5 * 1024 * token, 0.4 * 0.3 * 6620 * token
    assert (spread.least_gain, spread.most_gain) == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("which", "value", "ends"),
    [
        (Input.PREFIX_SHARE, 0.2, (0.15, 0.25)),
        (Input.PREFIX_SHARE, 0.8, (0.75, 0.85)),
        (Input.HIT_RATE, 0.9, (0.75, 1)),
        (Input.WRITE_MULTIPLIER, 1.1, (1, 1.35)),
        (Input.REQUESTS_PER_DAY, 100, (75, 125)),
        (CashInput.ONE_OFF, 100, (75, 150)),
        (CashInput.GROWTH, 0, (-0.02, 0.02)),
        (CashInput.GROWTH, -0.1, (-0.15, -0.05)),
    ],
)
def test_a_suggested_range_stays_inside_its_input_s_limits(which, value, ends):
    assert suggested_range(which, value) == approx(ends)


def test_a_passed_over_option_flips_where_it_overtakes_the_advised_one():
    plan = company(scenario("Bold", 5_000, hit_rate=0.95), scenario("Safe", 1_000, hit_rate=0.8))
    sensitivity = sensitivity_of(plan, "Safe")
    flip = sensitivity.flip(driver_of(sensitivity, Input.HIT_RATE))
    assert (flip.value, flip.rival.name) == (approx(0.95 - 4_000 / YEAR), "Bold")


def test_an_option_that_is_also_worth_doing_need_only_beat_the_rivals_behind_it():
    both = [{"workload": name, "hit_rate": 0.9} for name in "WV"]
    options = scenario("Best", 0, hit_rate=1), scenario("Also", 1_000, workload="V", hit_rate=0.8)
    wide = scenario("Wide", 12_000) | {"changes": both}
    plan = company(*options, wide, workloads=[workload(), workload(name="V")])
    sensitivity = sensitivity_of(plan, "Also")
    assert sensitivity.flip(driver_of(sensitivity, CashInput.ONE_OFF)) == (
        approx(0.09 * YEAR),
        None,
    )


def test_an_option_that_repays_but_is_passed_over_is_not_taken_to_be_ahead():
    plan = company(scenario("Bold", 0, hit_rate=0.95), scenario("Safe", 1_000, hit_rate=0.8))
    sensitivity = sensitivity_of(plan, "Safe")
    assert sensitivity.flip(driver_of(sensitivity, CashInput.UPKEEP)) is None
