"""This widget shows a chart, and answers the pointer and the keyboard."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.reading import Reading, spoken_figures, spoken_labels
from cacheworth.ui import theme
from cacheworth.ui.charts.hover import Hover
from cacheworth.ui.charts.labels import Box
from cacheworth.ui.charts.look import Look
from cacheworth.ui.charts.plot import ChartPlot
from cacheworth.ui.charts.zoom import Zoom
from cacheworth.ui.controls.layout import scale_of

_GRAB_PIXELS = 16
_DRAG_STEP = 0.005
_LEFT = Qt.MouseButton.LeftButton
_RESTYLED = (QEvent.Type.StyleChange, QEvent.Type.Show, QEvent.Type.DevicePixelRatioChange)


class ChartView(ChartPlot):
    """It sits on a card. When `draggable`, its last dot follows the pointer along the x axis."""

    dragged = Signal(float)
    held = Signal(bool)

    def __init__(self, *, draggable: bool = False, zoom: float = 1) -> None:
        super().__init__()
        self.draggable, self._enlargement = draggable, zoom
        self._grab_offset: float | None = None
        self._hover: Hover | None = None
        self._zoom: Zoom | None = None
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        # A file that is dropped on a chart is for the window.
        self.setAcceptDrops(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)

    def close(self) -> bool:
        """pyqtgraph would destroy the plot here, though a closed widget can be shown again."""
        return QWidget.close(self)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())

    def show_chart(self, chart: Chart, *, hold_axes: bool = False) -> None:
        """Pass `document.held`, so that axes keep still during a drag and refit after it."""
        was = self.chart
        if hold_axes and was is not None and was.title == chart.title:
            chart = replace(chart, x=was.x, y=was.y)
        self.setAccessibleDescription((spoken_labels if hold_axes else spoken_figures)(chart))
        if was is None or was.title != chart.title:
            self.setAccessibleName(f"{chart.title} chart")
        self.chart = chart
        if chart != was:
            self._replot()
        else:
            self._marks = None
        self._read(None)

    def _replot(self) -> None:
        if self.chart is None:
            return
        look = Look(scale_of(self) * self._enlargement, theme.colours, self.devicePixelRatioF())
        self.plot_chart(self.chart, look, QSizeF(self.size()))
        if self.chart.x.dates or self._zoom:
            self._zoom = self._zoom or Zoom(self)
            self._zoom.refresh()
            policy = Qt.FocusPolicy
            self.setFocusPolicy(policy.TabFocus if self.chart.x.dates else policy.NoFocus)

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        painter.fillRect(exposed, theme.colours.card)
        super().drawBackground(painter, exposed)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._replot()

    def event(self, event: QEvent) -> bool:
        """pyqtgraph's items hold their colours and sizes, so they are given any new ones."""
        if event.type() in _RESTYLED:
            self._replot()
        return bool(super().event(event))

    def label_boxes(self) -> list[Box]:
        """Says where the labels land at this size."""
        marks = self.chart_painter()
        return [box for _, box, _ in marks.placed_labels()] if marks else []

    @property
    def reading(self) -> Reading | None:
        """Gives what the crosshair shows now."""
        return self._hover.reading if self._hover else None

    def _read(self, pointer: QPointF | None) -> None:
        if pointer is not None or self.reading:
            self._hover = self._hover or Hover(self)
            self._hover.move_to(pointer)

    def handle_position(self) -> QPointF | None:
        marks = self.chart_painter()
        if not self.draggable or marks is None or not marks.chart.dots:
            return None
        return QPointF(*marks.pinned(marks.chart.dots[-1].at))

    def _offset_from_handle(self, position: QPointF) -> float | None:
        handle = self.handle_position()
        if handle is None or (position - handle).manhattanLength() > _GRAB_PIXELS * scale_of(self):
            return None
        return position.x() - handle.x()

    @property
    def _timeline(self) -> Zoom | None:
        return self._zoom if self.chart and self.chart.x.dates else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._timeline:
            super().mousePressEvent(event)
        elif event.button() == _LEFT:
            self._grab_offset = self._offset_from_handle(event.position())
            if self._grab_offset is not None:
                self._read(None)
                self.held.emit(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = event.position()
        if self._grab_offset is not None and self.chart is not None:
            x = self.view_box.mapSceneToView(pointer - QPointF(self._grab_offset, 0)).x()
            snapped = round(round(x / _DRAG_STEP) * _DRAG_STEP, 3)
            self.dragged.emit(min(max(snapped, self.chart.x.low), self.chart.x.high))
            return
        if self._timeline:
            super().mouseMoveEvent(event)
        self._read(None if event.buttons() else pointer)
        on_handle, cursor = self._offset_from_handle(pointer) is not None, Qt.CursorShape
        self.viewport().setCursor(cursor.SizeHorCursor if on_handle else cursor.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT and self._grab_offset is not None:
            self._grab_offset = None
            self.held.emit(False)
        elif self._timeline:
            super().mouseReleaseEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._timeline:
            self._timeline.show_all()
        self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._read(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._timeline:
            super().wheelEvent(event)
            self._read(event.position())
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._read(None)
        event.setAccepted(bool(self._timeline and self._timeline.take_key(Qt.Key(event.key()))))

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._timeline:
            self._timeline.refresh()

    focusOutEvent = focusInEvent
