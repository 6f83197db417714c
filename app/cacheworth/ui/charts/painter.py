"""Paints what pyqtgraph has no item for: hatched areas, and dots with labels that avoid curves."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from typing import get_args

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from cacheworth.report.charts.marks import Chart, Dot, Label, Point, Side
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.labels import Box, Placer, Segment
from cacheworth.ui.charts.look import Look

_DOT_RADII = {"large": 7.5, "small": 4.0, "hollow": 5.0, "hit": 6.0, "miss": 6.0}
_OPACITIES = {"tint": 0.11, "hatched": 0.06, "solid": 1.0}
_LEADING = 1.3
_MOST_SEGMENTS = 120
# A mark can run far off a zoomed or held axis, and Qt's rasteriser has limits.
_FARTHEST_PIXEL = 3e4
_SMOOTH = QPainter.RenderHint.Antialiasing


class MarkPainter:
    """Paints one chart in one place. `x_range` is the part of the x axis that is in view."""

    def __init__(self, chart: Chart, plot: QRectF, x_range: Sequence[float], look: Look) -> None:
        self.chart, self.plot, self.look = chart, plot, look
        self._low, self._high = x_range
        self._edges = Box(plot.left(), plot.top(), plot.right(), plot.bottom())
        self._x_scale = plot.width() / (self._high - self._low)
        self._y_scale = plot.height() / (chart.y.high - chart.y.low)

    def pixel(self, point: Point) -> Point:
        x = self._edges.left + (point[0] - self._low) * self._x_scale
        y = self._edges.bottom - (point[1] - self.chart.y.low) * self._y_scale
        far = _FARTHEST_PIXEL
        if -far < x < far and -far < y < far:
            return x, y
        return min(max(x, -far), far), min(max(y, -far), far)

    def pinned(self, point: Point) -> Point:
        """Gives the point's pixel, or the nearest one inside the plot."""
        (x, y), (left, top, right, bottom) = self.pixel(point), self._edges
        return min(max(x, left), right), min(max(y, top), bottom)

    def _in_view(self, point: Point) -> bool:
        """A timeline leaves out what it has been panned away from."""
        return not self.chart.x.dates or self._low <= point[0] <= self._high

    def paint_areas(self, painter: QPainter) -> None:
        painter.setClipRect(self.plot.toRect())
        for area in self.chart.areas:
            polygon = QPolygonF([QPointF(*self.pixel(point)) for point in area.points])
            # A line is drawn over a tint's edge, so smoothing that edge would only cost time.
            painter.setRenderHint(_SMOOTH, area.style == "solid")
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.look.colours.of(area.tone, _OPACITIES[area.style]))
            painter.drawPolygon(polygon)
            if area.style == "hatched":
                self._hatch(painter, polygon, area.tone)

    def _hatch(self, painter: QPainter, polygon: QPolygonF, tone: Tone) -> None:
        """Draws real strokes, since a pattern brush neither scales nor stays vector in a PDF."""
        bounds, step = polygon.boundingRect() & self.plot, round(8 * self.look.scale)
        if bounds.isEmpty():
            return
        outline = QPainterPath()
        outline.addPolygon(polygon)
        top, bottom = int(bounds.top()), int(bounds.bottom()) + 1
        first, last = int((bounds.left() + top) / step), int((bounds.right() + bottom) / step)
        painter.save()
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        painter.setPen(QPen(self.look.colours.of(tone, 0.5), 1))
        painter.drawLines(
            [QLineF(n * step - top, top, n * step - bottom, bottom) for n in range(first, last + 1)]
        )
        painter.restore()

    def paint_dots_and_labels(self, painter: QPainter) -> None:
        for dot in self.chart.dots:
            if self._in_view(dot.at):
                self.paint_dot(painter, dot)
        pixels, colours = self.look.label_pixels, self.look.colours
        for label, box, crossed in self.placed_labels():
            if crossed:
                corners = QPointF(box.left - 2, box.top), QPointF(box.right + 2, box.bottom)
                painter.fillRect(QRectF(*corners), colours.card)
            ink = colours.of(label.tone)
            for index, text in enumerate(label.text.split("\n")):
                middle = box.top + pixels * _LEADING * (index + 0.5)
                theme.write(painter, text, (box.left, middle), ink, pixels, label.bold)

    def paint_dot(self, painter: QPainter, dot: Dot) -> None:
        scale, colours = self.look.scale, self.look.colours
        (x, y), radius = self.pinned(dot.at), _DOT_RADII[dot.style] * scale
        ink, paper = colours.of(dot.tone), QColor(colours.card)
        painter.setRenderHint(_SMOOTH)
        if dot.style == "miss":
            arm = radius * 0.7
            painter.setPen(QPen(ink, 2.2 * scale, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines(
                [QLineF(x - arm, y - rise, x + arm, y + rise) for rise in (arm, -arm)]
            )
            return
        hollow = dot.style == "hollow"
        painter.setPen(QPen(ink if hollow else paper, (2 if hollow else 1.5) * scale))
        painter.setBrush(paper if hollow else ink)
        off_axis = self.pixel(dot.at)[1] - y
        if abs(off_axis) > 1:
            # Past an axis that is held still, the dot becomes an arrow that points to it.
            tip = radius if off_axis > 0 else -radius
            corners = ((x - radius, y - tip), (x + radius, y - tip), (x, y + tip))
            painter.drawPolygon([QPointF(*corner) for corner in corners])
        else:
            painter.drawEllipse(QPointF(x, y), radius, radius)

    def placed_labels(self) -> list[tuple[Label, Box, bool]]:
        """Gives each label that has room, its box, and whether a curve runs through that."""
        return self._placed_labels

    @cached_property
    def _placed_labels(self) -> list[tuple[Label, Box, bool]]:
        edges, scale, pixels = self._edges, self.look.scale, self.look.label_pixels
        dots, placed = [], []
        for dot in self.chart.dots:
            if self._in_view(dot.at):
                (x, y), reach = self.pinned(dot.at), _DOT_RADII[dot.style] * scale * 0.8
                dots.append(Box(x - reach, y - reach, x + reach, y + reach))
        room = Box(edges.left + 1, edges.top - 8 * scale, edges.right, edges.bottom)
        placer = Placer(room, dots, self._segments(), 7 * scale)
        for label in self.chart.labels:
            lines = label.text.split("\n")
            width = max([theme.typeset(text, pixels, label.bold)[1] for text in lines])
            size = (width, pixels * _LEADING * len(lines))
            anchors = [self.pinned(point) for point in self._anchors(label)]
            place = placer.place(size, anchors, label.sides, clings=label.clings)
            if place := place or placer.place(size, anchors[:1], get_args(Side)):
                placed.append((label, *place))
        return placed

    def _anchors(self, label: Label) -> Sequence[Point]:
        """When a zoom leaves a curve's anchors behind, its label follows the curve into view."""
        if anchors := [point for point in label.anchors if self._in_view(point)]:
            return anchors
        for line in self.chart.lines if len(label.anchors) > 1 else ():
            if line.tone is label.tone and label.anchors[0] in line.points:
                seen = [point for point in line.points if self._in_view(point)]
                return seen[:: -(len(seen) // 5 + 1)]
        return []

    def _segments(self) -> list[Segment]:
        segments: list[Segment] = []
        for line in self.chart.lines:
            points = line.points
            if len(points) > _MOST_SEGMENTS:
                points = [point for point in points if self._in_view(point)]
                points = points[:: len(points) // _MOST_SEGMENTS + 1]
            for start, end in pairwise(map(self.pixel, points)):
                segments.append(start + end if start <= end else end + start)
        if self.chart.y.grid:
            zero = self.pixel((0, 0))[1]
            segments.append((self._edges.left, zero, self._edges.right, zero))
        return segments
