"""Draws the crosshair, and the box beside it that gives the values there."""

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from cacheworth.report.charts.reading import Reading, reading_at
from cacheworth.report.text import Span, Tone
from cacheworth.ui.charts.painter import MarkPainter
from cacheworth.ui.charts.plot import ChartPlot, Layer
from cacheworth.ui.controls.text import draw_words, width_of

_REACH_PIXELS = 10
_PADDING, _GAP, _LEADING = 8, 14, 1.4


class Hover:
    """Follows the pointer over one plot."""

    def __init__(self, plot: ChartPlot) -> None:
        self._plot = plot
        self.reading: Reading | None = None
        self._lines = pg.InfiniteLine(angle=90), pg.InfiniteLine(angle=0)
        for line in self._lines:
            plot.view_box.addItem(line, ignoreBounds=True)
        self._box = Layer(plot.scene(), self._paint, z=20)
        self.move_to(None)

    def move_to(self, pointer: QPointF | None) -> None:
        """Reads the chart under the pointer. With None, or outside the plot, it hides."""
        marks, view_box, self.reading = self._plot.chart_painter(), self._plot.view_box, None
        if marks and pointer is not None and marks.plot.adjusted(-6, -6, 6, 6).contains(pointer):
            view_box.updateMatrix()
            at, (low, high), y = (
                view_box.mapSceneToView(pointer),
                view_box.viewRange()[0],
                marks.chart.y,
            )
            pixels = _REACH_PIXELS * marks.look.scale
            across, down = pixels / marks.plot.width(), pixels / marks.plot.height()
            reach = (high - low) * across, (y.high - y.low) * down
            self.reading = reading_at(marks.chart, (min(max(at.x(), low), high), at.y()), reach)
        if marks and self.reading:
            colour = marks.look.colours.of(Tone.MUTED, 0.7)
            for line, place in zip(self._lines, self.reading.at, strict=True):
                line.setPen(pg.mkPen(colour, width=marks.look.density, dash=[3, 3]))
                line.setPos(place)
        for item in (*self._lines, self._box):
            item.setVisible(self.reading is not None)
        self._plot.viewport().update()

    def _paint(self, painter: QPainter) -> None:
        marks, reading = self._plot.chart_painter(), self.reading
        if marks is None or reading is None:
            return
        for dot in reading.dots:
            marks.paint_dot(painter, dot)
        look, rows = marks.look, [Span(reading.heading, bold=True), *reading.rows]
        padding, leading = _PADDING * look.scale, look.tick_pixels * _LEADING
        width = max(width_of(row, look.tick_pixels) for row in rows) + 2 * padding + 1
        box = self._box_beside(marks, reading, width, leading * len(rows) + padding)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(look.colours.of(Tone.MUTED, 0.5), 1))
        painter.setBrush(QColor(look.colours.card))
        painter.drawRoundedRect(box, 6 * look.scale, 6 * look.scale)
        for index, row in enumerate(rows):
            top = box.top() + padding / 2 + leading * index
            line = QRectF(box.left() + padding, top, box.width() - 2 * padding, leading)
            draw_words(painter, line, row, look.tick_pixels)

    def _box_beside(
        self, marks: MarkPainter, reading: Reading, width: float, height: float
    ) -> QRectF:
        """The box stands off the crosshair's centre, on whichever sides have room."""
        (x, y), gap = marks.pinned(reading.at), _GAP * marks.look.scale
        room = self._plot.width() - 2
        width = min(width, room)
        left = x - gap - width if x > marks.plot.center().x() else x + gap
        top = y - gap - height if y - gap - height > 0 else y + gap
        top = max(min(top, self._plot.height() - height - 1), 0)
        return QRectF(int(max(min(left, room - width), 0)) + 0.5, int(top) + 0.5, width, height)
