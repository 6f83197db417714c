"""Holds the diagnosis against invented companies, in which every cause is known."""

import random
from functools import cache

import numpy as np
import pytest
from pytest import approx

from cacheworth.logs.ledger.causes import Cause, Fix
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.read.log import Service
from tests.logs.ledger import company
from tests.logs.ledger.company import bill, columns_of, company_log, in_order, log_of
from tests.logs.ledger.logs import LISTED

SEED = 41
UNCACHED = {"tagger": "under_minimum", "extract": "not_enabled"}
CONVERSATIONS = ("support", "coder")
PLANTED = {
    **UNCACHED,
    **dict.fromkeys(("triage", "drafts"), "changed"),
    **dict.fromkeys(("support", "portal"), "expired"),
    "review": "concurrent",
    "coder": "model_switch",
}
EVERY_LOG = pytest.mark.parametrize(
    ("lifetime", "ids"), [("5m", True), ("5m", False), ("1h", True), ("1h", False)]
)


@cache
def loaded(lifetime="5m", ids=True):
    return company_log(company.company(SEED), lifetime, ids)


@cache
def true_bill(team, lifetime, without=()):
    return bill(company.company(SEED)[team], lifetime, without)


@cache
def true_losses(team, lifetime):
    return company.lost(company.company(SEED)[team], lifetime)


def losses(diagnosis):
    return {
        group.name: {cause.key: lost.likely for cause, lost in group.lost.items()}
        for group in diagnosis.groups
    }


def fixes(log):
    return {(fix.group, fix.fix): fix for fix in log.diagnosis(LISTED).fixes}


@EVERY_LOG
def test_lost_money_is_placed_on_its_team_and_cause(lifetime, ids):
    found = losses(loaded(lifetime, ids).diagnosis(LISTED))
    pairs = [
        (found[team].get(cause, 0), money)
        for team in found.keys() - UNCACHED.keys()
        for cause, money in true_losses(team, lifetime).items()
    ]
    placed = sum(map(min, pairs))
    assert placed >= 0.99 * max(map(sum, zip(*pairs, strict=True)))
    assert {team: max(found[team], key=found[team].get) for team in PLANTED} == PLANTED


@EVERY_LOG
def test_each_team_is_replayed_under_both_lifetimes(lifetime, ids):
    replay = loaded(lifetime, ids).replay(LISTED)
    for team, bills in replay.groups.items():
        truth = {name: true_bill(team, name) for name in company.SECONDS}
        costs = {name: replayed.cost for name, replayed in bills.replayed.items()}
        assert costs[lifetime] == approx(truth[lifetime])
        assert costs == approx(truth, rel=0.03 if team in CONVERSATIONS and not ids else 0.01), team
        assert team in UNCACHED or min(costs, key=costs.get) == min(truth, key=truth.get)
    for name, replayed in replay.overall.replayed.items():
        assert replayed.cost == approx(sum(true_bill(team, name) for team in replay.groups), 0.005)


@pytest.mark.parametrize(
    ("team", "fix", "cause"),
    [
        ("drafts", Fix.STABLE_PREFIX, "changed"),
        ("review", Fix.WARM_UP, "concurrent"),
        ("coder", Fix.ONE_MODEL, "model_switch"),
    ],
)
def test_a_fix_saves_what_removing_its_cause_does(team, fix, cause):
    saving = fixes(loaded())[team, fix].saving
    assert saving.likely == approx(true_bill(team, "5m") - true_bill(team, "5m", (cause,)), 0.02)
    assert not saving.up_to and saving.bounds is None


@EVERY_LOG
@pytest.mark.parametrize(
    ("team", "fix"),
    [("triage", Fix.STABLE_PREFIX), ("tagger", Fix.LENGTHEN_PREFIX), ("extract", Fix.SWITCH_ON)],
)
def test_an_up_to_is_a_close_ceiling(team, fix, lifetime, ids):
    saving = fixes(loaded(lifetime, ids))[team, fix].saving
    saved = true_bill(team, lifetime) - true_bill(team, lifetime, (PLANTED[team],))
    for truth in saved, true_losses(team, lifetime)[PLANTED[team]]:
        assert saving.up_to and 1 <= round(saving.likely / truth, 9) <= 1.4


def test_fixes_are_ranked_by_the_bill_and_a_losing_cache_is_told_to_stop():
    found = fixes(loaded())
    savings = [fix.saving.likely for fix in found.values()]
    assert savings == sorted(savings, reverse=True)
    assert [team for team, fix in found if fix is Fix.SWITCH_OFF] == ["triage"]
    # The agent loses money to expiry, but an hour would raise the price of all its writes.
    assert true_losses("coder", "5m")["expired"] > 0 and ("coder", Fix.LIFETIME) not in found


def test_a_guess_is_a_range_that_holds_the_truth():
    (support,) = loaded(ids=False).diagnosis(LISTED, Selection((("team", "support"),))).groups
    low, high = support.lost[Cause.EXPIRED].bounds
    assert low < true_losses("support", "5m")["expired"] <= 1.03 * high
    assert fixes(loaded(ids=False))["support", Fix.LIFETIME].saving.bounds
    assert fixes(loaded())["support", Fix.LIFETIME].saving.bounds is None


def test_the_evidence_dates_a_break():
    evidence = loaded().evidence(LISTED, Selection(), "team", "drafts", Cause.CHANGED)
    deployed = company.MONDAY + company.DEPLOY
    assert deployed <= evidence.began < deployed + 600 and evidence.ended is None
    assert sum(evidence.money_by_period.values()) == approx(evidence.lost.likely)
    before = [money for start, money in evidence.money_by_period.items() if start < deployed - 7200]
    assert before and not any(before)
    assert (len(evidence.examples), evidence.examples[0].time) == (5, evidence.began)
    assert fixes(loaded())["triage", Fix.STABLE_PREFIX].began is None


def test_a_filter_keeps_the_links_to_what_it_leaves_out():
    whole = loaded().diagnosis(LISTED, by="model")
    (opus,) = loaded().diagnosis(LISTED, Selection((("model", company.OPUS),)), "model").groups
    assert opus in whole.groups and opus.lost[Cause.MODEL_SWITCH].likely > 0


def traffic(kind, seed=1, days=3, **options):
    return in_order(kind(random.Random(seed), days, **options), days)


def only_group(columns, services=None):
    (group,) = log_of(columns, ["team"], services).diagnosis(LISTED, by="team").groups
    return {cause.key: lost.likely for cause, lost in group.lost.items()}


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize("kind", [company.chat, company.agent, company.tenants, company.fan_out])
def test_a_provider_that_rounds_reads_down_to_blocks(kind, ids):
    calls = traffic(kind)
    columns = columns_of({"team": calls}, ids=ids)
    columns["write_5m"] += columns["read"] % 128
    columns["read"] -= columns["read"] % 128
    truth, found = company.lost(calls, "5m"), only_group(columns)
    worst = max(truth, key=truth.get)
    assert found[worst] == approx(truth[worst], rel=0.15)
    assert sum(found.values()) == approx(sum(truth.values()), rel=0.15)


@pytest.mark.parametrize("ids", [True, False])
@pytest.mark.parametrize(
    ("kind", "options", "cause"),
    [
        (company.chat, {}, "expired"),
        (company.one_prefix, {"a_day": 150, "lengths": (5000, 6000)}, "expired"),
        (
            company.one_prefix,
            {"a_day": 900, "lengths": (5000, 6000), "stamped_from": 1e5},
            "changed",
        ),
    ],
)
def test_a_provider_that_reports_no_writes(kind, options, cause, ids):
    calls = traffic(kind, **options)
    columns = columns_of({"team": calls}, ids=ids)
    columns["ordinary"] += columns.pop("write_5m") + columns["read"] % 128
    columns["read"] -= columns["read"] % 128
    found = only_group(columns, (Service("chat", "gpt-4.1", "openai", counts_writes=False),))
    # The truth is at Sonnet's write price less its read price. GPT-4.1's gap is $2 less $0.50.
    truth = company.lost(calls, "5m")[cause] * 1.5 / 3.45
    assert max(found, key=found.get) == cause
    assert found[cause] == approx(truth, rel=0.2)


def test_a_prefix_that_each_person_sends_with_their_own_key_has_one_clock():
    calls = traffic(company.one_prefix, a_day=300, lengths=(5000, 6000))
    columns = columns_of({"team": calls}, "1h")
    columns["team"] = np.arange(len(calls)) % 25
    replay = log_of(columns, map(str, range(25))).replay(LISTED)
    assert replay.overall.replayed["5m"].cost == approx(bill(calls, "5m"))


def test_prompts_that_change_now_and_then_in_a_log_with_no_ids():
    calls = traffic(company.agent)
    # Every fortieth turn edits its history, so it cannot read the turn before.
    calls = [
        call._replace(behind=None) if call.marks[1][0][1] % 40 == 39 else call for call in calls
    ]
    with_ids, without = (only_group(columns_of({"team": calls}, ids=ids)) for ids in (True, False))
    assert without["changed"] == approx(with_ids["changed"], rel=0.15)
