"""The details take the charts' place, so the verdict and the sliders stay in view."""

__lazy_modules__ = [
    "cacheworth.catalogue.ranking",
    "cacheworth.ui.pages.explore.details.best_set_up",
    "cacheworth.ui.pages.explore.details.lifetimes",
    "cacheworth.ui.pages.explore.details.models",
    "cacheworth.ui.pages.explore.details.ranking",
    "cacheworth.ui.pages.explore.details.traffic",
]

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer

from cacheworth.catalogue.ranking import load_models
from cacheworth.ui.background import Background
from cacheworth.ui.controls.buttons import Tabs, button
from cacheworth.ui.controls.layout import STRETCH, card, column, row
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.best_set_up import BestSetUpTab
from cacheworth.ui.pages.explore.details.contract import ContractTab
from cacheworth.ui.pages.explore.details.lifetimes import LifetimesTab
from cacheworth.ui.pages.explore.details.models import ModelsTab
from cacheworth.ui.pages.explore.details.prompt import TOTALS, PromptTab
from cacheworth.ui.pages.explore.details.ranking import RankingTab
from cacheworth.ui.pages.explore.details.traffic import TrafficTab
from cacheworth.ui.view import View

_WARM_UP_AFTER_MS = 300


class DetailsPanel(View):
    """The search and the ranking share one other process, which gets ready while the user reads."""

    def __init__(self, document: Document, back: Callable[[], object]) -> None:
        super().__init__(document)
        self.background = background = Background(self)
        describe_traffic = partial(self.turn_to, "Traffic")
        builders = {
            "Prompt": lambda: PromptTab(document),
            "Traffic": lambda: TrafficTab(document),
            "Lifetimes": lambda: LifetimesTab(document),
            "Best set-up": lambda: BestSetUpTab(document, background, describe_traffic),
            "Rank models": lambda: RankingTab(document, background),
            "Contract": lambda: ContractTab(document),
            "Models": lambda: ModelsTab(document, back),
        }
        self._stack = LazyStack(builders)
        self._tabs = Tabs("Details", list(builders), self.turn_to)
        heading = row(self._tabs, STRETCH, button("Back to charts", back))
        self.setLayout(column(card(heading, (self._stack, 1), gap=10, margins=(15, 8, 15, 12))))
        QTimer.singleShot(_WARM_UP_AFTER_MS, self, self._warm_up)

    def _warm_up(self) -> None:
        if self.isVisible():
            job = partial(load_models, self.document.plan.currency_per_usd or 1)
            self.background.run(job, lambda _: None, lambda _: None)

    def turn_to(self, name: str) -> None:
        """Takes a tab's name, or that of the Prompt tab's form for bucket totals."""
        tab = "Prompt" if name == TOTALS else name
        self._tabs.show_current(tab)
        shown = self._stack.turn_to(tab)
        if name == TOTALS and isinstance(shown, PromptTab):
            shown.show_as(TOTALS)
