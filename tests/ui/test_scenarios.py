"""Edits go to Today or to the open scenario, and the window always says which."""

import pytest

from cacheworth.engine.edits.parts import delete_part, edit_part
from cacheworth.storage.plans import example_path, load_plan
from tests.ui.user import named


def test_it_says_what_is_being_edited_and_what_that_changes(user):
    assert (
        "scenario After the fix.  It changes order of parts and hit rate (4% to 71%)."
        in user.sees()
    )
    user.choose("Scenario", "As shipped (Today)")
    assert "Editing As shipped (Today)." in user.sees()


def test_a_choice_changes_the_scenario_until_it_is_true_today(user, document_qa):
    user.type("Read discount value", "95%")
    assert user.document.plan.workloads == document_qa.workloads
    user.click("This is true today")
    assert user.document.plan.scenarios == document_qa.scenarios
    user.choose("Scenario", "Perfect cache")
    assert user.find("Read discount value").text() == "95.0%"


def test_a_fact_changes_today_until_it_is_overridden(user, document_qa):
    user.type("Requests a day", "84k")
    assert "you changed requests a day for Today too" in user.sees()
    assert user.document.plan.scenarios == document_qa.scenarios
    user.click("Only in this scenario")
    user.type("Requests a day", "21k")
    assert user.document.plan.workloads == document_qa.workloads
    assert "saves $2,034 a month" in user.sees()


def test_a_whole_drag_of_a_fact_is_overridden(user, document_qa):
    user.slide("Output share", 0.4, 0.5, 0.6)
    dragged = user.document.evaluation.resolved.output_share
    user.click("Only in this scenario")
    assert user.document.plan.workloads == document_qa.workloads
    assert user.document.evaluation.resolved.output_share == pytest.approx(dragged)


def test_retrieved_context_doubles_in_one_scenario(user, document_qa):
    document = user.document
    document.apply(
        edit_part(document.plan, document.focus, "Retrieved context", tokens=9200), "Part"
    )
    user.click("Only in this scenario")
    assert "Ceiling 13.5%" in user.sees()
    assert document.plan.workloads == document_qa.workloads


def test_a_part_can_be_deleted_in_one_scenario(user, document_qa):
    document = user.document
    document.apply(delete_part(document.plan, document.focus, "Question"), "Part")
    user.click("Only in this scenario")
    assert "1,900 of 6,500 input tokens" in user.sees()
    assert document.plan.workloads == document_qa.workloads


def test_a_price_is_overridden_by_a_copy_for_every_workload(open_window):
    plan = load_plan(example_path("five-features"))
    user = open_window(plan)
    user.choose("Scenario", "Fix two prompts")
    user.click("Edit prices…")
    user.type("Output price", "6")
    cheaper = user.document.evaluation.company.bill
    user.click("Only in this scenario")
    evaluation = user.document.evaluation
    assert evaluation.company.bill == pytest.approx(cheaper)
    assert round(evaluation.company_today.bill * 30) == 113_065
    assert evaluation.plan.contracts[:3] == plan.contracts


def test_each_change_is_reverted_alone(open_window):
    user = open_window(load_plan(example_path("five-features")))
    user.choose("Scenario", "Mixed")
    user.click("Changes…")
    user.click("Revert Contract of Document QA")
    user.click("Hit rate of Support is true today")
    plan = user.document.plan
    assert [(change.workload, change.fields) for change in plan.scenario("Mixed").changes] == [
        ("Document QA", {"hit_rate": 0.71}),
        ("Tagging", {"contract": "Contract Y"}),
    ]
    assert plan.workload("Support").hit_rate == 0.85


def test_scenarios_are_added_duplicated_renamed_and_deleted(user):
    user.menu("Scenario", "Duplicate")
    user.answering(lambda: user.menu("Scenario", "Rename…"), named("<b>R&D</b>"))
    assert "Editing scenario <b>R&D</b>." in user.sees()
    user.answering(lambda: user.menu("Scenario", "New…"), named("Idea"))
    assert "It changes nothing yet." in user.sees() and "the same as As shipped" in user.sees()
    user.choose("Scenario", "Perfect cache")
    user.menu("Scenario", "Delete")
    assert [each.name for each in user.document.plan.scenarios] == [
        "After the fix",
        "<b>R&D</b>",
        "Idea",
    ]
    assert "cannot be deleted" in user.answering(lambda: user.menu("Scenario", "Delete"), "OK")[0]


def test_a_shipped_scenario_becomes_today(user, document_qa):
    user.answering(lambda: user.menu("Scenario", "Make this the new Today…"), "Make it Today")
    assert "Editing Today." in user.sees() and "saves $4,069 a month" in user.sees()
    user.choose("Scenario", "Perfect cache")
    assert "The invoice falls $2,395 a month." in user.sees()
    user.press("Ctrl+Z")
    assert (user.document.plan, user.document.focus.scenario) == (document_qa, "After the fix")


def test_a_drag_that_ends_where_it_began_is_no_step(user):
    user.slide("Hit rate", 0.2)
    user.slide("Hit rate", 0.5, 0.8, 0.2)
    assert user.document.history.count() == 1
