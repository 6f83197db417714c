import math

import numpy as np
import pytest
from pytest import approx

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.read.log import Service
from tests.logs.ledger.logs import LISTED, MONDAY, desk

RUN = MONDAY + np.array([0, 420, 480, 900])
P = 16_429


def replayed(*services, **columns):
    return desk(*services, **columns).replay(LISTED).overall


@pytest.mark.parametrize(
    "logged",
    [
        {"write_5m": [P, P, 0, P], "read": [0, 0, P, 0]},
        {"write_1h": [P, 0, 0, 0], "read": [0, P, P, P]},
    ],
)
@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_the_measured_run_in_both_directions(logged, order):
    replay = replayed(
        ordinary=6, time=RUN[order], **{key: one[order] for key, one in logged.items()}
    )
    assert replay.replayed["5m"].cost == approx(0.189827, abs=1e-6)
    assert replay.replayed["1h"].cost == approx(0.113432, abs=1e-6)
    assert replay.replayed["1h"].estimate == ("write_5m" in logged)
    assert replay.cheapest == "1h"


def test_hits_are_replayed_where_only_the_misses_show_a_write_counter(document_qa):
    house = Service("table", "house-model")
    columns = {"write_1h": [P, 0, 0, 0], "read": [0, P, P, P], "service": [0, 1, 1, 1]}
    log = desk(house, house._replace(counts_writes=False), ordinary=6, time=RUN, **columns)
    replay = log.replay(Pricing.of(document_qa, document_qa.contracts[0])).overall
    assert replay.replayed["5m"].cost == approx(0.189827, abs=1e-6)


def test_a_miss_stays_unless_expiry_explains_it():
    # In turn: cold, too soon to have expired, a shorter prompt, too late, and expired.
    gaps, sizes = [0, 100, 400, 4000, 400], [5000, 5000, 3000, 3000, 3000]
    replay = replayed(write_5m=sizes, time=MONDAY + np.cumsum(gaps))
    assert replay.replayed["1h"].token_hit_rate == approx(3000 / 19_000)
    assert replay.cheapest is None


def test_each_conversation_has_its_own_clock():
    columns = {"write_1h": [P, 9000, 500, 500], "read": [0, 0, P, 9000]}
    turns = {**columns, "time": MONDAY + 200 * np.arange(4)}
    assert replayed(**turns).replayed["5m"].token_hit_rate == 0
    assert replayed(**turns, conversation=[0, 1, 0, 1]).replayed["5m"].token_hit_rate == 0


def test_its_own_lifetime_gives_its_own_bill_even_where_a_hit_came_late():
    replay = replayed(write_5m=[P, 0], read=[0, P], time=[MONDAY, MONDAY + 9000])
    assert replay.replayed["5m"].cost == approx(replay.logged.cost)


def test_a_longer_lifetime_recovers_a_conversations_history_and_not_its_new_turn():
    replay = replayed(
        write_5m=[9000, 10_000], read=[1000, 1000], conversation=0, time=[MONDAY, MONDAY + 600]
    )
    assert replay.replayed["1h"].token_hit_rate == approx((1000 + 10_000) / 21_000)


def test_an_entry_that_reads_do_not_renew_is_written_again():
    first = np.arange(25) == 0
    gpt, hourly = Service("openai-responses", "gpt-5.6-sol"), MONDAY + 3600 * np.arange(25)
    replay = replayed(gpt, ordinary=P, write_30m=P + 0 * first, time=hourly)
    assert replay.replayed["12h"].token_hit_rate == approx(23 / 50)


@pytest.mark.parametrize(
    ("columns", "cause"), [({"aggregate": True}, "Totals"), ({"time": math.nan}, "no times")]
)
def test_what_cannot_be_replayed_says_why(columns, cause):
    with pytest.raises(InputError, match=cause):
        replayed(ordinary=5, **columns)


def test_a_first_turn_cannot_hit_what_has_expired_for_every_conversation():
    columns = {"write_1h": [P, 0, 0, 0], "read": [0, P, P, P], "conversation": range(4)}
    replay = replayed(**columns, time=MONDAY + np.array([0, 1200, 2400, 2460]))
    assert replay.replayed["5m"].token_hit_rate == 0.25
    assert replay.cheapest == "1h"
