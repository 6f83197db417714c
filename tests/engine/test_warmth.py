"""The estimate from traffic is held against a simulation, and against closed forms."""

import math
import os
from statistics import mean

import pytest
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.hit_rates import warmth_of
from cacheworth.model.plan import Plan
from tests.engine.simulation import random_case, simulated_bill, tenant_weights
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
        work["traffic"]["routing_loss"], work["retry_rate"] = 0.05, 0.1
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


def simulated_and_estimated(renews, minutes=60, traffic=(), **fields):
    """Gives both bills as shares of the no-cache bill, for a prompt that tenants share."""
    work, terms = random_case(0)
    prompt = parts(
        ("Rules", 9000, "everyone"), ("Policy", 300, "tenant"), ("History", 200, "conversation")
    )
    work |= prompt | {"breakpoints": ["Rules", "Policy"], "writes": "prefix", "turns": 1}
    work |= {"output_tokens": 0, "keep_alive_minutes": 0} | fields
    work["traffic"] = {"tenants": 2, "busiest_tenth_share": 0, "active_hours": 24}
    work["traffic"] |= {"pause_median_minutes": 2, "pause_p90_minutes": 2} | dict(traffic)
    terms |= {"minimum_prefix_tokens": 0, "lifetimes": [lifetime(2, "L", minutes, renews)]}
    cost = Evaluation.of(Plan.checked(name="P", workloads=[work], contracts=[terms])).cost
    bills = simulated_bill(work, terms, 6000), cost.bill.total
    return [bill / cost.uncached.total for bill in bills]


@pytest.mark.parametrize(
    ("minutes", "hours", "requests_per_day"),
    [(60, 24, 48), (60, 1, 8), (60, 4, 20), (60, 10, 40), (720, 23, 8)],
)
def test_a_tenant_with_a_warm_entry_does_not_rewrite_the_opening(minutes, hours, requests_per_day):
    simulated, estimated = simulated_and_estimated(
        False, minutes, requests_per_day=requests_per_day, traffic={"active_hours": hours}
    )
    assert estimated == approx(simulated, abs=0.01)


def test_turns_after_a_long_pause_find_what_other_conversations_kept_warm():
    traffic = {"active_hours": 2, "pause_median_minutes": 60, "pause_p90_minutes": 120}
    simulated, estimated = simulated_and_estimated(
        True, 30, turns=4, requests_per_day=40, traffic=traffic
    )
    assert estimated == approx(simulated, abs=0.025)


def test_tenants_of_uneven_sizes_follow_the_sum_over_each_of_them():
    weights = tenant_weights(5000, 0.6)
    total = sum(weights)
    shares = [weight / total for weight in weights]
    warm = sum(share * (1 - math.exp(-42_000 * share / 1440 * 5)) for share in shares)
    work = workload(**TENANTS, h="traffic", traffic={"tenants": 5000, "busiest_tenth_share": 0.6})
    assert cost_in(work).resolved.hit_rate == approx(warm, abs=5e-4)


@pytest.mark.parametrize(("pause", "hits"), [(2.5, 4), (2.51, 3)])
def test_an_entry_that_no_read_renews_lasts_exactly_one_lifetime(pause, hits):
    own = parts(("File", 5000, "conversation"), ("Ask", 100, "request"), breakpoints=["File"])
    work = workload(**own, turns=6, h="traffic", traffic={"pause_median_minutes": pause})
    cost = cost_in(work, contract(lifetimes=[lifetime(renews=False)]))
    assert cost.resolved.hit_rate == approx(hits / 5)


def test_every_ping_follows_a_conversation_s_last_turn():
    traffic = {"pause_median_minutes": 7}
    work = workload(**conversation(2, 2000, 500), h="traffic", traffic=traffic)
    cost = cost_in(work, keep_alive_minutes=10)
    assert (cost.resolved.hit_rate, cost.resolved.pinged_tokens) == approx((1, (2000 + 5000) / 2))
    short_start = cost_in(
        work, contract(minimum_prefix_tokens=2500), keep_alive_minutes=10, turns=3
    )
    assert short_start.bill.keep_alive == approx((2500 + 6000) / 3 * 42_000 * 0.3 / 1e6)


def test_no_ping_is_sent_where_a_read_does_not_renew():
    work = workload(**TENANTS, h="traffic", traffic={"tenants": 1000})
    terms = contract(lifetimes=[lifetime(renews=False)])
    assert cost_in(work, terms, keep_alive_minutes=60).bill == cost_in(work, terms).bill


def test_a_later_turn_rewrites_a_shared_entry_that_expires_during_its_pause():
    traffic = {"tenants": 1, "pause_median_minutes": 1, "pause_p90_minutes": 1}
    simulated, estimated = simulated_and_estimated(
        False, 5, turns=4, requests_per_day=800, traffic=traffic
    )
    assert estimated == approx(simulated, abs=0.02)


def test_uneven_pauses_outlast_a_conversation_s_own_entry_that_no_read_renews():
    traffic = {"pause_median_minutes": 2, "pause_p90_minutes": 8}
    history = parts(("File", 5000, "conversation"), breakpoints=["File"])
    simulated, estimated = simulated_and_estimated(
        False, 5, **history, turns=6, requests_per_day=6000, traffic=traffic
    )
    assert estimated == approx(simulated, abs=0.02)
