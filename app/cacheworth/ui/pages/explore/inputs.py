"""One card holds the five sliders, the volume, what is written and the contract."""

__lazy_modules__ = ["cacheworth.catalogue.switching"]

from collections.abc import Callable

from cacheworth.catalogue.switching import on_model
from cacheworth.engine.edits.inputs import set_fields, set_writes
from cacheworth.engine.edits.workloads import keeping_bills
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
    """Each input has its one field here. The details only say what the inputs derive from."""

    def __init__(
        self,
        document: Document,
        open_details: Callable[[str], None],
        size_by_bill: Callable[[], object],
    ) -> None:
        super().__init__(document)
        volume = Input.REQUESTS_PER_DAY
        self._requests = NumberField(
            volume.label, Unit.COUNT, lambda count: document.move(volume, count), width=96
        )
        self._by_bill = button("from a bill…", size_by_bill, "link", "Size it by its monthly bill")
        self._confirm = button("confirm", self._confirm_volume, "link", "Confirm the volume")
        self._writes = Choice("A request writes", self._choose_writes, 166)
        self._contract = Choice("Contract", self._choose_contract)
        self._lifetime = Choice("Lifetime", self._choose_lifetime, 94)
        self._workload = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        workload = button("Prompt and traffic…", lambda: open_details("Prompt"), "link")
        model = button("Pick a model…", lambda: open_details("Models"), "link")
        prices = button("Edit prices…", lambda: open_details("Contract"), "link")
        parts = (
            row(caption("Workload"), (self._workload, 1), workload),
            InputSlider(document, Input.PREFIX_SHARE),
            InputSlider(document, Input.HIT_RATE),
            InputSlider(document, Input.OUTPUT_SHARE),
            row(
                Text(volume.label, bold=True),
                STRETCH,
                self._by_bill,
                self._confirm,
                self._requests,
                gap=6,
            ),
            row(Text("A request writes", bold=True), STRETCH, self._writes),
            rule(),
            row(caption("Contract"), STRETCH, model, prices, gap=14),
            row((self._contract, 1), self._lifetime),
            InputSlider(document, Input.READ_DISCOUNT),
            InputSlider(document, Input.WRITE_MULTIPLIER),
        )
        spread = [item for part in parts for item in (STRETCH, part)][1:]
        self.setLayout(column(card(*spread, gap=1)))

    def _confirm_volume(self) -> None:
        self.document.set_fields("Confirm the volume", provisional=False)

    def _choose_writes(self, index: int) -> None:
        document, mode = self.document, list(WRITES_WORDS)[index]
        document.apply(set_writes(document.plan, document.focus, mode), "What is written")

    def _choose_contract(self, index: int) -> None:
        document = self.document
        contract = document.plan.contracts[index]
        if contract.model and document.focus.scenario:
            document.apply(on_model(document.plan, document.focus, contract), "Contract")
        else:
            plan = set_fields(document.plan, document.focus, contract=contract.name)
            document.apply(keeping_bills(document.plan, plan), "Contract")

    def _choose_lifetime(self, index: int) -> None:
        lifetimes = self.document.evaluation.resolved.contract.lifetimes
        self.document.set_fields("Lifetime", lifetime=lifetimes[index].name)

    def refresh(self) -> None:
        document, resolved = self.document, self.document.evaluation.resolved
        workload = resolved.workload
        self._requests.show_value(workload.requests_per_day, document.formats)
        self._requests.setEnabled(workload.requests_per_day is not None)
        self._by_bill.setVisible(workload.requests_per_day is not None and not workload.provisional)
        self._confirm.setVisible(workload.provisional)
        writes = list(WRITES_WORDS).index(workload.writes)
        self._writes.show_options(list(WRITES_WORDS.values()), writes)
        contracts = [contract.name for contract in document.plan.contracts]
        self._contract.show_options(contracts, contracts.index(workload.contract))
        lifetimes = [lifetime.name for lifetime in resolved.contract.lifetimes]
        self._lifetime.show_options(lifetimes, lifetimes.index(resolved.lifetime.name))
        self._workload.show_words(workload.name)
