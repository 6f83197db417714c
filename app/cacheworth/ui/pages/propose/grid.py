"""Shows every workload on every contract. Picking cells makes a mixed scenario."""

from collections.abc import Callable
from functools import partial

from cacheworth.engine.edits.scenarios import add_mixed
from cacheworth.engine.evaluation import Focus
from cacheworth.engine.grid import Grid, Priced, cell_count, price_grid
from cacheworth.errors import InputError
from cacheworth.report.proposal import grid as words
from cacheworth.report.text import Table, Tone
from cacheworth.ui import theme
from cacheworth.ui.background import Background
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.layout import STRETCH, column, holding, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.propose.panel import Appraiser, Panel

# A larger grid is priced in another process, so that the window keeps answering.
_INSTANT_CELLS = 300
_ROW_HEIGHT = 32
# A shorter table keeps its notes and buttons just below it. A longer one scrolls.
_MOST_UNSCROLLED_ROWS = 9


class GridPanel(Panel):
    """Picks are no part of the plan until they are made into a scenario."""

    def __init__(self, appraiser: Appraiser, scenario_made: Callable[[], object]) -> None:
        super().__init__(appraiser)
        self.background, self._scenario_made = Background(self), scenario_made
        self._grid: Grid | None = None
        self._priced_from: object = None
        self._chosen_base: str | None = None
        self._status, self._cell = "", (0, 0)
        self._picks: dict[str, str] = {}
        self._base = Choice("Workloads as in", self._choose_base, 200)
        self._ranking, self._picked = Text("", theme.LEAD, bold=True), Text()
        self._table = TableView(
            "Workloads by contracts", _ROW_HEIGHT, theme.LEAD, select="cells", scrolls=True
        )
        # Arrow keys only move about, so that passing through a row does not change it.
        self._table.picked.connect(self._move_to)
        self._table.clicked.connect(lambda: self._pick(*self._cell))
        self._table.opened.connect(self._pick)
        self._notes = paragraph(tone=Tone.MUTED)
        self._cheapest = button("Pick the cheapest", self._pick_cheapest)
        self._make = button("Make a scenario", self._make_scenario, "primary")
        self._spare_room = holding(column(STRETCH))
        sides = (8, 4, 8, 4)
        self.setLayout(
            column(
                row(
                    (self._ranking, 1),
                    Text("Workloads as in", 13, Tone.MUTED),
                    self._base,
                    margins=sides,
                ),
                self._table,
                row(self._notes, margins=sides),
                row((self._picked, 1), self._cheapest, self._make, margins=sides),
                (self._spare_room, 1),
                gap=0,
            )
        )

    def _names(self) -> list[str]:
        plan = self.document.plan
        return [plan.today, *(scenario.name for scenario in plan.scenarios)]

    def _choose_base(self, index: int) -> None:
        self._chosen_base = self._names()[index]
        self.refresh()

    def refresh(self) -> None:
        plan, names = self.document.plan, self._names()
        if self._chosen_base in names:
            base = None if self._chosen_base == plan.today else self._chosen_base
        else:
            base = words.opening_scenario(self.appraiser.appraisal)
        self._base.show_options(names, names.index(base or plan.today))
        inputs = (plan.workloads, plan.contracts, base, base and plan.scenario(base).changes)
        if inputs != self._priced_from:
            self._priced_from, self._grid, self._picks = inputs, None, {}
            if self.background.busy:
                self.background.cancel()
            if cell_count(plan) <= _INSTANT_CELLS:
                self._grid = price_grid(plan, base)
            else:
                self._status = "Pricing the grid…"
                self.background.run(partial(price_grid, plan, base), self._arrived, self._failed)
        self._show()

    def _arrived(self, grid: Grid) -> None:
        self._grid = grid
        self._show()

    def _failed(self, error: InputError) -> None:
        self._status = f"{error}."
        self._show()

    def _show(self) -> None:
        grid, formats, picks = self._grid, self.document.formats, self._picks
        self._make.setEnabled(bool(picks))
        self._cheapest.setEnabled(bool(grid and grid.cheapest_picks))
        self._table.show_table(words.grid_table(grid, formats, picks) if grid else Table([], []))
        rows = len(grid.rows) + 1 if grid else 0
        self._table.keep_lines(min(rows, _MOST_UNSCROLLED_ROWS) + 1)
        self._spare_room.setVisible(rows <= _MOST_UNSCROLLED_ROWS)
        self._notes.setText(" ".join(words.grid_notes(grid, formats)) if grid else "")
        self._ranking.show_words(words.ranking(grid, formats) if grid else self._status)
        self._picked.show_words(words.picks_sentence(grid, picks, formats) if grid else "")

    def _move_to(self, table_row: int, table_column: int) -> None:
        self._cell = table_row, table_column

    def _pick(self, table_row: int, table_column: int) -> None:
        """The first row moves every workload, and the first column puts one back."""
        if (grid := self._grid) is None:
            return
        contract = [None, *words.column_contracts(grid)][table_column]
        for each in [grid.rows[table_row - 1]] if table_row else grid.rows:
            if contract is None or contract == each.contract:
                self._picks.pop(each.workload, None)
            elif each.included and isinstance(each.cells[contract], Priced):
                self._picks[each.workload] = contract
        self._show()

    def _pick_cheapest(self) -> None:
        self._picks = dict(self._grid.cheapest_picks) if self._grid else {}
        self._show()

    def _make_scenario(self) -> None:
        assert self._grid
        plan = add_mixed(self.document.plan, self._picks, self._grid.scenario)
        self._picks = {}
        self.document.apply(plan, "Mixed scenario", Focus.of(plan, plan.scenarios[-1].name))
        self._scenario_made()
