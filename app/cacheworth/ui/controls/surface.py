"""A widget that paints its own background spares Qt from repainting all that lies behind it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QDialog, QWidget

from cacheworth.ui import theme

# The style sheet gives these names the colour of a card.
_CARDS = ("card", "bar", "pinned")


class Surface:
    """Use it on a widget that changes in every frame of a drag."""

    def __init__(self, widget: QWidget) -> None:
        widget.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._on_card: bool | None = None

    def clear(self, painter: QPainter, widget: QWidget) -> None:
        if self._on_card is None:
            behind = widget
            while not (behind.objectName() in _CARDS or behind.isWindow()):
                behind = behind.parentWidget() or behind.window()
            self._on_card = behind.objectName() in _CARDS or isinstance(behind, QDialog)
        painter.fillRect(widget.rect(), theme.colours.card if self._on_card else theme.colours.page)
