"""The full-screen window, driven by arrow keys or a clicker."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from cacheworth.report.text import Tone
from cacheworth.ui import scaling
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import column, row
from cacheworth.ui.controls.text import Text

_KEY = Qt.Key
_STEPS = {
    _KEY.Key_Left: -1,
    _KEY.Key_Up: -1,
    _KEY.Key_Right: 1,
    _KEY.Key_Down: 1,
    _KEY.Key_Space: 1,
}


class Stage(QWidget):
    closed = Signal()

    def __init__(
        self,
        window: QWidget,
        content: QWidget,
        step: Callable[[int], None],
        zoom: float,
        small_print: Text,
    ) -> None:
        """`zoom` is how much larger type is than on a page of the same size."""
        super().__init__(window, Qt.WindowType.Window)
        self._step, self._zoom = step, zoom
        self.setWindowTitle("Present – Cacheworth")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumSize(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        keys = Text("Arrow keys step", 11, Tone.MUTED)
        foot = row(
            (small_print, 1),
            keys,
            button("Escape leaves", self.close, "link"),
            margins=(20, 0, 18, 4),
        )
        self.setLayout(column((content, 1), foot, gap=0))
        # A clicker sends Page Up and Page Down, which must step whatever has the focus.
        for key, direction in (("PgUp", -1), ("PgDown", 1)):
            QShortcut(QKeySequence(key), self, lambda direction=direction: step(direction))
        for leave in ("Esc", "F5"):
            QShortcut(QKeySequence(leave), self, self.close)

    def open_on_screen_of(self, window: QWidget) -> None:
        self.setScreen(window.screen())
        self.setGeometry(window.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self.setFocus()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        room = min(self.width() / scaling.WIDTH, self.height() / scaling.HEIGHT)
        scaling.restyle(self, round(room * self._zoom, 2))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if direction := _STEPS.get(_KEY(event.key())):
            self._step(direction)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Once a value is typed, the arrow keys go back to stepping.
        if event.key() in (_KEY.Key_Return, _KEY.Key_Enter):
            self.setFocus()
