from pytest import approx

from cacheworth.engine.cost import cost_of
from cacheworth.engine.curves import break_even_by_terms, prefix_curve
from cacheworth.engine.goal_seek import seek
from cacheworth.model.inputs import Input
from tests.plans import contract, conversation, cost_in, lifetime, workload

INPUT_SHARE = 19.86 / 24.06


def test_a_goal_under_the_ceiling_gives_a_hit_rate():
    prefix_share = 1900 / 6620 * INPUT_SHARE
    assert seek(cost_in(), 0.15).hit_rate == approx((0.15 / prefix_share + 0.25) / 1.15)


def test_a_goal_over_the_ceiling_gives_prefix_shares():
    gain_at_71 = 0.71 * 0.9 - 0.29 * 0.25
    expected = None, 0.3 / INPUT_SHARE / gain_at_71, 0.3 / INPUT_SHARE / 0.9
    assert seek(cost_in(), 0.3) == approx(expected)
    assert seek(cost_in(), 0.8) == (None, None, None)


def test_a_goal_met_by_reaching_the_minimum_stops_at_the_step():
    cost = cost_in(terms=contract(minimum_prefix_tokens=4096))
    assert seek(cost, 0.1).prefix_share_with_perfect_cache == approx(4096 / 6620)
    below, above = prefix_curve(cost.resolved)[1:3]
    assert (below.ceiling, above.ceiling) == approx((0, 4096 / 6620 * 0.9 * INPUT_SHARE))


def test_a_conversation_s_prefix_share_really_reaches_the_goal():
    work = workload(**conversation(turns=3))
    cost = cost_in(work, contract(minimum_prefix_tokens=1024))
    share = seek(cost, 0.6).prefix_share_with_perfect_cache
    assert cost_of(cost.resolved.moved(Input.PREFIX_SHARE, share)).ceiling == approx(0.6, abs=1e-5)


def test_break_even_for_other_terms():
    prefix_only = break_even_by_terms(cost_in().resolved)
    assert prefix_only(0.95, 2.5) == approx(1.5 / 2.45)
    whole = break_even_by_terms(cost_in(workload(writes="prompt")).resolved)
    assert whole(0.9, 1.25) == approx(0.25 / (1900 / 6620 * 1.15))


def test_break_even_for_other_terms_with_a_storage_fee():
    fee, prefix = 1900 / 1e6 * 24 * 100, 1900 * 42_000 * 3 / 1e6
    stored = cost_in(workload(writes="prompt"), contract(lifetimes=[lifetime(storage=100)]))
    expected = (0.1 * 6620 / 1900 + fee / prefix) / (1.1 - 0.2)
    assert break_even_by_terms(stored.resolved)(0.8, 1.1) == approx(expected)
