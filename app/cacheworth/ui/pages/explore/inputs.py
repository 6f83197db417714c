"""The five sliders, with the volume, the way of writing and the contract."""

from collections.abc import Callable

from cacheworth.model.editing import departs_from, reset_scenario, use_contract
from cacheworth.model.inputs import Input
from cacheworth.report.inputs import WRITES_WORDS
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.input_slider import InputSlider
from cacheworth.ui.controls.layout import STRETCH, card, column, row, rule
from cacheworth.ui.controls.text import Text, caption
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class InputsPanel(View):
    def __init__(self, document: Document, open_details: Callable[[str], None]) -> None:
        super().__init__(document)
        volume = Input.REQUESTS_PER_DAY
        self._requests = NumberField(
            volume.label, Unit.COUNT, lambda count: document.move(volume, count), width=104
        )
        self._writes = Choice("A request writes", self._choose_writes, 166)
        self._contract = Choice("Contract", self._choose_contract)
        self._lifetime = Choice("Lifetime", self._choose_lifetime, 94)
        self._workload = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        self._reset = button("Reset to saved", self.reset, "link")
        workload = button("Prompt and traffic…", lambda: open_details("Prompt"), "link")
        model = button("Pick a model…", lambda: open_details("Models"), "link")
        prices = button("Edit prices…", lambda: open_details("Contract"), "link")
        parts = (
            row(caption("Workload"), (self._workload, 1), workload),
            InputSlider(document, Input.PREFIX_SHARE),
            InputSlider(document, Input.HIT_RATE),
            InputSlider(document, Input.OUTPUT_SHARE),
            row(Text(volume.label, bold=True), STRETCH, self._requests),
            row(Text("A request writes", bold=True), STRETCH, self._writes),
            rule(),
            row(caption("Contract"), STRETCH, model, prices, gap=14),
            row((self._contract, 1), self._lifetime),
            InputSlider(document, Input.READ_DISCOUNT),
            InputSlider(document, Input.WRITE_MULTIPLIER),
            row(self._reset, STRETCH),
        )
        spread = [item for part in parts for item in (STRETCH, part)][1:]
        self.setLayout(column(card(*spread, gap=1)))

    def _choose_writes(self, index: int) -> None:
        case, writes = self.document.result.case, list(WRITES_WORDS)[index]
        self.document.apply_case(case.with_writes(writes), "What is written")

    def _choose_contract(self, index: int) -> None:
        document = self.document
        name = document.plan.contracts[index].name
        if name != document.result.case.contract.name:
            document.apply(use_contract(document.plan, document.scenario_name, name), "Contract")

    def _choose_lifetime(self, index: int) -> None:
        case = self.document.result.case
        self.document.apply_case(
            case.with_lifetime(case.contract.lifetimes[index].name), "Lifetime"
        )

    def reset(self) -> None:
        document = self.document
        plan = reset_scenario(document.plan, document.scenario_name, document.saved)
        document.apply(plan, "Reset to saved")

    def refresh(self) -> None:
        document, case = self.document, self.document.result.case
        counted = case.workload.requests_per_day is not None
        self._requests.show_value(case.requests_per_day if counted else None, document.formats)
        self._requests.setEnabled(counted)
        writes = list(WRITES_WORDS).index(case.writes if case.caching else "nothing")
        self._writes.show_options(list(WRITES_WORDS.values()), writes)
        contracts = [one.name for one in document.plan.contracts]
        self._contract.show_options(contracts, contracts.index(case.contract.name))
        lifetimes = [one.name for one in case.contract.lifetimes]
        self._lifetime.show_options(lifetimes, lifetimes.index(case.contract.lifetime_in_use.name))
        self._reset.setEnabled(departs_from(case, document.saved))
        self._workload.show_words(case.workload.name)
