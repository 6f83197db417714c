"""The widget that shows a chart, with a point that can be dragged."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QSizePolicy, QWidget

from cacheworth.report.charts.marks import Chart
from cacheworth.ui import theme
from cacheworth.ui.charts.labels import Box
from cacheworth.ui.charts.painter import ChartPainter
from cacheworth.ui.controls.layout import scale_of

_GRAB_PIXELS = 16
_DRAG_STEP = 0.005


class ChartView(QWidget):
    """It sits on a card. When `draggable`, its last dot follows the pointer along the x axis."""

    dragged = Signal(float)
    held = Signal(bool)

    def __init__(self, *, draggable: bool = False, zoom: float = 1) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.draggable, self._zoom = draggable, zoom
        self._grab_offset: float | None = None
        self._backdrop: tuple[object, QPixmap] | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(120, 90)

    def show_chart(self, chart: Chart, *, hold_axes: bool = False) -> None:
        """Pass `document.held`, so that axes keep still during a drag and refit after it."""
        if hold_axes and self.chart is not None and self.chart.title == chart.title:
            chart = replace(chart, x=self.chart.x, y=self.chart.y)
        if chart != self.chart:
            self.chart = chart
            self.setAccessibleName(f"{chart.title} chart")
            self.setAccessibleDescription(". ".join(label.text for label in chart.labels))
            self.update()

    def chart_painter(self) -> ChartPainter | None:
        if self.chart is None:
            return None
        return ChartPainter(
            self.chart, QRectF(self.rect()), scale_of(self) * self._zoom, theme.colours
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        drawing = self.chart_painter()
        with QPainter(self) as painter:
            if drawing is None:
                painter.fillRect(self.rect(), theme.colours.card)
            else:
                painter.drawPixmap(0, 0, self._axes_picture(drawing))
                drawing.paint_marks(painter)

    def _axes_picture(self, drawing: ChartPainter) -> QPixmap:
        """Axes keep still during a drag, so they are drawn once."""
        ratio, chart = self.devicePixelRatioF(), drawing.chart
        key = (chart.x, chart.y, drawing.plot, self.size(), ratio, theme.colours)
        if self._backdrop is None or self._backdrop[0] != key:
            picture = QPixmap(self.size() * ratio)
            picture.setDevicePixelRatio(ratio)
            picture.fill(QColor(theme.colours.card))
            with QPainter(picture) as painter:
                drawing.paint_axes(painter)
            self._backdrop = key, picture
        return self._backdrop[1]

    def label_boxes(self) -> list[Box]:
        """Where the labels land at this size."""
        drawing = self.chart_painter()
        return [box for _, box, _ in drawing.placed_labels()] if drawing else []

    def handle_position(self) -> QPointF | None:
        drawing = self.chart_painter()
        if not self.draggable or drawing is None or not drawing.chart.dots:
            return None
        return QPointF(*drawing.pixel(drawing.chart.dots[-1].at))

    def _offset_from_handle(self, position: QPointF) -> float | None:
        handle = self.handle_position()
        if handle is None or (position - handle).manhattanLength() > _GRAB_PIXELS * scale_of(self):
            return None
        return position.x() - handle.x()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grab_offset = self._offset_from_handle(event.position())
            if self._grab_offset is not None:
                self.held.emit(True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        drawing = self.chart_painter()
        if self._grab_offset is not None and drawing is not None:
            x, axis = drawing.x_at(event.position().x() - self._grab_offset), drawing.chart.x
            snapped = round(round(x / _DRAG_STEP) * _DRAG_STEP, 3)
            self.dragged.emit(min(max(snapped, axis.low), axis.high))
        elif self._offset_from_handle(event.position()) is not None:
            self.setCursor(Qt.CursorShape.SizeHorCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._grab_offset is not None:
            self._grab_offset = None
            self.held.emit(False)
