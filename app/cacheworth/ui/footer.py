"""The foot of the window shows the page's small print, or says what was just done."""

from collections.abc import Callable

from PySide6.QtCore import QTimer

from cacheworth.report.text import Span, Tone, Words
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import row
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

_ANNOUNCED_MS = 4000


class Footer(View):
    """An announcement stays for a few seconds, or until the next edit."""

    def __init__(self, document: Document, footnote: Callable[[], Words]) -> None:
        super().__init__(document)
        self._footnote = footnote
        self.line = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        self._announcing = QTimer(self, singleShot=True, interval=_ANNOUNCED_MS)
        self._announcing.timeout.connect(self.refresh)
        document.announced.connect(self._announce)
        self.setLayout(row(self.line, margins=(20, 0, 16, 5)))

    def _announce(self, text: str) -> None:
        if not text:
            self.refresh()
            return
        self.line.show_words(Span(text, Tone.ACCENT, bold=True))
        self._announcing.start()
        self.repaint()

    def refresh(self) -> None:
        self._announcing.stop()
        self.line.show_words(self._footnote())
