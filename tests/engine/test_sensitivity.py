import itertools

import pytest
from pytest import approx

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.drivers import with_end, with_range
from cacheworth.engine.extremes import band
from cacheworth.errors import InputError
from cacheworth.model.inputs import Input
from tests.plans import conversation
from tests.proposal_plans import (
    FIVE_MINUTES,
    case_of,
    contract,
    costing,
    plan_of,
    ranged,
    ranges,
    workload,
)

PREFIX_COST = 1900 * 42_000 * 30 / 1e6 * 3
MINIMUM = contract(minimum_prefix_tokens=1024)
STORED = [FIVE_MINUTES | {"storage_price_per_hour": 4}]
TIER = {"above_tokens": 1500, "input": 3, "read": 3, "output": 1.5}
FOUR_WAYS = {
    "prefix_share": (0.1, 0.6),
    "hit_rate": (0.05, 0.9),
    "write_multiplier": (1.1, 2),
    "requests_per_day": (10_000, 90_000),
}
RANGED = {
    "either sign, across the minimum": (workload(), MINIMUM, FOUR_WAYS, 3),
    "whole prompt": (workload(writes="prompt"), MINIMUM, FOUR_WAYS, 3),
    "a loss throughout": (
        workload(hit_rate=0.05, other_charges_per_request=0.01),
        contract(lifetimes=STORED),
        {"prefix_share": (0.2, 0.6), "output_share": (0.1, 0.5), "read_discount": (0.5, 0.9)},
        4,
    ),
    "thin traffic": (
        workload(hit_rate="traffic", traffic={"distinct_prefixes": 200}),
        contract(),
        {"requests_per_day": (100, 20_000)},
        400,
    ),
    "tiers that pull opposite ways": (
        workload(prompt=conversation(6, 600, 300), traffic={"distinct_prefixes": 900}),
        MINIMUM.but(long_context=[TIER], lifetimes=STORED),
        {"prefix_share": (0.3, 1)},
        400,
    ),
}


def driver(resolved, label, of=None):
    return next(
        one for one in resolved.sensitivity.drivers if (one.label, one.workload) == (label, of)
    )


@pytest.mark.parametrize(("work", "terms", "ends", "steps"), RANGED.values(), ids=RANGED)
def test_the_range_is_what_an_exhaustive_search_finds(work, terms, ends, steps):
    plan = plan_of([work], [terms], {"ranges": ranges(**ends)})
    axes = [
        [low + (high - low) * n / steps for n in range(steps)] + [high]
        for low, high in ends.values()
    ]
    outcomes = []
    for values in itertools.product(*axes):
        moved = plan.resolved("Open")
        for name, value in zip(ends, values, strict=True):
            moved = moved.moved(Input(name), value)
        outcomes.append(WorkloadCost.of(moved))
    spread, shares = case_of(plan).spread, band(plan.resolved("Open"))
    for (low, high), found in (
        (
            (spread.least_saving_per_day, spread.most_saving_per_day),
            [one.saving_per_day for one in outcomes],
        ),
        (
            (spread.worst.first_year_net / 360, spread.best.first_year_net / 360),
            [one.saving_per_day for one in outcomes],
        ),
        ((shares.lowest[1], shares.highest[1]), [one.saving for one in outcomes]),
    ):
        assert low - 1e-9 <= min(found) and max(found) <= high + 1e-9
        assert (low, high) == approx((min(found), max(found)), abs=0.01 * (high - low))


def test_a_range_of_the_cost_moves_the_net_and_not_the_saving(document_qa):
    resolved = case_of(costing(document_qa, one_off_range={"low": 10_000, "high": 60_000}))
    assert resolved.spread.worst.first_year_net == approx(resolved.cash.first_year_net - 48_000)
    assert resolved.spread.best.first_year_net == approx(resolved.cash.first_year_net + 2_000)
    assert resolved.spread.least_saving_per_day == resolved.spread.most_saving_per_day


def test_growth_is_ranked_and_flips_where_the_year_s_savings_meet_its_costs(document_qa):
    a_month = PREFIX_COST * (1 - 0.71 * 0.1 - 0.29 * 1.25)
    span = {"low": 0, "high": 0.3}
    resolved = case_of(
        costing(document_qa, monthly_upkeep=20_000, monthly_growth=0.3, growth_range=span)
    )

    def net(growth):
        return sum(a_month * (1 + growth) ** n - 20_000 for n in range(12)) - 12_000

    top = resolved.sensitivity.swings[0]
    assert (top.driver.label, top.at_low) == ("Traffic growth", approx(net(0)))
    assert net(resolved.sensitivity.flip(top.driver)) == approx(0, abs=0.01)
    assert [one.first_year_net for one in resolved.spread[:2]] == approx([net(0), net(0.3)])


def test_suggested_ranges_rank_inputs_but_make_no_range(document_qa):
    resolved = case_of(document_qa)
    top = resolved.sensitivity.swings[0]
    assert (top.driver.label, top.driver.typed, resolved.spread) == ("Hit rate", False, None)
    assert top.size == approx(12 * PREFIX_COST * 0.3 * (1.25 - 0.1))
    assert "Output share" not in [one.driver.label for one in resolved.sensitivity.swings]


def test_the_decision_flips_where_the_first_year_nets_nothing(document_qa):
    resolved = case_of(document_qa)
    flip = resolved.sensitivity.flip
    assert flip(driver(resolved, "Hit rate", "Document QA")) == approx(
        (0.25 + 1000 / PREFIX_COST) / 1.15
    )
    assert flip(driver(resolved, "One-off cost")) == approx(12_000 + resolved.cash.first_year_net)
    share = resolved.cash.gains[0] / 1000
    assert flip(driver(resolved, "Requests a day", "Document QA")) == approx(42_000 / share)


def test_the_decision_can_flip_at_the_step_of_the_minimum():
    resolved = case_of(plan_of(contracts=[MINIMUM], proposal={"one_off_cost": 1000}))
    assert resolved.sensitivity.flip(driver(resolved, "Prefix share", "Work")) == approx(
        1024 / 6620
    )


def test_one_workload_may_be_unable_to_flip_the_total(three_workloads):
    resolved = case_of(three_workloads)
    assert resolved.sensitivity.flip(driver(resolved, "Hit rate", "Document QA")) is None


def test_a_range_of_a_term_covers_every_workload(three_workloads):
    spread = case_of(ranged(three_workloads, read_discount=(0.5, 0.9))).spread
    halved = [one.but(read_discount=0.5) for one in three_workloads.contracts]
    worst = case_of(costing(three_workloads.but(contracts=halved), contract="Contract X"))
    assert spread.least_saving_per_day == approx(worst.total.saving_per_day)


def test_a_workload_with_no_scenario_is_given_one_to_keep_its_range():
    plan = plan_of([workload("A"), workload("B")])
    plan = with_end(plan, driver(case_of(plan), "Hit rate", "B"), 0.95, high=False)
    typed = driver(case_of(plan), "Hit rate", "B")
    assert (typed.low, typed.high, typed.scenario.name) == (0.95, 1, "B")
    with pytest.raises(InputError, match="above the high"):
        with_end(plan, typed, 0.5, high=True)
    with pytest.raises(InputError, match="from 0% to 100%"):
        with_end(plan, typed, 1.5, high=True)
    assert case_of(with_range(plan, typed, None)).spread is None
