"""The Workload menu adds, renames, sizes, leaves out and deletes workloads."""

__lazy_modules__ = ["cacheworth.ui.workloads.from_rows", "cacheworth.ui.workloads.from_shape"]

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits import workloads
from cacheworth.engine.evaluation import Focus
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit, read_typed
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import tick_box
from cacheworth.ui.controls.layout import column
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, ask_name, line_edit
from cacheworth.ui.document import Document
from cacheworth.ui.menus import Command, Entry
from cacheworth.ui.plan_files import PlanFiles
from cacheworth.ui.workloads.from_rows import RowsForm
from cacheworth.ui.workloads.from_shape import ShapeForm


class WorkloadActions:
    """The menu and the Explore page both run these commands."""

    def __init__(self, window: QWidget, document: Document, files: PlanFiles) -> None:
        self._window, self._document, self._files = window, document, files
        self._in_new_plan = False

    def entries(self) -> list[Entry]:
        return [
            Command("&Add…", self.add, ("Ctrl+Shift+A",)),
            Command("&Paste rows from a spreadsheet…", self.paste, ("Ctrl+Shift+V",)),
            None,
            Command("&Rename…", self.rename),
            Command("Size by its monthly &bill…", self.size_by_bill),
            Command("Leave &out or count again", self.toggle_included),
            Command("De&lete", self.delete),
        ]

    def _target(self) -> tuple[Plan, str]:
        """Gives the plan that new workloads join, and the contract that they start on."""
        if self._in_new_plan:
            plan = workloads.starter_plan()
            return plan, plan.contracts[0].name
        return self._document.plan, self._document.evaluation.today.resolved.workload.contract

    def _prices_words(self) -> str:
        plan, name = self._target()
        contract, money = plan.contract(name), self._document.formats.exact_money
        return (
            f"Prices start from “{name}”: {money(contract.input_price)} for a million input tokens "
            f"and {money(contract.output_price)} for output. You can pick a model afterwards."
        )

    def add(self) -> None:
        self._in_new_plan = self._files.shows_an_example
        self._ask_to_add("Add a workload", ShapeForm(self._document.formats), 560)

    def paste(self) -> None:
        self._in_new_plan = self._files.shows_an_example
        self._ask_to_add("Paste rows", RowsForm(self._document.formats, self._target), 860)

    def _ask_to_add(self, title: str, form: ShapeForm | RowsForm, width: int) -> None:
        """The user's own workloads start a new plan, so that no example enters their totals."""
        added: list[Plan] = []

        prices = paragraph(self._prices_words(), theme.SMALL, Tone.MUTED)

        def choose_plan(new: bool) -> None:
            self._in_new_plan = new
            prices.setText(self._prices_words())
            if isinstance(form, RowsForm):
                form.preview()

        body = column(form, prices)
        if self._in_new_plan:
            choice = tick_box("Start a new plan, with nothing of this example", choose_plan)
            choice.setChecked(True)
            body.addWidget(choice)
        Dialog(
            self._window,
            title,
            body,
            [CANCEL, "Add"],
            width=width,
            on_default=lambda: added.append(form.added_to(*self._target())),
        ).run()
        if added and (not self._in_new_plan or self._files.new()):
            (plan,) = added
            self._document.apply(plan, "Add workload", Focus(None, plan.workloads[-1].name))

    def rename(self) -> None:
        document = self._document
        old = document.focus.workload

        def apply(name: str) -> None:
            place = document.plan.workloads.index(document.plan.workload(old))
            plan = workloads.rename_workload(document.plan, old, name)
            focus = document.focus._replace(workload=plan.workloads[place].name)
            document.apply(plan, "Rename workload", focus)

        ask_name(self._window, "Rename the workload", old, apply)

    def size_by_bill(self) -> None:
        document, name = self._document, self._document.focus.workload
        bill = document.evaluation.today.bill.total * Period.MONTH.days
        field = line_edit("Monthly bill", placeholder=f"now {document.formats.money(bill)}")

        def apply() -> None:
            typed = read_typed(field.text(), Unit.MONEY, document.formats)
            document.apply(workloads.set_monthly_bill(document.plan, name, typed), "Monthly bill")

        text = (
            f"Type what “{name}” costs a month today. Its requests a day are then set to give "
            "that bill at its present sizes and hit rate, even if you correct its prices later."
        )
        body = column(paragraph(text), field)
        dialog = Dialog(self._window, "Size it by its bill", body, [CANCEL, "OK"], on_default=apply)
        field.setFocus()
        dialog.run()

    def toggle_included(self) -> None:
        document = self._document
        workload = document.evaluation.today.resolved.workload
        label = "Leave out workload" if workload.included else "Count workload"
        document.set_fields(label, included=not workload.included)
        state = "is left out of every total" if workload.included else "counts in the totals again"
        document.announced.emit(f"“{workload.name}” {state}")

    def delete(self) -> None:
        document, name = self._document, self._document.focus.workload
        document.apply(workloads.delete_workload(document.plan, name), "Delete workload")
        document.announced.emit(f"Deleted “{name}”. Undo brings it back")
