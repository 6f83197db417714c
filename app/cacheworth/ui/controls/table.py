"""Paints a `Table`. One widget and one pass, since it is redrawn on every frame of a drag."""

from dataclasses import replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from cacheworth.report.text import Table, Tone, Words
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of
from cacheworth.ui.controls.text import draw_words, width_of

_INSET = 8
_COLUMN_GAP = 14
_MEASURED_ROWS = 40


class TableView(QWidget):
    """As tall as its rows; put it in `scrolling` when a user can add to them."""

    def __init__(self, name: str, row_height: int = 27, pixels: int = theme.BODY) -> None:
        super().__init__()
        self.table = Table([], [])
        self._widths: list[float] = []
        self._row_height, self._pixels = row_height, pixels
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Minimum)

    def show_table(self, table: Table) -> None:
        if table == self.table:
            return
        lines, was, self.table = self._line_count(), self.table, table
        if lines != self._line_count():
            self.updateGeometry()
        self.setAccessibleDescription(table.as_text())
        if (
            replace(was, rows=table.rows) != table
            or lines != self._line_count()
            or self._widths != self._measure()
        ):
            self.update()
            return
        height = self._row_height * scale_of(self)
        for line, (old, new) in enumerate(
            zip(was.rows, table.rows, strict=True), bool(table.header)
        ):
            if old != new:
                self.update(0, int(line * height), self.width(), int(height) + 1)

    def _measure(self) -> list[float]:
        scale = scale_of(self)
        return self._column_widths(self.width() + (_COLUMN_GAP - 2 * _INSET) * scale, scale)

    def _line_count(self) -> int:
        return len(self.table.rows) + bool(self.table.header)

    def sizeHint(self) -> QSize:
        return QSize(0, round(self._line_count() * self._row_height * scale_of(self)))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def _column_widths(self, room: float, scale: float) -> list[float]:
        """Equal when everything fits, so that columns hold still as figures change."""
        table = self.table
        count = len(table.header or table.rows[0])
        if count == 1:
            return [room]
        pixels = round(self._pixels * scale)
        needs = [
            max(
                width_of(table.header[column], round(theme.SMALL * scale)) if table.header else 0,
                *(width_of(row[column], pixels, True) for row in table.rows[:_MEASURED_ROWS]),
                0,
            )
            + _COLUMN_GAP * scale
            for column in range(count)
        ]
        if max(needs) <= room / count:
            return [room / count] * count
        if sum(needs) <= room:
            return [need + (room - sum(needs)) / count for need in needs]
        # Narrow columns keep their width; the wide ones share what is left.
        widths = needs[:]
        for placed, column in enumerate(sorted(range(count), key=needs.__getitem__)):
            widths[column] = min(needs[column], room / (count - placed))
            room -= widths[column]
        return widths

    def paintEvent(self, event: QPaintEvent) -> None:
        table, scale = self.table, scale_of(self)
        if not self._line_count():
            return
        height, gap = self._row_height * scale, _COLUMN_GAP * scale
        self._widths = widths = self._measure()
        header: list[list[Words]] = [list(table.header)] if table.header else []
        with QPainter(self) as painter:
            for line, cells in enumerate(header + table.rows):
                top, row = line * height, line - len(header)
                if top + height <= event.rect().top() or top >= event.rect().bottom():
                    continue
                highlighted = row == table.highlighted_row
                if highlighted:
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.colours.highlight))
                    painter.drawRoundedRect(QRectF(0, top, self.width(), height), 6, 6)
                left = _INSET * scale
                for column, (words, width) in enumerate(zip(cells, widths, strict=True)):
                    draw_words(
                        painter,
                        QRectF(left, top, width - gap, height),
                        words,
                        round((theme.SMALL if row < 0 else self._pixels) * scale),
                        Tone.MUTED if row < 0 else Tone.INK,
                        bold=highlighted,
                        right=column >= table.text_columns,
                    )
                    left += width
