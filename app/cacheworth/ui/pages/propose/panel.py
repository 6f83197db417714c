"""Every panel of Propose shows the same appraisal, which is made once for each plan."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QWidget

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class Appraiser:
    """It remembers the appraisal until the plan changes, so that panels can share it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._appraisal: Appraisal | None = None
        self._sensitivity: Sensitivity | None = None

    @property
    def appraisal(self) -> Appraisal:
        if self._appraisal is None or self._appraisal.plan is not self.document.plan:
            self._appraisal = Appraisal.of(self.document.plan)
        return self._appraisal

    @property
    def sensitivity(self) -> Sensitivity | None:
        """This is about the open scenario or, while Today is open, the leading one."""
        appraisal, name = self.appraisal, self.document.focus.scenario
        option = appraisal.option(name) if name else appraisal.leading
        if option is None:
            return None
        if self._sensitivity is None or self._sensitivity.option is not option:
            self._sensitivity = Sensitivity(appraisal, option)
        return self._sensitivity


class Panel(View):
    """A hidden panel works nothing out."""

    def __init__(self, appraiser: Appraiser) -> None:
        super().__init__(appraiser.document)
        self.appraiser = appraiser


def tabbed(name: str, builders: Mapping[str, Callable[[], QWidget]]) -> tuple[Tabs, LazyStack]:
    stack = LazyStack(builders)
    tabs = Tabs(name, list(builders), stack.turn_to)
    stack.turn_to(tabs.current)
    return tabs, stack
