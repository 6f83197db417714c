"""Pins the rules of the diagnosis at their exact limits."""

import numpy as np
import pytest
from pytest import approx

from cacheworth.logs.ledger.causes import Cause, Fix
from cacheworth.logs.ledger.diagnosis import Figure, Lack
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.lengths import repeated_lengths, shared_reads
from cacheworth.logs.ledger.requests import LOGGED, Requests
from cacheworth.logs.ledger.turns import link_turns
from tests.logs.ledger.logs import LISTED, SONNET
from tests.logs.ledger.test_causes import GPT, OPUS, P, fixes, log_at, lost_tokens


def reads_under(log, lifetime):
    tokens = log.summary(LISTED).totals.tokens.input
    return round(log.replay(LISTED).overall.replayed[lifetime].token_hit_rate * tokens)


@pytest.mark.parametrize(("gap", "read"), [(300, P), (300.5, 0)])
@pytest.mark.parametrize("added", [0, 500])
def test_a_hit_survives_a_gap_as_long_as_the_shorter_lifetime(gap, read, added):
    assert reads_under(log_at([0, gap], write_1h=[P, added], read=[0, P]), "5m") == read


@pytest.mark.parametrize(("gap", "read"), [(3600, P), (3600.5, 0)])
def test_a_miss_becomes_a_hit_up_to_the_longer_lifetime(gap, read):
    assert reads_under(log_at([0, gap], write_5m=P), "1h") == read


def test_a_hit_that_others_kept_warm_stays_under_a_longer_lifetime():
    assert reads_under(log_at([0, 9000], write_5m=[P, 0], read=[0, P]), "1h") == P


@pytest.mark.parametrize(("beyond", "read"), [(128, 0), (129, P + 129)])
def test_a_read_that_no_layer_explains_is_kept(beyond, read):
    log = log_at([0, 900], write_1h=[P, 500], read=[0, P + beyond], conversation=0)
    assert reads_under(log, "5m") == read


@pytest.mark.parametrize(("gap", "cause"), [(300, "changed"), (300.5, "expired")])
def test_a_history_is_warm_for_exactly_its_lifetime(gap, cause):
    log = log_at([0, gap], write_5m=[P, P + 500], conversation=0)
    assert lost_tokens(log) == {cause: [P]}


@pytest.mark.parametrize(
    ("gap", "added", "cause"), [(1, 299, "concurrent"), (2, 299, "changed"), (1, 300, "changed")]
)
def test_a_turn_that_holds_the_last_answer_was_not_concurrent(gap, added, cause):
    turns = {"write_5m": [P, 400, P + 400 + added], "read": [0, P, 0], "output": 300}
    log = log_at([0, 30, 30 + gap], first_token_seconds=2, conversation=0, **turns)
    assert lost_tokens(log) == {cause: [P + 400]}


@pytest.mark.parametrize(
    ("timing", "wait"), [({}, 2), ({"request_seconds": 6}, 6), ({"request_seconds": 90}, 10)]
)
def test_a_response_with_no_stated_start_is_given_a_likely_one(timing, wait):
    assert lost_tokens(log_at([0, wait - 0.5], write_5m=P, **timing)) == {"concurrent": [P]}
    assert lost_tokens(log_at([0, wait], write_5m=P, **timing)) == {"changed": [P]}


def test_a_shortfall_of_128_tokens_is_a_hit_that_a_shorter_lifetime_loses():
    log = log_at([0, 900], write_1h=[P + 1, 128], read=[0, P + 1 - 128])
    assert (lost_tokens(log), reads_under(log, "5m")) == ({}, 0)


@pytest.mark.parametrize(("gap", "lost"), [(3600, {"not_enabled": [P]}), (3601, {})])
def test_an_uncached_prompt_loses_only_what_some_lifetime_would_keep(gap, lost):
    assert lost_tokens(log_at([0, gap], ordinary=P)) == lost


def test_a_prefix_exactly_at_the_minimum_needs_no_padding():
    saving = fixes(log_at([0, 60, 120], ordinary=1024))[Fix.LENGTHEN_PREFIX].saving
    assert saving.likely == approx(1024 * (2 * 2.7 - 0.75) / 1e6)


@pytest.mark.parametrize(("size", "lost"), [(128, {}), (129, {"under_minimum": [129]})])
def test_tiny_prompts_lose_nothing(size, lost):
    assert lost_tokens(log_at([0, 60], ordinary=size)) == lost


@pytest.mark.parametrize(("size", "cause"), [(1023, "under_minimum"), (1024, "expired")])
def test_an_automatic_cache_stores_a_prompt_from_the_minimum_up(size, cause):
    tokens = {"ordinary": [size, 0, size], "read": [0, size * (size == 1024), 0]}
    tokens["ordinary"][1] = size - tokens["read"][1]
    azure = GPT._replace(provider="azure")
    assert lost_tokens(log_at([0, 60, 400], azure, **tokens)).keys() == {cause}


def test_a_hit_has_the_lifetime_of_its_scopes_last_write():
    writes = {"write_5m": [P, 0, 0, 0, 0], "write_1h": [0, 0, 2 * P, 0, 0]}
    log = log_at(
        range(0, 50, 10), SONNET, OPUS, service=[0, 0, 0, 0, 1], read=[0, P, 0, P, P], **writes
    )
    lifetimes = [LOGGED[code] for code in log.diagnoser(LISTED).links.lifetime]
    assert lifetimes == ["5m", "5m", "1h", "1h", ""]


def test_a_conversation_keeps_its_links_when_it_changes_project():
    labels = {"project": [0, 1], "conversation": 0, "names": {"project": ["api", "web"]}}
    assert lost_tokens(log_at([0, 900], write_5m=[P, P + 500], **labels)) == {"expired": [P]}


def test_equal_lengths_in_different_teams_are_different_prompts():
    labels = {"team": [0, 1], "names": {"team": ["sales", "legal"]}}
    assert lost_tokens(log_at([0, 60], write_5m=P, **labels)) == {}


@pytest.mark.parametrize(("apart", "lost"), [(16, 3), (17, 2)])
def test_lengths_that_a_timestamp_shifts_are_one_prefix(apart, lost):
    log = log_at([0, 10, 20, 30], write_5m=P + np.array([0, 0, apart, apart]))
    assert len(lost_tokens(log)["changed"]) == lost


def test_one_request_read_twice_is_a_branch_and_not_a_shared_opening():
    log = log_at([0, 10, 20, 30], write_5m=[P, 300, 500, 2 * P], read=[0, P, P, 0])
    assert lost_tokens(log) == {}


def test_a_miss_on_a_warm_opening_is_a_guess():
    written, read = [P + 200, 300, 500, 700, 900, 1100, P + 1500], [0, *[P] * 5, 0]
    lost = log_at(range(0, 70, 10), write_5m=written, read=read).diagnosis(LISTED).lost
    assert lost[Cause.CHANGED].bounds == approx((0, P * 3.45e-6))


@pytest.mark.parametrize(("healthy", "began"), [(19, False), (20, True)])
def test_a_fault_has_a_beginning_only_after_enough_healthy_requests(healthy, began):
    hits = np.arange(healthy + 50) < healthy
    log = log_at(np.arange(len(hits)) * 30, write_5m=P * ~hits, read=P * hits)
    assert (fixes(log)[Fix.STABLE_PREFIX].began is not None) == began


@pytest.mark.parametrize(("certain", "bounds"), [(95, None), (94, (94, 100)), (106, (100, 106))])
def test_a_range_is_shown_once_guesses_move_a_figure_by_over_a_twentieth(certain, bounds):
    assert Figure(100, certain).bounds == bounds


def test_an_assumed_lifetime_is_owned_up_to():
    log = log_at([0, 60], GPT, ordinary=[P, 0], read=[0, P])
    assert log.diagnosis(LISTED).lacks == {Lack.LIFETIME: 2}


def test_parallel_turns_that_hit_still_do_under_a_shorter_lifetime():
    written, read = [P, 300, 301], [0, P, P + 300]
    log = log_at([0, 30, 30.5], write_1h=written, read=read, output=400, conversation=0)
    assert reads_under(log, "5m") == sum(read)


@pytest.mark.parametrize(("gap", "cause"), [(300, "changed"), (300.5, "expired")])
def test_a_history_that_was_read_before_is_warm_for_exactly_its_lifetime(gap, cause):
    turns = {"write_5m": [P, 400, P + 900], "read": [0, P, 0], "conversation": 0}
    assert lost_tokens(log_at([0, 30, 30 + gap], **turns)) == {cause: [P + 400]}


def test_an_uncached_token_costs_the_ordinary_price_less_a_read():
    lost = log_at([0, 60], ordinary=P).diagnosis(LISTED).lost
    assert lost[Cause.NOT_ENABLED].likely == approx(P * 2.7e-6)


@pytest.mark.parametrize(("beyond", "compacted"), [(128, {}), (129, {"compaction": [129]})])
def test_a_sliver_beside_another_loss_is_ignored(beyond, compacted):
    written, read = [4500, 600, 700, 30_000, 4000 + beyond], [0, 4000, 4000, 4700, 0]
    log = log_at([0, 10, 20, 30, 900], write_5m=written, read=read, conversation=[0, 1, 2, 2, 2])
    assert lost_tokens(log) == {"expired": [4000], **compacted}


@pytest.mark.parametrize("service", [0, 1])
def test_an_uncached_side_call_does_not_break_a_conversation(service):
    turns = {"write_5m": [P, 400, 0, P + 900], "read": [0, P, 0, 0], "ordinary": [0, 0, 2 * P, 0]}
    log = log_at(
        [0, 10, 20, 900], SONNET, OPUS, service=[0, 0, service, 0], conversation=0, **turns
    )
    assert lost_tokens(log) == {"expired": [P + 400]}


@pytest.mark.parametrize(("gap", "lost"), [(300, 3), (301, 2)])
def test_rare_prefixes_of_similar_length_stay_apart_unless_rewritten_while_warm(gap, lost):
    log = log_at([0, gap, 2000, 4000], write_5m=P + np.array([0, 0, 5, 5]))
    assert sum(map(len, lost_tokens(log).values())) == lost


def test_a_stated_wait_of_zero_is_taken_as_unknown():
    log = log_at([0, 1], write_5m=P, first_token_seconds=0, request_seconds=0)
    assert lost_tokens(log) == {"concurrent": [P]}


def test_a_prefix_that_breaks_into_ever_new_lengths_is_still_found():
    written = [P, *[0] * 30, *(P + 200 + 100 * np.arange(30))]
    log = log_at(np.arange(61) * 30, write_5m=written, read=[0, *[P] * 30, *[0] * 30])
    # The first of the new lengths counts as a first use.
    assert lost_tokens(log) == {"changed": [P] * 29}


def test_each_tenants_opening_has_its_own_clock_in_its_conversations():
    # Two tenants alternate. Each first turn builds on its tenant's opening, 200 seconds apart.
    opening = np.array([4000, 9000] * 4)
    read = opening * (np.arange(8) > 1)
    log = log_at(np.arange(8) * 200, write_1h=opening - read + 200 + 70 * np.arange(8), read=read)
    # Each tenant returns after 400 seconds. Only its first read, which has no known writer, stays.
    assert reads_under(log, "5m") == 4000 + 9000


def test_prompts_too_short_to_matter_lack_no_minimum():
    assert (
        not log_at([0, 60], GPT._replace(model="deepseek-chat", provider="deepseek"), ordinary=90)
        .diagnosis(LISTED)
        .lacks
    )


@pytest.mark.parametrize(("seconds", "hits"), [([0, 60, 120, 180, 900], 4), ([0, 60, 120, 900], 2)])
def test_an_up_to_ignores_the_clock_while_a_quarter_of_rewrites_come_late(seconds, hits):
    saving = fixes(log_at(seconds, write_5m=P))[Fix.STABLE_PREFIX].saving
    assert saving == approx((*[hits * P * 3.45 / 1e6] * 2, True))


@pytest.mark.parametrize(("decoys", "trusted"), [(2, True), (3, False)])
def test_a_length_is_trusted_until_decoys_exceed_a_quarter_of_it(decoys, trusted):
    sizes = [P] * 8 + [P - 31, P - 29, P + 29, P + 31] * decoys
    requests = Requests(
        log_at(np.arange(len(sizes)) * 400, write_5m=sizes).diagnoser(LISTED).priced
    )
    names, _ = repeated_lengths(requests, np.zeros(len(sizes), bool))
    assert names[:8].tolist() == [P * trusted] * 8


@pytest.mark.parametrize(("decoys", "trusted"), [(2, True), (3, False)])
def test_a_shared_read_is_trusted_until_decoys_exceed_a_quarter_of_it(decoys, trusted):
    reads = [P] * 8 + [P - 31, P - 29, P + 29, P + 31] * decoys
    log = log_at(np.arange(len(reads)) * 20, read=reads, write_5m=500)
    assert shared_reads(Requests(log.diagnoser(LISTED).priced))[:8].tolist() == [trusted] * 8


@pytest.mark.parametrize(("decoys", "guessed"), [(1, False), (2, True)])
def test_links_by_read_are_guesses_once_decoys_exceed_a_quarter_of_them(decoys, guessed):
    firsts = [P, 2 * P, 3 * P, 4 * P]
    written = [*firsts, *(size + 30 for size in firsts[:decoys]), *[500] * 4]
    log = log_at(np.arange(len(written)) * 10, write_5m=written, read=[0] * (4 + decoys) + firsts)
    requests = Requests(log.diagnoser(LISTED).priced)
    turns = link_turns(requests, shared_reads(requests))
    assert turns.parent[-4:].tolist() == [0, 1, 2, 3]
    assert turns.guessed[-4:].tolist() == [guessed] * 4


@pytest.mark.parametrize(("size", "cause"), [(3299, "under_minimum"), (3300, "not_enabled")])
def test_exactly_a_tenth_over_the_minimum_is_not_under_it(document_qa, size, cause):
    contract = document_qa.contracts[0].but(minimum_prefix_tokens=3000)
    diagnosis = log_at([0, 60, 120], ordinary=size).diagnosis(Pricing.of(document_qa, contract))
    assert [found.key for found in diagnosis.lost] == [cause]


@pytest.mark.parametrize(("short", "losers"), [(128, 400), (129, 399)])
def test_a_stray_within_128_tokens_shares_the_shortest_prompt(short, losers):
    log = log_at(np.arange(401) * 20, ordinary=[P - short] + [P] * 400)
    assert len(lost_tokens(log)["not_enabled"]) == losers


@pytest.mark.parametrize(("gap", "lost"), [(300, {}), (300.5, {"expired": [P]})])
def test_a_miss_while_warm_shows_that_each_conversation_has_its_own_prefix(gap, lost):
    turns = {"write_5m": [P, 0, P, 0], "read": [0, P, 0, P], "conversation": [0, 0, 1, 1]}
    assert lost_tokens(log_at([0, 10, 10 + gap, 20 + gap], **turns)) == lost


@pytest.mark.parametrize(("pairs", "trusted"), [(4, True), (3, False)])
def test_rare_lengths_are_trusted_until_their_scope_has_a_quarter_of_decoys(pairs, trusted):
    sizes = [*np.repeat(P * np.arange(1, pairs + 1), 2), P + 30]
    log = log_at(np.arange(len(sizes)) * 400, write_5m=sizes)
    names, _ = repeated_lengths(Requests(log.diagnoser(LISTED).priced), np.zeros(len(sizes), bool))
    assert names[:2].tolist() == [P * trusted] * 2
