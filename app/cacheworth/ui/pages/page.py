"""What the window asks of each page."""

from pathlib import Path

from PySide6.QtCore import Signal

from cacheworth.report.text import Words, plain
from cacheworth.ui.view import View


class Page(View):
    """It gets a close event when the window closes, to stop anything that it has running."""

    turn_requested = Signal(str)
    """Asks the window to show the page of that name."""
    footnote_changed = Signal()
    """Needed only when something other than the document changed it."""

    shows_the_plan = True

    def footnote(self) -> Words:
        """The small print at the foot of the window."""
        raise NotImplementedError

    def caption(self) -> str:
        """What a picture of one of its charts is of."""
        return plain(self.footnote())

    def summary(self) -> str:
        """The page's answer as plain text, for the clipboard."""
        raise NotImplementedError

    def take_files(self, paths: list[Path]) -> None:
        """The window sends Measure every dropped file that is not a plan."""
