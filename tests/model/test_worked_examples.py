"""Every figure in the worked examples' tables, at the precision that it is published to."""

import pytest
from pytest import approx

from cacheworth.engine.evaluation import Evaluation


@pytest.mark.parametrize(
    ("name", "hit_rate", "token_hit_rate", "input_price", "bill", "saving"),
    [
        ("As shipped", 4, 1.1, 3.18, 1059, -4.8),
        ("After the fix", 71, 20.4, 2.51, 875, 13.4),
        ("Perfect cache", 100, 28.7, 2.23, 795, 21.3),
    ],
)
def test_document_qa(document_qa, name, hit_rate, token_hit_rate, input_price, bill, saving):
    cost = Evaluation.of(document_qa, name).cost
    resolved = cost.resolved
    assert resolved.hit_rate * 100 == approx(hit_rate)
    assert round(cost.token_hit_rate * 100, 1) == token_hit_rate
    assert round(cost.effective_input_price, 2) == input_price
    assert round(cost.bill.total) == bill
    assert round(cost.saving * 100, 1) == saving
    shares = resolved.prefix_share, resolved.output_share, cost.break_even_hit_rate, cost.ceiling
    assert [round(share * 100, 1) for share in shares] == [28.7, 17.5, 21.7, 21.3]


def test_the_invoice_falls_by_the_saving_and_the_loss_stopped(document_qa):
    result = Evaluation.of(document_qa)
    assert result.resolved.name == "After the fix"
    assert round(result.change_from_reference * 100, 1) == -17.4
    assert round((result.reference.bill.total - result.cost.bill.total) * 30) == 5534
    assert round(result.cost.saving_per_day * 30) == 4069
    assert round(result.reference.saving_per_day * 30) == -1465


@pytest.mark.parametrize(
    ("name", "tokens", "bill", "change"),
    [
        ("No caching", (1_000_000, 0, 0, 200_000), 4.00, 0),
        ("With caching", (100_000, 100_000, 800_000, 200_000), 2.61, -0.3475),
        ("Longer answers", (100_000, 100_000, 800_000, 400_000), 4.61, 0.1525),
    ],
)
def test_eighty_percent_reuse(eighty_percent, name, tokens, bill, change):
    result = Evaluation.of(eighty_percent, name)
    day = result.cost.buckets_per_day
    assert (day.ordinary, day.written, day.read, day.output) == approx(tokens)
    assert result.cost.bill.total == approx(bill)
    assert result.change_from_reference == approx(change)


def test_eighty_percent_reuse_in_slider_terms(eighty_percent):
    cost = Evaluation.of(eighty_percent).cost
    resolved = cost.resolved
    assert (resolved.prefix_share, resolved.hit_rate, resolved.output_share) == approx(
        (0.9, 8 / 9, 0.5)
    )
    assert (cost.token_hit_rate, cost.input_saving) == approx((0.8, 0.695))
    assert round(Evaluation.of(eighty_percent, "Longer answers").cost.saving * 100, 1) == 23.2


@pytest.mark.parametrize(
    ("name", "uncached", "cached"),
    [
        ("Document QA on X", 30_316, 26_247),
        ("Document QA on Y", 25_263, 23_138),
        ("Agent on X", 37_476, 11_826),
        ("Agent on Y", 31_230, 18_855),
        ("Nightly batch on X", 15_300, 15_300),
        ("Nightly batch on Y", 12_750, 12_750),
    ],
)
def test_three_workloads(three_workloads, name, uncached, cached):
    cost = Evaluation.of(three_workloads, name).cost
    assert round(cost.uncached.total * 30) == uncached
    assert round(cost.bill.total * 30) == cached
