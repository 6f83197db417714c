"""Turns a chart's description into a pyqtgraph plot, for the window, pictures and PDFs."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QRect, QRectF, QSizeF
from PySide6.QtGui import QPainter, QPainterPath
from PySide6.QtWidgets import QGraphicsItem, QGraphicsScene

from cacheworth.report.charts.marks import Axis, Chart
from cacheworth.ui.charts.axes import ChartAxis, DateAxis, margins_for
from cacheworth.ui.charts.curves import Curves
from cacheworth.ui.charts.look import Look
from cacheworth.ui.charts.painter import MarkPainter

_CLOSEST_ZOOM_SECONDS = 60
_DEEPEST_ZOOM = 5000


class Layer(QGraphicsItem):
    """Lets our own painting take its turn among pyqtgraph's items."""

    def __init__(self, scene: QGraphicsScene, paint: Callable[[QPainter], None], z: int) -> None:
        super().__init__()
        self._paint, self._bounds = paint, QRectF(0, 0, 1e5, 1e5)
        self.setZValue(z)
        scene.addItem(self)

    def boundingRect(self) -> QRectF:
        return self._bounds

    def paint(self, painter: QPainter, *_: object) -> None:
        self._paint(painter)


class _ViewBox(pg.ViewBox):
    """Clips its curves a little outside itself, so that one along an edge keeps its width."""

    def __init__(self) -> None:
        self._outline = QPainterPath()
        super().__init__(enableMenu=False, enableMouse=False, defaultPadding=0)
        self.disableAutoRange()
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.background.hide()
        self.borderRect.hide()

    def place(self, inner: QRectF, slack: int) -> None:
        self.setGeometry(inner)
        self._outline = QPainterPath()
        self._outline.addRect(self.rect().adjusted(-slack, -slack, slack, slack))

    def shape(self) -> QPainterPath:
        return self._outline


class ChartPlot(pg.GraphicsView):
    """A plot holds a view box with its axes and curves.

    It is assembled here because `PlotItem` builds a settings form for every plot, and lays its
    axes out only after they have been painted once, which is too late for an export.
    """

    def __init__(self) -> None:
        self.chart: Chart | None = None
        self._frame: tuple[Axis, Axis, Look, QSizeF] | None = None
        self._marks: MarkPainter | None = None
        super().__init__(background=None)
        self.setCentralItem(None)
        # The scene reports its changes late, which would paint some frames twice.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self.view_box = _ViewBox()
        self.addItem(self.view_box)
        self.y_axis = ChartAxis("left", self.view_box)
        self.x_axis = ChartAxis("bottom", self.view_box)
        self._curves = Curves(self.view_box)
        self._layers = (
            Layer(self.scene(), self._paint_areas, z=-200),
            Layer(self.scene(), self._paint_dots_and_labels, z=10),
        )
        self.view_box.sigXRangeChanged.connect(self._forget_painting)

    def plot_chart(self, chart: Chart, look: Look, size: QSizeF) -> None:
        """Touches the axes only if they have changed, which they do not during a drag."""
        self.chart, self.look, self._marks = chart, look, None
        if (frame := (chart.x, chart.y, look, size)) != self._frame:
            same_times = chart.x.dates and self._frame and self._frame[0] == chart.x
            self._frame = frame
            self._show_axes(chart, QRectF(0, 0, size.width(), size.height()), bool(same_times))
        self._curves.show_lines(chart.lines, look)
        self.viewport().update()

    def _show_axes(self, chart: Chart, whole: QRectF, keep_zoom: bool) -> None:
        x, y, view_box = chart.x, chart.y, self.view_box
        inner = whole.marginsRemoved(margins_for(chart, self.look))
        inner.setSize(inner.size().expandedTo(QSizeF(1, 1)))
        view_box.place(inner, slack=round(2 * self.look.scale))
        if x.dates != isinstance(self.x_axis, DateAxis):
            self.x_axis.unlinkFromView()
            self.removeItem(self.x_axis)
            self.x_axis = DateAxis(view_box) if x.dates else ChartAxis("bottom", view_box)
        span = x.high - x.low
        closest = min(max(_CLOSEST_ZOOM_SECONDS, span / _DEEPEST_ZOOM), span) if x.dates else None
        view_box.setLimits(xMin=x.low, xMax=x.high, minXRange=closest)
        view_box.setMouseEnabled(x=x.dates, y=False)
        view_box.setRange(xRange=None if keep_zoom else x[:2], yRange=y[:2])
        for item, axis in ((self.x_axis, x), (self.y_axis, y)):
            item.linkedViewChanged(view_box)
            item.show_axis(axis, self.look, whole, inner)
        view_box.updateMatrix()
        self._forget_painting()

    def _forget_painting(self) -> None:
        self._marks = None
        self.resetCachedContent()
        self.viewport().update()

    def chart_painter(self) -> MarkPainter | None:
        """Knows where each point and label lands at this size and zoom."""
        if self._marks is None and self.chart is not None:
            x_range = self.view_box.viewRange()[0]
            self._marks = MarkPainter(self.chart, self.view_box.geometry(), x_range, self.look)
        return self._marks

    def _paint_areas(self, painter: QPainter) -> None:
        if marks := self.chart_painter():
            marks.paint_areas(painter)

    def _paint_dots_and_labels(self, painter: QPainter) -> None:
        if marks := self.chart_painter():
            marks.paint_dots_and_labels(painter)

    def drawBackground(self, painter: QPainter, exposed: QRectF | QRect) -> None:
        if self.chart is not None:
            self.y_axis.paint_into(painter)
            self.x_axis.paint_into(painter)
