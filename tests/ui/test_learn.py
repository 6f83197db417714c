from PySide6.QtWidgets import QLabel, QSlider

from cacheworth.ui.present.stage import Stage
from tests.ui.user import User


def presenting(user):
    user.press("F5")
    return User(user.qtbot, user.window.findChild(Stage))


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
