"""A column of like rows grows and shrinks with the plan."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cacheworth.ui.controls.layout import column, rescale


class RowList[Row: QWidget](QWidget):
    """Spare rows are hidden and kept, so a row may safely remove its own item."""

    def __init__(self, build: Callable[[int], Row]) -> None:
        super().__init__()
        self._build = build
        self.rows: list[Row] = []
        self._column = column(gap=5)
        self.setLayout(self._column)

    def show_count(self, count: int) -> list[Row]:
        while len(self.rows) < count:
            self.rows.append(self._build(len(self.rows)))
            self._column.addWidget(self.rows[-1])
            rescale(self.rows[-1])
        for place, row in enumerate(self.rows):
            row.setVisible(place < count)
        return self.rows[:count]
