"""The estimate from traffic is held against a simulation, and against closed forms."""

import math
import os
from statistics import mean

import pytest
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.hit_rates import warmth_of
from cacheworth.model.plan import Plan
from tests.engine.simulation import random_case, simulated_bill
from tests.plans import contract, conversation, cost_in, lifetime, parts, workload

WORKLOADS = int(os.environ.get("CACHEWORTH_SIMULATED_WORKLOADS", "16"))
TENANTS = parts(("Policy", 5000, "tenant"), ("Ask", 500, "request"), breakpoints=["Policy"])


def error_in_points(seed, requests=20_000):
    work, terms = random_case(seed)
    cost = Evaluation.of(Plan.checked(name="P", workloads=[work], contracts=[terms])).cost
    return (cost.bill.total - simulated_bill(work, terms, requests)) / cost.uncached.total * 100


@pytest.mark.timeout(20 * WORKLOADS)
def test_the_estimated_bill_is_close_to_the_simulated_one():
    errors = [abs(error_in_points(seed)) for seed in range(WORKLOADS)]
    print(f"worst {max(errors):.2f} points, mean {mean(errors):.2f}")
    assert max(errors) < 2.5
    assert mean(errors) < 0.5


@pytest.mark.parametrize("renews", [True, False])
def test_even_tenants_round_the_clock_follow_the_closed_forms(renews):
    work = workload(**TENANTS, h="traffic", traffic={"tenants": 200, "routing_loss": 0.1})
    load = 42_000 / 200 / 1440 * 5
    warm = 1 - math.exp(-load) if renews else load / (1 + load)
    cost = cost_in(work, contract(lifetimes=[lifetime(renews=renews)]))
    assert cost.resolved.hit_rate == approx(warm * 0.9)


@pytest.mark.parametrize("renews", [True, False])
@pytest.mark.parametrize(("pause", "hit_rate"), [(5, 1), (5.001, 0)])
def test_a_pause_exactly_equal_to_the_lifetime_still_hits(pause, hit_rate, renews):
    work = workload(**conversation(), h="traffic", traffic={"pause_median_minutes": pause})
    cost = cost_in(work, contract(lifetimes=[lifetime(renews=renews)]))
    assert cost.resolved.hit_rate == approx(hit_rate)


def test_each_morning_starts_cold_if_the_night_outlasts_the_entry():
    work = workload(h="traffic", requests_per_day=2, traffic={"active_hours": 1})
    resolved = cost_in(work, contract(lifetimes=[lifetime(minutes=720)])).resolved
    first_of_the_day = (1 - math.exp(-2)) / 2
    assert resolved.hit_rate == approx(1 - first_of_the_day, abs=0.002)
    misses = warmth_of(resolved.workload, resolved.set_up).misses
    assert misses.cold_mornings == approx(1900 * first_of_the_day, abs=5)


def test_the_misses_add_up_to_what_is_not_read():
    for seed in range(40):
        work, terms = random_case(seed)
        work["traffic"]["routing_loss"] = 0.05
        resolved = Evaluation.of(
            Plan.checked(name="P", workloads=[work], contracts=[terms])
        ).resolved
        if prefix := resolved.layout.cacheable_tokens:
            warmth = warmth_of(resolved.workload, resolved.set_up)
            assert min(warmth.misses) >= -1e-9
            assert sum(warmth.misses) == approx(prefix * (1 - warmth.hit_rate), abs=1e-6)


def test_pings_lengthen_the_lifetime_and_each_costs_a_read():
    work = workload(**TENANTS, h="traffic", traffic={"tenants": 1000}, keep_alive_minutes=14)
    cost, idle = cost_in(work), math.exp(-42_000 / 1000 / 1440 * 5)
    assert cost.resolved.hit_rate == approx(1 - idle**3)
    assert cost.bill.keep_alive == approx((idle + idle**2) * 5000 * 42_000 * 0.3 / 1e6)
