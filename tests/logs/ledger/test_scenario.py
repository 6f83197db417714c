import math

import numpy as np
import pytest
from cacheworth.model.editing import adopt_contract
from pytest import approx

from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.measured import add_to_plan, new_plan
from cacheworth.logs.read.log import Service, Unknown
from tests.logs.ledger.logs import LISTED, MONDAY, SONNET, desk, document_qa_columns

HITS = np.arange(1000) % 100 < 71
TWO_DAYS = MONDAY + np.arange(1000) * 172.8
GPT = Service("openai-chat", "gpt-4.1", counts_writes=False)


@pytest.mark.parametrize(
    ("way", "service", "writes"),
    [("prefix", SONNET, "prefix"), ("prompt", SONNET, "prompt"), ("no counter", GPT, "prefix")],
)
@pytest.mark.parametrize("conversation", [-1, np.arange(1000) // 10])
def test_document_qa_comes_back_however_it_is_written(way, service, writes, conversation):
    log = desk(service, **document_qa_columns(HITS, way), time=TWO_DAYS, conversation=conversation)
    outcome = Evaluation.of(new_plan(log.measurement(LISTED), "Log")).outcome
    case = outcome.case
    assert (case.prefix_share, case.hit_rate) == approx((1900 / 6620, 0.71))
    assert (case.writes, case.requests_per_day, case.ceiling_known) == (writes, approx(500), True)
    assert outcome.bill.total * 2 == approx(log.summary(LISTED).totals.cost)


def test_a_gap_to_the_log_is_measured():
    measured = desk(**document_qa_columns(HITS, "prompt on a miss")).measurement(LISTED)
    assert (measured.prefix_share, measured.hit_rate) == approx((1900 / 6620, 0.71))
    logged = 0.71 * (4720 * 3 + 1900 * 0.3) + 0.29 * 6620 * 3.75 + 350 * 15
    assert measured.gap() == approx(0.71 * 4720 * 0.75 / logged)


def test_the_prefix_needs_neither_a_price_nor_a_write_count():
    read = HITS * 1900
    log = desk(
        Service("table", "house-model"),
        read=read,
        unsplit=6620 - read,
        unknown=Unknown.ORDINARY | Unknown.WRITE,
    )
    measured = log.measurement(LISTED)
    assert (measured.prefix_share, measured.hit_rate) == approx((1900 / 6620, 0.71))
    with pytest.raises(InputError, match="list prices"):
        new_plan(measured, "Log")


def test_conversations_give_the_agent_of_three_workloads(three_workloads):
    sizes = np.tile(7500 + 1500 * np.arange(12), 2000)
    read = np.where(sizes > 7500, sizes - 1500, 0)
    log = desk(
        write_5m=sizes - read,
        read=read,
        output=400,
        conversation=np.arange(24_000) // 12,
        time=MONDAY + np.arange(24_000) * 3.6,
    )
    measured = log.measurement(Pricing.of(three_workloads, three_workloads.contracts[0]))
    outcome = Evaluation.of(new_plan(measured, "Log")).outcome
    assert (outcome.case.hit_rate, outcome.case.writes) == (approx(1), "prompt")
    assert outcome.bill.total * 30 == approx(11_826)


def test_each_model_tier_and_lifetime_is_a_workload():
    log = desk(
        SONNET,
        SONNET._replace(tier="batch"),
        service=[0, 0, 0, 0, 1],
        conversation=[0, 1, 0, 1, 2],
        time=MONDAY + np.arange(5),
        ordinary=2000,
        write_5m=[2000, 0, 0, 0, 2000],
        write_1h=[0, 4000, 0, 0, 0],
        read=[0, 0, 2000, 4000, 0],
    )
    measured = log.measurement(LISTED)
    assert {one.workload.name: (one.lifetime, one.workload.hit_rate) for one in measured.parts} == {
        "claude-sonnet-4-6, 1h": ("1h", 0.5),
        "claude-sonnet-4-6, 5m": ("5m", 0.5),
        "claude-sonnet-4-6 (batch)": ("5m", 0),
    }
    assert measured.gap() == 0


def test_totals_with_no_writes_claim_no_ceiling():
    log = desk(
        GPT,
        ordinary=8e6,
        read=2e6,
        aggregate=True,
        requests=math.nan,
        period_end=MONDAY + 2 * 86400,
    )
    measured = log.measurement(LISTED)
    outcome = Evaluation.of(new_plan(measured, "Log")).outcome
    assert not outcome.case.ceiling_known
    assert (outcome.token_hit_rate, outcome.bill.total) == approx((0.2, (8 * 2 + 2 * 0.5) / 2))


def test_joining_a_plan_keeps_what_it_had_and_adds_nothing_twice(document_qa):
    measured = desk(**document_qa_columns(HITS)).measurement(LISTED)
    plan, name = add_to_plan(document_qa, measured)
    assert plan.scenarios[:3] == document_qa.scenarios
    assert [one.proposed for one in plan.workloads] == [
        bool(one.measured_from) for one in plan.workloads
    ]
    assert add_to_plan(plan, measured) == (plan, name)
    with pytest.raises(InputError, match="in dollars"):
        add_to_plan(document_qa.but(currency="EUR"), measured)


def test_a_name_from_a_log_is_made_fit_for_a_plan(document_qa):
    log = desk(Service("table", "a\x1b[2Jb\u202e" + "c" * 150), ordinary=10)
    plan = new_plan(log.measurement(Pricing.of(document_qa, document_qa.contracts[0])), "x\ny")
    assert (plan.name, plan.workloads[0].name) == ("x y", "a [2Jb " + "c" * 73)


def test_a_measured_prefix_meets_another_model_s_minimum():
    plan = new_plan(desk(**document_qa_columns(HITS, "prefix")).measurement(LISTED), "Log")
    strict = plan.contracts[0].but(name="Strict", minimum_prefix_tokens=4096)
    assert Evaluation.of(adopt_contract(plan, plan.first_scenario, strict)).outcome.saving == 0


def test_uncached_calls_are_not_charged_for_writes():
    cached = document_qa_columns(HITS, "prompt")
    columns = {
        name: np.concatenate([cached[name], np.full(4000, tokens)])
        for name, tokens in {"ordinary": 6620, "write_5m": 0, "read": 0}.items()
    }
    measurement = desk(**columns).measurement(LISTED)
    bare, caching = measurement.parts
    assert (bare.workload.name, bare.prefix_tokens) == ("claude-sonnet-4-6, uncached", 0)
    assert (caching.workload.hit_rate, measurement.gap()) == approx((0.71, 0))
