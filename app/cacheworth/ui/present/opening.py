"""Presents the lesson from the Learn page, and the plan's scenarios from any other."""

from functools import partial

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from cacheworth.report.text import Tone
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.page import Page
from cacheworth.ui.present.scenarios import ScenarioShow
from cacheworth.ui.present.stage import Stage

_SCENARIO_ZOOM = 1.4
_LESSON_ZOOM = 1.2


def present(window: QWidget, page: Page) -> Stage:
    stage = _scenarios(window, page) if page.shows_the_plan else _lesson(window, page)
    stage.open_on_screen_of(window)
    return stage


def _scenarios(window: QWidget, page: Page) -> Stage:
    show = ScenarioShow(page.document)
    stage = Stage(window, show, show.step, _SCENARIO_ZOOM, show.small_print)
    QShortcut(QKeySequence("Ctrl+Z"), stage, page.document.undo)
    QShortcut(QKeySequence("Ctrl+Shift+Z"), stage, page.document.redo)
    return stage


def _lesson(window: QWidget, page: Page) -> Stage:
    from cacheworth.ui.pages.learn.lesson import LessonView
    from cacheworth.ui.pages.learn.page import LearnPage

    assert isinstance(page, LearnPage)
    tutor = page.tutor

    def step(direction: int) -> None:
        tutor.forward() if direction > 0 else tutor.back()

    stage = Stage(
        window,
        LessonView(tutor),
        step,
        _LESSON_ZOOM,
        Text("The keys 1, 2 and 3 guess", 11, Tone.MUTED),
    )
    for number in (1, 2, 3):
        QShortcut(QKeySequence(str(number)), stage, partial(tutor.take_guess, number))
    return stage
