import pytest
from cacheworth.model.editing import adopt_contract

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.markdown import markdown
from cacheworth.report.proposal.memo import compose_memo
from tests.proposal_plans import (
    HALF,
    case_of,
    contract,
    costing,
    counts,
    plan_of,
    ranged,
    workload,
)


def memo_of(plan, scenario=None):
    return markdown(compose_memo(case_of(plan, scenario), Formats().opening(plan)))


def test_the_memo_of_document_qa_has_all_that_finance_needs(document_qa):
    text = memo_of(document_qa)
    for words in (
        "## Caching pays back in 2.9 months and nets $36,823 in the first year.",
        "**Go ahead.** Against no cache it saves $4,069 a month, 13.4% of the bill.",
        "the invoice falls $5,534 a month (17.4%)",
        "**Ceiling:** 21.3%",
        "**Break-even hit rate:** 21.7%",
        "| No cache | $30,316 |",
        "| As shipped | $31,781 | 4.8% higher |",
        "| By the invoice | $5,534 | 2.2 months |",
        "| Against no cache | −$12,000 |",
        "flips at 33.8% (now 71%)",
        "rests on suggested ranges",
        "Example rates, not a price quote",
        "## Not modelled",
        "over $2.70 a million",
    ):
        assert words in text


def test_the_memo_of_three_workloads_names_the_winner(three_workloads):
    text = memo_of(three_workloads)
    assert "Contract X wins overall, by $1,370 a month, while losing two rows." in text
    assert "**$29,719 (35.8%)**" in text
    assert "Contract Y wins below 93.7% hits on Agent." in text
    assert "Batch prices: input 0.5×" in text


@pytest.mark.parametrize(
    ("scenario", "costs", "headline", "advice"),
    [
        (None, {"one_off_cost": 0}, "Caching nets $48,823 in the first year.", "Go ahead."),
        (None, {"one_off_cost": 60_000}, "Caching takes 14.7 months to pay back", "only if"),
        (None, {"monthly_upkeep": 5_000}, "Caching does not repay the work: upkeep", "as planned"),
        (None, {"one_off_cost": 1e6}, "Even a perfect cache cannot repay", "Do not go ahead."),
        ("As shipped", {}, "Caching loses $1,465 a month", "as planned"),
    ],
)
def test_the_headline_and_the_advice(document_qa, scenario, costs, headline, advice):
    _, _, heading, recommendation, *_ = memo_of(costing(document_qa, **costs), scenario).split(
        "\n\n"
    )
    assert heading.startswith(f"## {headline}")
    assert advice in recommendation.split("**")[1]


def test_a_dearer_contract_is_not_advised_for_its_larger_saving(document_qa):
    tier = {"above_tokens": 6000, "input": 2, "read": 2, "output": 1.5}
    dear = contract("Dear", long_context=[tier])
    plan = adopt_contract(document_qa, "After the fix", dear)
    memo = memo_of(plan)
    assert "moving to them loses money" in memo and "Against own no-cache bill" in memo
    assert "over 6,000 tokens pay long-context prices: input 2×" in memo
    assert "another contract is cheaper" in memo_of(plan.but(reference=None))


def test_a_range_says_whether_it_includes_a_loss(document_qa):
    assert "includes no loss" in memo_of(ranged(document_qa, hit_rate=(0.5, 0.8)))
    assert "a first-year loss" in memo_of(ranged(document_qa, hit_rate=(0.3, 0.8)))
    text = memo_of(ranged(document_qa, hit_rate=(0.04, 0.5)))
    assert "the saving is −$1,465 to $2,334 a month" in text
    assert "a loss from caching itself" in text
    assert "Go ahead once the ranges are narrowed" in text
    assert "Hit rate is 71%, outside its range." in text


def test_the_break_even_chart_shows_a_range_only_when_there_is_one(document_qa):
    def labels(plan):
        return " ".join(one.text for one in break_even_chart(Evaluation.of(plan), Formats()).labels)

    assert "Range" not in labels(document_qa)
    assert "Range −4.8% to 21.3%\nincludes a loss" in labels(
        ranged(document_qa, hit_rate=(0.04, 1))
    )


def test_unknown_cells_and_edits_are_explained():
    plan = plan_of(
        [workload("A"), workload("B", batch=True)],
        [contract("Dear", batch=HALF), contract("Cheap", input_price=0.1)],
        {"edits": {"hit_rate": 0.9}},
    )
    text = memo_of(plan)
    assert "Cheap is not ranked. It is unknown for “B”: the batch price is unknown." in text
    assert "Dear is the only contract that can be priced in full." in text
    assert "| \\* A |" in text and "As edited in “Open”." in text


def test_a_hidden_prefix_has_no_ceiling():
    text = memo_of(plan_of([workload(prompt=counts(1900, 4720, pooled=True, prefix_known=False))]))
    assert "**Ceiling:** unknown" in text
    assert "Perfect cache" not in text and "21.3%" not in text


def test_a_day_of_totals_is_quoted_by_the_day(eighty_percent):
    assert "saves $1.39 a day, 34.75% of the bill" in memo_of(eighty_percent)
    assert "Caching is off here" in memo_of(eighty_percent, "No caching")
    assert "not all by caching" in memo_of(eighty_percent, "Longer answers")


def test_a_bill_of_nothing_can_be_compared():
    free = [contract(name, read_discount=1) for name in "XY"]
    all_read = workload(prompt=counts(2000, 0), hit_rate=1.0, output_tokens=0)
    text = memo_of(plan_of([all_read], free, reference="Open"))
    assert "“X” and “Y” tie for the lowest bill." in text
    assert "The invoice is the same as Open." in text
