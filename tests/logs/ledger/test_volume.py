"""Checks how a log's requests become a rate."""

import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.logs.ledger.figures import DAY, HOUR
from cacheworth.logs.ledger.selection import Selection
from cacheworth.report.formats import Formats
from cacheworth.report.logs.amounts import Amounts
from tests.logs.ledger.logs import LISTED, MONDAY, desk


def office(days, start_hour=9, hours=8):
    """Gives the times of 96 requests a day."""
    within = (start_hour + np.arange(96) * hours / 96) * HOUR + 1
    return np.concatenate([MONDAY + day * DAY + within for day in days])


def all_day(days):
    return office(days, 0, 24)


def rate(times, selection=None, **columns):
    log = desk(ordinary=1000, time=times, **columns)
    return log.diagnosis(LISTED, selection or Selection()).rate


def per_day(times, **columns):
    found = rate(times, **columns)
    return found.requests_per_day, found.volume.origin


def test_one_hour_is_scaled_to_a_day_as_an_estimate():
    found = rate(office([0], hours=1))
    assert (found.requests_per_day, found.volume.origin) == (approx(96 * 24), "estimated")
    assert Amounts(found, Formats()).period == "a month (estimated)"
    assert "covers only 60 minutes" in Amounts(found, Formats()).basis()


@pytest.mark.parametrize(
    "times", [all_day([2]), all_day([1, 2, 3]), office([1, 2, 3]), office(range(7))]
)
def test_whole_days_are_measured_though_their_nights_are_silent(times):
    assert per_day(times) == (approx(96), "measured")


@pytest.mark.parametrize("strays", [[-300], [-4], [-400, -200, 90]])
def test_stray_records_are_ignored(strays):
    found = rate(np.append(all_day([1, 2]), MONDAY + DAY * np.array(strays)))
    assert (found.requests_per_day, found.volume.strays) == (approx(96), len(strays))
    month = Amounts(found, Formats()).scaled((192 + len(strays)) * 0.003)
    assert month == approx(96 * 30 * 0.003)


@pytest.mark.parametrize("start_hour", [-2, 9, 17])
@pytest.mark.parametrize("weeks", [1, 2, 3])
def test_a_working_week_counts_as_a_week_in_any_time_zone(start_hour, weeks):
    days = [7 * week + day for week in range(weeks) for day in range(5)]
    assert per_day(office(days, start_hour)) == (approx(96 * 5 / 7, rel=0.03), "measured")


def test_a_long_weekend_does_not_outweigh_the_week():
    assert per_day(office([3, 4, 7])) == (approx(96 * 5 / 7, rel=0.02), "measured")


def test_weekdays_cut_from_a_log_that_works_weekends_are_not_a_week():
    found = rate(all_day(range(7)), Selection(until=MONDAY + 5 * DAY))
    assert found.requests_per_day == approx(96)


def test_a_gap_is_left_out_and_makes_an_estimate():
    assert per_day(all_day([0, 1, 15, 16])) == (approx(96), "estimated")


def test_a_job_that_runs_every_few_days_has_no_gaps():
    found = rate(office(range(0, 70, 7), hours=1))
    assert (found.requests_per_day, found.volume.origin) == (approx(96 / 7, rel=0.12), "measured")


def test_a_label_does_not_shorten_the_time():
    teams = {"team": [0] * 96 + [1] * 192, "names": {"team": ["early", "late"]}}
    found = rate(all_day([0, 1, 2]), Selection((("team", "early"),)), **teams)
    assert (found.requests_per_day, found.volume.origin) == (approx(32), "measured")


@pytest.mark.parametrize("stated", [True, False])
def test_daily_totals_cover_their_last_day_too(stated):
    days = MONDAY + DAY * np.arange(3)
    ends = days + DAY if stated else math.nan
    assert per_day(days, aggregate=True, requests=500, period_end=ends) == (500, "measured")


@pytest.mark.parametrize("time", [math.nan, MONDAY + 5])
def test_a_log_that_covers_no_time_has_no_rate(time):
    assert rate([time, time]) is None


def test_a_request_at_midnight_on_friday_belongs_to_the_weekend():
    friday, saturday = (
        MONDAY + 4 * DAY + np.arange(24) * HOUR,
        MONDAY + 5 * DAY + np.array([0, 23]) * HOUR,
    )
    found = rate(np.concatenate([friday, saturday]))
    assert found.requests_per_day == approx((5 * 24 + 2 * 2) / 7)


def test_the_first_stray_is_told_from_as_few_as_five_records():
    times = MONDAY + np.array([-90 * DAY, 10, 20, 30, 40])
    assert (rate(times).volume.strays, rate(times[:-1]).volume.strays) == (1, 0)


def test_totals_by_the_day_are_weighed_by_weekday_but_longer_ones_are_not():
    days = MONDAY + DAY * np.arange(4, 7)
    log = desk(
        ordinary=[700, 0, 0], requests=[70, 0, 0], aggregate=True, time=days, period_end=days + DAY
    )
    assert log.diagnosis(LISTED).rate.requests_per_day == approx(50, rel=0.01)
    assert per_day(days[:1], aggregate=True, requests=90, period_end=days[0] + 3 * DAY)[0] == 30


def test_a_few_silences_of_one_length_are_still_gaps():
    assert per_day(all_day([0, 14, 28])) == (approx(96), "estimated")


def test_a_month_with_no_weekly_rhythm_is_its_own_length():
    times = np.append(all_day(range(31)), np.tile(all_day([2]), 80))
    assert rate(times).volume.days == approx(31, rel=0.002)
