"""Makes buttons, tabs, tick boxes and drop-down lists, which show a handler's `InputError`."""

from collections.abc import Callable, Sequence
from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QComboBox,
    QFrame,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
)

from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.fields import commit_typing
from cacheworth.ui.controls.layout import row, scale_of, sized
from cacheworth.ui.controls.text import width_of

Look = Literal["plain", "primary", "link", "icon", "tab", "page", "segment", "choice"]


def literal(text: str) -> str:
    """Keeps an ampersand in a user's name from becoming a mnemonic on a button or menu."""
    return text.replace("&", "&&")


class _Button(QPushButton):
    """Enter presses it, which Qt allows only inside a dialog."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(
    text: str, action: Callable[[], object] | None, look: Look = "plain", name: str = ""
) -> QPushButton:
    """`name` says in words what a symbol does."""
    made = _Button(text)
    made.setProperty("look", look)
    made.setAutoDefault(False)
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    if look != "choice":
        made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
    # Focus marks are for the keyboard; a click leaves none behind.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setAccessibleName(name)
    made.setToolTip(name)
    if action is not None:
        made.clicked.connect(lambda: commit_typing() and attempt(made, action))
    return made


class _TickBox(QCheckBox):
    """The style sheet draws the box, but could draw the tick only from a picture file."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.isChecked():
            scale, middle = scale_of(self), self.height() / 2
            corners = ((4, 0), (7, 3), (12, -3.5))
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(QColor(theme.colours.on_accent), 1.8 * scale))
                painter.drawPolyline([QPointF(x * scale, middle + y * scale) for x, y in corners])


def tick_box(text: str, action: Callable[[bool], object], name: str = "") -> QCheckBox:
    made = _TickBox(text)
    made.setAccessibleName(name)

    def clicked(on: bool) -> None:
        if not attempt(made, lambda: action(on)):
            made.setChecked(not on)

    made.clicked.connect(clicked)
    return made


class Tabs(QFrame):
    """The user chooses one of a few names. Arrow keys move between them."""

    def __init__(
        self, name: str, names: Sequence[str], choose: Callable[[str], object], look: Look = "tab"
    ) -> None:
        super().__init__()
        self._choose, self.current = choose, names[0]
        self.buttons = {text: button(text, None, look) for text in names}
        group = QButtonGroup(self)
        segmented = look == "segment"
        for text, made in self.buttons.items():
            made.setCheckable(True)
            group.addButton(made)
            # It is sized for bold, so that choosing it does not move the others.
            text_width = width_of(text, theme.LEAD if look == "page" else theme.BODY, True)
            sized(made, int(text_width) + (22 if segmented else 6))
        group.buttonClicked.connect(lambda made: self._clicked(made.text()))
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if segmented:
            self.setObjectName("card")
            self.setLayout(row(*self.buttons.values(), gap=0, margins=(2, 2, 2, 2)))
        else:
            self.setLayout(row(*self.buttons.values(), gap=20 if look == "page" else 12))
        self.show_current(self.current)

    def _clicked(self, name: str) -> None:
        was, self.current = self.current, name
        if not (commit_typing() and attempt(self, lambda: self._choose(name))):
            self.show_current(was)

    def show_current(self, name: str) -> None:
        self.current = name
        self.buttons[name].setChecked(True)
        for text, made in self.buttons.items():
            made.setFocusPolicy(Qt.FocusPolicy.TabFocus if text == name else Qt.FocusPolicy.NoFocus)


class Choice(QComboBox):
    """This drop-down list calls `choose` with the index, and only when a person picks."""

    def __init__(self, name: str, choose: Callable[[int], object], width: int = 0) -> None:
        super().__init__()
        self._options: Sequence[str] = ()
        self._shown = 0
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(16)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: self._picked(choose, index))
        sized(self, width)

    def _picked(self, choose: Callable[[int], object], index: int) -> None:
        attempt(self, lambda: choose(index))
        self.setCurrentIndex(self._shown)

    def show_options(self, options: Sequence[str], current: int) -> None:
        if options != self._options:
            self._options = options
            self.clear()
            self.addItems(list(options))
        self._shown = current
        self.setCurrentIndex(current)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 32)
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, option = scale_of(self), QStyleOptionComboBox()
        self.initStyleOption(option)
        room = self.width() - round(32 * scale)
        elided = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room
        )
        option.currentText = elided
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colours.of(Tone.MUTED), 1.5 * scale))
            x, y, arm = self.width() - 14 * scale, self.height() / 2 + 2 * scale, 4 * scale
            painter.drawPolyline(
                [QPointF(x - arm, y - arm), QPointF(x, y), QPointF(x + arm, y - arm)]
            )
