"""The main window holds a document, its files, and the pages that show it."""

# Each page, and all that it imports, waits until the user asks for it.
__lazy_modules__ = [
    "cacheworth.ui.manual",
    "cacheworth.ui.pages.learn.page",
    "cacheworth.ui.pages.measure.page",
    "cacheworth.ui.pages.propose.page",
    "cacheworth.ui.present.opening",
]

from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QResizeEvent,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from cacheworth import __version__
from cacheworth.model.plan import Plan
from cacheworth.storage import preferences
from cacheworth.storage.plans import EXAMPLES, example_path
from cacheworth.ui import scaling, theme
from cacheworth.ui.controls.buttons import literal
from cacheworth.ui.controls.layout import column, holding
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.dialogs import tell
from cacheworth.ui.document import Document
from cacheworth.ui.footer import Footer
from cacheworth.ui.manual import show_manual
from cacheworth.ui.menus import Command, Entry, Submenu, fill, fill_on_opening
from cacheworth.ui.pages.explore.page import ExplorePage
from cacheworth.ui.pages.learn.page import LearnPage
from cacheworth.ui.pages.measure.page import MeasurePage
from cacheworth.ui.pages.page import Page
from cacheworth.ui.pages.propose.page import ProposePage
from cacheworth.ui.plan_files import PlanFiles
from cacheworth.ui.plan_settings import edit_plan_settings
from cacheworth.ui.present.opening import present
from cacheworth.ui.recovery import Recovery
from cacheworth.ui.scenario_actions import scenario_entries
from cacheworth.ui.sharing import Sharing
from cacheworth.ui.top_bar import TopBar
from cacheworth.ui.workloads.actions import WorkloadActions


class Window(QMainWindow):
    """It wires the parts together, and no other module of the window imports it."""

    def __init__(self, plan: Plan, path: Path | None = None, content: bytes = b"") -> None:
        super().__init__()
        self.appearance = preferences.load().appearance
        self.resize(scaling.WIDTH, scaling.HEIGHT)
        self.setMinimumSize(scaling.MIN_WIDTH, scaling.MIN_HEIGHT)
        self._apply_appearance()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_appearance)

        self.document = Document(plan)
        self.document.setParent(self)
        self.files = PlanFiles(self, self.document)
        self.recovery = Recovery(self, self.document, self.files)
        self.sharing = Sharing(self, self.document, self.files, lambda: self.page)
        self.workloads = WorkloadActions(self, self.document, self.files)
        builders = {
            "Explore": lambda: ExplorePage(self.document, self.workloads),
            "Measure": lambda: MeasurePage(self.document),
            "Propose": lambda: ProposePage(self.document),
            "Learn": lambda: LearnPage(self.document),
        }
        self.pages = LazyStack(builders)
        self.bar = TopBar(self.document, list(builders), self.turn_to, self.present)
        self.footer = Footer(self.document, lambda: self.page.footnote())
        self._body = holding(column(self.bar, (self.pages, 1), self.footer, gap=0))
        # A click on a chart or on empty space then takes what is half typed in a field.
        self._body.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setCentralWidget(self._body)
        self._build_menus()
        self.setAcceptDrops(True)
        self.document.changed.connect(self._show_state)
        self.turn_to("Explore")
        self.files.adopt(plan, path, content)
        self.page.setFocus()

    def _menu_entries(self) -> dict[str, list[Entry]]:
        document, files, sharing = self.document, self.files, self.sharing

        def examples() -> list[Entry]:
            return [Command(name, partial(files.open, example_path(name))) for name in EXAMPLES]

        def recent() -> list[Entry]:
            paths = preferences.load().recent_plans
            return [Command(literal(str(path)), partial(files.open, path)) for path in paths]

        def appearances() -> list[Entry]:
            return [
                Command(name, partial(self.set_appearance, name), ticked=name == self.appearance)
                for name in get_args(preferences.Appearance)
            ]

        return {
            "&File": [
                Command("&New plan", self.new_plan, ("Ctrl+N",)),
                Command("&Open…", files.browse, ("Ctrl+O",)),
                Submenu("Open &recent", recent),
                Submenu("Open e&xample", examples),
                None,
                Command("&Save", files.save, ("Ctrl+S",)),
                Command("Save &as…", files.save_as, ("Ctrl+Shift+S",)),
                Submenu("&Export", sharing.export_entries),
                None,
                Command("&Plan and notes…", partial(edit_plan_settings, self, document)),
                Command("&Quit", self.close, ("Ctrl+Q",)),
            ],
            "&Edit": [
                Command("&Undo", document.undo, ("Ctrl+Z",)),
                Command("&Redo", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y")),
                Command(
                    "Reset to sa&ved", lambda: document.apply(document.saved, "Reset to saved")
                ),
                None,
                Command("Copy &summary", sharing.copy_summary, ("Ctrl+Shift+C",)),
                Submenu("Copy &chart", sharing.copy_entries),
            ],
            "&Workload": [
                *self.workloads.entries(),
                None,
                Command("Type an invoice’s &totals…", self.type_totals),
                Command("&Show all", self.show_workloads),
            ],
            "&Scenario": scenario_entries(self, document),
            "&View": [
                *(
                    Command(name, partial(self.turn_to, name), (f"Ctrl+{number}",))
                    for number, name in enumerate(self.bar.tabs.buttons, 1)
                ),
                None,
                Command("&Present", self.present, ("F5",)),
                Submenu("&Appearance", appearances),
            ],
            "&Help": [
                Command("&Manual", self.open_manual, ("F1",)),
                Command("&About Cacheworth", self.about),
            ],
        }

    def _build_menus(self) -> None:
        self.menus: dict[str, QMenu] = {}
        for title, entries in self._menu_entries().items():
            self.menus[title] = self.menuBar().addMenu(title)
            fill(self.menus[title], entries, self)
        export = QMenu(self)
        fill_on_opening(export, self.sharing.export_entries, self)
        self.bar.attach_menu("Workload", self.menus["&Workload"])
        self.bar.attach_menu("Scenario", self.menus["&Scenario"])
        self.bar.attach_menu("Export", export)
        self._undo, self._redo, *_ = self.menus["&Edit"].actions()

    def _show_state(self) -> None:
        document, path = self.document, self.files.path
        name = path.name if path else document.plan.name
        title = f"{name}{' •' if document.unsaved else ''} – Cacheworth"
        if title != self.windowTitle():
            self.setWindowTitle(title)
        for action, verb, label in (
            (self._undo, "&Undo", document.history.undoText()),
            (self._redo, "&Redo", document.history.redoText()),
        ):
            action.setEnabled(bool(label) and self.page.shows_the_plan)
            action.setText(f"{verb} {label.lower()}" if label else verb)

    @property
    def page(self) -> Page:
        page = self.pages.currentWidget()
        assert isinstance(page, Page)
        return page

    def turn_to(self, name: str) -> Page:
        first_visit = name not in self.pages.built
        self.pages.turn_to(name)
        if first_visit:
            self.page.turn_requested.connect(self.turn_to)
            self.page.footnote_changed.connect(self.footer.refresh)
        self.bar.tabs.show_current(name)
        # Otherwise the focus would land, and show, on the page's first control.
        if not self.bar.isAncestorOf(self.focusWidget() or self):
            self.page.setFocus()
        self.bar.choices.setVisible(self.page.shows_the_plan)
        self.footer.refresh()
        self._show_state()
        return self.page

    def new_plan(self) -> None:
        if self.files.new():
            self.show_workloads()

    def _explore(self) -> ExplorePage:
        explore = self.turn_to("Explore")
        assert isinstance(explore, ExplorePage)
        return explore

    def show_workloads(self) -> None:
        self._explore().open_workloads()

    def type_totals(self) -> None:
        """An invoice says what a workload costs now, so it is typed into Today."""
        self.document.select(self.document.focus._replace(scenario=None))
        self._explore().open_details("Bucket totals")

    def present(self) -> None:
        if self._body.isVisible():
            # Hidden pages cost nothing, which leaves the whole frame to the big screen.
            stage = present(self, self.page, self.files.save)
            self._body.hide()
            stage.closed.connect(self._body.show)

    def open_manual(self) -> None:
        show_manual(self)

    def about(self) -> None:
        text = (
            "What an LLM prompt cache is really worth. It uses no network and reads only the "
            "files that you give it.\n\nBuilt with Qt for Python (LGPL 3). List prices come from "
            "genai-prices (MIT). Set in Inter (SIL Open Font License)."
        )
        tell(self, f"Cacheworth {__version__}", text)

    def set_appearance(self, appearance: preferences.Appearance) -> None:
        self.appearance = appearance
        preferences.change(appearance=appearance)
        self._apply_appearance()

    def _apply_appearance(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = system_is_dark if self.appearance == "System" else self.appearance == "Dark"
        theme.use(theme.DARK if dark else theme.LIGHT)
        scaling.restyle(self, scaling.scale_for(self.width(), self.height()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        scaling.restyle(self, scaling.scale_for(self.width(), self.height()))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        # A dialog opened inside the drop would freeze the program that the files came from.
        QTimer.singleShot(0, self, lambda: self.take_files(paths))

    def take_files(self, paths: list[Path]) -> None:
        plans = [path for path in paths if path.suffix.lower() == ".toml"]
        if plans:
            self.files.open(plans[0])
        if logs := [path for path in paths if path not in plans]:
            self.turn_to("Measure").take_files(logs)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.files.may_discard():
            event.ignore()
            return
        self.recovery.discard()
        windows = [child for child in self.findChildren(QWidget) if child.isWindow()]
        for part in (*self.pages.built.values(), *windows):
            part.close()
