"""What the work costs, the contract that the case is made on, and the ranges."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.drivers import Driver, with_end, with_range
from cacheworth.model.inputs import Input
from cacheworth.model.proposal import Work
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.uncertainty import driver_value, range_table, range_words, unit_of
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, card, column, holding, row, rule, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, caption, paragraph
from cacheworth.ui.document import Document

_LABELS = {one: one.label for one in Work} | {Work.GROWTH: "Traffic growth a month"}
_THE_WORK = "Cost, upkeep and growth"
_THE_SCENARIOS = "This scenario’s"
_END_WIDTH = 76
_HINT = "Figures with ≈ are only suggestions. Type a low or a high to see the range that results."


class RangeRow(QWidget):
    def __init__(self, document: Document, which: Input | Work) -> None:
        super().__init__()
        self._document = document
        self._driver: Driver | None = None
        label = which.label
        self._label = Text(label, bold=True)
        self._ends = [
            NumberField(
                f"{label} {end}",
                unit_of(which),
                partial(self._type, high=end == "high"),
                clear=self._clear,
                width=_END_WIDTH,
            )
            for end in ("low", "high")
        ]
        self.setLayout(row(self._label, STRETCH, *self._ends, gap=6))
        self.hide()

    def _type(self, value: float, *, high: bool) -> None:
        assert self._driver
        plan = with_end(self._document.plan, self._driver, value, high=high)
        self._document.apply(plan, f"{self._driver.label} range")

    def _clear(self) -> None:
        assert self._driver
        plan = with_range(self._document.plan, self._driver, None)
        self._document.apply(plan, f"{self._driver.label} range")

    def show_driver(self, driver: Driver | None, formats: Formats) -> None:
        self._driver = driver
        self.setVisible(driver is not None)
        if driver is None:
            return
        kept = (
            f" Its range is kept in the scenario “{driver.scenario.name}”."
            if driver.scenario
            else ""
        )
        self._label.explain(f"Now {driver_value(driver, driver.value, formats)}.{kept}")
        for field, end in zip(self._ends, (driver.low, driver.high), strict=True):
            field.setPlaceholderText(f"≈{driver_value(driver, end, formats, tight=True)}")
            field.show_value(end if driver.typed else None, formats)


class Ranges(QWidget):
    """One workload's inputs with the contract's terms, or else the proposal's own."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._case: BusinessCase | None = None
        self._picked: tuple[str, str | None] | None = None
        self._workload = Choice("Ranges of", self._pick)
        order = (Input.HIT_RATE, Input.PREFIX_SHARE, Input.OUTPUT_SHARE, Input.REQUESTS_PER_DAY)
        shared: list[Input | Work] = [Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER, *Work]
        self._rows = {which: RangeRow(document, which) for which in (*order, *shared)}
        self._hint = paragraph(_HINT, theme.SMALL, Tone.MUTED)
        self._result = TableView("The range that results", row_height=20, pixels=13)
        self._loss = Text(pixels=theme.SMALL)
        ends = (
            sized(Text(end, theme.SMALL, Tone.MUTED, right=True), _END_WIDTH - 8, 16)
            for end in ("Low", "High")
        )
        heading = row(caption("Ranges"), STRETCH, *ends, gap=14, margins=(0, 0, 8, 0))
        loss = row(self._loss, margins=(8, 0, 0, 0))
        outcome = column(self._hint, self._result, loss, gap=1, margins=(0, 2, 0, 0))
        self.setLayout(column(heading, self._workload, *self._rows.values(), outcome, gap=5))

    def _pick(self, index: int) -> None:
        assert self._case
        names = [one.case.workload.name for one in self._case.outcomes]
        self._picked = self._document.scenario_name, [*names, None][index]
        self.show_case(self._case)

    def show_case(self, case: BusinessCase) -> None:
        self._case, formats = case, self._document.formats
        names = [one.case.workload.name for one in case.outcomes]
        # A pick holds until another scenario is opened.
        picked = self._picked if self._picked and self._picked[0] == case.result.case.name else None
        wanted = picked[1] if picked else case.result.case.workload.name
        index = names.index(wanted) if wanted in names else 0
        self._workload.show_options([*names, _THE_WORK], len(names) if wanted is None else index)
        shown = {
            one.which: one
            for one in case.sensitivity.drivers
            if isinstance(one.which, Work) == (wanted is None)
            and one.workload in (None, names[index])
        }
        # Hiding comes first, so that the layout never has to make room for every row.
        for which, line in sorted(self._rows.items(), key=lambda one: one[0] in shown):
            line.show_driver(shown.get(which), formats)
        self._hint.setVisible(case.spread is None)
        self._result.show_table(range_table(case, formats))
        self._loss.show_words(range_words(case, formats)[1])


class InputsCard(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._costs = {
            field: NumberField(
                label,
                unit_of(field),
                partial(self._type, field),
                clear=partial(self._type, field, 0),
                placeholder="",
                width=104,
            )
            for field, label in _LABELS.items()
        }
        self._contract = Choice("Contract of the case", self._choose, 2 * _END_WIDTH + 30)
        self._contract_row = holding(row(Text("Contract", bold=True), STRETCH, self._contract))
        self._ranges = Ranges(document)
        costs = (
            row(Text(_LABELS[name], bold=True), STRETCH, field)
            for name, field in self._costs.items()
        )
        work = column(caption("The work"), *costs, self._contract_row, gap=6)
        self.setLayout(column(card(work, rule(), self._ranges, STRETCH, margins=(15, 9, 15, 4))))

    def _change(self, label: str, **changes: object) -> None:
        plan = self._document.plan
        self._document.apply(plan.but(proposal=plan.proposal.but(**changes)), label)

    def _type(self, field: Work, value: float) -> None:
        self._change(field.label, **{field.value: value})

    def _choose(self, index: int) -> None:
        name = self._document.plan.contracts[index - 1].name if index else None
        self._change("Contract of the case", contract=name)

    def show_case(self, case: BusinessCase | None) -> None:
        plan, formats = self._document.plan, self._document.formats
        for name, field in self._costs.items():
            field.show_value(getattr(plan.proposal, name), formats)
        names = [one.name for one in plan.contracts]
        chosen = names.index(plan.proposal.contract) + 1 if plan.proposal.contract else 0
        self._contract.show_options([_THE_SCENARIOS, *names], chosen)
        self._contract_row.setVisible(len(names) > 1)
        self._ranges.setVisible(case is not None)
        if case:
            self._ranges.show_case(case)
