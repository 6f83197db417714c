"""Starts Qt, for the window or for drawing without one."""

import os
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from cacheworth import __version__
from cacheworth.bundled import bundled


def application(*, offscreen: bool = False) -> QApplication:
    """Returns the one Qt application, and makes it on the first call."""
    running = QApplication.instance()
    if isinstance(running, QApplication):
        return running
    # On Windows and macOS the native platform needs no display, and only it has the fonts.
    if offscreen and sys.platform.startswith("linux"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    app = QApplication(["cacheworth"])
    app.setApplicationName("Cacheworth")
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("cacheworth")
    app.setStyle("Fusion")
    app.setWindowIcon(QIcon(str(bundled("resources") / "icons" / "cacheworth.png")))
    return app
