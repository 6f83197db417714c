"""The stage fills the screen, and arrow keys or a clicker drive it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QWidget

from cacheworth.report.text import Tone
from cacheworth.ui import scaling
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.fields import NumberField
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
    """It shows a meeting or a lesson in larger type, with its keys named at the foot."""

    closed = Signal()

    def __init__(
        self,
        window: QWidget,
        content: QWidget,
        step: Callable[[int], None],
        zoom: float,
        small_print: Text,
        *,
        keys: str = "Arrow keys step",
        take_key: Callable[[QKeyEvent], bool] = lambda _: False,
        leave: Callable[[], object] | None = None,
    ) -> None:
        """`zoom` enlarges the type. `take_key` sees each key first, and Escape calls `leave`."""
        super().__init__(window, Qt.WindowType.Window)
        self._step, self._zoom, self._take_key = step, zoom, take_key
        self.setWindowTitle("Present – Cacheworth")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumSize(1, 1)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        foot = row(
            (small_print, 1),
            Text(keys, 11, Tone.MUTED),
            button("Escape leaves", self.close, "link"),
            margins=(20, 0, 18, 4),
        )
        self.setLayout(column((content, 1), foot, gap=0))
        # A clicker sends Page Up and Page Down, which must step whatever has the focus.
        for key, direction in (("PgUp", -1), ("PgDown", 1)):
            QShortcut(QKeySequence(key), self, lambda direction=direction: step(direction))
        QShortcut(QKeySequence("Esc"), self, leave or self.close)
        QShortcut(QKeySequence("F5"), self, self.close)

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
        if not self._take_key(event) and (direction := _STEPS.get(_KEY(event.key()))):
            self._step(direction)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        # Once a value is typed, the arrow keys go back to stepping.
        typed = isinstance(self.focusWidget(), NumberField)
        if typed and event.key() in (_KEY.Key_Return, _KEY.Key_Enter):
            self.setFocus()
