import pytest
from PySide6.QtCore import QEvent, QLocale
from PySide6.QtWidgets import QApplication

from cacheworth.storage.plans import example_path
from cacheworth.ui.window import Window
from tests.ui.user import User


@pytest.fixture
def open_window(qtbot, qapp):
    """Opens a plan and gives its `User`. A test that leaves any other window open fails."""
    qapp.setStyle("Fusion")
    QLocale.setDefault(QLocale("en_US"))
    opened = []

    def open_plan(plan, size=(1280, 720), path=None):
        window = Window(plan, path)
        opened.append(window)
        window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return User(qtbot, window)

    yield open_plan
    for window in opened:
        window.document.mark_saved()
        window.close()
    leaked = [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]
    for widget in (*leaked, *opened):
        widget.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not leaked


@pytest.fixture
def user(open_window, document_qa):
    return open_window(document_qa, path=example_path("document-qa"))
