import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from cacheworth.engine.cost import Prospect, cost_of
from cacheworth.engine.edits.workloads import from_totals
from cacheworth.errors import InputError
from cacheworth.model.buckets import Buckets
from cacheworth.model.inputs import Input
from tests.plans import contract, conversation, cost_in, lifetime, parts, workload

share = st.floats(0.001, 1)


@given(share, share, st.floats(1.001, 5), st.floats(0, 1), st.floats(0, 0.99), st.booleans())
def test_bucket_pricing_equals_the_closed_forms(p, d, w, h, o, whole_prompt):
    resolved = cost_in(workload(writes="prompt" if whole_prompt else "prefix")).resolved
    for which, value in zip(Input, (p, h, o, d, w), strict=False):
        resolved = resolved.moved(which, value)
    cost, r = cost_of(resolved), 1 - d
    m = (1 - p) * (w if whole_prompt else 1) + p * (h * r + (1 - h) * w)
    ceiling = (1 - o) * (p * d - ((1 - p) * (w - 1) if whole_prompt else 0))
    break_even = (w - 1) / ((w - r) * (p if whole_prompt else 1))
    assert cost.saving == approx((1 - o) * (1 - m), abs=1e-9)
    assert cost.ceiling == approx(ceiling, abs=1e-9)
    assert cost.break_even_hit_rate == (approx(break_even, abs=1e-6) if break_even < 1 else None)
    assert (resolved.input_tokens, resolved.output_share) == approx((6620, o))


@given(
    st.integers(1, 30),
    st.integers(100, 3000),
    st.integers(0, 900),
    st.floats(0, 1),
    st.floats(0, 1),
)
def test_minimum_and_tier_apply_to_each_turn(turns, first, growth, common, h):
    tier = {"above_tokens": 6000, "input": 2, "read": 3, "output": 1.5}
    terms = contract(minimum_prefix_tokens=2048, long_context=[tier])
    work = workload(h=h, **conversation(turns, first, growth, common))
    total, prefix = 0, common * first
    for size in (first + n * growth for n in range(turns)):
        ordinary, read, output = (6, 0.9, 18) if size > 6000 else (3, 0.3, 12)
        hit = prefix * h if prefix >= 2048 else 0
        written = size - hit if size >= 2048 else 0
        total += (size - hit - written + written * 1.25) * ordinary + hit * read + 350 * output
        prefix = size
    assert cost_in(work, terms).bill.total == approx(total / turns * 42_000 / 1e6)


@pytest.mark.parametrize(
    ("work", "terms", "prospect", "break_even"),
    [
        (workload(), contract(w=1), Prospect.NEVER_LOSES, 0),
        (workload(), contract(d=0), Prospect.NEVER_PAYS, None),
        (workload(prefix=500, writes="prompt"), contract(), Prospect.NEVER_PAYS, None),
        (workload(prefix=0), contract(), Prospect.NOTHING_TO_CACHE, None),
        (workload(), contract(minimum_prefix_tokens=2048), Prospect.NOTHING_TO_CACHE, None),
    ],
)
def test_edge_cases(work, terms, prospect, break_even):
    cost = cost_in(work, terms)
    assert (cost.prospect, cost.break_even_hit_rate) == (prospect, break_even)


def test_a_short_prefix_is_still_written_with_a_long_enough_prompt():
    cost = cost_in(workload(writes="prompt"), contract(minimum_prefix_tokens=2048))
    assert (cost.input_saving, cost.token_hit_rate) == approx((-0.25, 0))


def test_other_charges_dilute_the_percentages_but_not_the_money():
    plain, diluted = cost_in(), cost_in(workload(other_charges_per_request=0.02406))
    assert diluted.saving == approx(plain.saving / 2)
    assert diluted.saving_per_day == approx(plain.saving_per_day)
    assert diluted.effective_input_price == approx(plain.effective_input_price)
    assert diluted.break_even_hit_rate == approx(0.25 / 1.15)


def test_storage_raises_break_even_and_lowers_the_ceiling():
    prompt = parts(("Policy", 1900, "tenant"), ("Ask", 4720, "request"), breakpoints=["Policy"])
    work = workload(**prompt, traffic={"tenants": 200, "active_hours": 10})
    cost = cost_in(work, contract(lifetimes=[lifetime(w=1, storage=4.5)]))
    fee, most = 1900 * 200 / 1e6 * 10 * 4.5, 1900 * 42_000 * 2.7 / 1e6
    assert cost.break_even_hit_rate == approx(fee / most)
    assert cost.ceiling * cost.uncached.total == approx(most - fee)


def test_batch_need_not_discount_reads():
    terms = contract(batch={"input": 0.5, "read": 1, "output": 0.5})
    bill = cost_in(workload(h=1, batch=True, requests_per_day=1e6), terms).bill
    assert (bill.ordinary, bill.read, bill.output) == approx((4720 * 1.5, 1900 * 0.3, 350 * 6))


def test_an_automatic_mode_with_no_breakpoint_hits_only_on_retries():
    prompt = parts(("Rules", 1900, "everyone"), ("Ask", 4720, "request"))
    work = workload(**prompt, h="traffic", writes="prompt", retry_rate=0.04)
    assert cost_in(work, contract(finds_longest_prefix=True)).resolved.hit_rate == approx(1)
    resolved = cost_in(work).resolved
    assert (resolved.prefix_tokens, resolved.hit_rate) == approx((1900, 0.04))


def test_totals_bill_as_they_are_whatever_the_minimum_or_tier():
    tier = {"above_tokens": 200_000, "input": 2, "read": 2, "output": 2}
    terms = contract(minimum_prefix_tokens=4096, long_context=[tier])
    day = Buckets(ordinary=5e6, write={"5m": 1e6}, read=4e6, output=1e6)
    for requests in (None, 100_000):
        cost = cost_in(from_totals(workload(), day, requests), terms)
        assert cost.bill.total == approx(15 + 3.75 + 1.2 + 12)


def test_totals_without_writes_claim_no_ceiling():
    work = from_totals(workload(), Buckets(ordinary=5e6, read=4e6), None)
    assert not cost_in(work).resolved.ceiling_known


@pytest.mark.parametrize(
    ("which", "value"),
    [
        (Input.HIT_RATE, 1.01),
        (Input.HIT_RATE, float("nan")),
        (Input.OUTPUT_SHARE, 1),
        (Input.WRITE_MULTIPLIER, 0),
        (Input.REQUESTS_PER_DAY, 0),
    ],
)
def test_an_input_out_of_range_is_named(which, value):
    with pytest.raises(InputError, match=which.label):
        cost_in().resolved.moved(which, value)


@pytest.mark.parametrize(("minimum", "cached"), [(1900, True), (1901, False)])
def test_a_prefix_exactly_at_the_minimum_is_cached(minimum, cached):
    assert bool(cost_in(terms=contract(minimum_prefix_tokens=minimum)).saving) is cached


@pytest.mark.parametrize(("threshold", "factor"), [(6620, 1), (6619, 2)])
def test_a_request_exactly_at_a_tier_pays_the_lower_price(threshold, factor):
    tier = {"above_tokens": threshold, "input": 2, "read": 2, "output": 2}
    assert cost_in(terms=contract(long_context=[tier])).uncached.total == approx(1010.52 * factor)


@pytest.mark.parametrize(("prefix", "asks"), [(4095, True), (4096, False), (0, False)])
def test_an_unknown_minimum_is_asked_for_only_under_the_highest_known(prefix, asks):
    cost = cost_in(workload(prefix), contract(minimum_prefix_tokens=None))
    assert cost.resolved.needs_minimum is asks


def test_minimums_and_tiers_apply_to_each_size_of_request():
    keys = ("requests", "prefix_tokens", "other_tokens", "output_tokens")
    sizes = [dict(zip(keys, size, strict=True)) for size in ((3, 500, 100, 10), (1, 8500, 900, 50))]
    tier = {"above_tokens": 9000, "input": 2, "read": 2, "output": 2}
    work = workload(2500, 300, 20, h=1, requests_per_day=4e6, sizes=sizes)
    cost = cost_in(work, contract(minimum_prefix_tokens=1024, long_context=[tier]))
    assert cost.bill.total == approx(3 * (600 * 3 + 10 * 12) + 2 * (8500 * 0.3 + 900 * 3 + 50 * 12))


def test_another_tokenizer_scales_every_count():
    plain, recounted = cost_in(), cost_in(token_factor=1.3)
    assert recounted.bill.total == approx(plain.bill.total * 1.3)
    moved = recounted.resolved.moved(Input.PREFIX_SHARE, 0.5).moved(Input.OUTPUT_SHARE, 0.4)
    assert (moved.prefix_share, moved.output_share) == approx((0.5, 0.4))


@pytest.mark.parametrize(("ordinary", "known"), [(20_000, False), (20_001, True)])
def test_totals_with_next_to_nothing_ordinary_claim_no_ceiling(ordinary, known):
    day = Buckets(ordinary=ordinary, write={"5m": 480_000}, read=500_000)
    assert cost_in(from_totals(workload(), day, None)).resolved.ceiling_known is known


@pytest.mark.parametrize(
    ("writes", "tokens"), [("prefix", (4720, 551, 1349, 350)), ("nothing", (6620, 0, 0, 350))]
)
def test_a_day_s_tokens_by_bucket(writes, tokens):
    day = cost_in(workload(writes=writes)).buckets_per_day
    assert (day.ordinary, day.written, day.read, day.output) == approx([n * 42_000 for n in tokens])


@pytest.mark.parametrize(("prefix_known", "origin"), [(True, "measured"), (False, "assumed")])
def test_a_hit_rate_is_measured_only_against_a_known_prefix(prefix_known, origin):
    work = workload(measured_from="a log", prefix_known=prefix_known)
    assert cost_in(work).resolved.rate.origin == origin
