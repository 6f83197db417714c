"""A page of a stack is built when it is first shown, which keeps start-up short."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QStackedWidget, QWidget

from cacheworth.ui.controls.layout import rescale


class LazyStack(QStackedWidget):
    """It knows its pages by name."""

    def __init__(self, builders: Mapping[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self._builders = builders
        self.built: dict[str, QWidget] = {}
        self.current = ""

    def turn_to(self, name: str) -> QWidget:
        if name not in self.built:
            self.built[name] = self._builders[name]()
            self.addWidget(self.built[name])
            rescale(self.built[name])
        self.current = name
        self.setCurrentWidget(self.built[name])
        return self.built[name]
