import itertools
import random
import re

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSlider

from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.report.text import plain
from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.charts.view import ChartView
from tests.plans import contract, plan_of, workload

LEFT = Qt.MouseButton.LeftButton


def test_it_opens_on_the_worked_example(user):
    seen = user.sees()
    assert "Caching saves $4,069 a month, 13.4% of the bill." in seen
    assert all(bill in seen for bill in ("$30,316", "$31,781", "$26,247", "17.4% lower"))
    assert not re.search(r"\bgain|loss to stop|company", seen, re.IGNORECASE)
    user.click("Day")
    assert "saves $136 a day" in user.sees()


def row_of(user, table, name):
    rows = user.find(table).table.rows
    return next([plain(cell) for cell in row[1:]] for row in rows if plain(row[0]) == name)


@pytest.mark.parametrize(
    ("name", "token_hit_rate", "figures"),
    [
        ("As shipped", "1.1%", ["$1,059", "4.8% higher", "$3.18"]),
        ("After the fix", "20.4%", ["$875", "13.4% lower", "17.4% lower", "$2.51"]),
        ("Perfect cache", "28.7%", ["$795", "21.3% lower", "24.9% lower", "$2.23"]),
    ],
)
def test_the_scenarios_of_document_qa(user, name, token_hit_rate, figures):
    user.click("Day")
    user.choose("Scenario", name.replace("shipped", "shipped (Today)"))
    assert row_of(user, "The three bills", name) == figures
    assert f"{token_hit_rate} of all input" in user.sees()
    shares = [user.find(f"{label} share value").text() for label in ("Prefix", "Output")]
    assert shares == ["28.7%", "17.5%"]


def test_eighty_percent_reuse(open_window, eighty_percent):
    user = open_window(eighty_percent)
    assert row_of(user, "The three bills", "No caching") == ["$4.00", "", "", "$2.00"]
    with_caching = ["$2.61", "34.75% lower", "34.75% lower", "$0.61"]
    assert row_of(user, "The three bills", "With caching") == with_caching
    user.choose("Scenario", "Longer answers")
    longer = ["$4.61", "23.17% lower", "15.25% higher", "$0.61"]
    assert row_of(user, "The three bills", "Longer answers") == longer
    assert "not all by caching" in user.sees()


def test_three_workloads_on_each_contract(open_window, three_workloads):
    names = [workload.name for workload in three_workloads.workloads]
    user = open_window(three_workloads.but(scenarios=(), opens_first=None))
    for terms, writes, bills, total in [
        ("Contract X", False, ["$30,316", "$37,476", "$15,300"], "$83,092"),
        ("Contract X", True, ["$26,247", "$11,826", "$15,300"], "$53,373"),
        ("Contract Y", False, ["$25,263", "$31,230", "$12,750"], "$69,243"),
        ("Contract Y", True, ["$23,138", "$18,855", "$12,750"], "$54,743"),
    ]:
        for name, bill in zip(names, bills, strict=True):
            user.choose("Workload", name)
            user.choose("Contract", terms)
            user.choose("A request writes", "The prefix" if writes else "Nothing (cache off)")
            assert row_of(user, "The three bills", three_workloads.today)[0] == bill
        assert f"3 workloads: {total} a month" in user.sees()


def test_the_totals_of_five_features_do_not_depend_on_the_open_workload(open_window):
    user = open_window(load_plan(example_path("five-features")))
    assert "Caching loses $1,465 a month" in user.sees()
    assert "$113,065 a month" in user.sees() and "less than no cache" in user.sees()
    user.choose("Workload", "Contract review")
    assert "Caching loses $875 a month" in user.sees()
    for scenario, total in {
        "Fix two prompts": "$104,054",
        "Move all to Y": "$113,778",
        "Mixed": "$95,845",
        "Premium agent": "$121,327",
        "Perfect caches": "$83,774",
    }.items():
        user.choose("Scenario", scenario)
        for name in ("Tagging", "Support"):
            user.choose("Workload", name)
            assert f"5 workloads: {total} a month" in user.sees()


def test_a_new_lifetime_shows_the_bounds_of_its_hit_rate(user, document_qa):
    user.choose("Lifetime", "1h")
    assert "The converted hit rate is 71.0% to 100.0%. The lower end is priced." in user.sees()
    assert "Caching saves an estimated $2,507 to $6,464 a month." in user.sees()
    user.choose("Lifetime", "5m")
    assert user.document.plan == document_qa


def test_a_rate_above_what_the_layout_allows_is_a_what_if(user):
    user.choose("Scenario", "As shipped (Today)")
    user.type("Hit rate value", "71%")
    assert "Caching saves $4,069 a month" in user.sees()
    assert "allows 4% hits" in user.sees() and "shared parts must come first" in user.sees()
    user.click("Link Hit rate again")
    assert not user.document.unsaved


def test_switching_a_cache_on_asks_for_its_hit_rate(open_window):
    user = open_window(plan_of(workload(h=0, writes="nothing")))
    user.choose("A request writes", "The prefix")
    assert "unknown until you give a hit rate" in user.sees()
    assert user.find("Hit rate value").text() == ""
    assert row_of(user, "The three bills", "S") == ["unknown"] * 4
    user.type("Hit rate value", "71")
    assert "Caching saves $4,069 a month" in user.sees()


@pytest.mark.parametrize(
    ("minimum", "answer"), [(1900, "saves $4,069"), (1901, "nothing to cache")]
)
def test_an_unknown_minimum_is_asked_for_before_any_saving(open_window, minimum, answer):
    user = open_window(plan_of(workload(), contract(minimum_prefix_tokens=None)))
    assert "unknown until you give the model’s minimum prefix" in user.sees()
    assert not re.search("saves|lower|13.4%|21.3%", user.sees())
    user.type("Minimum prefix", str(minimum))
    assert answer in user.sees()


def test_an_estimate_is_labelled_and_links_again(open_window):
    plan = plan_of(workload(h="traffic", requests_per_day=500)).but(opens_first=None)
    user = open_window(plan)
    estimate = user.find("Hit rate value").text()
    assert "Caching saves an estimated" in user.sees()
    user.type("Hit rate value", "71")
    assert "an estimated" not in user.sees()
    user.click("Link Hit rate again")
    assert user.find("Hit rate value").text() == estimate


def test_a_measured_rate_that_is_moved_is_no_longer_called_measured(open_window):
    user = open_window(plan_of(workload(measured_from="a log")).but(opens_first=None))
    user.type("Hit rate value", "50")
    user.click("Link Hit rate again")
    assert "Caching saves $4,069 a month" in user.sees()


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        ({"Hit rate value": "50%"}, ["saves $2,334 a month"]),
        ({"Wanted saving": "15%"}, ["76.8% hit rate"]),
        ({"Wanted saving": "30"}, ["above the ceiling", "64.2% prefix", "40.4% with a perfect"]),
        ({"Write multiplier value": "1x"}, ["15.1% of the bill", "never loses"]),
        ({"Read discount value": "95%"}, ["14.3% of the bill"]),
        (
            {"Write multiplier value": "2", "Wanted saving": "13.4"},
            ["Break-even 52.6%", "82.4% hit"],
        ),
        ({"Requests a day": "84k"}, ["saves $8,137 a month"]),
    ],
)
def test_questions_answered_by_typing(user, typed, answers):
    for name, text in typed.items():
        user.type(name, text)
    assert [answer for answer in answers if answer not in user.sees()] == []


def test_where_the_ninety_percent_went(user):
    user.click("Discount to bill")
    for step in ("90% off a read", "25.8% off input", "21.3% off the bill", "13.4% saved"):
        assert step in user.sees()


def test_writing_the_whole_prompt(user):
    user.choose("A request writes", "The whole prompt")
    assert all(text in user.sees() for text in ("Break-even 75.7%", "Ceiling 6.6%", "adding 1.3%"))
    user.type("Hit rate value", "0")
    assert "adding 20.6%" in user.sees()


def test_a_drag_is_one_undo_step_and_axes_refit_after_it(user, document_qa):
    chart = user.find("Break-even chart", ChartView)
    axis = chart.chart.y
    slider = user.slide("Prefix share", 0.4, 0.6, 0.8, 1, release=False)
    assert (user.document.evaluation.resolved.prefix_share, chart.chart.y) == (1, axis)
    user.qtbot.mouseRelease(slider, LEFT)
    assert chart.chart.y.high > 0.74
    user.press("Ctrl+Z")
    assert user.document.plan == document_qa
    user.press("Ctrl+Shift+Z")
    assert user.document.evaluation.resolved.prefix_share == 1


def test_the_point_on_the_chart_drags_the_hit_rate(user):
    chart = user.find("Break-even chart", ChartView)
    target = QPoint(*map(round, chart.chart_painter().pixel((0.5, 0))))
    user.drag(chart, chart.handle_position().toPoint(), target)
    assert "saves $2,334 a month" in user.sees()


def test_every_slider_works_from_the_keyboard(user):
    for which in SLIDERS:
        before = user.document.evaluation.resolved.value(which)
        user.qtbot.keyClick(user.find(which.label, QSlider), Qt.Key.Key_Right)
        step = 0.05 if which is Input.WRITE_MULTIPLIER else 0.01
        assert user.document.evaluation.resolved.value(which) == pytest.approx(
            before + step, abs=0.0005
        )


def test_a_rounded_figure_is_never_written_back(open_window, eighty_percent):
    user = open_window(eighty_percent)
    field = user.find("Hit rate value")
    field.setFocus()
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.slide("Hit rate", 0.86)
    assert user.document.plan == eighty_percent
    assert "34.75% of the bill" in user.sees()


def test_a_bad_value_is_explained_and_changes_nothing(user, document_qa):
    user.type("Hit rate value", "140%")
    assert "Hit rate must be from 0% to 100%" in user.sees()
    assert user.document.plan == document_qa


def test_a_derived_value_is_marked_edited_and_links_again(user, document_qa):
    user.type("Prefix share value", "50")
    assert "from parts" not in user.sees()
    user.click("Link Prefix share again")
    assert user.document.plan == document_qa
    user.type("Hit rate value", "10")
    user.menu("Edit", "Reset to saved")
    assert not user.document.unsaved


def test_a_german_locale_shows_and_takes_its_own_marks(open_window, document_qa):
    QLocale.setDefault(QLocale("de_DE"))
    user = open_window(document_qa)
    assert user.find("Requests a day").text() == "42.000"
    user.type("Write multiplier value", "1,5")
    assert "Break-even 35,7%" in user.sees()


def test_copying_the_summary_and_a_chart(user):
    user.press("Ctrl+Shift+C")
    assert "The invoice falls $5,534 a month." in QGuiApplication.clipboard().text()
    user.menu("Edit", "Copy chart", "Ceiling")
    assert QGuiApplication.clipboard().image().width() == 1920
    QGuiApplication.clipboard().clear()


@pytest.mark.parametrize("tab", ["Ceiling", "Contracts", "Discount to bill"])
def test_labels_never_collide_and_the_main_ones_always_show(user, tab):
    chance = random.Random(tab)
    user.click(tab)
    for _ in range(60):
        user.slide(chance.choice(SLIDERS).label, chance.choice([0, 1, chance.random()]))
        for view in filter(ChartView.isVisible, user.window.findChildren(ChartView)):
            boxes = view.label_boxes()
            assert len(boxes) >= min(len(view.chart.labels), 3)
            assert not any(a.overlaps(b) for a, b in itertools.combinations(boxes, 2))
