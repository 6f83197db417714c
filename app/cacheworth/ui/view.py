"""The base of every widget that shows the document."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cacheworth.ui.document import Document


class View(QWidget):
    """Redraws from the document when it changes. A hidden view costs nothing until shown."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        document.changed.connect(self._refresh_if_seen)

    def refresh(self) -> None:
        """Shows the document's present state."""

    def _refresh_if_seen(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
