import math
import random

import pytest
from cacheworth.engine.lifetimes import choose_lifetime
from pytest import approx

from cacheworth.model.contract import Lifetime
from cacheworth.model.workload import Traffic
from tests.plans import contract, lifetime, outcome_of, workload

TWO_LIFETIMES = contract(lifetimes=[lifetime(), lifetime(2, "1h", 60)])


def simulated_hit_rate(per_minute, minutes, renews, requests=40_000):
    chance, now, expiry, hits = random.Random(7), 0, -1, 0
    for _ in range(requests):
        now += chance.expovariate(per_minute)
        hit = now < expiry
        hits += hit
        if renews or not hit:
            expiry = now + minutes
    return hits / requests


@pytest.mark.parametrize("renews", [True, False])
@pytest.mark.parametrize("minutes", [1, 5, 30])
def test_the_formulas_agree_with_simulated_arrivals(minutes, renews):
    traffic = Traffic(active_hours=10, distinct_prefixes=200)
    estimate = traffic.hit_rate(42_000, Lifetime(**lifetime(minutes=minutes, renews=renews)))
    assert estimate == approx(simulated_hit_rate(42_000 / 200 / 600, minutes, renews), abs=0.007)


def test_an_unknown_lifetime_gives_no_estimate():
    choice = choose_lifetime(outcome_of(terms=contract(lifetimes=[lifetime(renews=None)])).case)
    assert (choice.options, len(choice.unknown)) == ((), 1)


def test_caching_starts_to_pay_where_the_hour_breaks_even():
    case = outcome_of(workload(traffic={"distinct_prefixes": 200}), TWO_LIFETIMES).case
    first, last = choose_lifetime(case).flips()
    assert (first.below, first.above.lifetime.name) == (None, "1h")
    assert first.requests_per_day == approx(-math.log(1 - 1 / 1.9) * 24 * 200)
    assert last.level


def test_with_a_routing_loss_the_short_lifetime_wins_heavy_traffic():
    work = workload(traffic={"distinct_prefixes": 200, "routing_loss": 0.1})
    flip = choose_lifetime(outcome_of(work, TWO_LIFETIMES).case).flips()[-1]
    # The hour is saturated at 90% hits; five minutes must match its prefix cost.
    needed = (1.25 - (0.9 * 0.1 + 0.1 * 2)) / 1.15 / 0.9
    assert (flip.above.lifetime.name, flip.level) == ("5m", False)
    assert flip.requests_per_day == approx(-math.log(1 - needed) * 288 * 200)


def test_a_curve_with_storage_matches_the_bill_at_another_volume():
    terms = contract(lifetimes=[lifetime(1, "1h", 60, renews=False, storage=1)])
    work = workload(traffic={"distinct_prefixes": 50})
    (option,) = choose_lifetime(outcome_of(work, terms).case).options
    priced = outcome_of(work, terms, requests_per_day=900, hit_rate="traffic")
    assert option.saving(900) == approx(priced.saving)
