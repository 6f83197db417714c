from PySide6.QtWidgets import QLabel, QSlider

from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.present.stage import Stage
from tests.ui.user import User


def presenting(user):
    user.press("F5")
    return User(user.qtbot, user.window.findChild(Stage))


def test_present_steps_through_scenarios_and_escape_leaves(user):
    room = presenting(user)
    assert room.window.isFullScreen()
    assert len(room.window.findChildren(QSlider)) == 5
    room.press("Left")
    assert "Caching loses $1,465 a month" in room.sees()
    room.press("PgDown")
    room.press("Right")
    assert "21.3% of the bill" in room.sees()
    room.press("Esc")
    user.qtbot.waitUntil(lambda: user.window.findChild(Stage) is None)


def test_the_previous_curve_stays_as_a_ghost(user):
    room = presenting(user)
    view = room.find("Break-even chart", ChartView)
    before = [line.points for line in view.chart.lines if line.style == "solid"]
    room.slide("Prefix share", 0.5, 0.7)
    assert [line.points for line in view.chart.lines if line.style == "ghost"] == before
    room.press("Right")
    assert user.document.focus.scenario == "Perfect cache"


def test_a_step_takes_a_guess_frees_a_control_and_answers(user):
    user.click("Learn")
    user.click("2")
    assert not user.find("Read discount", QSlider).isEnabled()
    user.click("$90.00")
    user.slide("Read discount", 0.2, 1)
    assert "Caching saves $23.69" in user.sees()
    user.click("Show the answer")
    assert "$21.32" in user.sees() and "Your guess: $90.00" in user.sees()


def test_a_clicker_plays_the_whole_lesson_and_the_plan_is_untouched(user, document_qa):
    user.click("Learn")
    room = presenting(user)
    for _ in range(8 * 3 - 1):
        room.press("PgDown")
        room.sees()
        wrapped = [
            one for one in room.window.findChildren(QLabel) if one.isVisible() and one.wordWrap()
        ]
        assert all(one.heightForWidth(one.width()) <= one.height() for one in wrapped)
    assert "15.25% higher" in room.sees() and room.find("Start again")
    assert user.document.plan == document_qa and not user.document.history.count()
