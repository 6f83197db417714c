"""Hands a `Table` to Qt, in the order in which it is sorted."""

from dataclasses import replace

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from cacheworth.report.tables import Sorting, shown_rows
from cacheworth.report.text import Table, Words, plain
from cacheworth.ui.document import local_formats

Index = QModelIndex | QPersistentModelIndex

_ROOT = QModelIndex()
_TEXT_ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole)


class TableModel(QAbstractTableModel):
    """A line is a place on the screen, and a row is a place in the `Table`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = Table([], [])
        self.sorting: Sorting | None = None
        self.rows: list[int] = []
        """This gives the row that is on each line."""
        self.lines: list[list[Words]] = []
        self._columns = 0
        self._formats = local_formats()

    def arrange(self, table: Table) -> None:
        """Shows the table. If its shape is unchanged, only the lines that differ are repainted."""
        columns = len(table.header or (table.rows[0] if table.rows else ()))
        if columns != self._columns:
            self.sorting = None
        rows = shown_rows(table, self.sorting, self._formats)
        lines, was = [table.rows[row] for row in rows], self.lines
        same_frame = replace(self.table, rows=table.rows) == table and columns == self._columns
        if rows != self.rows or not same_frame:
            self.beginResetModel()
            self.table, self.rows, self.lines, self._columns = table, rows, lines, columns
            self.endResetModel()
            return
        self.table, self.lines = table, lines
        if changed := [line for line, cells in enumerate(lines) if cells != was[line]]:
            first, last = (
                self.createIndex(changed[0], 0),
                self.createIndex(changed[-1], columns - 1),
            )
            self.dataChanged.emit(first, last)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._columns

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        wanted = role in _TEXT_ROLES and index.isValid()
        return plain(self.lines[index.row()][index.column()]) if wanted else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> str | None:
        named = orientation == Qt.Orientation.Horizontal and 0 <= section < len(self.table.header)
        return self.table.header[section] if named and role in _TEXT_ROLES else None
