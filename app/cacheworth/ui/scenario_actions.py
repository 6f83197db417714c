"""Adding, copying, renaming and removing scenarios, and the notes of a scenario and its plan."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from cacheworth.engine.cost import WorkloadCost
from cacheworth.model import editing
from cacheworth.model.scenario import Scenario
from cacheworth.model.workload import Workload
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit, read_typed
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.layout import column, grid, sized
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, ask_name
from cacheworth.ui.document import Document

_RATE = "For one US dollar"


def _free_name(document: Document, wanted: str) -> str:
    return editing.free_name(wanted, (one.name for one in document.plan.scenarios))


def _add_with_workload(document: Document, workload: Workload, name: str) -> None:
    plan = editing.without_guesses(document.plan) if workload.pooled else document.plan
    plan = editing.add_workload(plan, workload.but(name=name))
    contract = document.result.resolved.contract.name
    scenario = Scenario.checked(name=name, workload=plan.workloads[-1].name, contract=contract)
    plan = editing.add_scenario(plan, scenario)
    document.apply(plan, "Add scenario", plan.scenarios[-1].name)


def add(window: QWidget, document: Document, *, from_totals: bool = False) -> bool:
    """A scenario with a workload of its own. Totals start as this scenario's."""
    workload, before = editing.starter_workload(), document.plan
    if from_totals:
        day = WorkloadCost.of(document.result.resolved).buckets_per_day
        workload = workload.with_totals(day, None).but(measured_from="")
    name = _free_name(document, "From an invoice" if from_totals else "New scenario")
    ask_name(
        window, "Name the new scenario", name, lambda n: _add_with_workload(document, workload, n)
    )
    return document.plan is not before


def duplicate(document: Document) -> None:
    scenario = document.result.resolved.scenario
    plan = editing.add_scenario(document.plan, scenario)
    document.apply(plan, "Duplicate scenario", plan.scenarios[-1].name)


def rename(window: QWidget, document: Document) -> None:
    def apply(name: str) -> None:
        renamed = document.result.resolved.scenario.but(name=name)
        plan = editing.replace_scenario(document.plan, document.scenario_name, renamed)
        document.apply(plan, "Rename scenario", renamed.name)

    ask_name(window, "Rename the scenario", document.scenario_name, apply)


def delete(document: Document) -> None:
    name = document.scenario_name
    plan = editing.delete_scenario(document.plan, name)
    document.apply(plan, "Delete scenario", plan.first_scenario)
    document.announced.emit(f"Deleted “{name}”. Undo brings it back")


def _notes_box(name: str, text: str) -> QPlainTextEdit:
    box = QPlainTextEdit(text)
    box.setAccessibleName(name)
    box.setTabChangesFocus(True)
    return sized(box, height=104)


def _typed_notes(box: QPlainTextEdit, original: str) -> str:
    """Qt tidies some characters on the way through, so untouched notes are kept as they were."""
    return box.toPlainText() if box.document().isModified() else original


def edit_notes(window: QWidget, document: Document) -> None:
    plan, scenario = document.plan, document.result.resolved.scenario
    name, currency = QLineEdit(plan.name), sized(QLineEdit(plan.currency), 70)
    name.setAccessibleName("Plan name")
    currency.setAccessibleName("Currency")
    rate = sized(QLineEdit(), 110)
    rate.setAccessibleName(_RATE)
    rate.setPlaceholderText("not given")
    if plan.currency_per_usd:
        rate.setText(Unit.NUMBER.write(plan.currency_per_usd, document.formats))
    places = [str(count) for count in range(5)]
    decimals: Choice = Choice("Decimals", lambda index: decimals.show_options(places, index), 70)
    decimals.show_options(places, plan.decimals)
    plan_notes = _notes_box("Plan notes", plan.notes)
    scenario_notes = _notes_box("Scenario notes", scenario.notes)

    def apply() -> None:
        noted = scenario.but(notes=_typed_notes(scenario_notes, scenario.notes))
        changed = editing.replace_scenario(plan, scenario.name, noted).but(
            name=name.text(),
            decimals=decimals.currentIndex(),
            notes=_typed_notes(plan_notes, plan.notes),
        )
        per_usd = plan.currency_per_usd
        if rate.isModified():
            typed = rate.text().strip()
            per_usd = read_typed(typed, Unit.NUMBER, document.formats) if typed else None
        elif plan.but(currency=currency.text()).currency != plan.currency:
            per_usd = None
        document.apply(editing.with_currency(changed, currency.text(), per_usd), "Plan and notes")

    form = grid(
        (Text("Plan name"), name),
        (Text("Currency"), currency),
        (Text(_RATE), rate),
        (Text("Decimals in a percentage"), decimals),
        stretch_column=1,
    )
    warning = "The currency is a three-letter code. List prices are converted; typed ones are not."
    body = column(
        form,
        paragraph(warning, theme.SMALL, Tone.MUTED),
        Text("Notes on the plan"),
        plan_notes,
        Text(f"Notes on “{scenario.name}”"),
        scenario_notes,
    )
    Dialog(window, "Plan and notes", body, [CANCEL, "OK"], width=560, on_default=apply).run()
