"""Presents the lesson from the Learn page, and the plan's meeting from any other."""

# A meeting does not wait for the lesson to load.
__lazy_modules__ = ["cacheworth.ui.pages.learn.lesson", "cacheworth.ui.pages.learn.page"]

from collections.abc import Callable

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from cacheworth.report.text import Tone
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.learn.lesson import KEYS as LESSON_KEYS
from cacheworth.ui.pages.learn.lesson import LessonView
from cacheworth.ui.pages.learn.page import LearnPage
from cacheworth.ui.pages.page import Page
from cacheworth.ui.present.meeting import KEYS, MeetingShow
from cacheworth.ui.present.stage import Stage

_MEETING_ZOOM = 1.3
_LESSON_ZOOM = 1.2


def present(window: QWidget, page: Page, save: Callable[[], object]) -> Stage:
    stage = _meeting(window, page, save) if page.shows_the_plan else _lesson(window, page)
    stage.open_on_screen_of(window)
    return stage


def _meeting(window: QWidget, page: Page, save: Callable[[], object]) -> Stage:
    show = MeetingShow(page.document, save)
    stage = Stage(
        window,
        show,
        show.step,
        _MEETING_ZOOM,
        show.small_print,
        keys=KEYS,
        take_key=show.take_key,
        leave=show.leave,
    )
    stage.closed.connect(show.risk_finder.cancel)
    for keys, action in (
        ("Ctrl+Z", show.room.undo),
        ("Ctrl+Shift+Z", show.room.redo),
        ("Ctrl+S", save),
    ):
        QShortcut(QKeySequence(keys), stage, action)
    return stage


def _lesson(window: QWidget, page: Page) -> Stage:
    assert isinstance(page, LearnPage)
    small_print = Text("Example rates are not a price quote", 11, Tone.MUTED)
    view = LessonView(page.tutor)
    return Stage(window, view, page.tutor.walk, _LESSON_ZOOM, small_print, keys=LESSON_KEYS)
