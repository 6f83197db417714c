import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.logs.ledger.alerts import Limits, Silence, Watch, Watched
from cacheworth.logs.ledger.backtest import backtest
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.model.findings import Findings, Thresholds
from tests.logs.ledger.logs import LISTED, MONDAY, desk, hours
from tests.logs.ledger.plans import alerts_on, plan_from


@pytest.fixture
def watch(document_qa):
    def run(columns, **thresholds):
        plan = document_qa.but(findings=Findings(thresholds=Thresholds(**thresholds)))
        return {test.watch: test for test in alerts_on(desk(**columns), plan).tests}

    return run


def fired(test):
    return [((start - MONDAY) / 3600, (end - MONDAY) / 3600) for start, end in test.fired]


def test_the_limits_of_document_qa(document_qa):
    limits = Limits.of(document_qa, Evaluation.of(document_qa).cost)
    assert [limits.threshold(each) for each in Watch] == approx(
        [0.104, 0.217, 2.70, 0.258], abs=2e-3
    )


def test_an_incident_fires_three_watches(watch):
    tests = watch(hours(*[71] * 6, 4, 4, 4, 71))
    assert [fired(each) for each in tests.values()] == [[(6, 9)], [(6, 9)], [(6, 9)], []]


def test_the_price_needs_two_hours_running(watch):
    tests = watch(hours(71, 40, 71, 40, (0, 0), 40, 40))
    assert fired(tests[Watch.EFFECTIVE_PRICE]) == [(5, 7)]
    assert not tests[Watch.BREAK_EVEN].fired


def test_a_handful_of_night_requests_pages_nobody(watch):
    night = hours(*[71] * 6, (0, 5), (0, 8), (0, 3))
    assert not any(each.fired for each in watch(night).values())
    # At 71% hits, three or five misses in a row can be chance. Eight are too many.
    assert fired(watch(night, least_requests=3)[Watch.BREAK_EVEN]) == [(7, 8)]


def test_an_hour_with_exactly_the_least_requests_is_judged(watch):
    assert fired(watch(hours((0, 29), (0, 30)))[Watch.BREAK_EVEN]) == [(1, 2)]


def test_quiet_hours_may_hit_less_but_a_busy_one_may_not(watch):
    day = [(14, 35), (40, 70), (160, 200), (160, 200), (40, 70), (14, 35), *[(0, 0)] * 18]
    assert not any(test.fired for test in watch(hours(*day * 7)).values())
    assert fired(watch(hours(*day * 7, (20, 200)))[Watch.CACHED_SHARE]) == [(168, 169)]


def test_a_break_fires_even_if_the_plan_was_made_after_it():
    log = desk(**hours(*[95] * 30, *[0] * 10))
    assert fired(alerts_on(log, plan_from(log)).tests[0]) == [(30, 40)]


def two_teams(first, second, names=("a", "b")):
    parts = hours(*first), hours(*second)
    columns = {
        key: np.append(*(part[key] for part in parts)) for key in parts[0] if key != "output"
    }
    team = np.repeat([0, 1], [len(part["time"]) for part in parts])
    return desk(**columns, team=team, names={"team": list(names)})


def test_each_workload_is_judged_on_its_own_records_and_limits():
    plan = plan_from(two_teams([90] * 8, [40] * 8))
    assert not alerts_on(two_teams([90] * 8, [40] * 8), plan).paged
    found = alerts_on(two_teams([90] * 6 + [40] * 2, [40] * 8), plan)
    assert {(test.workload, *fired(test)) for test in found.paged} == {("a", (6, 8))}


def test_records_of_no_workload_are_counted_and_fire_nothing():
    plan = plan_from(two_teams([90] * 4, [90] * 4))
    found = alerts_on(two_teams([90] * 4, [0] * 4, ("a", "new")), plan)
    assert (found.paged, found.unmatched_records) == ([], 400)
    assert {test.silence for test in found.of("b")} == {Silence.NO_RECORDS}


def test_a_long_fault_never_becomes_the_median(watch):
    assert fired(watch(hours(*[35] * 5, *[2] * 200, requests=50))[Watch.CACHED_SHARE]) == [(5, 205)]


def test_the_price_is_the_billed_one_less_output_and_other_charges(watch):
    billed = 6620 * 2.9e-6 + 350 * 12e-6 + 0.01
    test = watch({**hours(71, 71), "billed": billed, "other_charges": 0.01})[Watch.EFFECTIVE_PRICE]
    assert [each.value for each in test.readings] == approx([2.9, 2.9])
    assert (fired(test), test.from_billed) == ([(0, 2)], True)


def test_short_conversations_are_not_taken_for_misses(three_workloads):
    agent = next(each.name for each in three_workloads.workloads if "Agent" in each.name)
    focus = Focus.of(three_workloads, three_workloads.opens_first, agent)
    watched = Watched(three_workloads, focus, only_the_focus=True)
    tests = backtest(desk(read=[2000] * 50, write_5m=500), LISTED, EVERYTHING, watched).tests
    assert tests[1].readings[0].value == approx(0.8 / (165_000 / 189_000))


def test_a_growing_prompt_shows_in_the_weekly_prefix_share(watch):
    columns = hours(71, *[(0, 0)] * 167, 71)
    columns["ordinary"] = np.repeat([4720, 9320], 100)
    test = watch(columns)[Watch.PREFIX_SHARE]
    assert [each.value for each in test.readings] == approx([1900 / 6620, 1900 / 11_220])
    assert fired(test) == [(168, 336)]


@pytest.mark.parametrize(
    ("columns", "silence"),
    [
        ({"ordinary": 5, "time": math.nan}, Silence.NO_TIMES),
        ({"ordinary": 5e6, "aggregate": True, "period_end": MONDAY + 86400}, Silence.COARSE_ROWS),
        (hours((1, 4), (1, 4)), Silence.TOO_QUIET),
        (hours(71, 71), Silence.TOO_SHORT),
        (hours(*[4] * 6), Silence.LOW_MEDIAN),
    ],
)
def test_a_watch_that_cannot_fire_says_why(watch, columns, silence):
    assert watch(columns)[Watch.CACHED_SHARE].silence is silence
