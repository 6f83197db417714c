"""Each page leads with its answer, and lets the reader choose the period of its money."""

from PySide6.QtWidgets import QWidget

from cacheworth.model.period import Period
from cacheworth.report.text import Tone, Words
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Tabs
from cacheworth.ui.controls.layout import column
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View


class Headline(QWidget):
    """It shows the answer in one sentence, and a line of detail under it."""

    def __init__(self) -> None:
        super().__init__()
        self.answer = Text(pixels=theme.HEADLINE, bold=True)
        self.detail = Text(pixels=theme.LEAD, tone=Tone.MUTED)
        self.setLayout(column(self.answer, self.detail, gap=0, margins=(4, 0, 0, 0)))

    def show_words(self, answer: Words, detail: Words) -> None:
        self.answer.show_words(answer)
        self.detail.show_words(detail)


class PeriodSwitch(View):
    """The period belongs to the document, so every page quotes the same one."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        names = [period.name.title() for period in Period]
        self.tabs = Tabs("Period", names, self._choose, "segment")
        self.setLayout(column(self.tabs))

    def _choose(self, name: str) -> None:
        self.document.set_period(Period[name.upper()])

    def refresh(self) -> None:
        self.tabs.show_current(self.document.formats.period.name.title())
