"""Keeps a chart's lines on pyqtgraph curves, which are reused from frame to frame."""

import math
from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPen

from cacheworth.report.charts.marks import Line, LineStyle, Point
from cacheworth.report.text import Tone
from cacheworth.ui.charts.look import Look, curve_pen

_GAP = (math.nan, math.nan)
_MOST_JOINED_POINTS, _MOST_WIDE_POINTS = 120, 600


class Curve(pg.PlotCurveItem):
    """Holds every line of one tone and style, since an item costs more than its drawing."""

    def __init__(self, view_box: pg.ViewBox) -> None:
        self._bounds = QRectF()
        super().__init__(antialias=True)
        self._points: list[Point] = []
        self._pen: QPen | None = None
        view_box.addItem(self, ignoreBounds=True)
        self.viewTransformChanged()

    def boundingRect(self) -> QRectF:
        """The whole view is repainted anyway, so measuring the data would only cost time."""
        return self._bounds

    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        self._bounds = self.getViewBox().viewRect() if self.getViewBox() else QRectF()

    def show_points(self, points: list[Point], pen: QPen) -> None:
        if pen is not self._pen or len(points) != len(self._points):
            self._pen = pen
            # Joining a long jagged series takes Qt 100 times longer than drawing its pieces.
            in_pieces = len(points) > _MOST_JOINED_POINTS and pen.style() == Qt.PenStyle.SolidLine
            self.setSegmentedLineMode("on" if in_pieces else "off")
            self.setPen(pen)
            if in_pieces:
                self.opts["pen"].setCapStyle(Qt.PenCapStyle.RoundCap)
        if points != self._points:
            self._points = points
            x, y = np.array(points, float).T
            whole = _GAP not in points
            self.setData(x=x, y=y, connect="all" if whole else "finite", skipFiniteCheck=whole)


class Curves:
    """This keeps the curves of one view box."""

    def __init__(self, view_box: pg.ViewBox) -> None:
        self._view_box = view_box
        self._curves: list[Curve] = []

    def show_lines(self, lines: Sequence[Line], look: Look) -> None:
        grouped: dict[tuple[Tone, LineStyle], list[Point]] = {}
        for line in lines:
            if line.points:
                grouped.setdefault((line.tone, line.style), []).extend((_GAP, *line.points))
        while len(self._curves) < len(grouped):
            self._curves.append(Curve(self._view_box))
        for curve, ((tone, style), points) in zip(self._curves, grouped.items(), strict=False):
            dense = style == "solid" and len(points) > _MOST_WIDE_POINTS
            curve.show_points(points[1:], curve_pen(look, tone, "thin" if dense else style))
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(grouped))
