"""Fields bound to the named workload or contract of the scenario on show."""

from collections.abc import Callable

from PySide6.QtWidgets import QBoxLayout

from cacheworth.engine.edits.contracts import replace_contract
from cacheworth.engine.edits.workloads import keeping_bills
from cacheworth.model.contract import Contract
from cacheworth.model.workload import Workload
from cacheworth.report.formats import UNKNOWN
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import column
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class Form(View):
    """A form keeps its number fields in step with the open workload."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bound: list[tuple[NumberField, Callable[[], float | None]]] = []

    @property
    def workload(self) -> Workload:
        return self.document.evaluation.resolved.workload

    @property
    def contract(self) -> Contract:
        return self.document.evaluation.resolved.named_contract

    def put_contract(self, new: Contract) -> None:
        document = self.document
        plan = replace_contract(document.plan, self.contract.name, new)
        resized = keeping_bills(document.plan, plan)
        document.apply(resized, "Contract")
        if resized is not plan:
            document.announced.emit("The monthly bill that you typed stays, so the volume changed")

    def field(
        self,
        name: str,
        unit: Unit,
        get: Callable[[], float | None],
        put: Callable[[float], object],
        *,
        clear: Callable[[], object] | None = None,
        placeholder: str = UNKNOWN,
        width: int = 124,
    ) -> NumberField:
        made = NumberField(name, unit, put, clear=clear, placeholder=placeholder, width=width)
        self._bound.append((made, get))
        return made

    def applies(self) -> bool:
        """False while the document holds something that this form has no fields for."""
        return True

    def refresh(self) -> None:
        if self.applies():
            for field, get in self._bound:
                field.show_value(get(), self.document.formats)


def hint(text: str) -> Text:
    return Text(text, theme.SMALL, Tone.MUTED)


def titled(field: NumberField, title: str = "") -> QBoxLayout:
    return column(hint(title or field.accessibleName()), field, gap=2)


def explained(field: NumberField, meaning: str) -> tuple[Text, NumberField, Text]:
    """A row of a grid: the label, the field and what it means."""
    return Text(field.accessibleName(), bold=True), field, Text(meaning, 13, Tone.MUTED)
