"""Our `QSlider` goes straight to the pointer, and reports whole gestures."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QSlider

from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of, sized
from cacheworth.ui.controls.surface import Surface

_STEPS_PER_UNIT = 1000
_DRAG_STEPS = 5
_HANDLE_RADIUS = 7.5


class Slider(QSlider):
    """`moved` fires only for a person's moves, so a shown value is never written back."""

    moved = Signal(float)
    held = Signal(bool)

    def __init__(self, name: str, low: float, high: float, key_step: float) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._mark: float | None = None
        self._grab_offset, self._surface = 0.0, Surface(self)
        self.setAccessibleName(name)
        self.show_range(low, high)
        self.setSingleStep(round(key_step * _STEPS_PER_UNIT))
        self.setPageStep(10 * self.singleStep())
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.valueChanged.connect(lambda steps: self.moved.emit(steps / _STEPS_PER_UNIT))
        self.sliderPressed.connect(lambda: self.held.emit(True))
        self.sliderReleased.connect(lambda: self.held.emit(False))
        sized(self, height=22)

    def show_range(self, low: float, high: float) -> None:
        self.blockSignals(True)
        self.setRange(round(low * _STEPS_PER_UNIT), round(high * _STEPS_PER_UNIT))
        self.blockSignals(False)

    def show_value(self, value: float, mark: float | None = None) -> None:
        """`mark` is a tick on the track, such as break-even."""
        self.blockSignals(True)
        self.setValue(round(value * _STEPS_PER_UNIT))
        self.blockSignals(False)
        if mark != self._mark:
            self._mark = mark
            self.update()

    def _inset(self) -> float:
        return (_HANDLE_RADIUS + 3) * scale_of(self)

    def _x_of(self, steps: float) -> float:
        along = (steps - self.minimum()) / (self.maximum() - self.minimum())
        return self._inset() + along * (self.width() - 2 * self._inset())

    def _drag_to(self, x: float) -> None:
        along = (x - self._inset()) / (self.width() - 2 * self._inset())
        steps = self.minimum() + along * (self.maximum() - self.minimum())
        snap = max(_DRAG_STEPS, self.singleStep() // 5)
        self.setValue(round(steps / snap) * snap)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        self.setSliderDown(True)
        offset = event.position().x() - self._x_of(self.value())
        # Taking hold of the handle changes nothing until it moves.
        self._grab_offset = offset if abs(offset) <= self._inset() else 0
        if abs(offset) > self._inset():
            self._drag_to(event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown() and event.buttons() & Qt.MouseButton.LeftButton:
            self._drag_to(event.position().x() - self._grab_offset)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        arrows = (key.Key_Left, key.Key_Right, key.Key_Up, key.Key_Down)
        if event.key() in (*arrows, key.Key_PageUp, key.Key_PageDown):
            self.setSliderDown(True)
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and not QApplication.mouseButtons():
            self.setSliderDown(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setSliderDown(False)
        super().focusOutEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, scale = theme.colours, scale_of(self)
        tone = Tone.ACCENT if self.isEnabled() else Tone.MUTED
        x, y, half = self._x_of(self.value()), self.height() / 2, 2 * scale
        with QPainter(self) as painter:
            self._surface.clear(painter, self)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for width, colour in ((self.width(), QColor(colours.border)), (x, colours.of(tone))):
                painter.setBrush(colour)
                painter.drawRoundedRect(QRectF(0, y - half, width, 2 * half), half, half)
            if self._mark is not None:
                left = self._x_of(self._mark * _STEPS_PER_UNIT) - scale
                painter.fillRect(
                    QRectF(left, y - 8 * scale, 2 * scale, 16 * scale), colours.of(Tone.BAD)
                )
            if self.hasFocus():
                painter.setBrush(colours.of(tone, 0.25))
                painter.drawEllipse(QPointF(x, y), self._inset(), self._inset())
            painter.setPen(QPen(colours.of(tone), 2 * scale))
            painter.setBrush(QColor(colours.card))
            radius = (_HANDLE_RADIUS - 0.5) * scale
            painter.drawEllipse(QPointF(x, y), radius, radius)
