"""A menu is a list of entries, and this module turns such a list into a `QMenu`."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from cacheworth.errors import InputError
from cacheworth.ui.controls.fields import commit_typing
from cacheworth.ui.dialogs import tell


class Command(NamedTuple):
    """An ampersand in its text marks the letter that chooses it."""

    text: str
    run: Callable[[], object]
    keys: tuple[str, ...] = ()
    ticked: bool | None = None


class Submenu(NamedTuple):
    """Its entries are listed each time that it opens, so they can have no shortcuts."""

    text: str
    entries: Callable[[], list[Entry]]


Entry = Command | Submenu | None
"""`None` is a separator."""


def fill(menu: QMenu, entries: list[Entry], window: QWidget) -> None:
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, Submenu):
            fill_on_opening(menu.addMenu(entry.text), entry.entries, window)
        else:
            action = menu.addAction(entry.text)
            action.setShortcuts([QKeySequence(keys) for keys in entry.keys])
            action.setCheckable(entry.ticked is not None)
            action.setChecked(bool(entry.ticked))
            action.triggered.connect(partial(_run, entry, window))
    if not entries:
        menu.addAction("None yet").setEnabled(False)


def fill_on_opening(menu: QMenu, entries: Callable[[], list[Entry]], window: QWidget) -> None:
    def refill() -> None:
        menu.clear()
        fill(menu, entries(), window)

    menu.aboutToShow.connect(refill)


def _run(command: Command, window: QWidget, checked: bool = False) -> None:
    try:
        if commit_typing():
            command.run()
    except InputError as error:
        tell(window, "That could not be done", f"{error}.")
