"""The Contract and Models tabs pick, edit, keep and refresh prices."""

from PySide6.QtCore import Qt

from cacheworth.engine.edits.workloads import starter_plan
from tests.ui.user import named


def pick_model(user, model):
    user.click("Pick a model…")
    user.type("Search models", model, enter=False)


def use_model(user, model):
    pick_model(user, model)
    user.click("Use this model")
    return user.document.evaluation.resolved


def test_a_picked_model_is_listed_until_a_slider_departs(user, document_qa):
    resolved = use_model(user, "claude-sonnet-5-5")
    assert (resolved.contract.input_price, resolved.read_discount) == (2, 0.95)
    assert user.document.plan.workloads == document_qa.workloads
    assert "List prices for anthropic/claude-sonnet-5-5" in user.sees()
    user.type("Read discount value", "80")
    assert ", edited" in user.sees()


def test_a_model_that_always_writes_the_whole_prompt_is_priced_so(user):
    assert use_model(user, "deepseek/deepseek").workload.writes == "prompt"


def test_another_tokenizer_is_counted_in_a_scenario(open_window):
    user = open_window(starter_plan())
    use_model(user, "claude-sonnet-4-6")
    user.menu("Scenario", "Duplicate")
    assert use_model(user, "claude-sonnet-5-5").input_tokens == 4000 * 1.3
    assert "an estimated 1.3× as many tokens" in user.sees()


def test_an_unknown_figure_is_asked_for(user, document_qa):
    pick_model(user, "gemini-3.5-flash")
    user.choose("Model lifetime", "1h")
    user.click("Use this model")
    assert user.document.plan == document_qa
    user.type("Storage fee (1h), USD per million tokens an hour", "$4.50")
    user.click("Use this model")
    assert user.document.evaluation.resolved.lifetime.storage_price_per_hour == 4.5


def test_list_prices_need_an_exchange_rate_in_another_currency(open_window, document_qa):
    user = open_window(document_qa.but(currency="EUR"))
    pick_model(user, "claude-sonnet-4-6")
    user.type("EUR for one US dollar", "0.9")
    user.click("Use this model")
    assert user.document.evaluation.resolved.contract.input_price == 2.7


def test_a_negotiated_contract_is_kept_for_another_plan(user, open_window):
    use_model(user, "claude-sonnet-4-6")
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
    assert other.document.evaluation.resolved.read_discount == 0.95


def test_deleting_a_scenario_s_contract_puts_it_back_on_today_s(user, document_qa):
    use_model(user, "claude-sonnet-4-6")
    user.click("Edit prices…")
    user.click("Delete")
    assert user.document.plan == document_qa


def test_refreshing_shows_what_changes_first(user):
    use_model(user, "claude-sonnet-4-6")
    plan = user.document.plan
    user.document.load(
        plan.but(contracts=[plan.contracts[0], plan.contracts[1].but(output_price=99)])
    )
    user.click("Edit prices…")
    (shown,) = user.answering(lambda: user.click("Refresh list prices…"), "Refresh")
    assert "$99.00" in shown and "$15.00" in shown
    assert user.document.plan == plan
