"""Remakes the manual's screenshots: `python -m tests.screenshots`.

With a folder as its argument it writes every page and dialog there, in both sizes and themes.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

from pytestqt.qt_compat import qt_api
from pytestqt.qtbot import QtBot

from cacheworth.storage import files
from cacheworth.storage.plans import example_path, load_plan
from cacheworth.ui.application import application
from cacheworth.ui.window import Window
from tests.benchmarks.timing import close, settle
from tests.ui.tour import tour
from tests.ui.user import User

ROOT = Path(__file__).parent.parent


def shoot(size, appearance, path_for):
    window = Window(load_plan(example_path("document-qa")))
    window.set_appearance(appearance)
    window.resize(*size)
    window.show()

    def look(name, widget):
        if path := path_for(name):
            if widget is window:
                window.page.setFocus()
            settle()
            widget.grab().save(str(path))

    tour(User(QtBot(None), window), look)
    close(window)


def main(gallery=None):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    qt_api.set_qt_api("pyside6")
    application()
    folder = Path(gallery) if gallery else ROOT / "docs" / "images"
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        files.user_data_path = lambda *_, **__: Path(scratch)
        if gallery:
            for size in ((1280, 720), (1920, 1080)):
                for look in ("Light", "Dark"):
                    ending = f"{size[0]}-{look.lower()}.png"
                    shoot(size, look, lambda name, ending=ending: folder / f"{name}-{ending}")
        else:
            pages = [ROOT / "README.md", *folder.parent.glob("*.md")]
            text = "".join(page.read_text(encoding="utf-8") for page in pages)
            used = re.findall(r"images/([\w-]+)\.png", text)
            shoot((1280, 720), "Light", lambda name: name in used and folder / f"{name}.png")


if __name__ == "__main__":
    main(*sys.argv[1:])
