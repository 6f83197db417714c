"""A scenario gains only what it takes off the best bill that Today offers for free."""

import math

import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.model.prompt import simple_parts
from tests.plans import TWO_LIFETIMES, contract, parts, workload
from tests.proposal_plans import A_FULL_HIT_RATE, PREFIX_A_MONTH, company, scenario

CONTRACTS = [
    contract(lifetimes=TWO_LIFETIMES, minimum_prefix_tokens=1024),
    contract(name="Half", input_price=1.5, output_price=6),
    contract(0.5, 1, name="Free writes"),
]
NO_CACHE = 30_315.6
LOSING = workload(h=0.04)
TENANTS = parts(("Policy", 1900, "tenant"), ("Ask", 4720, "request"), breakpoints=["Policy"])


def saving(hit_rate):
    return hit_rate * A_FULL_HIT_RATE - PREFIX_A_MONTH / 4


def option(work=None, growth=0, **change):
    workloads, changed = [work or workload()], scenario(cost=0, **change)
    plan = company(changed, workloads=workloads, contracts=CONTRACTS, monthly_growth=growth)
    return Appraisal.of(plan).options[0]


@pytest.mark.parametrize(
    ("work", "change", "gain"),
    [
        (workload(h=0.85), {"hit_rate": 0.6}, -0.25 * A_FULL_HIT_RATE),
        (workload(), {"writes": "nothing"}, -saving(0.71)),
        (workload(contract="Half"), {"contract": "C"}, -(NO_CACHE - saving(0.71)) / 2),
        (workload(), {"requests_per_day": 1000}, 0),
        (workload(), {"requests_per_day": 84_000, "hit_rate": 0.81}, 0.2 * A_FULL_HIT_RATE),
        (workload(), {"output_tokens": 250}, 100 * 42_000 * 30 * 12 / 1e6),
        (LOSING, {"hit_rate": 0.71}, saving(0.71)),
        (LOSING, {"writes": "nothing"}, 0),
        # The losing cache is left alone, so the scenario would switch it off too.
        (LOSING, {"contract": "Half"}, NO_CACHE / 2),
        (LOSING, {"contract": "Half", "hit_rate": 0.04, "lifetime": "5m"}, NO_CACHE / 2),
        (LOSING, {"contract": "Free writes"}, 0.02 * PREFIX_A_MONTH),
        # The scenario chooses these caches, so their losses are its own.
        (LOSING, {"hit_rate": 0.1}, saving(0.1)),
        (LOSING, {"lifetime": "1h"}, -(1 - 1.9 * 0.04) * PREFIX_A_MONTH),
        (LOSING, {"writes": "prompt"}, saving(0.04) - PREFIX_A_MONTH / 1900 * 4720 / 4),
        (
            workload(h=0.04, contract="Free writes"),
            {"contract": "C"},
            saving(0.04) - 0.02 * PREFIX_A_MONTH,
        ),
    ],
)
def test_a_month_s_gain(work, change, gain):
    assert option(work, **change).gain * 30 == approx(gain, abs=1e-6)


def test_a_prefix_under_the_minimum_is_no_losing_cache_in_any_month():
    work = workload(800, 5820, h=0.04, other_charges_per_request=0.001)
    padded = option(work, 0.05, parts=simple_parts(1900, 4720))
    assert padded.first_year_net == approx(saving(0.04) * (1.05**12 - 1) / 0.05)


def test_a_rate_from_traffic_follows_the_scenario_s_volume_and_each_month_s_growth():
    def gain(multiple):
        warm = 1 - math.exp(-42_000 * multiple / 200 / 1440 * 5)
        return (saving(1) - max(saving(warm), 0)) * multiple

    work = workload(**TENANTS, h="traffic", traffic={"tenants": 200})
    thinner = option(work, 0.2, hit_rate=1, requests_per_day=10_500)
    assert thinner.gain * 30 == approx(gain(0.25))
    assert thinner.first_year_net == approx(sum(gain(0.25 * 1.2**month) for month in range(12)))


def test_a_typed_rate_stays_as_it_is_at_another_volume():
    work = workload(**TENANTS, traffic={"tenants": 200})
    assert option(work, requests_per_day=420, hit_rate=0.81).gain * 30 == approx(
        A_FULL_HIT_RATE / 1000
    )


def test_the_invoice_change_is_split_into_usage_price_and_caching():
    change = option(contract="Half", requests_per_day=84_000, hit_rate=0.81).invoice_change
    assert [30 * part for part in change] == approx([NO_CACHE, -NO_CACHE, -0.1 * A_FULL_HIT_RATE])


def test_only_a_cache_that_no_longer_loses_has_its_loss_stopped():
    stopped = [option(LOSING, hit_rate=rate).loss_stopped * 30 for rate in (0.1, 0.71)]
    assert stopped == approx([0, -saving(0.04)])
    assert option(hit_rate=1).loss_stopped == 0
