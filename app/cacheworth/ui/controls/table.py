"""Shows a `Table` on Qt's table view. It sorts and copies, and never cuts a figure."""

from dataclasses import replace
from functools import partial
from itertools import accumulate, pairwise
from typing import Literal

from PySide6.QtCore import QEvent, QModelIndex, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QSizePolicy, QTableView, QToolTip

from cacheworth.report.tables import Sorting, for_spreadsheet
from cacheworth.report.text import Table, Tone, plain
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of
from cacheworth.ui.controls.surface import Surface
from cacheworth.ui.controls.table_columns import GAP, Columns, fit_columns
from cacheworth.ui.controls.table_header import TableHeader
from cacheworth.ui.controls.table_model import Index, TableModel
from cacheworth.ui.controls.text import draw_words, tooltip, width_of

_MOST_SPOKEN_LINES = 200
_LEAST_SCROLLED_LINES = 3


class TableView(QTableView):
    """It is as tall as its rows, unless it `scrolls` under its headings.

    Its signals and `pick` count rows as the `Table` does, however they are sorted.
    """

    picked = Signal(int, int)
    """A person chose this row and column."""
    opened = Signal(int, int)
    """A person pressed Enter on this row and column, or double-clicked it."""

    def __init__(
        self,
        name: str,
        row_height: int = 27,
        pixels: int = theme.BODY,
        *,
        select: Literal["none", "rows", "cells"] = "none",
        scrolls: bool = False,
        sortable: bool = True,
    ) -> None:
        super().__init__()
        self._row_height, self._pixels, self._scrolls = row_height, pixels, scrolls
        self._select, self._columns = select, Columns([], pixels)
        self._least_lines = _LEAST_SCROLLED_LINES
        self._choice: tuple[int, int] | None = None
        self._arranging = self._too_wide = False
        self._model = TableModel(self)
        self._model.modelReset.connect(self._forget_columns)
        self._header = TableHeader(self._model, name, sortable=sortable)
        self.setHorizontalHeader(self._header)
        self._header.setSectionsClickable(sortable)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setShowGrid(False)
        self._surface = Surface(self.viewport())
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        modes, units = self.SelectionMode, self.SelectionBehavior
        self.setSelectionMode(modes.NoSelection if select == "none" else modes.SingleSelection)
        self.setSelectionBehavior(units.SelectRows if select == "rows" else units.SelectItems)
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred, policy.Expanding if scrolls else policy.Minimum)
        if not scrolls:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # By itself, Qt would also select a column whose heading is pressed.
        self._header.sectionPressed.disconnect()
        self._header.sectionEntered.disconnect()
        self._header.sectionClicked.connect(self.sort_by)
        self.doubleClicked.connect(self._open)
        self.selectionModel().selectionChanged.connect(self._report_choice)

    @property
    def table(self) -> Table:
        return self._model.table

    def shown_table(self) -> Table:
        """Gives the table as it is sorted now."""
        return Table(self.table.header, self._model.lines, text_columns=self.table.text_columns)

    def show_table(self, table: Table) -> None:
        if table != self.table:
            self._arrange(table)

    def keep_lines(self, count: int) -> None:
        """Asks for this many lines, the headings included, in a table that scrolls."""
        if count != self._least_lines:
            self._least_lines = count
            self.updateGeometry()

    def sort_by(self, column: int) -> None:
        """Figures start from the largest and names from A. A third call restores the order."""
        first, now = Sorting(column, column >= self.table.text_columns), self._model.sorting
        second = Sorting(column, not first.descending)
        self._model.sorting = second if now == first else None if now == second else first
        self._arrange(self.table)
        self._header.viewport().update()

    def pick(self, row: int, column: int = 0) -> None:
        """Selects a row or a cell without a signal. A row that does not exist clears the choice."""
        self._choice, self._arranging = (row, column), True
        line = self._model.rows.index(row) if row in self._model.rows else -1
        index, model = self._model.index(line, column), self.selectionModel()
        if not index.isValid():
            model.clear()
        elif not (model.isSelected(index) and index.row() == self.currentIndex().row()):
            self.setCurrentIndex(index)
        self._arranging = False

    def copy(self) -> None:
        header = [self.table.header] if self.table.header else []
        QGuiApplication.clipboard().setText(for_spreadsheet([*header, *self._model.lines]))

    def _arrange(self, table: Table) -> None:
        lines, current = self._line_count(), self.currentIndex()
        self._arranging = True
        self._model.arrange(table)
        self._arranging = False
        if lines != self._line_count():
            self.updateGeometry()
        self._fit()
        if not self.currentIndex().isValid():
            self.setAutoScroll(False)
            if self._choice:
                self.pick(*self._choice)
            elif current.isValid() and self._select == "none":
                self.setCurrentIndex(self._model.index(current.row(), current.column()))
            self.setAutoScroll(True)
        shown = self.shown_table()
        self.setAccessibleDescription(
            replace(shown, rows=shown.rows[:_MOST_SPOKEN_LINES]).as_text()
        )

    def _forget_columns(self) -> None:
        """A reset puts Qt's columns back to their default width."""
        self._columns = Columns([], self._pixels)

    def _fit(self) -> None:
        height, header = self._line_height(), self._header
        if header.isHidden() == bool(self.table.header) or header.maximumHeight() != height:
            self.verticalHeader().setDefaultSectionSize(height)
            header.setFixedHeight(height)
            header.setHidden(not self.table.header)
            self.updateGeometries()
        room, was = self.viewport().width(), self._columns
        self._columns = fit_columns(self.table, room, self._pixels, scale_of(self))
        edges = [0, *map(round, accumulate(self._columns.widths))]
        if was == self._columns and self._too_wide == (edges[-1] > room):
            return
        for column, (left, right) in enumerate(pairwise(edges)):
            header.resizeSection(column, right - left)
        self.viewport().update()
        if self._too_wide != (edges[-1] > room):
            self._too_wide = not self._too_wide
            self.updateGeometry()

    def _line_height(self) -> int:
        return round(self._row_height * scale_of(self))

    def _line_count(self) -> int:
        return len(self._model.lines) + bool(self.table.header)

    def sizeHint(self) -> QSize:
        bar = self.horizontalScrollBar().sizeHint().height() if self._too_wide else 0
        lines = self._least_lines if self._scrolls else self._line_count()
        return QSize(0, lines * self._line_height() + bar)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        """A new style sheet may come with a new scale."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.model():
            self._fit()

    def _report_choice(self) -> None:
        self.viewport().update()
        if not self._arranging and (chosen := self.selectedIndexes()):
            column = 0 if self._select == "rows" else chosen[0].column()
            self._choice = self._model.rows[chosen[0].row()], column
            self.picked.emit(*self._choice)

    def _open(self, index: Index) -> None:
        if index.isValid():
            self.opened.emit(self._model.rows[index.row()], index.column())

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current: QModelIndex = self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._select != "none":
            self._open(current)
        elif event.text().lower() == "s" and self._header.sectionsClickable() and self.table.header:
            self.sort_by(max(current.column(), 0))
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy table", QKeySequence.StandardKey.Copy, self.copy)
        for column, text in enumerate(
            self.table.header if self._header.sectionsClickable() else ()
        ):
            name = text.replace("&", "&&") or "name"
            menu.addAction(f"Sort by {name}", partial(self.sort_by, column))
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        index, text = self.indexAt(event.pos()), ""
        if index.isValid():
            cell = self._model.lines[index.row()][index.column()]
            room = self._columns.widths[index.column()] - GAP * scale_of(self)
            text = plain(cell) if width_of(cell, self._columns.pixels, True) > room + 1 else ""
        QToolTip.showText(event.globalPos(), tooltip(text), self)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paints in one pass. A delegate would cost a slider's frame several calls a cell."""
        model, table, inset = self._model, self.table, GAP * scale_of(self) / 2
        height, exposed, (widths, pixels) = self._line_height(), event.rect(), self._columns
        lefts = list(accumulate(widths, initial=-self._header.offset()))
        offset = self.verticalHeader().offset()
        first, last = ((y + offset) // height for y in (exposed.top(), exposed.bottom()))
        with QPainter(self.viewport()) as painter:
            self._surface.clear(painter, self.viewport())
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for line in range(first, min(last + 1, len(model.lines))):
                top, row = line * height - offset, model.rows[line]
                if row == table.highlighted_row:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(theme.colours.highlight))
                    painter.drawRoundedRect(QRectF(lefts[0], top, sum(widths), height), 6, 6)
                bold = row == table.highlighted_row or row in table.total_rows
                for column, words in enumerate(model.lines[line]):
                    area = QRectF(lefts[column] + inset, top, widths[column] - 2 * inset, height)
                    right = column >= table.text_columns
                    draw_words(painter, area, words, pixels, bold=bold, right=right, shrink=False)
            self._paint_choice(painter)

    def _paint_choice(self, painter: QPainter) -> None:
        """A solid outline marks what is selected, and a dotted one marks the keyboard's cell."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        chosen = self.visualRegionForSelection(self.selectionModel().selection()).boundingRect()
        focused = self.visualRect(self.currentIndex()) if self.hasFocus() else chosen
        for rect, style in ((focused, Qt.PenStyle.DotLine), (chosen, Qt.PenStyle.SolidLine)):
            if not rect.isEmpty():
                painter.setPen(QPen(theme.colours.of(Tone.ACCENT), 1.2 * scale_of(self), style))
                painter.drawRoundedRect(QRectF(rect).adjusted(1, 1, -1, -1), 6, 6)
