import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.contracts import adopt_contract
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.measurement import gap_to_log
from cacheworth.logs.read.log import Service, Unknown
from cacheworth.model.contract import LongContext
from cacheworth.storage.plans import parse_plan, plan_bytes
from tests.logs.ledger.logs import LISTED, MONDAY, SONNET, desk, document_qa_columns, hours
from tests.logs.ledger.plans import measured, plan_from

DAY = 86_400
HITS = np.arange(1000) % 100 < 71
TWO_DAYS = MONDAY + np.arange(1000) * 172.8
GPT = Service("openai-chat", "gpt-4.1", counts_writes=False)


def bill_a_day(plan):
    return Appraisal.of(plan).today.bill


@pytest.mark.parametrize(
    ("way", "service", "writes"),
    [("prefix", SONNET, "prefix"), ("prompt", SONNET, "prompt"), ("no counter", GPT, "prompt")],
)
def test_document_qa_comes_back_however_it_is_written(way, service, writes):
    log = desk(service, **document_qa_columns(HITS, way), time=TWO_DAYS)
    cost = Evaluation.of(plan_from(log)).cost
    resolved = cost.resolved
    assert (resolved.prefix_share, resolved.hit_rate) == approx((1900 / 6620, 0.71))
    assert (resolved.writes, resolved.requests_per_day) == (writes, approx(500))
    assert resolved.ceiling_known
    assert cost.bill.total * 2 == approx(log.summary(LISTED).totals.cost)


def test_a_gap_to_the_log_is_measured_and_travels_as_a_caveat():
    log = desk(**document_qa_columns(HITS, "prompt on a miss"), time=TWO_DAYS)
    found = measured(log)
    assert (found.prefix_share, found.hit_rate) == approx((1900 / 6620, 0.71))
    logged = 0.71 * (4720 * 3 + 1900 * 0.3) + 0.29 * 6620 * 3.75 + 350 * 15
    assert gap_to_log(*found.workloads) == approx(0.71 * 4720 * 0.75 / logged)
    assert "higher than the log" in plan_from(log).workloads[0].caveats[-1]


def test_the_prefix_needs_neither_a_price_nor_a_write_count():
    read, unknown = HITS * 1900, Unknown.ORDINARY | Unknown.WRITE
    log = desk(Service("table", "house-model"), read=read, unsplit=6620 - read, unknown=unknown)
    assert (measured(log).prefix_share, measured(log).hit_rate) == approx((1900 / 6620, 0.71))
    with pytest.raises(InputError, match="list prices"):
        plan_from(log)


def test_conversations_give_the_agent_of_three_workloads(three_workloads):
    sizes = np.tile(7500 + 1500 * np.arange(12), 2000)
    read = np.where(sizes > 7500, sizes - 1500, 0)
    turn = np.arange(24_000)
    log = desk(
        write_5m=sizes - read,
        read=read,
        output=400,
        conversation=turn // 12,
        time=MONDAY + turn * 3.6,
    )
    plan = plan_from(log, Pricing.of(three_workloads, three_workloads.contracts[0]))
    assert (plan.workloads[0].writes, bill_a_day(plan) * 30) == ("prompt", approx(11_826))


def test_each_model_tier_and_lifetime_is_a_workload_on_its_own_contract():
    haiku = SONNET._replace(model="claude-haiku-4-5")
    log = desk(
        SONNET,
        SONNET._replace(tier="batch"),
        haiku,
        service=[0, 0, 0, 0, 1, 2],
        time=MONDAY + np.arange(6) * DAY / 6,
        ordinary=2000,
        write_5m=[2000, 2000, 0, 0, 2000, 5000],
        write_1h=[0, 0, 4000, 0, 0, 0],
        read=[0, 0, 0, 4000, 0, 0],
    )
    plan = plan_from(log)
    assert {each.name: (each.lifetime, each.hit_rate) for each in plan.workloads} == {
        "claude-sonnet-4-6, 1h": ("1h", 0.5),
        "claude-sonnet-4-6, 5m": ("5m", 0),
        "claude-sonnet-4-6 (batch)": ("5m", 0),
        "claude-haiku-4-5": ("5m", 0),
    }
    assert sorted(contract.input_price for contract in plan.contracts) == [1, 1.5, 3]
    assert bill_a_day(plan) == approx(log.summary(LISTED).totals.cost)


def test_totals_with_no_writes_claim_no_ceiling():
    totals = {"aggregate": True, "requests": math.nan, "period_end": MONDAY + 2 * DAY}
    cost = Evaluation.of(plan_from(desk(GPT, ordinary=8e6, read=2e6, **totals))).cost
    assert not cost.resolved.ceiling_known
    assert (cost.token_hit_rate, cost.bill.total) == approx((0.2, (8 * 2 + 2 * 0.5) / 2))


def test_a_name_from_a_log_is_made_fit_for_a_plan(document_qa):
    log = desk(Service("table", "a\x1b[2Jb\u202e" + "c" * 150), ordinary=10)
    plan = plan_from(log, Pricing.of(document_qa, document_qa.contracts[0]))
    assert plan.workloads[0].name == "a [2Jb " + "c" * 63


def test_each_size_of_request_meets_another_contract_s_minimum_and_tier():
    # The average request, with a 3,500-token prefix, would reach neither.
    prefix, rest = np.tile([2000, 5000], 500), np.tile([1000, 245_000], 500)
    plan = plan_from(desk(read=prefix, ordinary=rest, time=TWO_DAYS))
    tier = LongContext(above_tokens=200_000, input=2, read=2, output=1)
    strict = plan.contracts[0].but(name="Strict", minimum_prefix_tokens=4096, long_context=[tier])
    moved = adopt_contract(plan, Focus.opening(plan), strict)
    assert bill_a_day(moved) == approx(250 * (3000 * 3 + 245_000 * 6 + 5000 * 0.6) / 1e6)


def test_uncached_calls_are_not_charged_for_writes():
    cached = document_qa_columns(HITS, "prompt")
    columns = {
        name: np.concatenate([cached[name], np.full(4000, tokens)])
        for name, tokens in {"ordinary": 6620, "write_5m": 0, "read": 0}.items()
    }
    assert gap_to_log(*measured(desk(**columns)).workloads) == 0


# A request of `document-qa` costs this much at Sonnet's prices and 71% hits.
REQUEST_COST = (4720 * 3 + 1900 * (0.71 * 0.3 + 0.29 * 3.75) + 350 * 15) / 1e6


def test_an_hour_is_a_rate_that_stays_provisional_until_confirmed():
    log = desk(**hours(71))
    plan = plan_from(log)
    assert bill_a_day(plan) == approx(2400 * REQUEST_COST)
    assert plan.workloads[0].provisional
    assert "covers only 60 minutes" in plan.workloads[0].caveats[0]
    assert not set_fields(plan, Focus.opening(plan), requests_per_day=900).workloads[0].provisional
    confirmed = measured(log).with_volume(900)
    assert (confirmed.provisional, confirmed.bill_per_day) == (False, approx(900 * REQUEST_COST))


def test_a_stray_old_record_does_not_thin_the_volume():
    columns = document_qa_columns([*HITS, False])
    plan = plan_from(desk(**columns, time=[*TWO_DAYS, MONDAY - 20 * DAY]))
    assert bill_a_day(plan) == approx(500 * REQUEST_COST)
    assert "1 stray record" in plan.workloads[0].caveats[0]


def test_a_working_week_counts_as_a_week():
    office_day = [(0, 0)] * 9 + [71] * 8 + [(0, 0)] * 7
    assert bill_a_day(plan_from(desk(**hours(*office_day * 5)))) == approx(4000 / 7 * REQUEST_COST)


def test_the_rate_comes_from_the_latest_regime_and_the_volume_from_the_whole_log():
    (workload,) = plan_from(desk(**hours(*[4] * 30, *[71] * 18))).workloads
    assert (workload.hit_rate, workload.requests_per_day) == approx((0.71, 2400))
    assert "from 3 Nov 06:00" in workload.caveats[-1]


def test_a_mended_incident_or_a_quiet_weekend_is_no_new_regime():
    mended = plan_from(desk(**hours(*[71] * 20, 4, 4, *[71] * 26))).workloads[0]
    assert mended.hit_rate == approx(0.71, abs=0.03)
    day = [(4, 20), (24, 60), (90, 150), (90, 150), (24, 60), (4, 20), *[(0, 0)] * 18]
    weekend = [*[(4, 20)] * 6, *[(0, 0)] * 18]
    assert measured(desk(**hours(*day * 5, *weekend * 2))).workloads[0].steady_since is None


def test_many_small_groups_are_taken_together_and_nothing_is_lost():
    names = {"user": [f"user {number}" for number in range(200)]}
    log = desk(**document_qa_columns(HITS), time=TWO_DAYS, user=np.arange(1000) % 200, names=names)
    plan = plan_from(log, by="user")
    assert (len(plan.workloads), plan.workloads[0].name) == (51, "Others")
    assert bill_a_day(plan) == approx(500 * REQUEST_COST)
    assert parse_plan(plan_bytes(plan), "plan.toml").plan == plan


def test_a_first_turn_is_not_averaged_with_prompts_too_short_to_cache():
    turns = {"write_5m": [5000, 200] + [0] * 20, "read": [0, 5000] + [0] * 20}
    log = desk(**turns, ordinary=[0, 0] + [100] * 20, time=MONDAY + 60 + np.arange(22) * 30)
    (found,) = measured(log).workloads
    assert (found.workload.writes, gap_to_log(found)) == ("prompt", approx(0, abs=1e-4))
