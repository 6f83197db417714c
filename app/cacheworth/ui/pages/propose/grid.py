"""The grid of workloads and contracts, with a tick for each workload that the totals count."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.grid import Grid
from cacheworth.model.editing import replace_workload
from cacheworth.report.proposal import grid as words
from cacheworth.report.text import Table, Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button, tick_box
from cacheworth.ui.controls.layout import (
    STRETCH,
    card,
    column,
    holding,
    row,
    scale_of,
    scrolling,
    sized,
)
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document

_ROW_HEIGHT = 25
_LINES_BESIDE_CHARTS = 5
_TICK_WIDTH = 24
_MOST_NOTES = 2
_UNBOUNDED = 2**24 - 1


class TickedTable(QWidget):
    def __init__(self, tick: Callable[[int, bool], object]) -> None:
        super().__init__()
        self._tick = tick
        self._ticks: list[QCheckBox] = []
        self._first_line = 1
        self._table = TableView("Workloads and contracts", _ROW_HEIGHT, sortable=False)
        self._gutter = sized(QWidget(), _TICK_WIDTH)
        self.setLayout(row(self._gutter, (self._table, 1), gap=0))

    def show_grid(self, grid: Grid, table: Table) -> None:
        self._table.show_table(table)
        self._first_line = 2 if table.highlighted_row == 0 else 1
        # The only workload needs no tick, unless it has been left out.
        rows = grid.rows if len(grid.rows) > 1 or not grid.proposed else []
        self._gutter.setVisible(bool(rows))
        while len(self._ticks) > len(rows):
            spare = self._ticks.pop()
            spare.hide()
            spare.deleteLater()
        for index in range(len(self._ticks), len(rows)):
            self._ticks.append(tick_box("", partial(self._tick, index)))
            self._ticks[index].setParent(self._gutter)
            self._ticks[index].show()
        for tick, one in zip(self._ticks, rows, strict=True):
            tick.setChecked(one.workload.proposed)
            tick.setAccessibleName(f"Include {one.workload.name}")
        self._place_ticks()

    def _place_ticks(self) -> None:
        scale = scale_of(self)
        left, height = round(7 * scale), _ROW_HEIGHT * scale
        for line, tick in enumerate(self._ticks, self._first_line):
            tick.setGeometry(left, round(line * height), round(_TICK_WIDTH * scale), round(height))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_ticks()


class GridCard(QWidget):
    def __init__(self, document: Document, toggle_size: Callable[[], object]) -> None:
        super().__init__()
        self._document = document
        self._shown: tuple[Grid, BusinessCase | None] | None = None
        self._first_column = 0
        self.fills_the_page = False
        self._ranking = Text(bold=True)
        self._span = Text("Contracts", theme.SMALL, Tone.MUTED)
        self._earlier = button("‹", partial(self._turn, -1), "icon", "Cheaper contracts")
        self._later = button("›", partial(self._turn, 1), "icon", "Dearer contracts")
        self._pager = holding(row(self._span, self._earlier, self._later, gap=4))
        self._size = button("Show all", toggle_size, "link")
        heading = row((self._ranking, 1), self._pager, self._size, gap=14, margins=(8, 2, 8, 0))
        self._heading = holding(heading)
        self._table = TickedTable(self._tick)
        self._scroll = scrolling(self._table)
        self._scroll.setAccessibleName("Grid")
        # The same table again, cut to its header and total, stays in view as the rows scroll.
        self._top_lines = sized(
            TableView("Header and total", _ROW_HEIGHT, sortable=False), height=2 * _ROW_HEIGHT
        )
        self._pinned = holding(row(self._top_lines, margins=(_TICK_WIDTH, 0, 0, 0)), "pinned")
        self._scroll.viewport().setLayout(column(self._pinned, STRETCH))
        self._notes = paragraph(pixels=theme.SMALL, tone=Tone.MUTED)
        notes = row(self._notes, margins=(8, 0, 8, 0))
        content = card(self._heading, (self._scroll, 1), notes, gap=2, margins=(7, 5, 7, 6))
        self.setLayout(column(content))

    def _tick(self, index: int, proposed: bool) -> None:
        plan = self._document.plan
        workload = plan.workloads[index]
        changed = replace_workload(plan, workload.name, workload.but(proposed=proposed))
        self._document.apply(changed, "Workloads of the proposal")

    def _turn(self, pages: int) -> None:
        assert self._shown
        self._first_column += pages * words.CONTRACTS_ABREAST
        self._show_columns(*self._shown)

    def show_grid(self, grid: Grid | None, case: BusinessCase | None, *, enlarged: bool) -> None:
        self.setVisible(grid is not None)
        if grid is None:
            return
        self._shown = grid, case
        lines = len(self._show_columns(grid, case).rows) + 1
        long = lines > _LINES_BESIDE_CHARTS
        self.fills_the_page = case is None or (enlarged and long)
        self._size.setVisible(long and case is not None)
        self._size.setText("Show charts" if enlarged else "Show all")
        self._scroll.setFocusPolicy(Qt.FocusPolicy.TabFocus if long else Qt.FocusPolicy.NoFocus)
        if self.fills_the_page:
            sized(self._scroll).setMaximumHeight(_UNBOUNDED)
            self._scroll.setMinimumHeight(0)
        else:
            sized(self._scroll, height=min(lines, _LINES_BESIDE_CHARTS) * _ROW_HEIGHT + 1)

    def _show_columns(self, grid: Grid, case: BusinessCase | None) -> Table:
        formats, count = self._document.formats, len(grid.columns)
        chosen = case.column if case else grid.columns[0]
        self._first_column = first = self._first_column if self._first_column < count else 0
        columns = grid.columns[first : first + words.CONTRACTS_ABREAST]
        table = words.grid_table(grid, columns, chosen, formats)
        self._table.show_grid(grid, table)
        self._top_lines.show_table(table)
        self._pinned.setVisible(table.highlighted_row == 0)

        self._pager.setVisible(count > len(columns))
        self._span.show_words(f"Contracts {first + 1} to {first + len(columns)} of {count}")
        self._earlier.setEnabled(first > 0)
        self._later.setEnabled(first + len(columns) < count)
        self._ranking.show_words(words.ranking(grid, formats) or "Workloads and contracts")
        gaps = words.gap_notes(grid)
        if len(gaps) > _MOST_NOTES:
            gaps[_MOST_NOTES:] = [f"The memo lists {len(gaps) - _MOST_NOTES} more."]
        notes = [
            *gaps,
            words.overtaking_note(grid, formats),
            words.mix_note(grid, chosen, formats),
            words.edits_note(grid),
        ]
        self._notes.setText(" ".join(filter(None, notes)))
        self._notes.setVisible(any(notes))
        return table
