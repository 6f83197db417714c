"""The top bar holds the page tabs, and says which scenario and workload are open."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from cacheworth.engine.evaluation import Focus
from cacheworth.report.text import Tone
from cacheworth.report.verdict import today_name
from cacheworth.ui.controls.buttons import Choice, Tabs, button
from cacheworth.ui.controls.layout import STRETCH, column, holding, row
from cacheworth.ui.controls.text import Text, tooltip
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class TopBar(View):
    """A plan with one workload shows no workload picker."""

    def __init__(
        self,
        document: Document,
        pages: Sequence[str],
        turn_to: Callable[[str], object],
        present: Callable[[], object],
    ) -> None:
        super().__init__(document)
        self.tabs = Tabs("Page", pages, turn_to, "page")
        self._scenario = Choice("Scenario", self._open_scenario, 190)
        self._workload = Choice("Workload", self._open_workload, 190)
        self._openers = {
            "Scenario": button("···", None, "icon", "Add, duplicate, rename or delete a scenario"),
            "Workload": button("···", None, "icon", "Add, rename, leave out or delete a workload"),
            "Export": button("Export", None),
        }
        self._workloads, scenarios = (
            holding(row(Text(name, 13, Tone.MUTED), choice, self._openers[name], gap=6))
            for name, choice in (("Workload", self._workload), ("Scenario", self._scenario))
        )
        self.choices = holding(row(self._workloads, scenarios, gap=16, margins=(0, 0, 16, 0)))
        actions = (self._openers["Export"], button("Present", present, "primary"))
        bar = row(self.tabs, STRETCH, self.choices, *actions, margins=(17, 0, 16, 0))
        self.setLayout(column(holding(bar, "bar")))

    def attach_menu(self, name: str, menu: QMenu) -> None:
        opener = self._openers[name]
        opener.setMenu(menu)
        # Qt leaves a button looking hovered once its menu has closed.
        menu.aboutToHide.connect(
            partial(opener.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False)
        )

    def _open_scenario(self, index: int) -> None:
        document = self.document
        name = document.plan.scenarios[index - 1].name if index else None
        document.select(Focus(name, document.focus.workload))

    def _open_workload(self, index: int) -> None:
        document = self.document
        document.select(Focus(document.focus.scenario, document.plan.workloads[index].name))

    def refresh(self) -> None:
        if self.document.held:
            return
        plan, focus = self.document.plan, self.document.focus
        scenario = self.document.evaluation.scenario
        names = [each.name for each in plan.scenarios]
        place = names.index(scenario.name) + 1 if scenario else 0
        self._scenario.show_options([today_name(plan), *names], place)
        self._scenario.setToolTip(tooltip(scenario.notes[:500] if scenario else ""))
        self._workloads.setVisible(len(plan.workloads) > 1)
        self._workload.show_options(
            [each.name + ("" if each.included else " (left out)") for each in plan.workloads],
            [each.name for each in plan.workloads].index(focus.workload),
        )
