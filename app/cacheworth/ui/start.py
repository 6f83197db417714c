"""Opens the window, or says why it cannot open."""

__lazy_modules__ = ["cacheworth.ui.dialogs", "cacheworth.ui.window", "traceback"]

import gc
import os
import signal
import sys
import traceback
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from cacheworth.storage.plans import Opened
from cacheworth.ui.application import application
from cacheworth.ui.dialogs import tell
from cacheworth.ui.window import Window


def show_refusal(message: str) -> None:
    """Says why the window will not open, to someone who has no console to read it in."""
    application()
    box = QMessageBox(QMessageBox.Icon.Warning, "Cacheworth could not start", message)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def run_window(opened: Opened, path: Path, content: bytes, logs: list[Path]) -> int:
    """Shows the plan and any logs, and returns the exit status when the window closes."""
    # These spare start-up the collector's passes, and numpy's threads, which charts never use.
    gc.disable()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    app = application()
    window = Window(opened.plan, path, content)
    sys.excepthook = lambda _kind, error, _trace: _report_fault(window, error)
    # Ctrl+C ends the program as a crash would, so unsaved work is offered back at the next start.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    room = window.screen().availableGeometry()
    if room.width() <= window.width() or room.height() <= window.height():
        window.resize(room.size())
        window.showMaximized()
    else:
        window.show()

    def finish_opening() -> None:
        window.files.explain_migration(opened.note)
        window.recovery.offer()
        if logs:
            window.take_files(logs)

    QTimer.singleShot(0, window, finish_opening)
    # Objects made at start-up live until exit. Frames stay even if the collector skips them.
    gc.freeze()
    gc.enable()
    return app.exec()


def _report_fault(window: QWidget, error: BaseException) -> None:
    traceback.print_exception(error)
    if QApplication.activeModalWidget() is None:
        text = f"Your plan is unharmed. The fault was {type(error).__name__}: {error}"
        QTimer.singleShot(0, window, lambda: tell(window, "Something went wrong", text))
