"""Paints a chart description on any surface: a widget, a picture or a PDF page."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from cacheworth.report.charts.marks import Area, Chart, Dot, Label, Line, Point, Side
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.labels import Box, Placer, Segment

_PENS = {
    "solid": (2.5, None, 1.0),
    "thin": (1.0, None, 1.0),
    "dashed": (2.0, [4.0, 2.0], 1.0),
    "dotted": (1.2, [4.0, 2.5], 1.0),
    "ghost": (2.5, None, 0.35),
}
_DOT_RADII = {"large": 7.5, "small": 4.0, "hollow": 5.0}
_LABEL_PIXELS = 13
_MOST_SEGMENTS = 120


class ChartPainter:
    """`scale` sizes type and strokes; 1 suits a chart about 400 pixels high."""

    def __init__(self, chart: Chart, area: QRectF, scale: float, colours: theme.Colours) -> None:
        self.chart, self._area, self._scale, self._colours = chart, area, scale, colours
        self._tick_pixels = round(theme.SMALL * scale)
        self._label_pixels = round(_LABEL_PIXELS * scale)
        self._leading = self._label_pixels * 1.3
        advance = self._tick_width
        x, y = chart.x, chart.y
        left = max((advance(text) + 7 * scale for _, text in y.ticks), default=0)
        ends = [advance(x.ticks[end][1]) / 2 + 2 * scale if x.ticks else 0 for end in (0, -1)]
        top = (26 if y.title else 9) * scale
        bottom = (8 + (15 if x.ticks else 0) + (19 if x.title else 0)) * scale
        self.plot = area.adjusted(
            max(left, ends[0], 9 * scale), top, -max(ends[1], 9 * scale), -bottom
        )
        self._x_scale = self.plot.width() / (x.high - x.low)
        self._y_scale = self.plot.height() / (y.high - y.low)
        self._left, self._bottom = self.plot.left(), self.plot.bottom()

    def _tick_width(self, text: str) -> float:
        return theme.typeset(text, self._tick_pixels)[1]

    def pixel(self, point: Point) -> Point:
        x = self._left + (point[0] - self.chart.x.low) * self._x_scale
        y = self._bottom - (point[1] - self.chart.y.low) * self._y_scale
        # A curve can run far off an axis that is held still, and Qt's rasteriser has limits.
        return x, min(max(y, -1e5), 1e5)

    def x_at(self, pixel: float) -> float:
        return self.chart.x.low + (pixel - self._left) / self._x_scale

    def _pinned(self, point: Point) -> Point:
        """The pixel, or the nearest one inside the plot."""
        (x, y), plot = self.pixel(point), self.plot
        return min(max(x, plot.left()), plot.right()), min(max(y, plot.top()), plot.bottom())

    def _polygon(self, points: Sequence[Point]) -> QPolygonF:
        return QPolygonF([QPointF(*self.pixel(point)) for point in points])

    def paint(self, painter: QPainter) -> None:
        self.paint_axes(painter)
        self.paint_marks(painter)

    def paint_axes(self, painter: QPainter) -> None:
        x, y, plot, scale = self.chart.x, self.chart.y, self.plot, self._scale
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

        def rule(line: QLineF, value: float) -> None:
            colour = self._colours.of(Tone.MUTED, 0.6) if value == 0 else QColor(self._colours.grid)
            painter.setPen(QPen(colour, max(int(scale), 1)))
            painter.drawLine(line)

        def write(text: str, left: float, middle: float) -> None:
            painter.setPen(self._colours.of(Tone.MUTED))
            theme.write(painter, text, left, middle, self._tick_pixels)

        for value, text in y.ticks:
            level = self.pixel((x.low, value))[1]
            if y.grid:
                rule(QLineF(plot.left(), level, plot.right(), level), value)
            write(text, plot.left() - 7 * scale - self._tick_width(text), level)
        widest = max((self._tick_width(text) for _, text in x.ticks), default=0)
        spacing = min((b[0] - a[0] for a, b in pairwise(x.ticks)), default=1) * self._x_scale
        every = int((widest + 6 * scale) // max(spacing, 1e-3)) + 1
        for index, (value, text) in enumerate(x.ticks):
            across = self.pixel((value, y.low))[0]
            if x.grid:
                rule(QLineF(across, plot.top(), across, plot.bottom()), value)
            if index % every == 0:
                write(text, across - self._tick_width(text) / 2, plot.bottom() + 15 * scale)
        centre = plot.center().x() - self._tick_width(x.title) / 2
        write(x.title, centre, self._area.bottom() - 8 * scale)
        write(y.title, self._area.left(), self._area.top() + 8 * scale)

    def paint_marks(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.save()
        slack = 2 * self._scale
        painter.setClipRect(self.plot.adjusted(-slack, -slack, slack, slack).toRect())
        for area in self.chart.areas:
            self._paint_area(painter, area)
        for line in self.chart.lines:
            self._paint_line(painter, line)
        painter.restore()
        for dot in self.chart.dots:
            self._paint_dot(painter, dot)
        for label, box, crossed in self.placed_labels():
            self._paint_label(painter, label, box, crossed)

    def placed_labels(self) -> Iterator[tuple[Label, Box, bool]]:
        """Each label that has room, with its box and whether a curve runs through that."""
        plot, scale, dots = self.plot, self._scale, []
        for dot in self.chart.dots:
            (x, y), reach = self._pinned(dot.at), _DOT_RADII[dot.style] * scale * 0.8
            dots.append(Box(x - reach, y - reach, x + reach, y + reach))
        room = Box(plot.left() + 1, plot.top() - 8 * scale, plot.right(), plot.bottom())
        placer = Placer(room, dots, self._segments(), 7 * scale)
        for label in self.chart.labels:
            lines = label.text.split("\n")
            widths = (theme.typeset(text, self._label_pixels, label.bold)[1] for text in lines)
            size = (max(widths), self._leading * len(lines))
            anchors = [self._pinned(point) for point in label.anchors]
            placed = placer.place(size, anchors, label.sides)
            if placed := placed or placer.place(size, anchors[:1], get_args(Side)):
                yield label, *placed

    def _paint_area(self, painter: QPainter, area: Area) -> None:
        polygon = self._polygon(area.points)
        opacity = {"tint": 0.11, "hatched": 0.06, "solid": 1.0}[area.style]
        # A line is drawn over a tint's edge, so smoothing that edge would only cost time.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, area.style == "solid")
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self._colours.of(area.tone, opacity))
        painter.drawPolygon(polygon)
        if area.style == "hatched":
            self._hatch(painter, polygon, area.tone)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def _hatch(self, painter: QPainter, polygon: QPolygonF, tone: Tone) -> None:
        """Real strokes, since a pattern brush neither scales nor stays vector in a PDF."""
        outline = QPainterPath()
        outline.addPolygon(polygon)
        bounds, step = polygon.boundingRect() & self.plot, round(8 * self._scale)
        top, bottom = int(bounds.top()), int(bounds.bottom()) + 1
        first, last = int((bounds.left() + top) / step), int((bounds.right() + bottom) / step)
        painter.save()
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.setPen(QPen(self._colours.of(tone, 0.5), 1))
        painter.drawLines(
            [QLineF(n * step - top, top, n * step - bottom, bottom) for n in range(first, last + 1)]
        )
        painter.restore()

    def _paint_line(self, painter: QPainter, line: Line) -> None:
        width, dashes, opacity = _PENS[line.style]
        long_and_thin = line.style == "thin" and len(line.points) > _MOST_SEGMENTS
        pen = QPen(
            self._colours.of(line.tone, opacity), 1 if long_and_thin else width * self._scale
        )
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if dashes:
            pen.setDashPattern(dashes)
        painter.setPen(pen)
        painter.drawPolyline(self._polygon(line.points))

    def _paint_dot(self, painter: QPainter, dot: Dot) -> None:
        (x, y), radius = self._pinned(dot.at), _DOT_RADII[dot.style] * self._scale
        ink, paper = self._colours.of(dot.tone), QColor(self._colours.card)
        hollow = dot.style == "hollow"
        painter.setPen(QPen(ink if hollow else paper, (2 if hollow else 1.5) * self._scale))
        painter.setBrush(paper if hollow else ink)
        off_axis = self.pixel(dot.at)[1] - y
        if abs(off_axis) > 1:
            # Past an axis that is held still, it points to where it is.
            tip = radius if off_axis > 0 else -radius
            corners = ((x - radius, y - tip), (x + radius, y - tip), (x, y + tip))
            painter.drawPolygon([QPointF(*corner) for corner in corners])
        else:
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def _segments(self) -> list[Segment]:
        segments: list[Segment] = []
        for line in self.chart.lines:
            points = line.points[:: len(line.points) // _MOST_SEGMENTS + 1]
            for start, end in pairwise(map(self.pixel, points)):
                segments.append((*start, *end) if start <= end else (*end, *start))
        if self.chart.y.grid:
            zero = self.pixel((0, 0))[1]
            segments.append((self.plot.left(), zero, self.plot.right(), zero))
        return segments

    def _paint_label(self, painter: QPainter, label: Label, box: Box, crossed: bool) -> None:
        if crossed:
            corners = QPointF(box.left - 2, box.top), QPointF(box.right + 2, box.bottom)
            painter.fillRect(QRectF(*corners), self._colours.card)
        painter.setPen(self._colours.of(label.tone))
        for index, text in enumerate(label.text.split("\n")):
            middle = box.top + self._leading * (index + 0.5)
            theme.write(painter, text, box.left, middle, self._label_pixels, label.bold)
