"""Gives pyqtgraph's axes our look: quiet ticks, faint grids and level titles."""

__lazy_modules__ = ["cacheworth.report.logs"]

import math
from itertools import pairwise

import pyqtgraph as pg
from pyqtgraph.graphicsItems.DateAxisItem import (
    MONTH_SPACING,
    TickSpec,
    ZoomLevel,
    makeMStepper,
    makeSStepper,
)
from PySide6.QtCore import QLineF, QMarginsF, QRectF
from PySide6.QtGui import QColor, QPainter, QPen

from cacheworth.report.charts.marks import Axis, Chart
from cacheworth.report.logs import times
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.look import Look

_MINUTE, _HOUR, _DAY = 60, 3600, 86400
_TICK_GAP = 7


def margins_for(chart: Chart, look: Look) -> QMarginsF:
    """Measures the room for ticks and titles, which an axis would learn only by being painted."""
    x, y, scale = chart.x, chart.y, look.scale
    names = max((look.tick_width(text) + _TICK_GAP * scale for _, text in y.ticks), default=0)
    ends = ["28 May"] * 2 if x.dates else [text for _, text in x.ticks] or [""]
    first, last = (look.tick_width(ends[end]) / 2 + 2 * scale for end in (0, -1))
    top = (26 if y.title or x.dates else 9) * scale
    bottom = (8 + 15 * bool(x.ticks or x.dates) + 19 * bool(x.title)) * scale
    sides = max(names, first, 9 * scale), top, max(last, 9 * scale), bottom
    return QMarginsF(*map(math.ceil, sides))


class ChartAxis(pg.AxisItem):
    """This axis is painted into the view's background, which Qt keeps between frames."""

    def __init__(self, side: str, view_box: pg.ViewBox) -> None:
        self._plot_bounds = QRectF()
        super().__init__(side)
        self.setFlag(self.GraphicsItemFlag.ItemHasNoContents)
        self.enableAutoSIPrefix(False)
        self.setPen(pg.mkPen(None))
        self.setStyle(tickLength=0, tickAlpha=255, autoExpandTextSpace=False)
        self.linkToView(view_box)
        view_box.scene().addItem(self)

    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a tick's text if it leaves these bounds, as 0% and 100% would."""
        return self._plot_bounds

    def show_axis(self, axis: Axis, look: Look, whole: QRectF, inner: QRectF) -> None:
        """`whole` is the plot, and `inner` is the part that holds the marks."""
        self._axis, self._look, self._whole, self._inner = axis, look, whole, inner
        if self.orientation == "left":
            self.setWidth(inner.left())
            self.setGeometry(0, inner.top(), inner.left(), inner.height())
        else:
            self.setHeight(whole.bottom() - inner.bottom())
            self.setGeometry(inner.left(), inner.bottom(), inner.width(), self.fixedHeight)
        self.prepareGeometryChange()
        self._plot_bounds = self.mapRectFromScene(whole).adjusted(-4, -4, 4, 4)
        self.setStyle(
            tickFont=theme.font(look.tick_pixels), tickTextOffset=round(_TICK_GAP * look.scale)
        )
        self.setTextPen(look.colours.of(Tone.MUTED))
        self.setTickPen(self._rule(QColor(look.colours.grid)))
        self.setGrid(255 if axis.grid else False)
        self.setTicks(None if axis.dates else [self._legible_ticks()])

    def _rule(self, colour: QColor) -> QPen:
        return QPen(colour, max(int(self._look.scale), 1))

    def _legible_ticks(self) -> list[tuple[float, str]]:
        """Where the ticks' words would touch, only every second or third tick keeps them."""
        axis, look, every = self._axis, self._look, 1
        if self.orientation == "bottom" and len(axis.ticks) > 1:
            widest = max(look.tick_width(text) for _, text in axis.ticks)
            step = min(after - before for (before, _), (after, _) in pairwise(axis.ticks))
            step_pixels = step / (axis.high - axis.low) * self._inner.width()
            every = int((widest + 6 * look.scale) // max(step_pixels, 1e-3)) + 1
        # Rounding would otherwise put a tick at either end just outside the axis.
        slack = (axis.high - axis.low) * 1e-9
        return [
            (min(max(value, axis.low + slack), axis.high - slack), "" if index % every else text)
            for index, (value, text) in enumerate(axis.ticks)
            if axis.low - slack <= value <= axis.high + slack
        ]

    def paint_into(self, painter: QPainter) -> None:
        """Paints the ticks, the grid and the title. The painter is in the plot's pixels."""
        painter.save()
        painter.translate(self.pos())
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)
        painter.restore()
        axis, look, inner = self._axis, self._look, self._inner
        upright = self.orientation == "left"
        if axis.grid and any(value == 0 for value, _ in axis.ticks):
            share = -axis.low / (axis.high - axis.low)
            x, y = inner.left() + share * inner.width(), inner.bottom() - share * inner.height()
            painter.setPen(self._rule(look.colours.of(Tone.MUTED, 0.6)))
            level = QLineF(inner.left(), y, inner.right(), y)
            painter.drawLine(level if upright else QLineF(x, inner.top(), x, inner.bottom()))
        left = 0 if upright else inner.center().x() - look.tick_width(axis.title) / 2
        middle = 8 * look.scale if upright else self._whole.bottom() - 8 * look.scale
        ink = look.colours.of(Tone.MUTED)
        theme.write(painter, axis.title, (left, middle), ink, look.tick_pixels)


class DateAxis(ChartAxis, pg.DateAxisItem):
    """This axis shows UTC times. Its ticks follow the zoom, and are written as in the reports."""

    def __init__(self, view_box: pg.ViewBox) -> None:
        super().__init__("bottom", view_box)
        self.utcOffset = 0

        def level(unit: int, skips: list[int], widest: str) -> ZoomLevel:
            step = makeMStepper(1) if unit == MONTH_SPACING else makeSStepper(unit)
            return ZoomLevel([TickSpec(unit, step, "", skips)], widest)

        # Each level serves until its ticks are the key's seconds apart.
        self.zoomLevels = {
            math.inf: level(MONTH_SPACING, [1, 2, 3, 6, 12], "28 May 2000  "),
            14 * _DAY: level(_DAY, [1, 2, 3, 4, 7, 14], "28 May  "),
            12 * _HOUR: level(_MINUTE, [1, 2, 5, 15, 30, 60, 180, 360, 720], "28 May 00:00"),
            30: level(1, [1, 5, 15, 30], "28 May 00:00:00"),
        }

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[int, list[float]]]:
        """pyqtgraph starts after the first moment, which is often a round one."""
        return list(super().tickValues(low - 1e-3, high, pixels))

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        def written(moment: float) -> str:
            if not moment % _DAY:
                return times.day(moment, year=spacing == MONTH_SPACING)
            seconds = f":{int(moment % _MINUTE):02}" if spacing < _MINUTE else ""
            # With no midnight in sight, the first tick says which day this is.
            lost = moment == values[0] and all(value % _DAY for value in values)
            return (times.when(moment) if lost else times.clock(moment)) + seconds

        return [written(moment) for moment in values]
