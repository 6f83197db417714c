"""Every row of a ranking costs the same as a scenario, and through `calc`."""

import pytest

from cacheworth.catalogue import find
from cacheworth.catalogue.ranking import as_scenario, rank_models
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.storage.plans import example_path, load_plan
from tests.plans import plan_of, workload

CASES = [
    ("document-qa", "As shipped", "Document QA"),
    ("document-qa", "After the fix", "Document QA"),
    ("support-chat", "Today", "Chat"),
    ("support-chat", "Reorder, one hour", "Chat"),
    ("support-chat", "Keep alive", "Chat"),
    ("three-workloads", None, "Agent"),
    ("three-workloads", None, "Nightly batch"),
    ("eighty-percent-reuse", "With caching", "One day's tokens"),
]


def one_of_each_kind(rows, kind):
    return list({kind(row): row for row in rows}.values())


@pytest.mark.parametrize(("name", "scenario", "workload_name"), CASES)
def test_a_row_costs_as_much_as_a_scenario(name, scenario, workload_name):
    plan = load_plan(example_path(name))
    focus = Focus.of(plan, scenario, workload_name)
    ranking = rank_models(plan, focus)
    for row in one_of_each_kind(ranking.models, lambda r: (r.provider, r.lifetime, r.writes)):
        made = as_scenario(plan, focus, row)
        cost = Evaluation.of(made, Focus(made.scenarios[-1].name, focus.workload)).cost
        assert (cost.bill.total, cost.uncached.total) == pytest.approx((row.bill, row.uncached))
        changes = row.tokens_change + row.price_change + row.caching_change
        assert ranking.bill_now + changes == pytest.approx(row.bill)


@pytest.mark.parametrize(("name", "scenario", "workload_name"), CASES)
def test_calc_gives_a_row_s_bill(command, name, scenario, workload_name):
    focus = (name, "--workload", workload_name, "--json")
    focus += ("--scenario", scenario or load_plan(example_path(name)).today)
    rows = command("rank", *focus)[1]["models"]
    bills = [row["bill_per_month"] for row in rows]
    assert bills == sorted(bills)
    for row in rows[:2] + one_of_each_kind(rows, lambda r: (r["lifetime"], r["writes"])):
        chosen = [
            word for key in ("model", "lifetime", "writes") for word in (f"--{key}", row[key])
        ]
        (priced,) = command("calc", *focus, *chosen)[1]["scenarios"]
        assert priced["bill_per_day"] * 30 == pytest.approx(row["bill_per_month"]), row


def test_the_tokenizer_counts_only_where_a_figure_is_published():
    old = find("anthropic/claude-sonnet-4-6").contract()
    plan = plan_of(workload(contract=old.name), old)
    rows = {row.model: row for row in rank_models(plan, Focus(None, "W")).models}
    assert rows[old.model].token_factor == 1
    newer = rows["anthropic/claude-opus-4-7"]
    assert newer.token_factor == pytest.approx(1.3)
    assert newer.uncached == pytest.approx((6620 * 5 + 350 * 25) * 1.3 * 42_000 / 1e6)
    assert all(row.token_factor == 1 for key, row in rows.items() if "claude" not in key)


def test_a_model_that_cannot_take_the_prompt_is_set_apart():
    ranking = rank_models(plan_of(workload(150_000)), Focus(None, "W"))
    lacking = {row.model: row.lacking for row in ranking.set_apart}
    assert lacking["openai/gpt-4o"] == ("A context window long enough for this prompt",)
    assert all(row.bill > 0 and "~" not in row.model for row in ranking.models)


def test_rank_filters_and_says_what_it_does_not_compare(command):
    status, text, _ = command(
        "rank", "support-chat", "--provider", "anthropic", "--search", "haiku"
    )
    assert status == 0
    assert "claude-haiku" in text
    assert "sonnet" not in text
    assert "Quality is not compared" in text
    assert "no listed model matches" in command("rank", "--search", "no such model")[2]
