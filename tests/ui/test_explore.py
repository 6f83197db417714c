import itertools
import random

import pytest
from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QSlider

from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.ui.charts.view import ChartView

LEFT = Qt.MouseButton.LeftButton


def test_it_opens_on_the_worked_example(user):
    seen = user.sees()
    assert "Caching saves $4,069 a month, 13.4% of the bill." in seen
    assert all(bill in seen for bill in ("$30,316", "$31,781", "$26,247", "17.4% lower"))
    user.click("Day")
    assert "saves $136 a day" in user.sees()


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
    assert all(one in user.sees() for one in ("Break-even 75.7%", "Ceiling 6.6%", "adding 1.3%"))
    user.type("Hit rate value", "0")
    assert "adding 20.6%" in user.sees()


def test_a_drag_is_one_undo_step_and_axes_refit_after_it(user, document_qa):
    chart = user.find("Break-even chart", ChartView)
    axis = chart.chart.y
    slider = user.slide("Prefix share", 0.4, 0.6, 0.8, 1, release=False)
    assert (user.document.result.case.prefix_share, chart.chart.y) == (1, axis)
    user.qtbot.mouseRelease(slider, LEFT)
    assert chart.chart.y.high > 0.74
    user.press("Ctrl+Z")
    assert user.document.plan == document_qa
    user.press("Ctrl+Shift+Z")
    assert user.document.result.case.prefix_share == 1


def test_the_point_on_the_chart_drags_the_hit_rate(user):
    chart = user.find("Break-even chart", ChartView)
    target = QPoint(*map(round, chart.chart_painter().pixel((0.5, 0))))
    user.drag(chart, chart.handle_position().toPoint(), target)
    assert "saves $2,334 a month" in user.sees()


def test_every_slider_works_from_the_keyboard(user):
    for which in SLIDERS:
        before = user.document.result.case.value(which)
        user.qtbot.keyClick(user.find(which.label, QSlider), Qt.Key.Key_Right)
        step = 0.05 if which is Input.WRITE_MULTIPLIER else 0.01
        assert user.document.result.case.value(which) == pytest.approx(before + step, abs=0.0005)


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
    user.click("Reset to saved")
    assert not user.document.unsaved


def test_a_german_locale_shows_and_takes_its_own_marks(open_window, document_qa):
    QLocale.setDefault(QLocale("de_DE"))
    user = open_window(document_qa)
    assert user.find("Requests a day").text() == "42.000"
    user.type("Write multiplier value", "1,5")
    assert "Break-even 35,7%" in user.sees()


def test_scenarios_are_duplicated_renamed_compared_and_deleted(user):
    def name_it(dialog):
        dialog.type("Name", "<b>R&D</b>", enter=False)
        dialog.click("OK")

    user.menu("Scenario", "Duplicate")
    user.answering(lambda: user.menu("Scenario", "Rename…"), name_it)
    user.choose("Compare with", "<b>R&D</b>")
    user.choose("Scenario", "Perfect cache")
    assert "Against <b>R&D</b>" in user.sees()
    user.menu("Scenario", "Delete")
    names = [one.name for one in user.document.plan.scenarios]
    assert names == ["As shipped", "After the fix", "<b>R&D</b>"]


def test_copying_the_summary_and_a_chart(user):
    user.press("Ctrl+Shift+C")
    assert "$4,069 is saving, $1,465 a loss stopped" in QGuiApplication.clipboard().text()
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
