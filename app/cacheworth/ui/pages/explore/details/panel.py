"""Takes the charts' place, so that the verdict and the sliders stay in view and follow edits."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.layout import STRETCH, card, column, row
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.contract import ContractTab
from cacheworth.ui.view import View


class DetailsPanel(View):
    def __init__(self, document: Document, back: Callable[[], object]) -> None:
        super().__init__(document)
        self._back = back
        builders = {
            "Contract": lambda: ContractTab(document),
            "Models": self._build_models,
        }
        self._stack = LazyStack(builders)
        self._tabs = Tabs("Details", list(builders), self.turn_to)
        heading = row(self._tabs, STRETCH, button("Back to charts", back))
        self.setLayout(column(card(heading, (self._stack, 1), gap=10, margins=(15, 8, 15, 12))))

    def _build_models(self) -> QWidget:
        from cacheworth.ui.pages.explore.details.models import ModelsTab

        return ModelsTab(self.document, self._back)

    def turn_to(self, name: str) -> None:
        self._tabs.show_current(name)
        self._stack.turn_to(name)
