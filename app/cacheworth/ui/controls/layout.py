"""Rows, columns and cards have measures that grow with the window.

Every measure is given for 1280×720 and remembered, so that `rescale` can apply a new scale.
"""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

STRETCH = None
Margins = tuple[int, int, int, int]
NO_MARGINS: Margins = (0, 0, 0, 0)
CARD_MARGINS: Margins = (15, 8, 15, 8)
PAGE_MARGINS: Margins = (16, 8, 16, 4)
GAP = 12

Part = QWidget | QLayout
Item = Part | tuple[Part, int] | None
"""An item is a widget or a layout, with its stretch if it has one, or else `STRETCH`."""


def _measured[AnyLayout: QLayout](layout: AnyLayout, gap: int, margins: Margins) -> AnyLayout:
    layout.setProperty("measures", [gap, *margins])
    layout.setSpacing(gap)
    layout.setContentsMargins(*margins)
    return layout


def _filled(layout: QBoxLayout, items: tuple[Item, ...]) -> QBoxLayout:
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def row(*items: Item, gap: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _filled(_measured(QHBoxLayout(), gap, margins), items)


def column(*items: Item, gap: int = 8, margins: Margins = NO_MARGINS) -> QBoxLayout:
    return _filled(_measured(QVBoxLayout(), gap, margins), items)


def grid(*rows: tuple[Part | None, ...], gap: int = 8, stretch_column: int = 0) -> QGridLayout:
    layout = _measured(QGridLayout(), gap, NO_MARGINS)
    layout.setColumnStretch(stretch_column, 1)
    for down, parts in enumerate(rows):
        for across, part in enumerate(parts):
            if isinstance(part, QLayout):
                layout.addLayout(part, down, across)
            elif part is not None:
                layout.addWidget(part, down, across)
    return layout


def holding(layout: QLayout, name: str = "") -> QFrame:
    """Puts a plain widget around a layout. The style sheet gives some names a look."""
    frame = QFrame()
    frame.setObjectName(name)
    frame.setLayout(layout)
    return frame


def card(*items: Item, gap: int = 8, margins: Margins = CARD_MARGINS) -> QFrame:
    return holding(column(*items, gap=gap, margins=margins), "card")


def rule() -> QFrame:
    return holding(row(), "rule")


def scrolling(content: QWidget) -> QScrollArea:
    """Use it for a list that the user can make longer than its place."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content.setObjectName("scrolled")
    area.setWidget(content)
    return area


def sized[AnyWidget: QWidget](widget: AnyWidget, width: int = 0, height: int = 0) -> AnyWidget:
    """Fixes a width, a height or both."""
    widget.setProperty("measures", [width, height])
    if width:
        # A layout would give no room to a widget whose width it has been told to ignore.
        widget.setSizePolicy(QSizePolicy.Policy.Fixed, widget.sizePolicy().verticalPolicy())
    _apply_size(widget, scale_of(widget))
    return widget


def _apply_size(widget: QWidget, scale: float) -> None:
    width, height = widget.property("measures")
    if width:
        widget.setFixedWidth(round(width * scale))
    if height:
        widget.setFixedHeight(round(height * scale))


def scale_of(widget: QWidget) -> float:
    window: QWidget | None = widget.window()
    while window is not None:
        if scale := window.property("scale"):
            return float(scale)
        parent = window.parentWidget()
        window = parent.window() if parent else None
    return 1


def rescale(root: QWidget) -> None:
    """Call it on widgets that are added to a window after it is shown."""
    scale = scale_of(root)
    if scale == (root.property("scaled_to") or 1) == 1:
        return
    root.setProperty("scaled_to", scale)
    for layout in root.findChildren(QLayout):
        if measures := layout.property("measures"):
            gap, *margins = (round(pixels * scale) for pixels in measures)
            layout.setSpacing(gap)
            layout.setContentsMargins(*margins)
    for widget in (root, *root.findChildren(QWidget)):
        if widget.property("measures"):
            _apply_size(widget, scale)
