"""The menus and their shortcuts, as data."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from cacheworth.errors import InputError
from cacheworth.storage import preferences
from cacheworth.storage.plans import EXAMPLES, example_path
from cacheworth.ui import scenario_actions
from cacheworth.ui.controls.buttons import literal
from cacheworth.ui.controls.fields import commit_typing
from cacheworth.ui.dialogs import tell

if TYPE_CHECKING:
    from cacheworth.ui.window import Window


class Command(NamedTuple):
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


def menus(window: Window) -> dict[str, list[Entry]]:
    document, files, sharing = window.document, window.files, window.sharing

    def examples() -> list[Entry]:
        return [Command(name, partial(files.open, example_path(name))) for name in EXAMPLES]

    def recent() -> list[Entry]:
        paths = preferences.load().recent_plans
        return [Command(literal(str(path)), partial(files.open, path)) for path in paths]

    def appearances() -> list[Entry]:
        return [
            Command(one, partial(window.set_appearance, one), ticked=one == window.appearance)
            for one in get_args(preferences.Appearance)
        ]

    return {
        "&File": [
            Command("&New plan", files.new, ("Ctrl+N",)),
            Command("&Open…", files.browse, ("Ctrl+O",)),
            Submenu("Open &recent", recent),
            Submenu("Open e&xample", examples),
            None,
            Command("&Save", files.save, ("Ctrl+S",)),
            Command("Save &as…", files.save_as, ("Ctrl+Shift+S",)),
            Submenu("&Export", sharing.export_entries),
            None,
            Command("&Plan and notes…", partial(scenario_actions.edit_notes, window, document)),
            Command("&Quit", window.close, ("Ctrl+Q",)),
        ],
        "&Edit": [
            Command("&Undo", document.undo, ("Ctrl+Z",)),
            Command("&Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y")),
            None,
            Command("Copy &summary", sharing.copy_summary, ("Ctrl+Shift+C",)),
            Submenu("Copy &chart", sharing.copy_entries),
        ],
        "&Scenario": [
            Command("&New…", window.add_scenario, ("Ctrl+T",)),
            Command("New from &bucket totals…", partial(window.add_scenario, from_totals=True)),
            Command("&Duplicate", partial(scenario_actions.duplicate, document), ("Ctrl+D",)),
            Command("&Rename…", partial(scenario_actions.rename, window, document), ("F2",)),
            Command("N&otes…", partial(scenario_actions.edit_notes, window, document)),
            Command("De&lete", partial(scenario_actions.delete, document)),
        ],
        "&View": [
            *(
                Command(name, partial(window.turn_to, name), (f"Ctrl+{number}",))
                for number, name in enumerate(window.bar.tabs.buttons, 1)
            ),
            None,
            Command("&Present", window.present, ("F5",)),
            Submenu("&Appearance", appearances),
        ],
        "&Help": [
            Command("&Manual", window.open_manual, ("F1",)),
            Command("&About Cacheworth", window.about),
        ],
    }


def fill(menu: QMenu, entries: list[Entry], window: Window) -> None:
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


def fill_on_opening(menu: QMenu, entries: Callable[[], list[Entry]], window: Window) -> None:
    def refill() -> None:
        menu.clear()
        fill(menu, entries(), window)

    menu.aboutToShow.connect(refill)


def _run(command: Command, window: Window, checked: bool = False) -> None:
    try:
        if commit_typing():
            command.run()
    except InputError as error:
        tell(window, "That could not be done", f"{error}.")
