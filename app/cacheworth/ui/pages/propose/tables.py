"""The top card holds the options side by side, a scenario's workloads, and the grid."""

from collections.abc import Callable

from PySide6.QtCore import Signal

from cacheworth.engine.evaluation import Focus
from cacheworth.report.proposal import tables, verdict
from cacheworth.report.text import Table, Tone, plain
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.layout import card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.propose.grid import GridPanel
from cacheworth.ui.pages.propose.panel import Appraiser, Panel

_OPTIONS, _WORKLOADS, _CONTRACTS = "Options", "Workloads", "Contracts"
_ROW_HEIGHT = 26
# More rows than this would leave the charts no room, so the table scrolls.
_MOST_ROWS = tables.MOST_IN_PLAN_ORDER + 1


class TablesPanel(Panel):
    """Picking a row opens that scenario, and Enter opens it into its workloads."""

    filled_page = Signal(bool)
    """It says whether this card wants the whole page."""

    def __init__(self, appraiser: Appraiser, explore: Callable[[], object]) -> None:
        super().__init__(appraiser)
        self._explore, self._enlarged = explore, False
        self._tabs = Tabs("Table", (_OPTIONS, _WORKLOADS, _CONTRACTS), lambda _: self.refresh())
        self._hint = Text("", 13, Tone.MUTED, right=True)
        self._enlarge = button("Show all", self._toggle_size, "link")
        self._options = TableView(_OPTIONS, _ROW_HEIGHT, select="rows", scrolls=True)
        self._options.picked.connect(self._open_scenario)
        self._options.opened.connect(self._open_workloads)
        self._workloads = TableView(_WORKLOADS, _ROW_HEIGHT, select="rows", scrolls=True)
        self._workloads.opened.connect(self._explore_workload)
        self._grid = GridPanel(appraiser, lambda: self._turn_to(_OPTIONS))
        self._meanings = Text("", 13, Tone.MUTED)
        self._meanings.show_words(f"{verdict.GAIN_MEANS} {verdict.LOSS_MEANS}")
        heading = row(self._tabs, (self._hint, 1), self._enlarge, gap=12, margins=(8, 0, 8, 0))
        parts = (self._options, self._workloads, self._grid)
        foot = row(self._meanings, margins=(8, 0, 8, 0))
        self._grid.hide()
        self.setLayout(
            column(card(heading, *((part, 1) for part in parts), foot, gap=3, margins=(7, 6, 7, 6)))
        )

    def stop_pricing(self) -> None:
        self._grid.background.cancel()

    def _toggle_size(self) -> None:
        self._enlarged = not self._enlarged
        self.refresh()

    def _turn_to(self, tab: str) -> None:
        self._tabs.show_current(tab)
        self.refresh()

    def _open_scenario(self, table_row: int) -> None:
        plan = self.document.plan
        name = plain(self._options.table.rows[table_row][0])
        self.document.select(Focus.of(plan, name))

    def _open_workloads(self) -> None:
        self._turn_to(_WORKLOADS)
        self._workloads.setFocus()

    def _explore_workload(self, table_row: int) -> None:
        table = self._workloads.table
        if table_row not in table.total_rows:
            name = plain(table.rows[table_row][0])
            self.document.select(self.document.focus._replace(workload=name))
            self._explore()

    def _show(self, view: TableView, table: Table) -> bool:
        """Says whether the table fills the page."""
        long = len(table.rows) > _MOST_ROWS
        self._enlarge.setVisible(long)
        self._enlarge.setText("Show fewer" if self._enlarged else "Show all")
        view.show_table(table)
        view.keep_lines(min(len(table.rows), _MOST_ROWS) + 1)
        return long and self._enlarged

    def refresh(self) -> None:
        appraisal, formats, tab = (
            self.appraiser.appraisal,
            self.document.formats,
            self._tabs.current,
        )
        name = self.document.focus.scenario
        parts = {_OPTIONS: self._options, _WORKLOADS: self._workloads, _CONTRACTS: self._grid}
        # Hiding comes first, so that the layout never has to make room for two of them.
        for title in sorted(parts, key=lambda title: title == tab):
            parts[title].setVisible(title == tab)
        self._meanings.setVisible(tab != _CONTRACTS)
        if tab == _OPTIONS:
            fills = self._show(self._options, tables.options_table(appraisal, formats))
            names = [None, *(option.name for option in tables.listed_options(appraisal))]
            self._options.pick(names.index(name))
            hint = "Double-click a row, or press Enter, to see its workloads"
        elif tab == _WORKLOADS:
            if name:
                table = tables.workloads_table(appraisal, appraisal.option(name), formats)
            else:
                table = tables.today_table(appraisal, formats)
            fills = self._show(self._workloads, table)
            hint = f"In “{self.document.evaluation.name}”. Double-click one to edit it on Explore"
        else:
            self._enlarge.hide()
            fills, hint = True, "Click a cell, or press Enter on it, to move that workload there"
        self._hint.show_words(hint)
        self.filled_page.emit(fills)
