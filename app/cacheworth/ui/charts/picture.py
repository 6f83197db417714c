"""A chart as a picture fit for a slide."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Tone
from cacheworth.storage.files import replacing
from cacheworth.ui import theme
from cacheworth.ui.charts.painter import ChartPainter

_WIDTH, _HEIGHT, _MARGIN = 1920, 1080, 72


def chart_picture(chart: Chart, caption: str) -> QImage:
    """Always on white, whatever the window's theme."""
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
        ChartPainter(chart, area, 2.5, theme.LIGHT).paint(painter)
    return image


def save_picture(chart: Chart, caption: str, path: Path) -> None:
    with replacing(path) as scratch:
        if not chart_picture(chart, caption).save(str(scratch)):
            raise OSError("the picture could not be written")
