"""On every page and dialog: text fits, labels are apart, and controls have names."""

from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.text import Text
from tests.ui.tour import tour

CONTROLS = (QAbstractButton, QLineEdit, QComboBox, QSlider, QAbstractItemView)
# A line may shrink this much to fit before it is cut.
SHRINK = 0.85


def faults_of(widget):
    if isinstance(widget, Text):
        if widget.sizeHint().width() * SHRINK > widget.width():
            yield f"cut: {widget.text()}"
    elif isinstance(widget, QLabel) and widget.wordWrap():
        if widget.heightForWidth(widget.width()) > widget.height():
            yield f"cut: {widget.text()}"
    elif isinstance(widget, ChartView):
        if any(a.overlaps(b) for a, b in combinations(widget.label_boxes(), 2)):
            yield f"labels collide: {widget.accessibleName()}"
    elif isinstance(widget, CONTROLS) and widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
        words = widget.text() if isinstance(widget, QAbstractButton) else ""
        if not (widget.accessibleName() or words):
            yield f"no name: {type(widget).__name__}"
    layout = widget.layout()
    if layout and not widget.isWindow() and layout.minimumSize().height() > widget.height() + 1:
        yield f"squeezed: {type(widget).__name__}"


@pytest.mark.parametrize("size", [(1280, 690), (1920, 1080)])
def test_every_page_and_dialog(open_window, document_qa, size):
    faults, stops = [], []

    def look(name, window):
        for _ in range(3):
            QApplication.processEvents()
        stops.append(name)
        assert window.width() <= size[0] and window.height() <= size[1]
        for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
            faults.extend(f"{name}: {fault}" for fault in faults_of(widget))

    tour(open_window(document_qa, size), look)
    assert faults == []
    assert len(stops) > 25
