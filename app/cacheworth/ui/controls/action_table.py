"""Gives each row of a table one action, which its last cell names."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent

from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.table import TableView


class ActionTable(TableView):
    """A click on a row's last cell acts on that row, and so do Enter and a double click."""

    def __init__(self, name: str, act: Callable[[int], object], *, sortable: bool = True) -> None:
        super().__init__(name, 25, 13, select="rows", scrolls=True, sortable=sortable)
        self.setMouseTracking(True)
        self.opened.connect(lambda row, _: attempt(self, lambda: act(row)))

    def _on_action(self, event: QMouseEvent) -> bool:
        return self.indexAt(event.position().toPoint()).column() == len(self.table.header) - 1

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, on_action = Qt.CursorShape, self._on_action(event)
        self.viewport().setCursor(shapes.PointingHandCursor if on_action else shapes.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._on_action(event):
            self._open(self.indexAt(event.position().toPoint()))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click has acted already.
        if not self._on_action(event):
            super().mouseDoubleClickEvent(event)
