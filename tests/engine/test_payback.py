import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.payback import Cash
from cacheworth.model.scenario import Work
from tests.plans import contract, lifetime, workload
from tests.proposal_plans import A_FULL_HIT_RATE, company, scenario

GAIN = 0.14 * A_FULL_HIT_RATE


def option_of(*, cost=12_000, work=None, **fields):
    return Appraisal.of(company(scenario("S", cost, work, hit_rate=0.85), **fields)).options[0]


def test_a_team_at_71_percent_gains_only_the_step_to_85():
    option = option_of()
    assert option.gain * 30 == approx(GAIN)
    assert (round(option.payback_months, 1), round(option.first_year_net)) == (10.4, 1_876)


def test_growth_compounds_from_the_second_month_and_upkeep_is_monthly():
    option = option_of(cost=3_000, work={"monthly_upkeep": 100}, monthly_growth=0.1)
    assert option.first_year_net == approx(GAIN * (1.1**12 - 1) / 0.1 - 1_200 - 3_000)
    after_two = GAIN * 2.1 - 200 - 3_000
    assert option.payback_months == approx(2 - after_two / (GAIN * 1.21 - 100))


def test_gain_and_upkeep_start_at_shipping_and_the_cost_is_paid_on_day_0():
    option = option_of(cost=3_000, work={"monthly_upkeep": 100, "weeks_to_ship": 6})
    assert option.first_year_net == approx((GAIN - 100) * (12 - 1.4) - 3_000)
    assert option.payback_months == approx(1.4 + 3_000 / (GAIN - 100))


def test_storage_does_not_grow_with_traffic():
    stored = contract(lifetimes=[lifetime(storage=100)])
    plan = company(
        scenario(cost=0, writes="prefix"),
        workloads=[workload(writes="nothing")],
        contracts=[stored],
        monthly_growth=0.1,
    )
    saved, storage = (0.71 - 0.25 / 1.15) * A_FULL_HIT_RATE, 1900 / 1e6 * 24 * 100 * 30
    net = saved * (1.1**12 - 1) / 0.1 - 12 * storage
    assert Appraisal.of(plan).options[0].first_year_net == approx(net)


@pytest.mark.parametrize(
    ("gains", "cost", "months"),
    [
        ([100] * 60, 1_200, 12),
        ([100] * 60, 0, 0),
        ([100] * 60, 6_000, None),
        ([0] * 60, 0, None),
        # It is repaid in the second month, and lost again within the year.
        ([100] * 3 + [-100] * 57, 150, None),
    ],
)
def test_payback_at_its_boundaries(gains, cost, months):
    assert Cash.of(gains, Work(one_off_cost=cost)).payback_months == months


def test_unknown_cost_and_what_ifs_have_no_net_or_payback():
    for cost in (None, "what-if"):
        option = option_of(cost=cost)
        assert (option.first_year_net, option.payback_months) == (None, None)
        assert option.known_net == approx(12 * GAIN)


def test_work_that_costs_a_hair_under_the_year_s_gain_pays_back_at_its_end():
    cash = Cash.of([0] * 11 + [1000], Work(one_off_cost=1000 - 1e-13))
    assert cash.payback_months == approx(12)


@pytest.mark.parametrize(
    ("gains", "month"), [([100] * 12, None), ([-100] * 12, None), ([100] * 3 + [-1] * 9, 3)]
)
def test_cash_falls_only_after_it_has_risen(gains, month):
    assert Cash.of(gains, Work(one_off_cost=10)).falls_from_month == month


def test_work_that_ships_after_the_first_year_only_costs_in_it():
    option = option_of(cost=3_000, work={"weeks_to_ship": 60})
    assert (option.first_year_net, option.payback_months) == approx((-3_000, 14 + 3_000 / GAIN))


def test_cash_that_dips_again_pays_back_when_it_last_rises():
    assert Cash.of([100, -100] + [50] * 10, Work(one_off_cost=50)).payback_months == 3
