"""The table view, by real clicks and keys."""

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QAccessible, QGuiApplication, QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from cacheworth.report.text import Table
from cacheworth.ui.controls import table as table_module
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import width_of
from tests.ui.user import LEFT

TEAMS = Table(
    ["Team", "Bill"],
    [["Search", "$950"], ["=Agents", "$12,000"], ["Batch", "unknown"], ["Total", "$12,950"]],
    total_rows=(3,),
)


@pytest.fixture
def show(qtbot):
    def show_table(table, width=400, **options):
        view = TableView("Teams", **options)
        qtbot.addWidget(view)
        view.show_table(table)
        view.resize(width, 200)
        view.show()
        qtbot.waitExposed(view)
        QApplication.processEvents()
        return view

    return show_table


def names(view):
    return [view.model().index(line, 0).data() for line in range(view.model().rowCount())]


def click_heading(qtbot, view, column):
    header = view.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(column) + 20, 5)
    qtbot.mouseClick(header.viewport(), LEFT, pos=place)


def centre(view, line, column):
    return view.visualRect(view.model().index(line, column)).center()


def test_a_heading_sorts_down_then_up_then_restores_the_order(qtbot, show):
    view = show(TEAMS)
    for expected in (["=Agents", "Search"], ["Search", "=Agents"]):
        click_heading(qtbot, view, 1)
        assert names(view) == [*expected, "Batch", "Total"]
    click_heading(qtbot, view, 0)
    assert names(view) == ["=Agents", "Batch", "Search", "Total"]
    click_heading(qtbot, view, 0)
    click_heading(qtbot, view, 0)
    assert names(view) == ["Search", "=Agents", "Batch", "Total"]


def test_the_keyboard_sorts_and_copies_what_is_shown(qtbot, show):
    view = show(TEAMS)
    qtbot.mouseClick(view.viewport(), LEFT, pos=centre(view, 0, 0))
    qtbot.keyClick(view, Qt.Key.Key_Right)
    qtbot.keyClick(view, Qt.Key.Key_S)
    qtbot.keyClick(view, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    copied = QGuiApplication.clipboard().text()
    QGuiApplication.clipboard().clear()
    assert copied == "Team\tBill\n'=Agents\t$12,000\nSearch\t$950\nBatch\tunknown\nTotal\t$12,950\n"


@pytest.mark.parametrize(("select", "column"), [("rows", 0), ("cells", 1)])
def test_a_choice_names_its_row_and_survives_sorting_and_new_figures(qtbot, show, select, column):
    view, picked, opened = show(TEAMS, select=select), [], []
    view.picked.connect(lambda *place: picked.append(place))
    view.opened.connect(lambda row, _: opened.append(row))
    view.pick(2)
    click_heading(qtbot, view, 1)
    qtbot.mouseClick(view.viewport(), LEFT, pos=centre(view, 0, 1))
    view.show_table(Table(TEAMS.header, [["Search", "$20,000"], *TEAMS.rows[1:]], total_rows=(3,)))
    assert names(view)[:2] == ["Search", "=Agents"]
    assert {index.row() for index in view.selectedIndexes()} == {1}
    qtbot.keyClick(view, Qt.Key.Key_Return)
    assert (picked, opened) == ([(1, column)], [1])


@pytest.mark.parametrize("width", [700, 420, 200])
def test_names_give_way_and_figures_never_do(show, monkeypatch, width):
    name, figure, fits = "<b>A very long name</b> " * 5, "$123,456,789 (13.4%)", {}

    def record(painter, area, words, pixels, *, bold, **_):
        fits[words] = width_of(words, pixels, bold) <= area.width() + 0.5

    monkeypatch.setattr(table_module, "draw_words", record)
    view = show(
        Table(["Name", "A heading far longer than its figures", "B"], [[name, figure, figure]]),
        width,
    )
    assert fits == {name: False, figure: True}
    assert view.horizontalScrollBar().isVisible() == (width == 200)
    place = centre(view, 0, 0)
    QApplication.sendEvent(view.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
    assert "&lt;b&gt;A very long name" in QToolTip.text()
    QToolTip.hideText()
    for tip in filter(lambda w: w.inherits("QTipLabel"), QApplication.topLevelWidgets()):
        tip.close()


def test_thousands_of_rows_scroll_and_reach_a_screen_reader(qtbot, show):
    rows = [[f"Key {n}", f"${n * 7 % 5003:,}"] for n in range(5000)]
    view = show(Table(["Key", "Bill"], rows), scrolls=True, select="rows")
    click_heading(qtbot, view, 1)
    assert view.model().index(0, 1).data() == "$5,002"
    view.pick(0)
    assert view.viewport().rect().contains(centre(view, 4999, 0))
    view.show_table(Table(["Key", "Bill"], rows[4321:4322]))
    spoken = QAccessible.queryAccessibleInterface(view)
    cells = [spoken.child(n).text(QAccessible.Text.Name) for n in range(spoken.childCount())]
    assert {"Bill", "Key 4321", "$229"} <= set(cells)
