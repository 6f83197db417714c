"""Checks grouping and filtering by labels and dates, and what the bill says that it covers."""

import numpy as np
import pytest

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import DAY
from cacheworth.logs.ledger.selection import EVERYTHING, Selection
from cacheworth.report.formats import Formats
from cacheworth.report.logs import bill, filters
from tests.logs.ledger.logs import LISTED, MONDAY, SONNET, desk

ROWS = np.arange(600)


def labelled(**labels):
    names = {label: [f"{label}{code}" for code in range(600)] for label in labels}
    models = SONNET, SONNET._replace(model="claude-opus-4-8")
    return desk(
        *models, service=ROWS % 2, ordinary=100, time=MONDAY + ROWS * 600, names=names, **labels
    )


def requests(log, *where, **dates):
    return log.summary(LISTED, Selection(where, **dates)).totals.requests


@pytest.mark.parametrize(
    ("labels", "best"),
    [
        ({}, "model"),
        ({"team": 0}, "model"),
        ({"team": ROWS % 3, "key": ROWS % 5}, "team"),
        ({"team": ROWS == 0, "key": ROWS % 5}, "key"),
        ({"team": np.where(ROWS < 60, ROWS % 5, -1), "tag": ROWS % 4}, "tag"),
        ({"key": ROWS, "kind": ROWS % 3}, "kind"),
        ({"conversation": ROWS % 4}, "model"),
    ],
)
def test_a_log_starts_on_the_label_that_best_divides_it(labels, best):
    assert labelled(**labels).diagnosis(LISTED).by == best


def test_values_of_one_label_add_up_and_labels_narrow_each_other():
    log = labelled(team=ROWS % 3 - 1, user=ROWS % 2)
    assert requests(log, ("team", "team0"), ("team", "TEAM1")) == 400
    assert requests(log, ("team", "team0"), ("user", "user1")) == 100
    assert requests(log, ("team", "(none)")) == 200
    assert requests(log, ("model", "claude-opus-4-8")) == 300
    groups = log.diagnosis(LISTED, EVERYTHING, "team").groups
    assert {group.name: group.requests for group in groups} == dict.fromkeys(
        ("team0", "team1", "(none)"), 200
    )


def test_any_of_a_requests_tags_finds_it():
    log = desk(ordinary=100, tag=[0, 1, 2], names={"tag": ["chat, prod", "prod", "product"]})
    assert requests(log, ("tag", "prod")) == 2
    assert len(log.timeline(LISTED, EVERYTHING, ("tag", "prod")).periods) == 1


def test_a_period_includes_its_start_and_not_its_end():
    assert requests(labelled(), since=MONDAY + 600, until=MONDAY + 1800) == 2


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        (Selection((("team", "sales"),)), "No team is called “sales”. It has team"),
        (Selection((("user", "ann"),)), "does not name a user"),
        (Selection(since=MONDAY + 90 * DAY), "no record in those dates"),
        (Selection((("team", "team1"),), until=MONDAY + 1), "No record passes"),
    ],
)
def test_a_filter_that_leaves_nothing_says_why(selection, message):
    with pytest.raises(InputError, match=message):
        labelled(team=ROWS % 2).summary(LISTED, selection)


def test_the_window_gets_only_the_largest_groups_but_the_whole_sum():
    log = labelled(user=ROWS)
    few, every = (log.diagnosis(LISTED, EVERYTHING, "user", most) for most in (5, None))
    assert (len(few.groups), few.group_count, few.cost) == (5, 600, every.cost)


@pytest.mark.parametrize(
    ("start", "end", "moments"),
    [
        ("2026-11-02", "2026-11-02", (MONDAY, MONDAY + DAY)),
        ("", "2026-11-02 09:30", (None, MONDAY + 9.5 * 3600)),
        ("2026-11-02T02:00+02:00", "2026-11-03T00:00", (MONDAY, MONDAY + DAY)),
    ],
)
def test_typed_dates_are_utc_and_an_end_date_is_included(start, end, moments):
    assert filters.read_dates({"From": start, "Until": end}) == moments
    typed = filters.typed_dates(Selection((), *moments))
    assert filters.read_dates(dict(zip(("From", "Until"), typed, strict=True))) == moments


@pytest.mark.parametrize(
    ("start", "message"), [("2/11/2026", "From takes a date"), ("2026-11-03", "must come before")]
)
def test_bad_dates_are_explained(start, message):
    with pytest.raises(InputError, match=message):
        filters.read_dates({"From": start, "Until": "2026-11-02"})


@pytest.mark.parametrize(
    ("known", "said"),
    [
        (1, "The hit rate is unknown: cache reads are reported in only 1 of 72 records."),
        (35, "reported in only 35 of 72"),
        (36, "Token hit rate: 90.0%, in 36 of 72 records."),
        (72, "Token hit rate: 90.0%. Requests"),
    ],
)
def test_a_hit_rate_says_what_it_covers_or_is_withheld(known, said):
    reports = np.arange(72) < known
    log = desk(
        ordinary=100 * reports, read=900 * reports, unsplit=1000 * ~reports, unknown=5 * ~reports
    )
    assert said in bill.detail(log.summary(LISTED).totals, Formats())


def test_an_unfinished_calls_output_is_a_floor():
    summary = desk(ordinary=1_000_000, output_is_floor=[True, False]).summary(LISTED)
    text = bill.as_text(summary, Formats())
    assert "The bill is at least $" in text and "Output, at least" in text
    assert "Output is a floor for 1 unfinished call" in text


def test_a_label_with_one_value_is_offered_and_an_absent_one_is_not():
    assert labelled(team=0).labels(LISTED).keys() == {"team", "model"}
