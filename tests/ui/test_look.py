"""On every page and dialog: text fits, labels are apart, and every control has a spoken name."""

import pickle
from dataclasses import replace
from itertools import combinations

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.text import Text
from tests.ui.tour import tour

# A line may shrink this much to fit before it is cut.
SHRINK = 0.85


def unspoken(widget):
    """Asks Qt what it would tell a screen reader, for all that Tab or a click can work."""
    spoken = QAccessible.queryAccessibleInterface(widget)
    name = spoken.text(QAccessible.Text.Name)
    tabbed_to = widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy()
    if (tabbed_to or isinstance(widget, QAbstractButton)) and not any(map(str.isalnum, name)):
        yield f"no name: {type(widget).__name__} in {type(widget.parent()).__name__}"
    drawn = isinstance(widget, ChartView) and widget.chart and widget.chart.labels
    if drawn and not (name and any(map(str.isdigit, spoken.text(QAccessible.Text.Description)))):
        yield f"no figures to read: {name}"


def faults_of(widget):
    if isinstance(widget, Text) and widget.sizeHint().width() * SHRINK > widget.width():
        yield f"cut: {widget.text()}"
    wraps = isinstance(widget, QLabel) and widget.wordWrap()
    if wraps and widget.heightForWidth(widget.width()) > widget.height():
        yield f"cut: {widget.text()}"
    boxes = widget.label_boxes() if isinstance(widget, ChartView) else []
    if any(a.overlaps(b) for a, b in combinations(boxes, 2)):
        yield f"labels collide: {widget.accessibleName()}"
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
        for view in window.findChildren(ChartView):
            # An export sends a chart to another process in this form.
            still = view.chart and replace(view.chart, crosshair=None, traces=[])
            assert pickle.loads(pickle.dumps(still)) == still
        for widget in filter(QWidget.isVisible, window.findChildren(QWidget)):
            faults.extend(f"{name}: {fault}" for fault in (*faults_of(widget), *unspoken(widget)))

    tour(open_window(document_qa, size), look)
    assert faults == []
    assert len(stops) > 45
