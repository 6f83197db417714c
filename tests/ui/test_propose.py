import re

import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QWidget

from cacheworth.ui.charts.view import ChartView
from tests.proposal_plans import HALF, contract, large_plan, plan_of, workload


@pytest.fixture
def propose(open_window):
    def open_page(plan, size=(1280, 720)):
        user = open_window(plan, size)
        user.click("Propose")
        return user

    return open_page


def test_it_leads_with_payback_and_follows_what_is_typed(propose, document_qa):
    user = propose(document_qa)
    assert "Caching pays back in 2.9 months and nets $36,823 in the first year." in user.sees()
    assert "2.2 months" in user.sees()
    user.type("Upkeep a month", "$7k")
    assert "Even a perfect cache cannot repay the work" in user.sees()
    user.press("Ctrl+Z")
    assert "pays back in 2.9 months" in user.sees()


def test_a_bad_figure_is_explained_and_changes_nothing(propose, document_qa):
    user = propose(document_qa)
    user.type("Traffic growth a month", "300%")
    assert "Traffic growth must be from −50% to 100% a month" in user.sees()
    user.press("Esc")
    user.type("One-off cost", "-5")
    assert "cost must be at least 0" in user.sees()
    assert user.document.plan == document_qa


def test_a_slider_moved_on_explore_is_in_the_case(propose, document_qa):
    user = propose(document_qa)
    user.click("Explore")
    user.type("Hit rate value", "50%")
    user.click("Propose")
    assert "saves $2,334 a month" in user.sees()
    assert "As edited in “After the fix”." in user.sees()


def test_a_range_shows_here_and_on_explore_until_it_is_cleared(propose, document_qa):
    user = propose(document_qa)
    assert "on suggested ranges" in user.sees()
    user.type("Hit rate low", "4%")
    user.type("Hit rate high", "100%")
    assert re.search(r"Saving a month +−\$1,465 +\$6,464", user.sees())
    assert "includes a loss" in user.sees()
    user.click("Explore")
    assert "Range −4.8% to 21.3%" in user.sees()
    user.click("Propose")
    user.type("Hit rate low", "")
    assert user.document.plan == document_qa


def test_a_range_goes_to_the_workload_that_is_picked(propose, three_workloads):
    user = propose(three_workloads)
    user.choose("Ranges of", "Document QA")
    user.type("Hit rate low", "30%")
    assert user.document.plan.scenario("Document QA on X").ranges[0].low == 0.3
    assert user.find("Hit rate low").text() == "30.0%"


def test_upkeep_and_growth_take_ranges_too(propose, document_qa):
    user = propose(document_qa)
    user.choose("Ranges of", "Cost, upkeep and growth")
    user.type("Upkeep a month high", "5k")
    assert re.search(r"First-year net +−\$23,177 +\$36,823", user.sees())
    user.type("Traffic growth low", "-10%")
    assert user.document.plan.proposal.growth_range.low == -0.1


def test_rows_can_be_left_out_and_the_contract_chosen(propose, three_workloads):
    user = propose(three_workloads)
    assert "Contract X wins overall, by $1,370 a month, while losing two rows." in user.sees()
    user.qtbot.keyClick(user.find("Include Agent"), Qt.Key.Key_Space)
    assert "Contract Y wins overall" in user.sees() and "Agent (left out)" in user.sees()
    user.choose("Contract of the case", "Contract X")
    assert "The case is made on Contract X, which costs $5,659 a month more." in user.sees()
    user.click("Include Document QA")
    user.click("Include Nightly batch")
    assert "No workload is included in the proposal." in user.sees()
    user.click("Include Agent")
    assert "saves $25,650 a month" in user.sees()


def test_an_unknown_price_is_named(propose):
    terms = [contract("Dear", batch=HALF), contract("Cheap", input_price=0.1)]
    user = propose(plan_of([workload("A"), workload("B", batch=True)], terms))
    assert "Cheap is not ranked. It is unknown for “B”: the batch price is unknown." in user.sees()
    user.choose("Contract of the case", "Cheap")
    assert "The case cannot be made yet." in user.sees()
    (told,) = user.answering(lambda: user.menu("File", "Export", "Workbook…"), "OK")
    assert "“B” cannot be priced on “Cheap”" in told


def test_a_large_grid_is_paged_and_can_fill_the_page(propose):
    user = propose(large_plan(12, 7))
    assert "Contracts 1 to 5 of 7" in user.sees()
    user.click("Dearer contracts")
    assert "7. Contract" in user.sees()
    small = user.find("Grid").height()
    user.click("Show all")
    assert user.find("Grid").height() > 2 * small and "Cumulative cash" not in user.sees()
    user.click("Show charts")
    assert user.find("Grid").height() == small


def test_a_grid_too_large_to_be_instant_says_that_it_is_being_priced(propose):
    user, seen = propose(large_plan(30, 7)), []
    user.window.document.announced.connect(lambda _: seen.append(user.sees()))
    user.type("One-off cost", "5k")
    assert ["Pricing the grid…" in one for one in seen] == [True, False]


@pytest.mark.parametrize("size", [(1280, 690), (1920, 1080)])
def test_everything_fits_and_has_a_name(propose, three_workloads, size):
    user = propose(three_workloads, size)
    QApplication.processEvents()
    page = user.window.page
    assert user.window.size().toTuple() == size
    assert page.minimumSizeHint().height() <= page.height()
    assert not user.find("Grid").verticalScrollBar().maximum()
    for widget in filter(QWidget.isVisible, page.findChildren(QWidget)):
        assert page.rect().contains(
            QRect(widget.mapTo(page, widget.rect().topLeft()), widget.size())
        )
        if isinstance(widget, QLineEdit | QComboBox | QAbstractButton):
            assert widget.accessibleName() or widget.text()
    for view in page.findChildren(ChartView):
        assert len(list(view.chart_painter().placed_labels())) == len(view.chart.labels)


@pytest.mark.parametrize(
    ("entry", "name", "start"),
    [
        ("Memo as PDF…", "out.pdf", b"%PDF"),
        ("Memo as Markdown…", "out.md", b"# Prompt caching proposal"),
        ("Workbook…", "out.xlsx", b"PK"),
        ("What matters chart as PNG…", "out.png", b"\x89PNG"),
    ],
)
def test_each_export_from_the_window(propose, document_qa, tmp_path, entry, name, start):
    user = propose(document_qa)
    user.answering(lambda: user.menu("File", "Export", entry), tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    assert f"Exported {name}" in user.sees()
