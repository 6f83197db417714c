import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.watches import Limits, Silence, Watch
from cacheworth.model.findings import Findings, Thresholds
from tests.logs.ledger.logs import MONDAY, desk, hours


@pytest.fixture
def watch(document_qa):
    def run(columns, **thresholds):
        plan = document_qa.but(findings=Findings(thresholds=Thresholds(**thresholds)))
        pricing, limits = Pricing.of(plan, plan.contracts[0]), Limits.of(Evaluation.of(plan))
        return {one.watch: one for one in desk(**columns).backtest(pricing, limits)}

    return run


def fired(test):
    return [((start - MONDAY) / 3600, (end - MONDAY) / 3600) for start, end in test.fired]


def test_the_limits_of_document_qa(document_qa):
    limits = Limits.of(Evaluation.of(document_qa))
    assert [limits.threshold(one) for one in Watch] == approx([0.104, 0.217, 2.70, 0.258], abs=2e-3)


def test_an_incident_fires_three_watches(watch):
    tests = watch(hours(*[71] * 6, 4, 4, 4, 71))
    assert [fired(one) for one in tests.values()] == [[(6, 9)], [(6, 9)], [(6, 9)], []]


def test_the_price_needs_two_hours_running(watch):
    tests = watch(hours(71, 40, 71, 40, (0, 0), 40, 40))
    assert fired(tests[Watch.EFFECTIVE_PRICE]) == [(5, 7)]
    assert not tests[Watch.BREAK_EVEN].fired


def test_a_handful_of_night_requests_pages_nobody(watch):
    night = hours(*[71] * 6, (0, 5), (0, 8), (0, 3))
    assert not any(one.fired for one in watch(night).values())
    assert fired(watch(night, least_requests=3)[Watch.BREAK_EVEN]) == [(6, 9)]


def test_a_long_fault_never_becomes_the_median(watch):
    assert fired(watch(hours(*[35] * 5, *[2] * 200, requests=50))[Watch.CACHED_SHARE]) == [(5, 205)]


def test_the_price_is_the_billed_one_less_output_and_other_charges(watch):
    billed = 6620 * 2.9e-6 + 350 * 12e-6 + 0.01
    test = watch({**hours(71, 71), "billed": billed, "other_charges": 0.01})[Watch.EFFECTIVE_PRICE]
    assert [one.value for one in test.readings] == approx([2.9, 2.9])
    assert (fired(test), test.from_billed) == ([(0, 2)], True)


def test_short_conversations_are_not_taken_for_misses(three_workloads):
    agent = next(one.name for one in three_workloads.scenarios if "Agent" in one.workload)
    result = Evaluation.of(three_workloads, agent)
    log = desk(read=[2000] * 50, write_5m=500)
    tests = log.backtest(Pricing.of(result.plan, result.case.contract), Limits.of(result))
    assert tests[1].readings[0].value == approx(0.8 / (165_000 / 189_000))


def test_a_growing_prompt_shows_in_the_weekly_prefix_share(watch):
    columns = hours(71, *[(0, 0)] * 167, 71)
    columns["ordinary"] = np.repeat([4720, 9320], 100)
    test = watch(columns)[Watch.PREFIX_SHARE]
    assert [one.value for one in test.readings] == approx([1900 / 6620, 1900 / 11_220])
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
