import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QSlider, QWidget

from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.present.stage import Stage
from tests.plans import contract, lifetime, plan_of, workload
from tests.ui.test_look import faults_of
from tests.ui.user import User

CLICKS = 30


def presenting(user):
    user.press("F5")
    return User(user.qtbot, user.window.findChild(Stage))


def faults_in_a_whole_lesson(room):
    room.window.showNormal()
    room.window.resize(1280, 720)
    faults = []
    for click in range(CLICKS):
        room.press("PgDown" if click % 3 else "A")
        room.sees()
        for widget in filter(QWidget.isVisible, room.window.findChildren(QWidget)):
            faults.extend(faults_of(widget))
            if isinstance(widget, ChartView) and len(widget.label_boxes()) < len(
                widget.chart.labels
            ):
                faults.append(f"a label is dropped after {click + 1} clicks")
    return faults


def test_a_guess_is_answered_with_a_reason_that_fits_it(user):
    user.click("Learn")
    user.click("2")
    assert "21.3%" not in user.sees()
    user.click("90%")
    user.slide("Read discount", 0.2, 1)
    assert "23.7% of the bill" in user.sees()
    user.click("Show the answer")
    for words in ("You said: 90%", "In fact: 21.3%", "That is the discount on reads"):
        assert words in user.sees()
    user.click("2")
    user.click("21.3%")
    user.click("Show the answer")
    assert "You were right: 21.3%" in user.sees() and "That is the discount" not in user.sees()


def test_dragging_the_lifetime_turns_misses_into_hits(user):
    user.click("Learn")
    user.click("5")
    user.click("7 of 8")

    def hits():
        return [dot.style for dot in user.window.page.findChild(ChartView).chart.dots].count("hit")

    assert hits() == 0
    for expected in (1, 2, 4, 5):
        user.press("+")
        assert hits() == expected
    assert user.find("Lifetime", QSlider).accessibleDescription().startswith("5 minutes. 5 of 8")
    user.slide("Lifetime", 0.5, 1)
    assert hits() == 7


def test_the_keyboard_alone_takes_the_lesson(user):
    user.click("Learn")
    user.find("The prompt’s start").setFocus()
    for _ in range(CLICKS // 3):
        user.press("Return")
        slider = QApplication.focusWidget()
        before = slider.accessibleDescription()
        user.press("Right")
        assert isinstance(slider, QSlider) and slider.accessibleDescription() != before
        user.press("Return")
        user.press("Return")
    assert "You guessed 3 of 10 right." in user.sees()
    assert QApplication.focusWidget() is user.find("Save as PDF…")


@pytest.mark.parametrize(
    ("example", "subject"), [("document-qa", "The examples"), ("support-chat", "My plan: Chat")]
)
def test_a_clicker_presents_it_whole_and_the_plan_is_untouched(open_window, example, subject):
    plan = load_plan(example_path(example))
    user = open_window(plan)
    user.click("Learn")
    user.choose("Learn on", subject)
    room = presenting(user)
    assert not faults_in_a_whole_lesson(room)
    assert "of 10 right." in room.sees()
    room.press("PgUp")
    assert "When answers grow" in room.sees()
    room.press("Esc")
    assert "When answers grow" in user.sees()
    assert user.document.plan == plan and not user.document.history.count()


def test_the_longest_wording_fits_a_small_projector(open_window):
    terms = contract(d=0.5, lifetimes=[lifetime(storage=0.001), lifetime(2, "1h", 60)])
    work = workload(9000, h=0.9, writes="prompt", keep_alive_minutes=10, provisional=True)
    user = open_window(plan_of(work, terms).but(currency="CHF"))
    user.click("Learn")
    user.choose("Learn on", "My plan: W")
    assert not faults_in_a_whole_lesson(presenting(user))


def test_the_lesson_follows_an_edit_of_the_plan(user):
    user.click("Learn")
    user.choose("Learn on", "My plan: Document QA")
    user.click("2")
    user.click("Explore")
    user.type("Read discount value", "50")
    user.click("Learn")
    assert "50% off is not 50% saved" in user.sees()
    user.window.files.adopt(load_plan(example_path("support-chat")), None)
    assert "Your plan: “Chat”" in user.sees()


def test_a_name_is_never_read_as_markup(open_window):
    plan = plan_of(workload(h=0.04), hit_rate=0.7)
    scenario = plan.scenarios[0].but(name="<i>*a*{b}", work={"summary": "Mend it"})
    user = open_window(plan.but(scenarios=[scenario], opens_first=None))
    user.click("Learn")
    user.choose("Learn on", "My plan: W")
    user.click("7")
    assert "“&lt;i&gt;*a*{b}”" in user.sees()
    assert "“<i>*a*{b}”" in user.window.page.summary()


def test_the_last_page_is_copied_and_saved_on_one_sheet(user, tmp_path):
    user.click("Learn")
    user.click("2")
    user.press("2")
    user.click("Summary")
    user.click("Copy")
    copied = QGuiApplication.clipboard().text()
    assert "You guessed 0 of 1 right." in copied and "74.3%" in copied
    assert "1. Find the ceiling first: here 90% off saves 21.3% at most." in copied
    path = tmp_path / "lesson.pdf"
    user.answering(lambda: user.click("Save as PDF…"), path)
    assert path.read_bytes().count(b"/Type /Page\n") == 1
    user.click("Start again")
    user.click("Summary")
    assert "You guessed" not in user.sees()
