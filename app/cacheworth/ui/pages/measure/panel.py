"""Says what the Measure page asks of each tab, and holds the pieces that the tabs share."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QWidget

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Table, Tone, Words
from cacheworth.ui import theme
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, scrolling
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.pages.measure.session import Session

TABLE_MARGINS = (7, 4, 7, 6)
CHART_MARGINS = (15, 6, 12, 6)
NOTE_MARGINS = (8, 2, 8, 2)
ROW_HEIGHT = 25
MOST_GROUPS = 200
"""A label can have millions of values, so the window lists only the largest."""


class Shown(NamedTuple):
    """Holds what a tab gives the page: its answer, and its text for the clipboard."""

    answer: Words
    detail: Words
    as_text: Callable[[], str]
    own_prices: bool = False
    """Says that the tab is priced otherwise than the log's bar says."""
    caveats: Sequence[str] = ()
    """These go in the footnote, before the log's own."""


class Panel(QWidget):
    """Answers one question about the log, on a tab of the page."""

    needs_a_log = True

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def refresh(self) -> Shown | None:
        """Gives None while the answer is awaited. An `InputError` says why there is none."""
        raise NotImplementedError


def show_only(visible: Mapping[QWidget, bool]) -> None:
    """Hiding comes first, so that a layout never has to make room for both."""
    for widget in sorted(visible, key=visible.__getitem__):
        widget.setVisible(visible[widget])


def share_height(layout: QBoxLayout, table_card: QWidget, table: Table, most_lines: int) -> None:
    """Gives a table height for each of its lines, and leaves the rest to the chart."""
    layout.setStretchFactor(table_card, min(len(table.rows) + 3, most_lines))


def heading(title: str, note: QWidget | None = None) -> QFrame:
    parts = Text(title, bold=True), STRETCH, *([note] if note else [])
    return holding(row(*parts, margins=(0, 3, 0, 3)))


def note(text: str = "") -> QLabel:
    return paragraph(text, theme.SMALL, Tone.MUTED)


def centred(text: str = "", pixels: int = theme.BODY, *, bold: bool = False) -> QLabel:
    label = paragraph(text, pixels, Tone.INK if bold else Tone.MUTED, bold=bold)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


def listing(name: str, *parts: QWidget) -> QWidget:
    """Holds parts that a log can make long. It scrolls from the keyboard too."""
    area = scrolling(holding(column(*parts, STRETCH, gap=0)))
    area.setAccessibleName(name)
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return area


def ways_in(session: Session, *others: QWidget) -> QFrame:
    return holding(
        row(
            STRETCH,
            button("Open files…", session.browse),
            button("Open a folder…", lambda: session.browse(folder=True)),
            button("Coding agents…", session.open_agent_logs),
            *others,
            button("Try the sample", session.open_sample, "primary"),
            STRETCH,
        )
    )


class ChartOrReason(QWidget):
    """Shows a chart, or a sentence on why there is none."""

    def __init__(self) -> None:
        super().__init__()
        self.view, self._reason = ChartView(), centred()
        self.setLayout(column((self.view, 1), (self._reason, 1)))

    def show_chart(self, chart: Chart | None, reason: str = "") -> None:
        if chart:
            self.view.show_chart(chart)
        self._reason.setText("" if chart else reason)
        self.view.setVisible(chart is not None)
        self._reason.setVisible(chart is None)
