"""A prompt's layout decides what the prefix is, and what is written, turn by turn."""

import pytest
from pytest import approx

from cacheworth.engine.cost import stored_copies
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.inputs import Input
from tests.plans import contract, conversation, cost_in, parts, workload

CHAT = (
    ("Rules", 1000, "everyone"),
    ("Policy", 2000, "tenant"),
    ("History", 400, "conversation", 100),
    ("Results", 500, "request"),
)


def resolved(*breakpoints, terms=None, **fields):
    return cost_in(workload(**parts(*CHAT, breakpoints=breakpoints), **fields), terms).resolved


@pytest.mark.parametrize(
    ("breakpoints", "writes", "turns", "prefix", "most"),
    [
        ([], "prefix", 1, [0], 1),
        (["Rules"], "prefix", 1, [1000], 1),
        (["Rules", "History"], "prefix", 1, [3400], 1000 / 3400),
        (["Rules"], "prompt", 1, [1000], 1),
        ([], "prompt", 1, [3000], 0),
        (["Policy"], "prefix", 3, [3000, 3000, 3000], 1),
        (["History"], "prefix", 3, [3000, 3400, 3500], 6900 / 9900),
        (["Rules", "History"], "prefix", 3, [3000, 3400, 3500], 7900 / 9900),
        ([], "prompt", 3, [3000, 3900, 4000], 0),
    ],
)
def test_the_prefix_and_the_most_of_it_that_can_be_read(breakpoints, writes, turns, prefix, most):
    found = resolved(*breakpoints, writes=writes, turns=turns)
    assert (list(found.turns.prefix), found.most_hit_rate) == (prefix, approx(most))


@pytest.mark.parametrize(("minimum", "most"), [(1000, 1000 / 3400), (1001, 0)])
def test_an_earlier_breakpoint_exactly_at_the_minimum_is_read(minimum, most):
    terms = contract(minimum_prefix_tokens=minimum)
    assert resolved("Rules", "History", terms=terms).most_hit_rate == approx(most)
    # A moved prefix share no longer says where each entry ends.
    moved = resolved("Rules", "History", terms=terms, prefix_tokens=3800)
    assert moved.most_hit_rate == approx(1000 / 3400)


def test_retries_read_the_text_that_nobody_shares():
    found = resolved("Rules", "Results", h="traffic", retry_rate=0.1)
    assert (found.hit_rate, found.most_hit_rate) == approx([(1000 + 290) / 3900] * 2)


@pytest.mark.parametrize(
    ("tokens", "prefix", "cached"),
    [
        (1650, [1500, 1700, 1750], [1700, 1750, 1800]),
        (3650, [3450, 3700, 3800], [3650, 3750, 3850]),
        (9999, [3900, 4000, 4100], [3900, 4000, 4100]),
    ],
)
def test_a_moved_prefix_share_moves_every_turn_in_step(tokens, prefix, cached):
    turns = resolved("History", turns=3, prefix_tokens=tokens).turns
    assert (turns.prefix, turns.cached) == (approx(prefix), approx(cached))


@pytest.mark.parametrize(
    ("breakpoints", "turns", "copies"),
    [(["Rules"], 1, 1), (["Rules", "Policy"], 1, 40), (["Rules", "History"], 3, 40)],
)
def test_only_a_prefix_that_everyone_shares_is_stored_once(breakpoints, turns, copies):
    assert stored_copies(resolved(*breakpoints, turns=turns, traffic={"tenants": 40})) == copies


@pytest.mark.parametrize(
    ("work", "pinged"),
    [
        (workload(), 2 * 0.29 * 1900),
        (workload(writes="prompt"), 2 * 0.29 * 6620),
        (workload(**conversation(4, 2000, 0)), 2 * (0.29 + 1 / 4) * 2000),
        (workload(**conversation(4, 2000, 0), h=0.1), 2 * 2000),
    ],
)
def test_with_no_traffic_every_ping_follows_each_miss_and_each_last_turn(work, pinged):
    cost = cost_in(work.but(keep_alive_minutes=10))
    assert cost.bill.keep_alive == approx(pinged * 42_000 * 0.3 / 1e6)


def test_the_prefix_share_says_what_it_comes_from():
    found = [cost_in().resolved, resolved("Rules"), resolved("Rules", turns=2)]
    origins = [each.origin(Input.PREFIX_SHARE) for each in found]
    assert origins == [Origin.ASSUMED, Origin.PARTS, Origin.TURNS]


def test_a_first_turn_s_prefix_is_meant_to_be_read_though_a_fresh_part_precedes_it():
    prompt = parts(("Stamp", 10, "request"), ("Rules", 2000, "everyone"), breakpoints=["Rules"])
    assert cost_in(workload(**prompt, turns=2)).resolved.turns.prefix == (2010, 2010)
