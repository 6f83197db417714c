"""Explains bad input beside the control that took it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from cacheworth.errors import InputError
from cacheworth.ui.controls.layout import scale_of
from cacheworth.ui.controls.text import paragraph

_SHOWN_MS = 8000
_MAX_WIDTH = 380


def attempt(source: QWidget, action: Callable[[], object]) -> bool:
    """Runs the action. If it refuses its input, says why beside `source` and returns False."""
    try:
        action()
    except InputError as error:
        complain(source, str(error))
        return False
    clear_complaint(source)
    return True


def complain(source: QWidget, message: str) -> None:
    window = source.window()
    bubble = _bubble_of(window)
    if bubble is None:
        bubble = paragraph()
        bubble.setObjectName("bubble")
        bubble.setParent(window)
        bubble.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        QTimer(bubble, singleShot=True).timeout.connect(bubble.hide)
    bubble.setText(message)
    bubble.ensurePolished()
    scale = scale_of(source)
    wanted = bubble.fontMetrics().horizontalAdvance(message) + round(32 * scale)
    width = min(wanted, round(_MAX_WIDTH * scale), window.width())
    bubble.resize(width, bubble.heightForWidth(width))
    corner = source.mapTo(window, QPoint(0, 0))
    below = corner.y() + source.height() + 3
    fits_below = below + bubble.height() <= window.height()
    bubble.move(
        max(min(corner.x(), window.width() - width - 4), 0),
        below if fits_below else max(corner.y() - bubble.height() - 3, 0),
    )
    bubble.show()
    bubble.raise_()
    for timer in bubble.findChildren(QTimer):
        timer.start(_SHOWN_MS)


def clear_complaint(source: QWidget) -> None:
    if bubble := _bubble_of(source.window()):
        bubble.hide()


def _bubble_of(window: QWidget) -> QLabel | None:
    return window.findChild(QLabel, "bubble", Qt.FindChildOption.FindDirectChildrenOnly)
