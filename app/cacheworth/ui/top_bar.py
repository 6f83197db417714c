"""The page tabs, the scenario and its reference."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu

from cacheworth.report.text import Tone
from cacheworth.report.verdict import NO_CACHE
from cacheworth.ui.controls.buttons import Choice, Tabs, button
from cacheworth.ui.controls.layout import STRETCH, column, holding, row
from cacheworth.ui.controls.text import Text, tooltip
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class TopBar(View):
    def __init__(
        self,
        document: Document,
        pages: Sequence[str],
        turn_to: Callable[[str], object],
        present: Callable[[], object],
    ) -> None:
        super().__init__(document)
        self.tabs = Tabs("Page", pages, turn_to, "page")
        self._scenario = Choice("Scenario", self._select, 190)
        self._reference = Choice("Compare with", self._compare_with, 170)
        self._more = button("···", None, "icon", "Add, duplicate, rename or delete a scenario")
        self._export = button("Export", None)
        self.choices = holding(
            row(
                Text("Scenario", 13, Tone.MUTED),
                self._scenario,
                self._more,
                row(Text("Compare with", 13, Tone.MUTED), margins=(12, 0, 0, 0)),
                self._reference,
                gap=6,
                margins=(0, 0, 20, 0),
            )
        )
        actions = (self._export, button("Present", present, "primary"))
        bar = row(self.tabs, STRETCH, self.choices, *actions, margins=(17, 0, 16, 0))
        self.setLayout(column(holding(bar, "bar")))

    def attach_menus(self, scenario: QMenu, export: QMenu) -> None:
        for opener, menu in ((self._more, scenario), (self._export, export)):
            opener.setMenu(menu)
            # Qt leaves a button looking hovered once its menu has closed.
            menu.aboutToHide.connect(
                partial(opener.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False)
            )

    def _select(self, index: int) -> None:
        self.document.select(self.document.plan.scenarios[index].name)

    def _compare_with(self, index: int) -> None:
        plan = self.document.plan
        reference = plan.scenarios[index - 1].name if index else None
        self.document.apply(plan.but(reference=reference), "Reference")

    def refresh(self) -> None:
        plan, scenario = self.document.plan, self.document.result.case.scenario
        names = [one.name for one in plan.scenarios]
        self._scenario.show_options(names, names.index(scenario.name))
        self._scenario.setToolTip(tooltip(scenario.notes[:500]))
        reference = names.index(plan.reference) + 1 if plan.reference else 0
        self._reference.show_options([NO_CACHE, *names], reference)
