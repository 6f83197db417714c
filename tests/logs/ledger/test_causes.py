"""Checks each cause on a few requests, and at the edges of its rule."""

import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.logs.ledger.causes import Cause, Fix
from cacheworth.logs.ledger.diagnosis import Lack
from cacheworth.logs.ledger.selection import EVERYTHING
from cacheworth.logs.read.log import Service
from cacheworth.report.formats import Formats
from cacheworth.report.logs import why
from cacheworth.report.text import plain
from tests.logs.ledger.logs import LISTED, MONDAY, SONNET, desk

P = 10_000
OPUS, HAIKU = SONNET._replace(model="claude-opus-4-8"), SONNET._replace(model="claude-haiku-4-5")
GPT = Service("chat", "gpt-4.1", "openai", counts_writes=False)


def log_at(seconds, *services, **columns):
    return desk(*services, time=MONDAY + 60 + np.array(seconds, float), **columns)


def lost_tokens(log):
    return {
        cause.key: found.tokens.tolist() for cause, found in log.diagnoser(LISTED).losses[0].items()
    }


def fixes(log):
    return {fix.fix: fix for fix in log.diagnosis(LISTED).fixes}


def headline(log):
    return plain(why.headline(log.diagnosis(LISTED), Formats()))


@pytest.mark.parametrize(
    ("gap", "cause"),
    [(0, "concurrent"), (1.9, "concurrent"), (2, "changed"), (300, "changed"), (300.5, "expired")],
)
def test_the_gap_decides_why_a_prefix_was_written_again(gap, cause):
    assert lost_tokens(log_at([0, gap], write_5m=P, first_token_seconds=2)) == {cause: [P]}


def test_a_lost_token_costs_its_write_less_a_read():
    (group,) = log_at([0, 400], write_5m=P).diagnosis(LISTED).groups
    extra = P * (3.75 - 0.3) / 1e6
    assert (group.lost[Cause.EXPIRED].likely, group.first_use) == approx((extra, extra))


@pytest.mark.parametrize(("short", "lost"), [(128, {}), (129, {"changed": [129]})])
def test_a_small_shortfall_is_ignored(short, lost):
    log = log_at([0, 30], write_5m=[P + 1, 500], read=[0, P + 1 - short], conversation=0)
    assert lost_tokens(log) == lost


@pytest.mark.parametrize(("size", "cause"), [(9000, "changed"), (8999, "compaction")])
def test_a_prompt_that_shrank_by_over_a_tenth_was_compacted(size, cause):
    log = log_at([0, 30], write_5m=[P, size], conversation=0)
    assert lost_tokens(log) == {cause: [size]}
    assert (Fix.STABLE_PREFIX in fixes(log)) == (cause == "changed")


def test_a_switch_of_model_loses_the_history():
    log = log_at([0, 30], SONNET, OPUS, service=[0, 1], write_5m=[P, P + 700], conversation=0)
    assert lost_tokens(log) == {"model_switch": [P]}
    assert fixes(log)[Fix.ONE_MODEL].saving.likely == approx(P * (6.25 - 0.5) / 1e6)


def test_a_prefix_and_a_history_can_be_lost_for_different_causes():
    # Three short conversations show the shared 4,000 tokens. The last is compacted after a pause.
    written, read = [4500, 600, 700, 30_000, 9000], [0, 4000, 4000, 4700, 0]
    log = log_at([0, 10, 20, 30, 900], write_5m=written, read=read, conversation=[0, 1, 2, 2, 2])
    assert lost_tokens(log) == {"expired": [4000], "compaction": [5000]}


def test_an_id_that_only_one_request_has_names_no_conversation():
    assert lost_tokens(log_at([0, 400], write_5m=P, conversation=[0, 1])) == {"expired": [P]}


def test_an_agents_side_calls_are_not_taken_for_its_turns():
    turns = {"write_5m": [50_000, 5000, 900, 5100, 52_000], "read": [0, 0, 50_000, 0, 0]}
    log = log_at(
        [0, 5, 10, 15, 900], SONNET, HAIKU, service=[0, 1, 0, 1, 0], conversation=0, **turns
    )
    assert lost_tokens(log)["expired"] == [50_900]
    assert "model_switch" not in lost_tokens(log)


def test_a_visit_whose_prompts_do_not_resend_one_another_is_no_conversation():
    tails = [900, 300, 1500, 200, 2500, 700, 3100, 400, 1900, 500, 2200, 600]
    written = [tails[0] + 3000, *tails[1:]]
    log = log_at(range(0, 240, 20), write_5m=written, read=[0] + [3000] * 11, conversation=0)
    assert lost_tokens(log) == {}


def test_prefixes_of_one_length_that_each_belong_to_a_conversation():
    turns = {
        "write_1h": [P] * 4 + [0] * 4,
        "read": [0] * 4 + [P] * 4,
        "conversation": [0, 1, 2, 3] * 2,
    }
    log = log_at(range(0, 800, 100), **turns)
    assert lost_tokens(log) == {}
    assert log.replay(LISTED).overall.replayed["5m"].token_hit_rate == 0


def test_lengths_that_match_by_chance_are_not_a_prefix():
    sizes = np.random.default_rng(1).integers(3000, 4000, 1500)
    (group,) = log_at(np.arange(1500) * 20, write_5m=sizes).diagnosis(LISTED).groups
    # Nothing was ever read, so the most that they can share is the shortest prompt.
    assert group.lost[Cause.CHANGED].up_to
    assert group.lost[Cause.CHANGED].likely == approx(1500 * 3000 * 3.45 / 1e6, rel=0.03)


def test_a_changing_prefix_is_not_put_down_to_expiry():
    log = log_at([0, 60, 1000, 1060, 2000], write_5m=P + np.array([0, 1, 0, 0, 1]))
    assert lost_tokens(log).keys() == {"changed"}
    assert log.replay(LISTED).overall.replayed["1h"].token_hit_rate == 0
    assert fixes(log).keys() == {Fix.STABLE_PREFIX, Fix.SWITCH_OFF}


def test_a_broken_prefix_is_found_where_the_whole_prompt_is_written():
    tails = np.random.default_rng(2).integers(200, 4000, 200)
    read = np.where((np.arange(200) > 0) & (np.arange(200) < 100), P, 0)
    log = log_at(np.arange(200) * 30, write_5m=P + tails - read, read=read)
    fix = fixes(log)[Fix.STABLE_PREFIX]
    assert fix.saving.bounds == approx((0, 100 * P * 3.45 / 1e6), rel=0.02, abs=0.05)
    assert (fix.began, fix.share_since) == (MONDAY + 60 + 3000, 0.5)


def test_a_fault_that_has_ended_is_not_the_first_thing_to_fix():
    hits = np.arange(200) >= 100
    log = log_at(np.arange(200) * 30, write_5m=P * ~hits, read=P * hits)
    assert fixes(log)[Fix.STABLE_PREFIX].ended == MONDAY + 60 + 99 * 30
    assert headline(log) == "Nothing is left to fix: the faults in this log have ended."


@pytest.mark.parametrize(
    ("size", "cause", "fix"),
    [(1126, "under_minimum", Fix.LENGTHEN_PREFIX), (1127, "not_enabled", Fix.SWITCH_ON)],
)
def test_the_minimum_decides_why_nothing_was_cached(size, cause, fix):
    log = log_at([0, 60, 120], ordinary=size)
    assert lost_tokens(log) == {cause: [size, size]}
    assert fixes(log)[fix].saving == approx((*[size * (2 * 2.7 - 0.75) / 1e6] * 2, True))


def test_padding_is_paid_for_and_is_advised_only_where_it_pays():
    saving = fixes(log_at(range(0, 600, 60), ordinary=800))[Fix.LENGTHEN_PREFIX].saving
    assert saving.likely == approx((10 * 800 * 3 - 1024 * (3.75 + 9 * 0.3)) / 1e6)
    assert not fixes(log_at(range(0, 600, 60), ordinary=200))


def test_a_stray_short_prompt_does_not_hide_what_could_be_cached():
    log = log_at(np.arange(401) * 20, ordinary=[40] + [P] * 400)
    assert lost_tokens(log) == {"not_enabled": [P] * 399}


def test_an_uncached_conversation_could_read_its_previous_turn():
    log = log_at([0, 60, 120], ordinary=[2000, 5000, 9000], conversation=0)
    assert lost_tokens(log) == {"not_enabled": [2000, 5000]}
    assert fixes(log)[Fix.SWITCH_ON].saving.likely == approx((7000 * 2.7 - 9000 * 0.75) / 1e6)


def test_an_automatic_cache_that_never_hits_cannot_be_switched_on():
    found = fixes(log_at([0, 60, 120], GPT, ordinary=P))
    assert found.keys() == {Fix.STABLE_PREFIX} and found[Fix.STABLE_PREFIX].saving.up_to
    assert found[Fix.STABLE_PREFIX].saving.likely == approx(2 * P * 1.5 / 1e6)


def test_no_saving_is_claimed_under_an_unknown_minimum():
    deepseek = Service("chat", "deepseek-chat", "deepseek", counts_writes=False)
    short, long = (log_at([0, 60], deepseek, ordinary=size) for size in (4095, 4096))
    assert not fixes(short) and short.diagnosis(LISTED).lacks[Lack.MINIMUM] == 2
    assert fixes(long)


def test_with_no_times_only_the_evident_causes_are_named():
    written = [P, P + 500, 2000]
    log = desk(write_5m=written, conversation=0, time=math.nan)
    assert lost_tokens(log) == {"compaction": [2000], "untimed": [P]}
    assert fixes(log).keys() == {Fix.SWITCH_OFF}
    assert "in this log" in headline(log)
    assert not log.evidence(LISTED, EVERYTHING, "model", None, Cause.UNTIMED).money_by_period


@pytest.mark.parametrize(
    ("service", "columns", "lack"),
    [
        (SONNET, {"aggregate": True, "requests": 50}, "one record for each request"),
        (SONNET, {"time": math.nan}, "the time of each request"),
        (SONNET, {"time": [MONDAY, MONDAY + 86_400]}, "the time of each request"),
        (SONNET, {"unknown": 4}, "each request’s cache reads"),
        (SONNET, {"unknown": [0, 3], "unsplit": [0, P]}, "each request’s cache writes"),
        (Service("table", "house-model"), {}, "prices for its models"),
    ],
)
def test_a_log_that_cannot_support_an_answer_says_what_it_lacks(service, columns, lack):
    log = desk(service, **{"read": P, "time": [MONDAY + 5, MONDAY + 9], **columns})
    assert lack in headline(log)
