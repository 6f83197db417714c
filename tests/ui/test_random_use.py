"""Thousands of random actions raise nothing, and undoing them all restores the plan.

CACHEWORTH_RANDOM_ACTIONS=20000 makes a longer run.
"""

import os
import random
import re

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QPushButton,
    QSlider,
    QWidget,
)

from cacheworth.storage.plans import EXAMPLES, example_path, load_plan, parse_plan, plan_bytes
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.present.stage import Stage
from tests.ui.user import LEFT

ACTIONS = int(os.environ.get("CACHEWORTH_RANDOM_ACTIONS", 2100)) // len(EXAMPLES)
TYPED = [
    *(
        "0",
        "1",
        "2",
        "3",
        "12",
        "50",
        "100",
        "99.9",
        "1024",
        "42k",
        "1.5",
        "0.001%",
        "1e12",
        "1e15",
    ),
    *("1e-6", "-1", "", "nan", "1e99", "<b>x</b>", "=1+1", "A&B", "gemini", "EUR", "x" * 90),
]
KINDS = (QAbstractButton, QLineEdit, QComboBox, QSlider, ChartView, PartsBar)
PRESENTERS_KEYS = ("Right", "Right", "Left", "Up", "Down", "W", "O", "K", "D", "5", "1", "Return")
MENU_ENTRIES = [
    *(("Scenario", text) for text in ("New…", "Duplicate", "Rename…", "Delete")),
    *(("Workload", text) for text in ("Add…", "Rename…", "Leave out or count again", "Show all")),
    ("Scenario", "Make this the new Today…"),
    ("File", "Plan and notes…"),
    *(("View", page) for page in ("Explore", "Explore", "Measure", "Propose", "Learn")),
    ("Edit", "Copy summary"),
]


def controls_of(root):
    return [
        control
        for control in root.findChildren(QWidget)
        if isinstance(control, KINDS)
        and control.isVisible()
        and control.isEnabled()
        and not (
            isinstance(control, QPushButton) and (control.menu() or control.text() == "Present")
        )
    ]


def work(control, chance, qtbot):
    def somewhere():
        return QPoint(chance.randint(-20, control.width() + 20), control.height() // 2)

    if isinstance(control, QAbstractButton):
        qtbot.mouseClick(control, LEFT, pos=QPoint(8, control.height() // 2))
    elif isinstance(control, QLineEdit):
        control.setFocus()
        control.selectAll()
        qtbot.keyClick(control, Qt.Key.Key_Delete)
        qtbot.keyClicks(control, chance.choice(TYPED))
        if chance.random() < 0.9:
            qtbot.keyClick(control, Qt.Key.Key_Return)
    elif isinstance(control, QComboBox):
        qtbot.keyClick(control, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))
    else:
        handle = control.handle_position() if isinstance(control, ChartView) else None
        qtbot.mousePress(control, LEFT, pos=handle.toPoint() if handle else somewhere())
        for _ in range(2):
            qtbot.mouseMove(control, somewhere())
        qtbot.mouseRelease(control, LEFT, pos=somewhere())


def present(stage, chance, qtbot):
    if chance.random() < 0.03:
        stage.close()
    elif chance.random() < 0.5:
        key = getattr(Qt.Key, f"Key_{chance.choice(PRESENTERS_KEYS)}")
        qtbot.keyClick(stage.focusWidget() or stage, key)
    else:
        work(chance.choice(controls_of(stage)), chance, qtbot)


@pytest.mark.timeout(180 + ACTIONS)
@pytest.mark.parametrize("example", EXAMPLES)
def test_random_use_then_undo(open_window, qtbot, example):
    plan, chance = load_plan(example_path(example)), random.Random(f"{example} {ACTIONS}")
    user = open_window(plan)
    document = user.document

    def answer_dialog():
        dialog = QApplication.activeModalWidget()
        if dialog is None:
            return
        if isinstance(dialog, QFileDialog) or chance.random() < 0.1:
            dialog.reject()
        else:
            work(chance.choice(controls_of(dialog)), chance, qtbot)

    answering = QTimer(interval=0)
    answering.timeout.connect(answer_dialog)
    answering.start()
    for count in range(ACTIONS):
        roll = chance.random()
        stages = [stage for stage in user.window.findChildren(Stage) if stage.isVisible()]
        if stages:
            present(stages[0], chance, qtbot)
        elif roll < 0.01:
            user.window.present()
        elif roll < 0.06:
            user.menu(*chance.choice(MENU_ENTRIES))
        elif roll < 0.1:
            chance.choice([document.undo, document.undo, document.redo])()
        else:
            root = user.window if roll < 0.2 else user.window.page
            work(chance.choice(controls_of(root) or controls_of(user.window)), chance, qtbot)
        QApplication.processEvents()
        if count % 25 == 0:
            assert not re.search(r"\binf\b|Infinity|NaN", user.sees())
            assert parse_plan(plan_bytes(document.plan), "p.toml").plan == document.plan
    for stage in user.window.findChildren(Stage):
        stage.close()
    answering.stop()
    assert document.history.count()
    user.window.page.setFocus()
    while document.history.canUndo():
        document.undo()
    assert document.plan == plan
    QApplication.clipboard().clear()
