"""Draws a table's headings, with an arrow on the one that it is sorted by."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QToolTip

from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of
from cacheworth.ui.controls.table_columns import GAP
from cacheworth.ui.controls.table_model import TableModel
from cacheworth.ui.controls.text import draw_words, tooltip, width_of


class TableHeader(QHeaderView):
    """Its columns are sized by the table, so they cannot be dragged."""

    def __init__(self, model: TableModel, name: str, *, sortable: bool) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._model = model
        self.setAccessibleName(f"{name} headings")
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setSectionsClickable(sortable)
        if sortable:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        table, sorting, scale = self._model.table, self._model.sorting, scale_of(self)
        if column >= len(table.header):
            return
        text, pixels, inset = table.header[column], round(theme.SMALL * scale), GAP * scale / 2
        area, right = QRectF(rect).adjusted(inset, 0, -inset, 0), column >= table.text_columns
        chosen = sorting is not None and sorting.column == column
        draw_words(painter, area, text, pixels, Tone.INK if chosen else Tone.MUTED, right=right)
        if sorting and chosen:
            half = 3.2 * scale
            reach = min(width_of(text, pixels) + 2.2 * half, area.width() + inset - half)
            x, y = area.right() - reach if right else area.left() + reach, area.center().y()
            tip = half * (0.7 if sorting.descending else -0.7)
            corners = ((x - half, y - tip), (x + half, y - tip), (x, y + tip))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colours.of(Tone.ACCENT))
            painter.drawPolygon([QPointF(*corner) for corner in corners])

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (column := self.logicalIndexAt(event.pos())) >= 0:
            hint = "\nClick to sort" if self.sectionsClickable() else ""
            text = (self._model.table.header[column] + hint).strip()
            QToolTip.showText(event.globalPos(), tooltip(text), self)
            return True
        return super().viewportEvent(event)
