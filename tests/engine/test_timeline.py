import pytest

from cacheworth.engine.timeline import replay


def hits(minutes, lifetime, renews=True):
    return [arrival.hit for arrival in replay(minutes, lifetime, renews=renews)]


@pytest.mark.parametrize(("gap", "hit"), [(4.999, True), (5, True), (5.001, False)])
def test_a_gap_of_exactly_the_lifetime_hits(gap, hit):
    assert hits([0, gap], 5) == [False, hit]


def test_rounding_does_not_turn_an_exact_gap_into_a_miss():
    assert hits([0.7, 0.8], 0.1) == [False, True]


def test_only_a_renewing_read_restarts_the_clock():
    assert hits([0, 3, 7], 5) == [False, True, True]
    assert hits([0, 3, 7], 5, renews=False) == [False, True, False]
    assert [each.expiry_minute for each in replay([0, 3, 7], 5, renews=False)] == [5, 5, 12]


def test_the_published_live_run():
    assert hits([0, 7, 8, 15], 5) == [False, False, True, False]
    assert hits([0, 7, 8, 15], 60) == [False, True, True, True]
