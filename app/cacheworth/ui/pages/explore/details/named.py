"""The row that picks, renames, copies and deletes a named workload or contract."""

from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.model import editing
from cacheworth.model.plan import Plan
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.layout import row
from cacheworth.ui.controls.text import Text
from cacheworth.ui.dialogs import ask_name
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form


class NamedRow(Form):
    """Whatever it shows is what the scenario uses, so picking another pairs them."""

    kind: str

    def __init__(self, document: Document, *extras: QWidget) -> None:
        super().__init__(document)
        kind = self.kind
        self._choice = Choice(f"Named {kind}", lambda index: self._pick(self.names()[index]), 250)
        self._users = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        actions = (
            button("Rename…", self._rename, "link", f"Rename this {kind}"),
            button("Copy", self._copy, "link", f"Copy this {kind} for this scenario"),
            button("Delete", self._delete, "link", f"Delete this {kind}"),
        )
        self.setLayout(row(self._choice, *actions, *extras, (self._users, 1), gap=14))

    def names(self) -> list[str]:
        return [one.name for one in getattr(self.document.plan, f"{self.kind}s")]

    @property
    def _name(self) -> str:
        return str(getattr(self.document.result.case.scenario, self.kind))

    def used_in(self, plan: Plan, name: str) -> Plan:
        raise NotImplementedError

    def with_copy(self) -> tuple[Plan, str]:
        raise NotImplementedError

    def without(self, plan: Plan, name: str) -> Plan:
        raise NotImplementedError

    def rename_to(self, name: str) -> None:
        raise NotImplementedError

    def _pick(self, name: str) -> None:
        if name != self._name:
            self.document.apply(self.used_in(self.document.plan, name), self.kind.title())

    def _rename(self) -> None:
        ask_name(self, f"Rename the {self.kind}", self._name, self.rename_to)

    def _copy(self) -> None:
        plan, name = self.with_copy()
        scenario = self.document.result.case.scenario
        plan = editing.replace_scenario(plan, scenario.name, scenario.but(**{self.kind: name}))
        self.document.apply(plan, f"Copy {self.kind}")
        self.document.announced.emit(f"“{scenario.name}” now uses the copy, “{name}”")

    def _delete(self) -> None:
        others = [name for name in self.names() if name != self._name]
        if not others:
            raise InputError(f"A plan needs at least one {self.kind}")
        plan = self.without(self.used_in(self.document.plan, others[0]), self._name)
        self.document.apply(plan, f"Delete {self.kind}")

    def refresh(self) -> None:
        names, name = self.names(), self._name
        self._choice.show_options(names, names.index(name))
        users = sum(getattr(one, self.kind) == name for one in self.document.plan.scenarios)
        self._users.show_words(
            f"Edits here reach {self.document.formats.plural(users, 'scenario')}"
        )


class WorkloadRow(NamedRow):
    kind = "workload"

    def used_in(self, plan: Plan, name: str) -> Plan:
        return editing.use_workload(plan, self.document.scenario_name, name)

    def with_copy(self) -> tuple[Plan, str]:
        plan = editing.add_workload(self.document.plan, self.workload)
        return plan, plan.workloads[-1].name

    def without(self, plan: Plan, name: str) -> Plan:
        return editing.delete_workload(plan, name)

    def rename_to(self, name: str) -> None:
        self.put_workload(self.workload.but(name=name))


class ContractRow(NamedRow):
    kind = "contract"

    def used_in(self, plan: Plan, name: str) -> Plan:
        return editing.use_contract(plan, self.document.scenario_name, name)

    def with_copy(self) -> tuple[Plan, str]:
        plan = editing.add_contract(self.document.plan, self.contract)
        return plan, plan.contracts[-1].name

    def without(self, plan: Plan, name: str) -> Plan:
        return editing.delete_contract(plan, name)

    def rename_to(self, name: str) -> None:
        self.put_contract(self.contract.but(name=name))
