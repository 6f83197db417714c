"""One row renames, copies and deletes the contract that the workload uses."""

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits.contracts import add_contract, delete_contract
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.errors import InputError
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import row
from cacheworth.ui.controls.text import Text
from cacheworth.ui.dialogs import ask_name
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form


class ContractRow(Form):
    """The contract is picked beside the sliders, so this row only names it."""

    def __init__(self, document: Document, *extras: QWidget) -> None:
        super().__init__(document)
        self._name = Text(pixels=theme.LEAD, bold=True)
        actions = (
            button("Rename…", self._rename, "link", "Rename this contract"),
            button("Copy", self._copy, "link", "Copy this contract"),
            button("Delete", self._delete, "link", "Delete this contract"),
        )
        self.setLayout(row((self._name, 1), *actions, *extras, gap=14))

    def _rename(self) -> None:
        ask_name(
            self,
            "Rename the contract",
            self.contract.name,
            lambda name: self.put_contract(self.contract.but(name=name)),
        )

    def _copy(self) -> None:
        document = self.document
        plan = add_contract(document.plan, self.contract)
        name = plan.contracts[-1].name
        document.apply(set_fields(plan, document.focus, contract=name), "Copy contract")
        document.announced.emit(f"“{document.evaluation.name}” now uses the copy, “{name}”")

    def _delete(self) -> None:
        """The workload moves to Today's contract, or else to the first of the others."""
        document, name = self.document, self.contract.name
        choices = (document.evaluation.today.resolved.named_contract, *document.plan.contracts)
        other = next((contract.name for contract in choices if contract.name != name), None)
        if other is None:
            raise InputError("A plan needs at least one contract")
        plan = set_fields(document.plan, document.focus, contract=other)
        document.apply(delete_contract(plan, name), "Delete contract")
        document.announced.emit(f"Deleted “{name}”. This workload now uses “{other}”")

    def refresh(self) -> None:
        self._name.show_words(self.contract.name)
