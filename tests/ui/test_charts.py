"""The charts as pyqtgraph plots: hovering, dragging, zooming, speaking and exporting."""

from datetime import UTC, datetime

import pyqtgraph as pg
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QApplication

from cacheworth.report.charts.marks import (
    SERIES_LOOKS,
    Area,
    Axis,
    Chart,
    Dot,
    Label,
    Line,
    add_curve,
    box,
)
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.labels import Box
from cacheworth.ui.charts.picture import paint_chart
from cacheworth.ui.charts.view import ChartView
from tests.ui.user import LEFT, User

DAY = 86400
START = datetime(2026, 11, 2, tzinfo=UTC).timestamp()
END = START + 14 * DAY
NO_BUTTON, NO_KEYS = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier


def pixel(view, point):
    return QPointF(*view.chart_painter().pixel(point))


def move(view, place, buttons=NO_BUTTON):
    screen = view.mapToGlobal(place)
    event = QMouseEvent(QEvent.Type.MouseMove, place, screen, NO_BUTTON, buttons, NO_KEYS)
    QApplication.sendEvent(view.viewport(), event)


def hover(view, point):
    move(view, pixel(view, point))
    view.grab()
    return view.reading.as_text()


def scroll(view, point, notches):
    place, phase = pixel(view, point), Qt.ScrollPhase.NoScrollPhase
    turn = QPoint(), QPoint(0, 120 * notches), NO_BUTTON, NO_KEYS, phase, False
    QApplication.sendEvent(view.viewport(), QWheelEvent(place, view.mapToGlobal(place), *turn))


def items(view, kind):
    return [item for item in view.scene().items() if isinstance(item, kind) and item.isVisible()]


def dates(view):
    picture = QImage(view.size(), QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        return [text for *_, text in view.x_axis.generateDrawSpecs(painter)[2]]


@pytest.fixture
def timeline(qtbot):
    view = ChartView()
    qtbot.addWidget(view)
    points = [(START + day * DAY, day % 3) for day in range(15)]
    chart = Chart("Requests", "", Axis(START, END, dates=True), Axis(0, 3))
    chart.lines.append(Line(points, Tone.ACCENT))
    chart.labels.append(Label("Reads", [points[0], points[-1]], Tone.ACCENT))
    chart.dots.append(Dot((START + DAY, 2.5), Tone.BAD, "miss", "A miss\n$0.02"))
    chart.areas.append(Area(box(START + DAY, START + 2 * DAY, 0, 1), Tone.GOOD, note="Warm"))
    view.show_chart(chart)
    view.resize(700, 300)
    view.show()
    qtbot.waitExposed(view)
    return view


def test_the_curves_are_pyqtgraphs_and_follow_a_slider(user):
    view = user.find("Break-even chart", ChartView)
    curves = items(view, pg.PlotCurveItem)
    assert max(max(curve.yData) for curve in curves) == pytest.approx(7182 * 0.9 / 30315.6)
    user.type("Read discount value", "45%")
    assert items(view, pg.PlotCurveItem) == curves
    assert max(max(curve.yData) for curve in curves) == pytest.approx(7182 * 0.45 / 30315.6)
    assert len(items(view, pg.AxisItem)) == 2
    assert view.view_box.viewRange()[0] == [0, 1]


def test_hovering_gives_percent_and_money_until_the_pointer_leaves(user):
    view = user.find("Break-even chart", ChartView)
    # The prefix costs $7,182 a month. Half is read at 90% off, and half is written at 25% more.
    assert hover(view, (0.5, 0)) == "Hit rate 50%; saves 7.7%, $2,334 a month"
    assert sorted(line.value() for line in items(view, pg.InfiniteLine)) == pytest.approx(
        [7182 * 0.325 / 30315.6, 0.5]
    )
    user.click("Year")
    assert hover(view, (0, 0)) == "Hit rate 0%; loses 5.9%, $21,546 a year"
    QApplication.sendEvent(view, QEvent(QEvent.Type.Leave))
    assert (view.reading, items(view, pg.InfiniteLine)) == (None, [])


@pytest.mark.parametrize(
    ("tab", "point", "expected"),
    [
        # All input costs $25,023.60 a month, and a perfect cache takes 90% off half of it.
        ("Ceiling", (0.5, 0.1), "Perfect cache: saves 37.1%, $11,261 a month"),
        # A premium of 1 against a discount of 0.9 breaks even at 1 / 1.9.
        ("Contracts", (2, 0.5), "90% off: breaks even at 52.6% hits"),
        ("Discount to bill", (0.8, -3.6), "13.4% saved; at 71% hits; $4,069 a month"),
    ],
)
def test_hovering_the_other_charts(user, tab, point, expected):
    user.click(tab)
    assert expected in hover(user.find(f"{tab} chart", ChartView), point)


@pytest.mark.parametrize(
    ("title", "label"), [("Break-even", "Hit rate"), ("Ceiling", "Prefix share")]
)
def test_dragging_the_marker_moves_its_slider_as_one_undo_step(user, document_qa, title, label):
    view = user.find(f"{title} chart", ChartView)
    stops = [pixel(view, (share, 0)).toPoint() for share in (0.4, 0.9, 0.5)]
    user.drag(view, view.handle_position().toPoint(), *stops)
    assert user.find(f"{label} value").text() == "50.0%"
    user.press("Ctrl+Z")
    assert user.document.plan == document_qa


def test_each_of_many_close_curves_keeps_its_label_beside_it(timeline):
    chart = Chart("Scenarios", "", Axis(0, 1), Axis(0, 12))
    for slope, look in enumerate(SERIES_LOOKS, 1):
        add_curve(chart, f"Scenario {slope}", Line([(0, 0), (1, slope)], *look), str)
    timeline.show_chart(chart)
    marks = timeline.chart_painter()
    for line, place in zip(chart.lines, timeline.label_boxes(), strict=True):
        near = Box(place.left - 7, place.top - 5, place.right + 7, place.bottom + 5)
        assert near.is_crossed_by([marks.pixel(line.points[0]) + marks.pixel(line.points[1])])


def test_only_timelines_zoom(user):
    view = user.find("Break-even chart", ChartView)
    scroll(view, (0.5, 0), 3)
    assert view.view_box.viewRange()[0] == [0, 1]


def test_a_screen_reader_hears_the_labels_and_the_curve(user):
    spoken = user.find("Break-even chart", ChartView).accessibleDescription()
    assert "Break-even 21.7%" in spoken
    assert "Hit rate 100%; saves 21.3%, $6,464 a month" in spoken


def test_dots_and_spans_give_their_notes(timeline):
    assert hover(timeline, (START + DAY, 2.5)) == "A miss; $0.02"
    assert hover(timeline, (START + 1.5 * DAY, 0.5)) == "Warm"
    assert timeline.accessibleDescription() == "Reads. Warm. A miss; $0.02"


def test_a_timeline_zooms_pans_and_offers_the_way_back(qtbot, timeline):
    assert dates(timeline)[:2] == ["3 Nov", "5 Nov"]
    scroll(timeline, (START + 7.5 * DAY, 1), 7)
    low, high = timeline.view_box.viewRange()[0]
    assert low < START + 7.5 * DAY < high < low + 2 * DAY
    assert {"9 Nov", "12:00"} <= set(dates(timeline))
    assert len(timeline.label_boxes()) == 1

    qtbot.mousePress(timeline.viewport(), LEFT, pos=QPoint(400, 150))
    move(timeline, QPointF(200, 150), LEFT)
    qtbot.mouseRelease(timeline.viewport(), LEFT, pos=QPoint(200, 150))
    moved = (high - low) * 200 / timeline.view_box.width()
    assert timeline.view_box.viewRange()[0][0] - low == pytest.approx(moved, rel=0.01)

    User(qtbot, timeline).click("Show all dates")
    assert timeline.view_box.viewRange()[0] == [START, END]


def test_a_timeline_moves_from_the_keyboard_and_stops_at_its_ends(qtbot, timeline):
    for key in (Qt.Key.Key_Plus, *[Qt.Key.Key_Right] * 5):
        qtbot.keyClick(timeline, key)
    assert timeline.view_box.viewRange()[0] == [START + 7 * DAY, END]
    qtbot.keyClick(timeline, Qt.Key.Key_Home)
    assert timeline.view_box.viewRange()[0] == [START, END]


@pytest.mark.parametrize("magnification", [1, 3])
def test_an_export_keeps_a_curves_place_and_weight_at_any_resolution(qapp, magnification):
    chart = Chart("", "", Axis(0, 1), Axis(0, 1), lines=[Line([(0, 0.5), (1, 0.5)], Tone.BAD)])
    picture = QImage(200 * magnification, 200 * magnification, QImage.Format.Format_RGB32)
    picture.fill("white")
    with QPainter(picture) as painter:
        painter.scale(magnification, magnification)
        paint_chart(painter, chart, QRectF(50, 100, 150, 100), 2, theme.LIGHT)
    column = [picture.pixelColor(120 * magnification, y) for y in range(picture.height())]
    inked = [y / magnification for y, seen in enumerate(column) if seen == QColor(theme.LIGHT.bad)]
    assert (inked[0], inked[-1]) == pytest.approx((148.5, 153), abs=1.1)
