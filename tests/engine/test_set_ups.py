"""The search, the lifetimes, the misses and the advice on a prompt."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cacheworth.engine.edits.totals import set_totals
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.misses import Cause, estimate_misses
from cacheworth.engine.prompt_advice import advise_padding, cost_of_default_writes, order_faults
from cacheworth.engine.set_ups import (
    ContractRules,
    Variants,
    as_scenario,
    compare_lifetimes,
    find_best,
)
from cacheworth.engine.turn_split import first_and_later
from cacheworth.engine.volumes import sweep_volumes
from cacheworth.model.buckets import Buckets
from cacheworth.model.prompt import SHARED_BY
from cacheworth.report.formats import Formats
from cacheworth.report.notices import notices
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan
from tests.plans import TWO_LIFETIMES, contract, cost_in, lifetime, parts, plan_of, workload

CHAT = load_plan(example_path("support-chat"))


def run(search, plan, focus=None):
    variants = Variants(plan, focus or Focus.opening(plan))
    return search(variants, ContractRules(variants.now.named_contract))


def assert_each_costs_what_it_said(plan, focus):
    search, lifetimes = run(find_best, plan, focus), run(compare_lifetimes, plan, focus)
    assert search.now.bill == pytest.approx(Evaluation.of(plan, focus).cost.bill.total)
    assert search.best.bill <= search.now.bill
    for candidate in filter(None, (search.best, search.contender, *lifetimes.tried)):
        made = as_scenario(plan, focus, candidate, "New", "")
        cost = Evaluation.of(made, Focus(made.scenarios[-1].name, focus.workload)).cost
        assert cost.bill.total == pytest.approx(candidate.bill), candidate.fields
        assert made.workloads == plan.workloads


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_s_set_ups_cost_what_they_said(name):
    plan = load_plan(example_path(name))
    changed = [Focus(each.name, c.workload) for each in plan.scenarios for c in each.changes]
    for focus in [Focus(None, each.name) for each in plan.workloads] + changed[:6]:
        assert_each_costs_what_it_said(plan, focus)


@settings(max_examples=60)
@given(
    sharing=st.lists(st.sampled_from(SHARED_BY), min_size=1, max_size=4),
    turns=st.sampled_from([1, 4]),
    writes=st.sampled_from(["prefix", "prompt", "nothing"]),
    traffic=st.sampled_from([None, {"tenants": 300, "pause_p90_minutes": 20}]),
    h=st.sampled_from([0, 0.6, "traffic"]),
    change=st.sampled_from(
        [{}, {"hit_rate": 0.8}, {"lifetime": "1h"}, {"prefix_tokens": 500}, {"write_multiplier": 3}]
    ),
    detached=st.sampled_from([{}, {"write_multiplier": 1.1}, {"keep_alive_minutes": 15}]),
)
def test_any_set_up_costs_what_it_said(sharing, turns, writes, traffic, h, change, detached):
    listed = parts(*((f"P{n}", 800, who) for n, who in enumerate(sharing)), breakpoints=["P0"])
    work = workload(h=h, turns=turns, writes=writes, traffic=traffic, **listed, **detached)
    plan = plan_of(work, contract(lifetimes=TWO_LIFETIMES, minimum_prefix_tokens=1024), **change)
    assert_each_costs_what_it_said(plan, Focus("S", "W"))


def test_support_chat_is_cheapest_reordered_for_an_hour():
    search = run(find_best, CHAT)
    assert search.best.fields == {
        "lifetime": "1h",
        "order": ("Instructions", "Tenant policy", "History", "Search results"),
        "breakpoints": ("Instructions", "Tenant policy", "History"),
    }
    assert search.best.bill == pytest.approx(168, rel=0.01)
    assert search.contender is None


def test_parts_that_may_not_move_keep_their_order():
    chat = CHAT.workloads[0]
    fixed = chat.but(parts=[part.but(movable=False) for part in chat.parts])
    assert "order" not in run(find_best, CHAT.but(workloads=[fixed])).best.fields


def test_only_what_the_contract_allows_is_tried():
    plan = plan_of(workload(writes="prompt"), contract(write_modes=["prompt"]))
    for search in (find_best, compare_lifetimes):
        assert {each.resolved.workload.writes for each in run(search, plan).tried} == {"prompt"}


def test_a_mended_prompt_contends_from_break_even(document_qa):
    search = run(find_best, document_qa, Focus(None, "Document QA"))
    assert search.best.fields == {"writes": "nothing"}
    assert search.flip_hit_rate == pytest.approx(0.25 / 1.15)


def test_an_hour_must_hit_82_percent_to_match(document_qa):
    assert run(compare_lifetimes, document_qa).flip_hit_rate == pytest.approx(0.824, abs=5e-4)


def test_a_cache_starts_to_pay_where_poisson_says():
    # One prefix hits with chance 1 − exp(−λT), and breaks even at 0.25 / 1.15.
    (flip,) = run(sweep_volumes, plan_of()).flips
    assert (flip.below, flip.above.name) == (None, "5m")
    assert flip.requests_per_day == pytest.approx(0.2451 * 288, rel=0.03)


def test_the_misses_add_up_to_the_gap_to_a_perfect_cache():
    cost = Evaluation.of(CHAT, Focus("Reorder", "Chat")).cost
    new_text, *missed = estimate_misses(cost).misses
    gap = (cost.ceiling - cost.saving) * cost.uncached.total
    assert sum(miss.cost_per_day for miss in missed) == pytest.approx(gap)
    assert new_text.cost_per_day == pytest.approx((200 + 5 * 450) * 2000 * 0.75 / 1e6)


def test_a_typed_rate_under_the_estimate_is_not_explained():
    dearest = max(estimate_misses(cost_in()).misses, key=lambda miss: miss.cost_per_day)
    assert dearest.cause is Cause.UNEXPLAINED
    assert dearest.cost_per_day == pytest.approx(0.29 * 1900 * 42_000 * 3.45 / 1e6)


@pytest.mark.parametrize(("prefix", "read"), [(1023, 0), (1024, 1024)])
def test_the_picture_reads_nothing_under_the_minimum(prefix, read):
    resolved = cost_in(workload(prefix, 100), contract(minimum_prefix_tokens=1024)).resolved
    first, later = first_and_later(resolved)
    assert (first.read, first.written) == (0, read)
    assert (later.read, later.written, later.ordinary) == (read, 0, prefix + 100 - read)


def test_faults_name_the_part_in_the_way():
    faults = order_faults(Evaluation.of(CHAT).resolved)
    names = [[part.name for part in group] for group in ([faults.blocker], *faults[1:])]
    assert names == [["Tenant policy"], ["Instructions"], ["History"]]


def test_padding_a_short_prefix_to_the_minimum():
    cost = cost_in(workload(800, 2000, h=1), contract(minimum_prefix_tokens=1024))
    padding = advise_padding(cost)
    assert padding.saving_per_day == pytest.approx((800 - 102.4) * 3 * 42_000 / 1e6)
    assert padding.pays_from_hit_rate == pytest.approx((1.25 - 800 / 1024) / 1.15)
    assert (
        "Padding the prefix by 224 tokens would save $2,637 a month" in notices(cost, Formats())[1]
    )
    assert advise_padding(cost_in(workload(1024), contract(minimum_prefix_tokens=1024))) is None


def test_a_model_that_writes_the_whole_prompt_by_default():
    cost, day = cost_in(terms=contract(default_writes="prompt")), 3 * 42_000 / 1e6
    added = cost_of_default_writes(cost)
    assert added.with_breakpoints == pytest.approx(4720 * 0.25 * day)
    assert added.without_breakpoints == pytest.approx((4720 * 0.25 + 1900 * 0.71 * 1.15) * day)
    assert "writes the whole prompt by default" in " ".join(notices(cost, Formats()))
    assert cost_of_default_writes(cost_in()) is None


@pytest.mark.parametrize("scenario", [None, "Reorder"])
def test_totals_are_billed_as_typed(scenario):
    day, focus = (
        Buckets(ordinary=2e7, write={"5m": 4e6}, read=5e7, output=1e6),
        Focus(scenario, "Chat"),
    )
    plan = set_totals(CHAT, focus, day, 12_000)
    assert Evaluation.of(plan, focus).cost.bill.total == pytest.approx(60 + 15 + 15 + 12)


def test_a_request_count_for_the_same_totals_moves_no_bill(eighty_percent):
    today = Focus.of(eighty_percent, None)
    day = Evaluation.of(eighty_percent, today).cost.buckets_per_day
    plan = set_totals(eighty_percent, today, day, 500)
    names = (None, "With caching", "Longer answers")
    bills = [Evaluation.of(plan, Focus.of(plan, name)).cost.bill.total for name in names]
    assert bills == pytest.approx([4, 2.61, 4.61])


def test_a_set_up_that_the_contract_forbids_is_never_the_best():
    search = run(find_best, plan_of(terms=contract(write_modes=["prompt"])))
    assert search.best.resolved.workload.writes == "prompt"
    assert search.best.bill > search.now.bill


def test_a_batch_is_not_pinged():
    tried = run(find_best, plan_of(workload(batch=True))).tried
    assert {each.resolved.set_up.pings for each in tried} == {0}


@pytest.mark.parametrize("hit_rate", [0.75, "traffic"])
@pytest.mark.parametrize("minutes", [5, None])
def test_writing_unshared_text_reads_no_more(hit_rate, minutes):
    chat = CHAT.workloads[0].but(name="W", contract="C", hit_rate=hit_rate, traffic=None)
    other = contract(name="Other", lifetimes=[lifetime(minutes=minutes)])
    plan = plan_of(chat, contract(), other, contract="Other", writes="prompt")
    evaluation = Evaluation.of(plan)
    reads = [cost.buckets_per_day.read for cost in (evaluation.cost, evaluation.today)]
    assert reads[0] == pytest.approx(reads[1])
