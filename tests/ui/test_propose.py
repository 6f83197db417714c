import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from cacheworth.report.text import plain
from cacheworth.ui.controls.table import TableView
from tests.plans import workload
from tests.proposal_plans import company, example, large_plan, scenario
from tests.ui.user import LEFT


@pytest.fixture
def propose(open_window):
    def open_on_propose(plan, **options):
        user = open_window(example(plan) if isinstance(plan, str) else plan, **options)
        user.click("Propose")
        return user

    return open_on_propose


def click_cell(user, table_name, row, column):
    table = user.find(table_name, TableView)
    place = table.visualRect(table.model().index(row, column)).center()
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=place)
    return table


def missing(user, figures):
    seen = user.sees()
    return [figure for figure in figures.split("|") if figure not in seen]


def test_five_features_leads_with_the_recommendation_whatever_is_open(propose):
    user = propose("five-features")
    worked = "Do “Mixed”|$113,065|$104,054|$7,546|$66,554|3.2 months|−$76,637|$95,845|$138,058|$875"
    assert not missing(user, f"{worked}|until “Mixed” ships|Gain is what|A loss to stop is")
    table = user.find("Options", TableView).table
    for row, name in enumerate(["Fix two prompts", "Move all to Y", "Mixed"], 1):
        assert click_cell(user, "Options", row, 0).table == table
        assert user.document.focus.scenario == name and not missing(user, worked)
    assert not user.document.unsaved


def test_a_scenario_opens_into_its_workloads_and_a_workload_into_explore(propose):
    user = propose("five-features")
    user.qtbot.keyClick(click_cell(user, "Options", 3, 0), Qt.Key.Key_Return)
    assert not missing(user, "Contract X → Contract Y|71.0% → 85.0%|$7,177|$23,138")
    user.qtbot.keyClick(click_cell(user, "Workloads", 2, 0), Qt.Key.Key_Return)
    assert (user.window.pages.current, user.document.focus) == ("Explore", ("Mixed", "Support"))


def test_the_work_is_edited_and_undone(propose):
    user = propose("five-features")
    user.type("One-off cost", "200k")
    assert "Do “Fix two prompts”" in user.sees()
    # The next field still belongs to the scenario that was being edited.
    user.type("Owner", "Platform")
    user.type("Weeks to ship", "6")
    user.type("Traffic growth a month", "2%")
    plan = user.document.plan
    work = plan.scenario("Mixed").work
    assert (work.one_off_cost, work.owner, work.weeks_to_ship) == (200_000, "Platform", 6)
    assert plan.monthly_growth == 0.02
    for _ in range(4):
        user.press("Ctrl+Z")
    assert not user.document.unsaved


def test_bad_work_is_explained_and_changes_nothing(propose):
    user = propose("document-qa")
    user.type("Weeks to ship", "300")
    assert "must be at most 260" in user.sees() and not user.document.unsaved


def test_an_emptied_cost_is_unknown_and_a_what_if_is_never_recommended(propose):
    user = propose("document-qa")
    user.type("One-off cost", "")
    assert "Provisionally, “After the fix” is worth doing if it costs under $48,823." in user.sees()
    user.click("Make it a what-if")
    assert "Switch off the cache of “Document QA”: it loses $1,465 a month." in user.sees()


def test_one_click_switches_a_losing_cache_off_and_keeps_the_case(propose):
    user = propose("five-features")
    user.click("Switch off “Document QA” Today")
    assert not user.document.plan.workload("Document QA").caching
    assert not missing(user, "$111,600|$138,058|$95,845")


def test_options_on_other_workloads_are_combined(propose):
    options = scenario("A", 100, hit_rate=0.9), scenario("B", 100, workload="V", hit_rate=0.8)
    user = propose(company(*options, workloads=[workload(), workload(name="V")]))
    assert "“B” is also worth doing" in user.sees()
    user.click("Combine “A” and “B”")
    assert "Do “A + B”" in user.sees()


def test_a_typed_range_gives_a_spread_and_what_matters_gives_the_flip(propose):
    user = propose("document-qa")
    user.click("Ranges")
    user.type("Hit rate low", "25%")
    assert "That includes a first-year loss." in user.sees()
    user.click("What matters")
    assert not missing(user, "The decision flips at 33.8%|At 25%: −$8,768")
    user.type("Hit rate low", "")
    assert not user.document.unsaved


def test_picking_cells_makes_a_mixed_scenario(propose):
    user = propose("three-workloads")
    user.click("Contracts")
    assert not missing(user, "$53,373|$54,743|$83,092 (35.8%)|$69,243|dearer for two workloads")
    assert not user.find("Make a scenario", QAbstractButton).isEnabled()
    table = click_cell(user, "Workloads by contracts", 1, 3)
    # The arrow keys pass over the agent's row without picking it.
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        user.qtbot.keyClick(table, key)
    assert "$47,714 a month, $5,659 less" in user.sees()
    user.click("Make a scenario")
    assert user.document.focus.scenario == "Mixed"
    assert list(map(plain, user.find("Options", TableView).table.rows[1][:2])) == [
        "Mixed",
        "$47,714",
    ]


def test_a_large_grid_is_priced_in_the_background(propose):
    user = propose(large_plan(40, 9, 1))
    user.click("Contracts")
    assert "Pricing the grid" in user.sees()
    user.qtbot.waitUntil(lambda: "wins overall" in user.sees(), timeout=30_000)


def test_a_plan_with_no_scenario_has_every_tab(propose):
    user = propose(company())
    for tab in ("Workloads", "What matters", "Ranges", "Contracts", "Options"):
        user.click(tab)
        assert "no scenario to weigh yet" in user.sees()


@pytest.mark.parametrize(
    ("entry", "name", "start"),
    [
        ("Memo as PDF…", "a.pdf", b"%PDF"),
        ("Memo as Markdown…", "a.md", b"# Prompt caching proposal"),
        ("Workbook…", "a.xlsx", b"PK"),
        ("Slides as PDF…", "a.pdf", b"%PDF"),
        ("Cumulative cash chart as PNG…", "a.png", b"\x89PNG"),
    ],
)
def test_an_export_is_written_while_the_window_answers(propose, tmp_path, entry, name, start):
    user = propose("five-features")
    user.answering(lambda: user.menu("File", "Export", entry), tmp_path / name)
    assert f"Writing {name}" in user.sees()
    user.qtbot.waitUntil(lambda: f"Exported {name}" in user.sees(), timeout=60_000)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_the_summary_of_the_work_is_taken_on_enter(propose):
    user = propose("document-qa")
    field = user.find("What the work is")
    field.setFocus()
    field.selectAll()
    user.qtbot.keyClicks(field, "Move one line.")
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    assert user.document.plan.scenarios[0].work.summary == "Move one line."
    user.press("Ctrl+Z")
    assert field.toPlainText() == "Move the timestamp below the tool schemas."
