import datetime
import shutil
import subprocess

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QSlider

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.export.memo.compose import compose_memo
from cacheworth.report.charts.risks import find_risks
from cacheworth.report.formats import Formats
from cacheworth.report.meeting.slides import STEPS, Meeting
from cacheworth.report.text import plain
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.present.stage import Stage
from tests.benchmarks.timing import company
from tests.ui.user import User

FIVE = load_plan(example_path("five-features"))


def presenting(user, steps=0):
    user.press("F5")
    room = User(user.qtbot, user.window.findChild(Stage))
    for _ in range(steps):
        room.press("PgDown")
    return room


def type_in(room, text):
    """Each key goes wherever the focus is, as a person's would."""
    room.focus()
    for key in (*text, Qt.Key.Key_Return):
        room.qtbot.keyClick(QApplication.focusWidget(), key)
    room.window.setFocus()


def test_a_clicker_walks_from_today_s_bill_to_a_saved_decision(open_window, tmp_path):
    path = shutil.copy(example_path("five-features"), tmp_path / "plan.toml")
    user = open_window(FIVE)
    user.window.files.open(path)
    room = presenting(user)
    assert room.window.isFullScreen()
    for expected in (
        "Today’s bill is $113,065 a month",
        "90% off a read is 4.8% added to the bill",
        "below a 21.7% hit rate",
        "would save $6,464 a month",
        "−$104,144",
        "“Mixed” pays back in 2.9 months",
        "The decision flips at",
        "Switch off the cache of “Contract review”",
    ):
        assert expected in room.sees()
        assert sum(slider.isVisible() for slider in room.window.findChildren(QSlider)) == 5
        room.press("PgDown")
    room.press("Return")
    type_in(room, "Platform team")
    decided = f"Decided on {datetime.date.today()}: go ahead with “Mixed”."
    assert decided in room.sees()
    room.press("Ctrl+S")
    memo = compose_memo(load_plan(path), Formats())
    assert plain(memo.decision) == f"{decided} The owner is Platform team."
    room.press("Esc")
    user.qtbot.waitUntil(lambda: user.window.findChild(Stage) is None)


def test_a_bad_date_is_explained_and_records_nothing(user):
    room = presenting(user, 7)
    room.type("Date", "5/1/27")
    assert "year, month and day" in room.sees()
    assert user.document.plan.decision is None


def test_a_typed_what_if_shows_its_effect_and_is_dropped(user, document_qa):
    room = presenting(user, 2)
    type_in(room, "50")
    assert "Caching saves $2,334 a month" in room.sees()
    assert "The bill rises $1,734 a month" in room.sees()
    assert user.document.plan == document_qa
    room.press("Esc")
    assert "Caching saves $4,069 a month" in room.sees()


def test_a_dragged_what_if_leaves_a_ghost_and_is_kept_as_one_undo_step(user, document_qa):
    room = presenting(user, 2)
    view = room.find("Break-even chart", ChartView)
    before = [line.points for line in view.chart.lines if line.style == "solid"]
    room.slide("Output share", 0.3, 0.5)
    assert [line.points for line in view.chart.lines if line.style == "ghost"] == before
    room.press("K")
    kept = user.document.evaluation
    assert kept.name.startswith("After the fix: Output share") and kept.scenario.work is None
    assert (kept.resolved.hit_rate, round(kept.resolved.output_share, 1)) == (0.71, 0.5)
    assert kept.plan.workloads == document_qa.workloads
    room.press("Ctrl+Z")
    assert user.document.plan == document_qa


def test_scenarios_are_laid_over_one_another(open_window):
    room = presenting(open_window(FIVE), 2)
    room.press("O")
    assert "Fix two prompts 13.4%" in room.sees() and "Mixed 8.4%" in room.sees()
    room.press("Right")
    assert "Move all to Y" in room.find("Ceiling chart", ChartView).accessibleDescription()
    room.press("Down")
    room.press("W")
    assert room.window.parent().document.focus == ("Fix two prompts", "Coding agent")


@pytest.mark.parametrize("name", [*EXAMPLES, None])
def test_every_step_of_any_plan_has_its_sentence(name):
    plan = load_plan(example_path(name)) if name else starter_plan()
    for scenario in (None, *(each.name for each in plan.scenarios)):
        meeting = Meeting(Evaluation.of(plan, Focus.of(plan, scenario)), Formats(), overlaid=True)
        assert all(plain(make(meeting).headline).endswith(".") for make in STEPS.values())


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler reads the slides back")
def test_the_walk_exports_as_16_by_9_slides(command, tmp_path):
    path = tmp_path / "meeting.pdf"
    assert command("export", "five-features", path, "--slides")[0] == 0
    info, text = (
        subprocess.run(words, capture_output=True, encoding="utf-8").stdout
        for words in (["pdfinfo", path], ["pdftotext", path, "-"])
    )
    assert "960 x 540" in info and text.count("\f") == len(STEPS)
    assert all(figure in text for figure in ("$113,065", "$138,058", "−$76,637", "2.9 months"))


def test_a_what_if_moves_the_rival_that_assumes_the_same(open_window):
    room = presenting(open_window(FIVE), 4)
    room.choose("Workload", "Support")
    type_in(room, "50")
    # Both lose 35 points of hits on 8,000 tokens, at $3.45 a million: $104,328 in a year.
    assert "Do “Mixed”" in room.sees() and "$33,730" in room.sees() and "−$37,774" in room.sees()
    assert "This also moves “Fix two prompts”" in room.sees()


def test_a_what_if_on_a_workload_that_the_scenario_leaves_alone_moves_today(open_window):
    room = presenting(open_window(FIVE), 4)
    room.choose("Workload", "Coding agent")
    type_in(room, "50")
    assert "First year: $138,058, was $138,058" in room.sees()


def test_rows_and_arrow_keys_follow_the_options_once_they_are_ranked(open_window):
    user = open_window(FIVE)
    room = presenting(user, 4)
    type_in(room, "50")
    room.press("K")
    table = room.find("Figures")
    assert plain(table.table.rows[-1][3]) == "a what-if"
    for row, name in enumerate((None, "Mixed", "Fix two prompts", "Move all to Y")):
        room.press("Down")
        assert (user.document.focus.scenario, table.currentIndex().row()) == (name, row)
    room.drag(table, table.visualRect(table.model().index(1, 0)).center())
    assert user.document.focus.scenario == "Mixed"


def test_the_overlay_key_works_from_any_step_and_colours_stay(open_window):
    room = presenting(open_window(FIVE), 5)
    room.press("O")

    def colour(title):
        labels = room.find(f"{title} chart", ChartView).chart.labels
        return next(label.tone for label in labels if label.text.startswith("Fix two"))

    on_break_even = colour("Break-even")
    room.press("Right")
    assert colour("Ceiling") is on_break_even


def test_after_recording_the_keys_step_again_and_a_save_is_confirmed(open_window, tmp_path):
    user = open_window(FIVE)
    user.window.files.open(shutil.copy(example_path("five-features"), tmp_path / "plan.toml"))
    room = presenting(user, 7)
    room.type("Owner", "Platform team")
    room.press("Ctrl+S")
    assert "Saved plan.toml" in room.sees()
    room.press("Left")
    assert "Mixed: first-year net, on suggested ranges" in room.find("What matters chart").chart.x
    room.press("Esc")
    user.click("Propose")
    assert "go ahead with “Mixed”. The owner is Platform team." in user.sees()


def test_a_large_plan_s_risks_arrive_without_holding_the_window(open_window):
    plan = company(workloads=10, scenarios=2)
    user = open_window(plan)
    appraisal = Appraisal.of(plan)
    expected = find_risks(appraisal, appraisal.options[-1], Formats())
    room = presenting(user, 6)
    assert "Working out what matters most…" in room.sees()
    room.qtbot.waitUntil(lambda: "Working out" not in room.sees(), timeout=60_000)
    assert room.find("What matters chart").chart.areas == expected.chart.areas
    room.press("Esc")
    user.click("Propose")
    user.click("What matters")
    assert "Working out what matters most…" in user.sees()
    user.qtbot.waitUntil(lambda: expected.sentence in user.sees(), timeout=60_000)


def test_a_what_if_on_a_cache_that_is_off_says_why_nothing_moves(open_window):
    room = presenting(open_window(FIVE))
    room.choose("Workload", "Tagging")
    type_in(room, "50")
    assert "The bill stays $113,065 a month, because this cache is off." in room.sees()


def test_advice_to_stay_gives_its_reasons_and_needs_a_scenario():
    def decision(plan):
        return STEPS["Decision"](Meeting(Evaluation.of(plan), Formats()))

    dearer = decision(FIVE.but(scenarios=[FIVE.scenario("Premium agent")]))
    assert "“Premium agent”: It costs $8,262 a month more" in plain(dearer.exhibit[-1])
    assert "no scenario to weigh yet" in decision(starter_plan()).headline
