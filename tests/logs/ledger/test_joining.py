import numpy as np
import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.proposals import set_work
from cacheworth.errors import InputError
from cacheworth.logs.ledger.joining import adding, replacing, unrecognised
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.read.log import Log
from cacheworth.model.scenario import Change, Scenario
from tests.logs.ledger.logs import MONDAY, SONNET, document_qa_columns
from tests.logs.ledger.plans import from_log, plan_from


def log_of(teams=("a", "b"), start_day=0, days=2, hits=71, name="log", offset=0):
    place = np.arange(1000 * start_day, 1000 * (start_day + days))
    labels = {"team": place % len(teams), "names": {"team": list(teams)}} if teams else {}
    columns = document_qa_columns(place // 2 % 100 < hits)
    time = MONDAY + offset + place * 86.4
    log = Log.of(len(place), services=(SONNET,), files=(name,), time=time, **columns, **labels)
    return LoadedLog(log, name)


def added(plan, log, **choices):
    return adding(plan, from_log(log, **choices), ())


def requests(plan):
    return sum(workload.requests_per_day for workload in plan.workloads)


@pytest.mark.parametrize(
    ("first", "second", "choices", "total"),
    [
        ({}, {}, {}, 1000),
        ({}, {"name": "next week", "start_day": 7}, {}, 1000),
        ({}, {"name": "copy"}, {"by": "model"}, 1000),
        ({}, {}, {"selection": Selection((("team", "a"),))}, 1000),
        ({"teams": ()}, {"teams": (), "name": "later export", "start_day": 1}, {}, 1000),
        ({"teams": ()}, {"teams": (), "name": "another app", "offset": 7}, {}, 2000),
        ({}, {"teams": ("c", "d")}, {}, 2000),
    ],
)
def test_adding_a_log_counts_each_traffic_once(first, second, choices, total):
    plan = added(plan_from(log_of(**first)), log_of(**second), **choices)
    assert (requests(plan), len(plan.contracts)) == (approx(total), 1)


def test_a_workload_that_knows_only_its_log_s_name_is_not_counted_twice(document_qa):
    plan = document_qa.but(workloads=[document_qa.workloads[0].but(measured_from="log")])
    assert requests(added(plan, log_of())) == approx(1000)


def test_adding_keeps_a_typed_plan_and_replacing_keeps_nothing_of_it(document_qa):
    plan = added(document_qa, log_of())
    assert plan.workloads[0] == document_qa.workloads[0]
    assert plan.scenarios[:2] == document_qa.scenarios
    assert replacing(document_qa, from_log(log_of())) == plan_from(log_of())
    with pytest.raises(InputError, match="in dollars"):
        added(document_qa.but(currency="EUR"), log_of())


def test_reading_again_keeps_the_user_s_work_and_drops_a_fix_that_was_made():
    plan = set_work(plan_from(log_of(hits=0)), "a: stable prefix", one_off_cost=500)
    own = Scenario(name="Mine", changes=[Change(workload="b", lifetime="1h")])
    plan = plan.but(scenarios=[*plan.scenarios, own])

    again = replacing(plan, from_log(log_of(hits=0, start_day=7)))
    assert again.scenario("a: stable prefix").work.one_off_cost == 500
    assert len(again.scenarios) == len(plan.scenarios)
    assert replacing(plan, from_log(log_of(hits=100, start_day=7))).scenarios == (own,)


def test_a_gain_that_the_log_cannot_prove_is_an_up_to_and_provisional():
    plan = set_work(
        plan_from(log_of((), hits=0)), "claude-sonnet-4-6: stable prefix", one_off_cost=1
    )
    appraisal = Appraisal.of(plan)
    assert (appraisal.recommended.work.up_to, appraisal.provisional) == (True, True)
    # All but the first of 2,000 requests would read 1,900 tokens at $0.30 in place of $3.
    assert appraisal.recommended.gain == approx(1000 * 1900 * 2.7e-6, rel=1e-3)


def test_a_typed_workload_that_the_log_covers_is_kept_but_not_counted(document_qa):
    found = from_log(log_of())
    assert unrecognised(document_qa, found) == {"Document QA": True}
    plan = adding(document_qa, found, ["Document QA"])
    assert plan.workloads[0] == document_qa.workloads[0].but(included=False)
    assert plan.scenarios[:2] == document_qa.scenarios
    assert Appraisal.of(plan).today.bill == Appraisal.of(plan_from(log_of())).today.bill
    assert unrecognised(plan, from_log(log_of(("a", "c")))) == {"b": False}
