"""Starts Qt, for the window or for drawing without one."""

import gc
import os
import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from cacheworth import __version__
from cacheworth.bundled import bundled
from cacheworth.model.plan import Plan


def application(*, offscreen: bool = False) -> QApplication:
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # Elsewhere the native platform needs no display, and it is the one with the fonts.
    if offscreen and sys.platform.startswith("linux"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    made = QApplication(["cacheworth"])
    made.setApplicationName("Cacheworth")
    made.setApplicationVersion(__version__)
    made.setDesktopFileName("cacheworth")
    made.setStyle("Fusion")
    return made


def run_window(plan: Plan, path: Path, content: bytes) -> int:
    from cacheworth.ui.dialogs import tell
    from cacheworth.ui.window import Window

    app = application()
    app.setWindowIcon(QIcon(str(bundled("resources") / "icons" / "cacheworth.png")))
    window = Window(plan, path, content)

    def report(
        kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        traceback.print_exception(error)
        if app.activeModalWidget() is None:
            text = f"Your plan is unharmed. The fault was {kind.__name__}: {error}"
            QTimer.singleShot(0, window, lambda: tell(window, "Something went wrong", text))

    sys.excepthook = report
    # Ctrl+C ends it like a crash would, so unsaved work is offered back.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    room = window.screen().availableGeometry()
    if room.width() <= window.width() or room.height() <= window.height():
        window.resize(room.size())
        window.showMaximized()
    else:
        window.show()
    QTimer.singleShot(0, window, window.recovery.offer)
    # What start-up made lives for good; sparing it from collections keeps frames even.
    gc.freeze()
    return app.exec()
