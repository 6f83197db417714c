"""Prompts, traffic, lifetimes, the best set-up and the ranking, driven by real events."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from cacheworth.catalogue import find
from cacheworth.engine.edits.contracts import adopt_contract
from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.report.text import plain
from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.background import Background
from tests.ui.user import LEFT

TODAY = "As shipped (Today)"


@pytest.fixture(autouse=True)
def in_this_process(monkeypatch, request):
    """One test starts a real process. The rest get their answers at once."""
    if "another_process" not in request.node.name:
        monkeypatch.setattr(Background, "run", lambda _, job, done, failed: done(job()))


@pytest.fixture
def chat(open_window):
    return open_window(load_plan(example_path("support-chat")))


def open_tab(user, tab="Prompt"):
    user.click("Prompt and traffic…")
    user.click(tab)


def bill(user):
    return user.document.evaluation.cost.bill.total


def act_on(user, table_name, line):
    table = user.find(table_name)
    cell = table.visualRect(table.model().index(line, table.model().columnCount() - 1))
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=cell.center())


def test_retrieved_context_doubles(user):
    open_tab(user)
    user.type("Part 3 tokens", "9200")
    assert "A perfect cache would save 13.5%" in user.sees()


def test_a_simple_prompt_takes_two_counts_and_shows_no_parts(open_window):
    user = open_window(starter_plan())
    open_tab(user)
    assert "Shared by" not in user.sees()
    user.type("Prefix tokens", "1.9k")
    user.type("Other input tokens", "4720")
    assert "6,620 input tokens, of which 1,900 (28.7%)" in user.sees()


def test_looking_through_the_ways_changes_nothing(user, document_qa):
    open_tab(user)
    for way in ("Bucket totals", "Parts"):
        user.click(way)
    assert user.document.plan == document_qa


def test_a_drag_reorders_the_prompt_in_one_undo_step(user, document_qa):
    user.choose("Scenario", TODAY)
    open_tab(user)
    assert "“Timestamp” differs in every request and comes before" in user.sees()
    assert "A later one: Written 1,900, Ordinary 4,720" in user.sees()
    user.drag(user.find("Prompt layout"), *(QPoint(x, 20) for x in (130, 250, 330, 350)))
    assert user.document.plan.workloads[0].part_names[:2] == ("Instructions and tools", "Timestamp")
    assert "A later one: Read 1,900, Ordinary 4,720" in user.sees()
    user.press("Ctrl+Z")
    assert user.document.plan == document_qa


def test_parts_and_breakpoints_move_by_keyboard_and_by_click(chat):
    open_tab(chat)
    bar = chat.find("Prompt layout")
    chat.qtbot.keyClick(bar, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    chat.qtbot.keyClick(bar, Qt.Key.Key_Space)
    chat.qtbot.mouseClick(bar, LEFT, pos=QPoint(round(bar.edges()[3]), 22))
    assert bill(chat) == pytest.approx(194, rel=0.01)
    assert "Turn 4 of 6: Read 9,100, Written 450, Ordinary 1,200" in chat.sees()
    chat.click("Move Part 2 earlier")
    assert chat.document.plan.workloads[0].part_names[0] == "Tenant policy"


def test_the_best_order_is_one_click_away(chat):
    open_tab(chat)
    chat.click("Use the best order")
    assert bill(chat) == pytest.approx(194, rel=0.01)
    assert "best order" not in chat.sees()


def test_impossible_input_is_explained_and_changes_nothing(chat):
    open_tab(chat)
    chat.click("Add a part")
    for number in (1, 3, 4):
        chat.click(f"Breakpoint after part {number}")
    plan = chat.document.plan
    chat.click("Breakpoint after part 5")
    assert "at most 4 breakpoints" in chat.sees()
    assert not chat.find("Breakpoint after part 5").isChecked()
    chat.type("Part 1 name", "history")
    assert "already a part named" in chat.sees()
    chat.press("Esc")
    chat.click("Traffic")
    for name, text, complaint in (
        ("90th percentile, minutes", "1", "cannot be under their median"),
        ("Turns", "2.5", "whole number"),
        ("Active hours", "25", "at most 24"),
    ):
        chat.type(name, text)
        assert complaint in chat.sees()
        chat.press("Esc")
    assert chat.document.plan == plan


def test_two_hundred_prefixes_round_the_clock(user):
    open_tab(user, "Traffic")
    user.type("Tenants", "200")
    user.click("No part is a tenant’s: make them so")
    assert "Estimate: a 51.8% hit rate." in user.sees()
    user.click("Use the estimate")
    assert "8.2% of the bill" in user.sees()
    user.click("Lifetimes")
    assert "1h is cheapest" in user.sees()
    assert "99.98%" in user.sees()
    act_on(user, "Lifetimes compared", 2)
    assert "21.3% of the bill" in user.sees()


def test_a_converted_rate_shows_its_bounds_and_what_it_takes_to_tell(user):
    open_tab(user, "Lifetimes")
    assert "71.0% to 100.0%" in user.sees()
    assert "“1h” is cheaper above an 82.4% hit rate. It takes traffic or a log" in user.sees()


def test_slow_figures_wait_for_a_drag_to_rest(user):
    open_tab(user, "Lifetimes")
    table = user.find("Lifetimes compared")
    before = table.table
    user.slide("Hit rate", 0.71, 0.5, release=False)
    assert table.table == before
    user.qtbot.waitUntil(lambda: table.table != before)
    user.qtbot.mouseRelease(user.find("Hit rate"), LEFT)


def test_a_scenario_takes_an_invoice_s_totals_as_its_own(open_window, eighty_percent):
    user = open_window(eighty_percent)
    user.choose("Scenario", "Longer answers")
    open_tab(user)
    totals = {"Ordinary input": "2M", "Cache writes": "400k", "Cache reads": "5M", "Output": "100k"}
    for name, text in totals.items():
        user.type(name, text)
    assert bill(user) == pytest.approx(4 + 1 + 1 + 1)
    assert user.document.plan.workloads == eighty_percent.workloads
    assert user.find("Cache reads", QLineEdit).text() == "5,000,000"


def test_the_agent_of_three_workloads_from_a_new_plan(open_window):
    user = open_window(starter_plan())
    open_tab(user, "Traffic")
    user.type("Turns", "12")
    user.type("Requests a day", "24k")
    user.click("Prompt")
    user.click("Remove Part 2")
    user.choose("Part 1 is shared by", "One conversation")
    for name, text in (("Part 1 tokens", "7.5k"), ("Part 1 growth a turn", "1500")):
        user.type(name, text)
    user.type("Output tokens", "400")
    user.type("Hit rate value", "100")
    assert f"saves ${37_476 - 11_826:,} a month" in user.sees()


def test_the_best_set_up_comes_from_another_process_and_becomes_a_scenario(chat):
    open_tab(chat, "Best set-up")
    assert "Searching…" in chat.sees()
    chat.qtbot.waitUntil(lambda: "Use the 1h lifetime" in chat.sees(), timeout=50_000)
    chat.click("Add the best set-up as a scenario")
    scenario = chat.document.plan.scenarios[-1]
    assert chat.document.focus.scenario == scenario.name == "Reorder, 1h"
    assert scenario.work.one_off_cost is None
    assert bill(chat) == pytest.approx(168, rel=0.01)
    for background in chat.window.findChildren(Background):
        background.cancel()


def test_a_broken_prompt_is_not_only_told_to_switch_off(user):
    user.choose("Scenario", TODAY)
    open_tab(user, "Best set-up")
    assert "A working cache would be cheapest above a 21.7% hit rate." in user.sees()
    assert "Switch caching off." in user.sees()
    user.click("Add the contender as a scenario")
    assert "unknown until you give a hit rate" in user.sees()
    user.type("Hit rate value", "71")
    assert "Caching saves $4,069 a month" in user.sees()


def test_the_steps_name_the_provider_s_request_fields(chat):
    document = chat.document
    contract = find("anthropic/claude-sonnet-4-5").contract()
    document.apply(adopt_contract(document.plan, document.focus, contract), "Model")
    open_tab(chat, "Best set-up")
    chat.click("Copy the best set-up’s steps")
    assert '"ttl": "1h"' in chat.sees()
    assert '"cache_control"' in QGuiApplication.clipboard().text()


def test_a_filtered_sorted_row_becomes_a_scenario_at_its_bill(chat):
    open_tab(chat, "Rank models")
    chat.choose("Provider", "Anthropic")
    chat.type("Search the ranking", "sonnet", enter=False)
    table = chat.find("Models by bill")
    table.sort_by(6)
    rows = [list(map(plain, cells)) for cells in table.shown_table().rows]
    assert all("sonnet" in row[0] and row[1] == "Anthropic" for row in rows)
    act_on(chat, "Models by bill", 0)
    plan = chat.document.plan
    assert plan.scenarios[-1].name == f"Move to {rows[0][0]}"
    assert f"≈ ${bill(chat) * 30:,.0f}" == rows[0][6]
    assert Evaluation.of(plan, Focus(None, "Chat")).cost.bill.total == pytest.approx(237, rel=0.01)


def test_models_that_lack_a_figure_are_set_apart(user):
    open_tab(user, "Rank models")
    user.click("Set apart")
    lacks = {plain(row[2]) for row in user.find("Models set apart").table.rows}
    assert {"Cache read price", "Minimum prefix"} <= lacks
    assert "Quality is not compared" in user.sees()
