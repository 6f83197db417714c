"""Draws a chart away from the window: on a PDF page, or as a picture fit for a slide."""

from pathlib import Path

import shiboken6
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Tone
from cacheworth.storage.files import replacing
from cacheworth.ui import theme
from cacheworth.ui.charts.look import Look
from cacheworth.ui.charts.plot import ChartPlot

_WIDTH, _HEIGHT, _MARGIN = 1920, 1080, 72


def paint_chart(
    painter: QPainter, chart: Chart, area: QRectF, scale: float, colours: theme.Colours
) -> None:
    """Plots the chart in `area`, as vectors where the surface has them. It needs Qt's thread."""
    plot, whole = ChartPlot(), QRectF(0, 0, area.width(), area.height())
    plot.plot_chart(chart, Look(scale, colours, painter.deviceTransform().m11()), area.size())
    painter.save()
    painter.translate(area.topLeft())
    plot.drawBackground(painter, whole)
    plot.scene().render(painter, whole, whole)
    painter.restore()
    shiboken6.delete(plot)


def chart_picture(chart: Chart, caption: str) -> QImage:
    """A picture is always on white, whatever the window's theme."""
    image = QImage(_WIDTH, _HEIGHT, QImage.Format.Format_RGB32)
    image.fill(theme.LIGHT.card)
    with QPainter(image) as painter:
        for text, pixels, tone, baseline in (
            (chart.title, 52, Tone.INK, 104),
            (chart.subtitle, 32, Tone.MUTED, 156),
            (caption, 24, Tone.MUTED, _HEIGHT - 34),
        ):
            painter.setFont(theme.font(pixels, tone is Tone.INK))
            painter.setPen(theme.LIGHT.of(tone))
            room = _WIDTH - 2 * _MARGIN
            painter.drawText(
                _MARGIN,
                baseline,
                painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room),
            )
        area = QRectF(_MARGIN, 190, _WIDTH - 2 * _MARGIN, _HEIGHT - 266)
        paint_chart(painter, chart, area, 2.5, theme.LIGHT)
    return image


def save_picture(chart: Chart, caption: str, path: Path) -> None:
    with replacing(path) as scratch:
        if not chart_picture(chart, caption).save(str(scratch)):
            raise OSError("the picture could not be written")
