"""The Scenario menu adds, copies, renames and removes scenarios, and makes one the new Today."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits import scenarios
from cacheworth.engine.edits.names import free_name
from cacheworth.errors import InputError
from cacheworth.model.scenario import Scenario
from cacheworth.ui.dialogs import CANCEL, ask, ask_name
from cacheworth.ui.document import Document
from cacheworth.ui.menus import Command, Entry

_NEW_NAME = "New scenario"


def scenario_entries(window: QWidget, document: Document) -> list[Entry]:
    return [
        Command("&New…", partial(add, window, document), ("Ctrl+T",)),
        Command("&Duplicate", partial(duplicate, document), ("Ctrl+D",)),
        Command("&Rename…", partial(rename, window, document), ("F2",)),
        Command("Make this the new &Today…", partial(make_today, window, document)),
        Command("De&lete", partial(delete, document)),
    ]


def _add_and_open(document: Document, scenario: Scenario, label: str) -> None:
    plan = scenarios.add_scenario(document.plan, scenario)
    document.apply(plan, label, document.focus._replace(scenario=plan.scenarios[-1].name))


def add(window: QWidget, document: Document) -> None:
    """A new scenario starts with no changes, so it is the same as Today."""
    name = free_name(_NEW_NAME, (scenario.name for scenario in document.plan.scenarios))
    ask_name(
        window,
        "Name the new scenario",
        name,
        lambda typed: _add_and_open(document, Scenario.checked(name=typed), "Add scenario"),
    )


def duplicate(document: Document) -> None:
    scenario = document.evaluation.scenario or Scenario(name=_NEW_NAME)
    _add_and_open(document, scenario, "Duplicate scenario")


def rename(window: QWidget, document: Document) -> None:
    plan, scenario = document.plan, document.evaluation.scenario

    def apply(name: str) -> None:
        if scenario is None:
            document.apply(scenarios.rename_today(plan, name), "Rename Today")
            return
        renamed = scenario.but(name=name)
        document.apply(
            scenarios.replace_scenario(plan, scenario.name, renamed),
            "Rename scenario",
            document.focus._replace(scenario=renamed.name),
        )

    title = "Rename the scenario" if scenario else "Rename Today"
    ask_name(window, title, document.evaluation.name, apply)


def make_today(window: QWidget, document: Document) -> None:
    name = document.focus.scenario
    if name is None:
        raise InputError("Today is already open. Open the scenario that has shipped")
    text = (
        f"Do this once “{name}” has shipped. Its changes become Today, it leaves the plan with "
        "its work, and every other scenario is then compared with the new Today."
    )
    if ask(window, "Make this the new Today?", text, [CANCEL, "Make it Today"]):
        document.apply(scenarios.make_today(document.plan, name), "New Today")
        document.announced.emit(f"“{name}” is now Today. Undo brings the scenario back")


def delete(document: Document) -> None:
    name = document.focus.scenario
    if name is None:
        raise InputError("Today cannot be deleted, because every scenario is a change to it")
    document.apply(scenarios.delete_scenario(document.plan, name), "Delete scenario")
    document.announced.emit(f"Deleted “{name}”. Undo brings it back")
