"""Sets the page to take away on one sheet of A4. It is always light."""

from pathlib import Path

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter

from cacheworth.report.lessons.takeaway import TITLE, Takeaway
from cacheworth.report.text import Tone, Words, plain, spans
from cacheworth.ui import theme
from cacheworth.ui.pdf_file import pdf_pages

_WIDTH, _HEIGHT, _MARGIN = 920, 1300, 72
_ROOM = _WIDTH - 2 * _MARGIN
_NUMBER_WIDTH = 28
_COLUMN_WIDTH, _CELL_GAP = _ROOM / 3, 9


def _write(
    painter: QPainter, text: str, area: QRectF, pixels: int, tone: Tone, *, bold: bool = False
) -> float:
    """Wraps the text from the top of the area, and gives the height at which it ends."""
    painter.setFont(theme.font(pixels, bold))
    painter.setPen(theme.LIGHT.of(tone))
    painter.drawText(area, Qt.TextFlag.TextWordWrap, text)
    return painter.boundingRect(area, Qt.TextFlag.TextWordWrap, text).bottom()


def _below(top: float, indent: float = 0, width: float = _ROOM) -> QRectF:
    return QRectF(_MARGIN + indent, top, min(width, _ROOM - indent), _HEIGHT - top)


def save_takeaway(page: Takeaway, path: Path) -> None:
    with pdf_pages(path, TITLE, QPageSize(QPageSize.PageSizeId.A4), _WIDTH) as (painter, _):
        top = _write(painter, TITLE, _below(_MARGIN), 34, Tone.INK, bold=True)
        top = _write(painter, page.source, _below(top + 6), 16, Tone.MUTED)
        top = _write(painter, "The rules", _below(top + 34), 21, Tone.INK, bold=True)
        for number, rule in enumerate(page.rules, 1):
            _write(painter, f"{number}.", _below(top + 13), 18, Tone.ACCENT, bold=True)
            top = _write(painter, rule, _below(top + 13, _NUMBER_WIDTH), 18, Tone.INK)
        top = _write(painter, page.headline, _below(top + 38), 21, Tone.INK, bold=True) + 6
        lines: list[list[Words]] = [list(page.guesses.header), *page.guesses.rows]
        for line, cells in enumerate(lines):
            bottoms = []
            for place, words in enumerate(cells):
                area = _below(top + _CELL_GAP, place * _COLUMN_WIDTH, _COLUMN_WIDTH - _CELL_GAP)
                tone = (spans(words)[0].tone or Tone.INK) if line else Tone.MUTED
                bottoms.append(_write(painter, plain(words), area, 15, tone))
            top = max(bottoms) + _CELL_GAP
            painter.fillRect(QRectF(_MARGIN, top, _ROOM, 1), QColor(theme.LIGHT.border))
