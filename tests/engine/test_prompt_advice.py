from cacheworth.engine.prompt_advice import advise_order, advise_padding, cost_of_default_writes
from pytest import approx

from tests.plans import contract, outcome_of, parts, workload

A_TOKEN_A_DAY = 3 * 42_000 / 1e6


def test_moving_the_timestamp_recovers_the_invoice_change(document_qa):
    advice = advise_order(document_qa.case("As shipped"))
    assert [part.name for part in advice.varying_in_prefix] == ["Timestamp"]
    assert round(advice.recovered * 30) == round(advice.retries_cost * 30) == 5534
    assert advise_order(document_qa.case("After the fix")).recovered == 0


def test_stranded_tokens_cost_what_caching_them_would_save():
    prompt = parts(1, ("Rules", 1000, True), ("Ask", 200, False), ("Examples", 3000, True))
    advice = advise_order(outcome_of(workload(prompt=prompt)).case)
    assert advice.best.before == ("Rules", "Examples")
    assert advice.stranded_cost == approx(3000 * A_TOKEN_A_DAY * (0.71 * 0.9 - 0.29 * 0.25))


def test_below_break_even_the_best_breakpoint_is_none():
    prompt = parts(1, ("Rules", 1000, True), ("Ask", 200, False))
    advice = advise_order(outcome_of(workload(prompt=prompt, h=0)).case)
    assert (advice.best.before, advice.recovered) == ((), approx(1000 * A_TOKEN_A_DAY * 0.25))


def test_padding_pays_when_the_padded_prefix_costs_less_than_the_plain_one():
    terms = contract(minimum_prefix_tokens=1024)
    padding = advise_padding(outcome_of(workload(prefix=800), terms))
    assert padding.tokens == 224
    assert padding.saving == approx((800 - 1024 * (0.071 + 0.29 * 1.25)) * A_TOKEN_A_DAY)
    assert padding.pays_from_hit_rate == approx((1.25 - 800 / 1024) / 1.15)
    assert advise_padding(outcome_of(workload(prefix=50), terms)).pays_from_hit_rate is None


def test_a_default_of_writing_the_whole_prompt_has_a_price():
    cost = cost_of_default_writes(outcome_of(terms=contract(default_writes="prompt")).case)
    assert cost.with_breakpoint == approx(4720 * 0.25 * A_TOKEN_A_DAY)
    assert cost.without_breakpoint == approx((4720 * 0.25 + 1900 * 0.71 * 1.15) * A_TOKEN_A_DAY)
