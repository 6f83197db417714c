"""A newcomer with no log describes their own company."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.storage.plans import example_path, load_plan
from cacheworth.storage.shapes import load_shapes
from tests.plans import plan_of, workload
from tests.ui.user import named

ROWS = (
    "Feature\tRequests/day\tPrompt tokens\tPrefix tokens\tOutput tokens\tHit rate\n"
    "QA\t42,000\t6,620\t1,900\t350\t71%\nTagging\t100,000\t2,800\t800\t150\t\n"
)


def test_a_new_plan_opens_on_today_with_nothing_of_an_example(user):
    user.menu("File", "New plan")
    assert "Editing Today." in user.sees() and "Placeholder rates" in user.sees()
    assert not any(words in user.sees() for words in ("Document QA", "Example", "After the fix"))
    assert user.find("Add a workload…")


def test_a_workload_from_a_shape_starts_a_new_plan(user):
    def describe(form):
        form.choose("Shape", "Search and answer")
        form.click("Add")
        assert "Give its requests a day" in form.sees()
        form.type("Workload name", "Help desk", enter=False)
        form.choose("Caching today", "Cached today")
        for name, text in {
            "Requests a day": "42k",
            "Hit rate today": "71",
            "Instructions, tokens": "1900",
            "Passages, tokens": "4620",
            "Answer, tokens": "350",
        }.items():
            form.type(name, text)
        form.click("Add")

    user.answering(lambda: user.menu("Workload", "Add…"), describe)
    plan = user.document.plan
    assert ([each.name for each in plan.workloads], plan.scenarios) == (["Help desk"], ())
    assert "Caching saves $4,069 a month" in user.sees() and user.document.unsaved


@pytest.mark.parametrize("shape", [shape.workload.name for shape in load_shapes()])
def test_every_shape_can_be_sized_by_its_bill(open_window, shape):
    def describe(form):
        form.choose("Shape", shape)
        form.choose("Size it by", "Monthly bill")
        form.type("Monthly bill", "$12,000")
        form.choose("Caching today", "Cached today")
        form.click("Add")

    user = open_window(starter_plan())
    user.answering(lambda: user.menu("Workload", "Add…"), describe)
    assert "about $12,000" in user.sees() and "saves an estimated" in user.sees()


def test_pasted_rows_are_shown_before_they_are_added(open_window, document_qa):
    def paste(form):
        QGuiApplication.clipboard().setText(ROWS)
        form.find("Pasted rows").setFocus()
        form.press("Ctrl+V")
        form.qtbot.waitUntil(lambda: "$56,847" in form.sees())
        assert "“Tagging”: No hits were given" in form.sees()
        form.click("Add")

    user = open_window(document_qa)
    user.answering(lambda: user.menu("Workload", "Paste rows from a spreadsheet…"), paste)
    QGuiApplication.clipboard().clear()
    assert "3 workloads: $88,628 a month" in user.sees()


def test_a_monthly_bill_sets_the_volume(user):
    def give(form):
        form.type("Monthly bill", "$63,562", enter=False)
        form.click("OK")

    user.answering(lambda: user.click("Size it by its monthly bill"), give)
    assert user.document.evaluation.resolved.requests_per_day == pytest.approx(84_000, rel=1e-4)


@pytest.mark.parametrize("typed", [True, False])
def test_an_estimated_volume_is_confirmed_or_replaced(open_window, typed):
    user = open_window(plan_of(workload(provisional=True)))
    assert "saves an estimated $4,069" in user.sees()
    user.type("Requests a day", "42k") if typed else user.click("Confirm the volume")
    assert "saves $4,069" in user.sees()


def test_workloads_are_renamed_left_out_and_deleted(open_window):
    user = open_window(load_plan(example_path("five-features")))
    user.click("All workloads…")
    assert "$113,065" in user.sees()
    user.answering(lambda: user.click("Rename…"), named("Search"))
    assert user.document.plan.change("Mixed", "Search").hit_rate == 0.71
    user.click("Leave out")
    assert "$81,284" in user.sees()
    user.click("Count again")
    user.click("Delete")
    user.click("Back to charts")
    assert "4 workloads: $81,284 a month" in user.sees()


def test_an_invoice_s_totals_are_typed_into_today(user):
    user.menu("Workload", "Type an invoice’s totals…")
    user.type("Output", "0")
    assert user.document.evaluation.today.bill.output == 0


def sized_at_4000(open_window):
    def describe(form):
        form.click("Add")
        assert "Give its requests a day" in form.sees()
        form.choose("Size it by", "Monthly bill")
        field = form.type("Monthly bill", "4000")
        assert "Give its requests a day" not in form.sees()
        # The first Enter took the figure, and the second adds the workload.
        form.qtbot.keyClick(field, Qt.Key.Key_Return)

    user = open_window(starter_plan())
    user.answering(lambda: user.menu("Workload", "Add…"), describe)
    user.focus()
    return user


def test_a_typed_bill_outlives_the_picking_of_a_model(open_window):
    user = sized_at_4000(open_window)
    user.click("Pick a model…")
    user.type("Search models", "claude-sonnet-5-5")
    today = user.document.evaluation.today
    prices = today.resolved.contract
    a_request = (3000 * prices.input_price + 200 * prices.output_price) / 1e6
    assert prices.model and "the bill is $4,000 a month" in user.sees()
    assert today.resolved.requests_per_day == pytest.approx(4000 / 30 / a_request)


def test_a_typed_volume_ends_the_hold_of_the_bill(open_window):
    user = sized_at_4000(open_window)
    user.type("Requests a day", "500")
    user.click("Pick a model…")
    user.type("Search models", "claude-sonnet-5-5")
    assert user.document.evaluation.today.resolved.requests_per_day == 500


def test_propose_leads_a_newcomer_to_a_scenario_and_flags_made_up_prices(open_window):
    user = sized_at_4000(open_window)
    user.click("Propose")
    assert "are made up: no model has been picked" in user.sees()
    user.answering(lambda: user.click("Add a scenario…"), named("Cache it"))
    assert "Make its change on Explore" in user.sees()


def test_the_headline_names_its_workload_when_there_are_several(open_window):
    assert (
        "Document QA: Caching loses" in open_window(load_plan(example_path("five-features"))).sees()
    )
