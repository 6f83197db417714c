"""A hit rate belongs to the set-up that it was given for."""

import math

import pytest
from pytest import approx

from cacheworth.engine.hit_rates import Origin
from cacheworth.model.prompt import simple_parts
from tests.plans import TWO_LIFETIMES, contract, conversation, cost_in, lifetime, parts, workload

TERMS = contract(lifetimes=TWO_LIFETIMES)
TENANTS = parts(("Policy", 5000, "tenant"), ("Ask", 500, "request"), breakpoints=["Policy"])
STAMPED = parts(("Stamp", 10, "request"), ("Rules", 5000, "everyone"), breakpoints=["Rules"])
WARM_5M, WARM_1H = (1 - math.exp(-42_000 / 2000 / 1440 * minutes) for minutes in (5, 60))


def rate(work, *contracts, **change):
    return cost_in(work, *(contracts or [TERMS]), **change).resolved.rate


@pytest.mark.parametrize(
    ("given", "expected"),
    [(0.05, 0.05 * WARM_1H / WARM_5M), (0.5, 1 - 0.5 * (1 - WARM_1H) / (1 - WARM_5M))],
)
def test_with_traffic_a_rate_is_converted_by_the_warm_shares(given, expected):
    work = workload(**TENANTS, h=given, traffic={"tenants": 2000})
    assert rate(work, lifetime="1h") == (approx(expected), Origin.CONVERTED, None)


def test_without_traffic_the_lower_end_is_priced():
    longer = rate(workload(h=0.3), lifetime="1h")
    assert (longer.rate, *longer.bounds) == approx((0.3, 0.3, 1 - 0.7**12))
    shorter, low = rate(workload(h=0.3, lifetime="1h"), lifetime="5m"), 1 - 0.7 ** (1 / 12)
    assert (shorter.rate, *shorter.bounds) == approx((low, low, 0.3))


def test_a_scenario_s_own_rate_is_priced_as_typed():
    assert rate(workload(**STAMPED, h=0), lifetime="1h", hit_rate=0.9)[::2] == (0.9, None)


def test_no_converted_rate_exceeds_what_the_layout_allows():
    work = workload(h=0.9, retry_rate=0.04)
    assert rate(work, order=["Rest", "Prefix"]) == (0.04, Origin.RETRIES, None)
    half = parts(("A", 1000, "everyone"), ("B", 0, "request"), ("C", 1000, "everyone"))
    work = workload(**half | {"breakpoints": ["A"]}, h=0.9)
    # The prefix doubles, and the same 900 tokens are read.
    assert rate(work, breakpoints=["A", "C"]).rate == 0.45


@pytest.mark.parametrize(
    ("work", "change"),
    [
        (workload(**STAMPED, h=0.04, retry_rate=0.04), {"order": ["Rules", "Stamp"]}),
        (workload(h=0, writes="nothing"), {"writes": "prefix"}),
    ],
)
def test_a_cache_that_is_mended_or_switched_on_takes_the_estimate_or_asks(work, change):
    asked = rate(work, **change)
    assert (asked.origin, asked.bounds) == (Origin.UNKNOWN, (work.hit_rate, 1))
    assert rate(work.but(traffic={}), **change)[:2] == (approx(1), Origin.TRAFFIC)


def test_a_longer_lifetime_does_not_mend_a_cache_that_never_hits():
    assert rate(workload(h=0, traffic={}), lifetime="1h").rate == 0


def test_a_new_contract_uses_its_lifetime_of_the_same_name_or_else_its_default():
    same = contract(name="D", lifetimes=TWO_LIFETIMES, lifetime="1h")
    assert cost_in(workload(), TERMS, same, contract="D").resolved.lifetime.name == "5m"
    vague = contract(name="D", lifetimes=[lifetime(name="implicit", minutes=None, renews=None)])
    estimated = workload(**TENANTS, h="traffic", lifetime="5m", traffic={"tenants": 2000})
    for work, kept in ((workload(), 0.71), (estimated, WARM_5M)):
        assert rate(work, TERMS, vague, contract="D") == (approx(kept), Origin.ASSUMED, None)


def test_a_replayed_rate_outranks_a_conversion_until_the_rate_is_typed_over():
    work = workload(h=0.4, replayed_hit_rates={"5m": 0.4, "1h": 0.6}, measured_from="a log")
    assert rate(work, lifetime="1h") == (0.6, Origin.REPLAYED, None)
    assert rate(work.but(hit_rate=0.5), lifetime="1h").origin is Origin.CONVERTED


@pytest.mark.parametrize("given", [0, 0.3])
def test_a_lifetime_that_outlasts_every_pause_ends_the_misses(given):
    work = workload(**conversation(), h=given, traffic={"pause_median_minutes": 10})
    assert rate(work, lifetime="1h") == (approx(1), Origin.CONVERTED, None)


@pytest.mark.parametrize(
    ("work", "change"),
    [
        (workload(**STAMPED, h=0.04), {"order": ["Rules", "Stamp"]}),
        (workload(**STAMPED, h=0.04, retry_rate=0.04), {"parts": STAMPED["parts"][1:]}),
        (workload(prefix=800, h=0), {"parts": simple_parts(1100, 4720)}),
    ],
    ids=["retries not named", "part removed", "prefix padded"],
)
def test_every_way_to_mend_a_cache_takes_the_estimate_or_asks(work, change):
    terms = contract(minimum_prefix_tokens=1024)
    assert rate(work, terms, **change)[1:] == (Origin.UNKNOWN, (work.hit_rate, 1))
    assert rate(work.but(traffic={}), terms, **change)[:2] == (approx(1), Origin.TRAFFIC)


def test_a_part_that_a_scenario_shares_more_widely_converts_the_rate():
    work = workload(**TENANTS, h=0.05, traffic={"tenants": 2000})
    shared = parts(("Policy", 5000, "everyone"), ("Ask", 500, "request"))
    assert rate(work, parts=shared["parts"]).rate == approx(0.05 / WARM_5M)


def test_a_typed_rate_outlives_new_sizes_and_a_minimum_that_it_still_meets():
    work = workload(h=0.7, writes="prompt", breakpoints=[])
    other = contract(name="D", minimum_prefix_tokens=1024)
    assert rate(work, TERMS, other, contract="D").rate == 0.7
    assert rate(work, parts=simple_parts(1900, 2000)).rate == 0.7


def test_a_longer_prefix_does_not_mend_a_cache_that_never_hits():
    for change in ({}, {"lifetime": "1h"}):
        assert rate(workload(h=0, traffic={}), parts=simple_parts(3000, 4720), **change).rate == 0


def test_a_rate_for_a_prompt_with_no_breakpoint_is_kept_when_one_is_placed():
    work = workload(**TENANTS | {"breakpoints": []}, h=0.5, traffic={"tenants": 2000})
    assert rate(work, breakpoints=["Policy"]).rate == 0.5


def test_pings_convert_a_rate_as_a_longer_lifetime_does():
    assert rate(workload(h=0.3), keep_alive_minutes=10).bounds == approx((0.3, 1 - 0.7**3))
    assert rate(workload(h=0.3), keep_alive_minutes=4.99)[::2] == (0.3, None)


def test_a_new_layout_scales_both_ends_of_a_new_lifetime_s_bounds():
    half = parts(("A", 1000, "everyone"), ("B", 1000, "request"), breakpoints=["A"])
    found = rate(workload(**half, h=0.1), lifetime="1h", breakpoints=["A", "B"])
    assert found.bounds == approx((0.05, (1 - 0.9**12) / 2))
