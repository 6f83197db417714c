"""Edits the low and high values of the inputs that a scenario's gain rests on."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.engine.drivers import CashInput, Driver
from cacheworth.engine.edits.proposals import set_range, set_range_end
from cacheworth.model.inputs import Input
from cacheworth.model.plan import Plan
from cacheworth.report.proposal.uncertainty import driver_value, unit_of
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, scrolling, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.propose.panel import Appraiser, Panel

_THE_WORK = "Work and growth"
_END_WIDTH = 76
_HINT = "≈ marks a suggestion. Type over it."


class RangeRow(QWidget):
    """Emptying either end removes the range."""

    def __init__(self, appraiser: Appraiser, which: Input | CashInput) -> None:
        super().__init__()
        self._document, self._label = appraiser.document, Text(which.label, bold=True)
        self._shown: tuple[str, Driver] | None = None
        self._ends = [
            NumberField(
                f"{which.label} {end}",
                unit_of(which),
                partial(self._type, high=end == "high"),
                clear=self._clear,
                width=_END_WIDTH,
            )
            for end in ("low", "high")
        ]
        self.setLayout(row(self._label, STRETCH, *self._ends, gap=6))
        self.hide()

    def _apply(self, plan: Plan, scenario: str) -> None:
        focus = self._document.focus._replace(scenario=scenario)
        self._document.apply(plan, f"{self._label.text()} range", focus)

    def _type(self, value: float, *, high: bool) -> None:
        assert self._shown
        plan = set_range_end(self._document.plan, *self._shown, value, high=high)
        self._apply(plan, self._shown[0])

    def _clear(self) -> None:
        assert self._shown
        self._apply(set_range(self._document.plan, *self._shown, None), self._shown[0])

    def show_driver(self, scenario: str, driver: Driver | None) -> None:
        self._shown, formats = (scenario, driver) if driver else None, self._document.formats
        self.setVisible(driver is not None)
        if driver is None:
            return
        shared = " Today shares it, so both bills move." if driver.moves_today else ""
        self._label.explain(f"Now {driver_value(driver, driver.value, formats)}.{shared}")
        for field, end in zip(self._ends, (driver.low, driver.high), strict=True):
            field.setPlaceholderText(f"≈{driver_value(driver, end, formats, tight=True)}")
            field.show_value(end if driver.typed else None, formats)


class RangesPanel(Panel):
    """It shows one changed workload's inputs at a time, or else those of the work."""

    def __init__(self, appraiser: Appraiser) -> None:
        super().__init__(appraiser)
        self._names: list[str | None] = []
        self._wanted: str | None = ""
        self._choice = Choice("Ranges of", self._choose)
        inputs: list[Input | CashInput] = [*Input, *CashInput]
        self._rows = {which: RangeRow(appraiser, which) for which in inputs}
        ends = (
            sized(Text(end, theme.SMALL, Tone.MUTED, right=True), _END_WIDTH // 2)
            for end in ("Low", "High")
        )
        heading = row((self._choice, 1), *ends, gap=_END_WIDTH // 2 + 6, margins=(0, 0, 8, 0))
        hint = paragraph(_HINT, 13, Tone.MUTED)
        self._form = scrolling(holding(column(heading, *self._rows.values(), hint, STRETCH, gap=5)))
        self.setLayout(column(self._form))

    def _choose(self, index: int) -> None:
        self._wanted = self._names[index]
        self.refresh()

    def refresh(self) -> None:
        sensitivity = self.appraiser.sensitivity
        self._form.setVisible(sensitivity is not None)
        if sensitivity is None:
            return
        self._names = [*(gain.name for gain in sensitivity.option.gains), None]
        index = self._names.index(self._wanted) if self._wanted in self._names else 0
        self._choice.show_options([name or _THE_WORK for name in self._names], index)
        name = self._names[index]
        shown = {
            driver.which: driver
            for driver in sensitivity.drivers
            if (name in driver.workloads if name else not driver.workloads)
        }
        # Hiding comes first, so that the layout never has to make room for every row.
        for which in sorted(self._rows, key=lambda which: which in shown):
            self._rows[which].show_driver(sensitivity.option.name, shown.get(which))
