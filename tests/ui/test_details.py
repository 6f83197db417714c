import pytest
from cacheworth.model.editing import starter_plan
from PySide6.QtCore import QPoint, Qt

from cacheworth.engine.evaluation import Evaluation


def named(text):
    def answer(dialog):
        dialog.type("Name", text, enter=False)
        dialog.click("OK")

    return answer


def pick_model(user, query):
    user.click("Pick a model…")
    user.type("Search models", query, enter=False)


def test_retrieved_context_doubles(user):
    user.click("Prompt and traffic…")
    user.type("Part 3 tokens", "9200")
    assert "A perfect cache would save 13.5%" in user.sees()


def test_dragging_the_timestamp_recovers_its_cost_in_one_step(user, document_qa):
    user.choose("Scenario", "As shipped")
    user.click("Prompt and traffic…")
    assert "varies before the breakpoint, so only retries hit. That costs $5,534" in user.sees()
    user.drag(user.find("Prompt layout"), *(QPoint(x, 40) for x in (30, 150, 270, 330)))
    assert "Caching saves $4,069 a month" in user.sees()
    user.press("Ctrl+Z")
    assert user.document.plan == document_qa
    user.click("Use the best order")
    assert "Caching saves $4,069 a month" in user.sees()


def test_the_breakpoint_moves_by_drag_and_by_keyboard(user):
    user.click("Prompt and traffic…")
    bar = user.find("Prompt layout")
    user.drag(bar, QPoint(int(bar.spans()[None][0]) + 8, 40), QPoint(bar.width() - 2, 40))
    assert user.document.result.resolved.prefix_share == 1
    user.choose("Breakpoint", "None")
    assert "1,900 stable tokens in “Instructions and tools” are stranded" in user.sees()


def test_two_hundred_prefixes_round_the_clock(user):
    user.click("Prompt and traffic…")
    user.click("Traffic")
    user.type("Distinct prefixes", "200")
    for figure in (
        "Estimate: the 1h lifetime wins",
        "51.8%",
        "8.2% lower",
        "99.98%",
        "21.3% lower",
    ):
        assert figure in user.sees()
    user.choose("Set the hit rate from", "Hit rate from the 5m estimate")
    assert "8.2% of the bill" in user.sees()
    user.choose("Lifetime", "1h")
    assert "21.3% of the bill" in user.sees()


def test_the_traffic_estimate_waits_on_the_prompt_s_order(user):
    caveat = "This holds once the prompt’s order is mended."
    user.click("Prompt and traffic…")
    user.click("Traffic")
    user.choose("Scenario", "As shipped")
    assert caveat in user.sees()
    user.choose("Scenario", "After the fix")
    assert caveat not in user.sees()


def test_a_scenario_from_an_invoice_s_four_totals(open_window, eighty_percent):
    user = open_window(eighty_percent)
    user.answering(lambda: user.menu("Scenario", "New from bucket totals…"), named("March"))
    totals = {"Ordinary input": "2M", "Cache writes": "400k", "Cache reads": "5M", "Output": "100k"}
    for name, text in totals.items():
        user.type(name, text)
    assert round(user.document.result.cost.bill.total, 9) == 4 + 1 + 1 + 1
    assert round(Evaluation.of(user.document.plan, "With caching").cost.bill.total, 9) == 2.61


def test_the_agent_of_three_workloads_from_an_empty_plan(open_window):
    user = open_window(starter_plan())
    user.click("Prompt and traffic…")
    user.click("Conversation")
    for name, text in {
        "Conversations a day": "2,000",
        "Turns": "12",
        "First-turn tokens": "7.5k",
        "Growth a turn": "1500",
        "Output tokens": "400",
        "Workload hit rate": "100",
    }.items():
        user.type(name, text)
    assert f"saves ${37_476 - 11_826:,} a month" in user.sees()


def test_a_prefix_under_the_minimum_says_whether_padding_pays(open_window, three_workloads):
    user = open_window(three_workloads)
    user.choose("Scenario", "Nightly batch on X")
    assert f"Padding it by 224 would save ${(800 - 102.4) * 1.5 * 3:,.0f} a month" in user.sees()


def test_a_picked_model_is_listed_until_a_slider_departs(user):
    pick_model(user, "claude-sonnet-5-5")
    user.click("Use this model")
    resolved = user.document.result.resolved
    assert (resolved.contract.input_price, resolved.read_discount, resolved.writes) == (
        2,
        0.95,
        "prefix",
    )
    assert "List prices for anthropic/claude-sonnet-5-5" in user.sees()
    user.type("Read discount value", "80")
    assert ", edited" in user.sees()


def test_an_unknown_figure_is_asked_for(user, document_qa):
    pick_model(user, "gemini-3.5-flash")
    user.choose("Model lifetime", "1h")
    user.click("Use this model")
    assert user.document.plan == document_qa
    user.type("Storage fee (1h), USD per million tokens an hour", "$4.50")
    user.click("Use this model")
    assert user.document.result.resolved.contract.lifetime_in_use.storage_price_per_hour == 4.5


def test_list_prices_need_an_exchange_rate_in_another_currency(open_window, document_qa):
    user = open_window(document_qa.but(currency="EUR"))
    pick_model(user, "claude-sonnet-4-6")
    user.type("EUR for one US dollar", "0.9")
    user.click("Use this model")
    assert user.document.result.resolved.contract.input_price == 2.7


def test_a_negotiated_contract_is_kept_for_another_plan(user, open_window):
    pick_model(user, "claude-sonnet-4-6")
    user.click("Use this model")
    user.click("Edit prices…")
    user.click("Copy")
    user.answering(lambda: user.click("Rename…"), named("Our deal"))
    user.type("Read price", "0.15")
    user.click("Keep for other plans")
    assert "Negotiated rates" in user.sees()
    assert user.document.plan.contracts[1].read_discount == 0.9

    other = open_window(starter_plan())
    other.click("Pick a model…")
    other.qtbot.waitUntil(lambda: "Our deal" in other.sees())
    other.qtbot.keyClick(other.find("Search models"), Qt.Key.Key_Return)
    assert other.document.result.resolved.read_discount == 0.95


def test_refreshing_shows_what_changes_first(user):
    pick_model(user, "claude-sonnet-4-6")
    user.click("Use this model")
    plan = user.document.plan
    stale = plan.but(contracts=[plan.contracts[0], plan.contracts[1].but(output_price=99)])
    user.document.load(stale)
    user.click("Edit prices…")
    (shown,) = user.answering(lambda: user.click("Refresh list prices…"), "Refresh")
    assert "$99.00" in shown and "$15.00" in shown
    assert user.document.plan == plan


def test_looking_through_the_four_ways_loses_nothing(user, document_qa):
    user.click("Prompt and traffic…")
    for way in ("Token counts", "Conversation", "Bucket totals", "Parts"):
        user.click(way)
    assert user.document.plan == document_qa


def test_the_proposal_follows_a_picked_model_and_reset_drops_it(user, document_qa):
    pick_model(user, "claude-opus-5-5")
    user.click("Use this model")
    user.click("Propose")
    assert "Caching on claude-opus-5-5" in user.sees()
    user.click("Explore")
    user.click("Reset to saved")
    assert user.document.plan == document_qa


def test_token_counts_in_place_of_parts_keep_every_bill(user):
    user.click("Prompt and traffic…")
    user.click("Token counts")
    user.click("Back to charts")
    assert "The invoice falls $5,534 a month" in user.sees()


def test_typed_totals_are_billed_as_typed_whatever_was_written_before(user):
    user.choose("A request writes", "The whole prompt")
    user.click("Prompt and traffic…")
    user.click("Bucket totals")
    user.type("Cache writes", "1b")
    month = 5947.2 * 3 + 1000 * 3.75 + 1699.74 * 0.3 + 441 * 12
    assert user.document.result.cost.bill.total * 30 == pytest.approx(month)
    user.type("Ordinary input", "0")
    assert "no ceiling is claimed" in user.sees()
    assert not user.document.result.resolved.ceiling_known


def test_another_currency_converts_list_prices_and_no_others(user):
    pick_model(user, "claude-sonnet-4-6")
    user.click("Use this model")

    def in_euros(rate):
        def fill(form):
            form.type("Currency", "EUR", enter=False)
            form.type("For one US dollar", rate, enter=False)
            form.click("OK")

        user.answering(lambda: user.menu("File", "Plan and notes…"), fill)
        return [one.input_price for one in user.document.plan.contracts]

    assert in_euros("9") == [3, 27]
    assert in_euros("0.9") == pytest.approx([3, 2.7])
