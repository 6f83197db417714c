"""Opens and saves the document, and never loses the user's work in doing so."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from cacheworth.engine.edits.workloads import starter_plan
from cacheworth.engine.evaluation import Focus
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.storage import preferences, toml_file
from cacheworth.storage.plans import Origin, is_example, load_plan, parse_plan, save_plan
from cacheworth.ui.controls.fields import commit_typing
from cacheworth.ui.controls.layout import STRETCH, column, holding, scrolling, sized
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.dialogs import CANCEL, Dialog, ask, ask_save_path, file_name_for, tell
from cacheworth.ui.document import Document

_KIND = "Cacheworth plans"


class PlanFiles:
    """It knows which file the document came from, and what that file then held."""

    def __init__(self, window: QWidget, document: Document) -> None:
        self._window, self._document = window, document
        self.path: Path | None = None
        """An example has no path, nor has a plan that was never saved."""
        self.origin = Origin()
        self.content = b""
        """The file held these bytes when last opened or saved. A save keeps their comments."""

    @property
    def folder(self) -> Path:
        recent = [self.path] if self.path else preferences.load().recent_plans
        return recent[0].parent if recent else Path.cwd()

    @property
    def shows_an_example(self) -> bool:
        return self.origin.path is not None and is_example(self.origin.path)

    def adopt(self, plan: Plan, path: Path | None, content: bytes = b"") -> None:
        self.path = None if path is None or is_example(path) else path.absolute()
        self.origin, self.content = Origin.of(path, content), content
        self._document.load(plan)
        if self.path:
            preferences.remember_plan(self.path)

    def restore(self, plan: Plan, origin: Origin, content: bytes) -> None:
        """Unsaved work comes back as an edit of its file, so Save, Reset and Undo all hold."""
        try:
            saved = load_plan(origin.path) if origin.path else None
        except InputError:
            saved = None
        self.adopt(saved or starter_plan(), origin.path if saved else None, content)
        self.origin = origin
        self._document.apply(plan, "Restore", Focus.opening(plan))

    def explain_migration(self, note: str) -> None:
        """Says what was assumed in opening a plan of an earlier format."""
        if note:
            text = paragraph(note.replace("\n", "\n\n"))
            body = sized(scrolling(holding(column(text, STRETCH))), height=240)
            Dialog(self._window, "What was assumed in opening it", body, ["OK"], width=640).run()

    def new(self) -> bool:
        """Gives False if the user chose to keep the open plan."""
        if not self.may_discard():
            return False
        self.adopt(starter_plan(), None)
        return True

    def browse(self) -> None:
        kinds = f"{_KIND} (*.toml);;All files (*)"
        chosen, _ = QFileDialog.getOpenFileName(self._window, "Open plan", str(self.folder), kinds)
        if chosen:
            self.open(Path(chosen))

    def open(self, path: Path) -> None:
        try:
            # A bad file is refused before any question. Answering may save over this very file,
            # so it is read again afterwards.
            parse_plan(toml_file.read_bytes(path), path.name)
            if self.may_discard():
                content = toml_file.read_bytes(path)
                plan, note = parse_plan(content, path.name)
                self.adopt(plan, path, content)
                self.explain_migration(note)
        except InputError as error:
            tell(self._window, "That plan was not opened", f"{error}.")

    def save(self) -> bool:
        if not commit_typing():
            return False
        if self.path is None:
            return self.save_as()
        if self._changed_on_disk(self.path):
            text = f"Something else changed {self.path.name} after it was opened here."
            answers = [CANCEL, "Replace it", "Save a copy…"]
            answer = ask(self._window, "The file has changed", text, answers)
            if answer != "Replace it":
                return answer is not None and self.save_as()
        return self._write(self.path)

    def _changed_on_disk(self, path: Path) -> bool:
        try:
            return Origin.of(path, toml_file.read_bytes(path)) != self.origin
        except InputError:
            return path.exists()

    def save_as(self) -> bool:
        suggestion = self.path or self.folder / file_name_for(self._document.plan.name, ".toml")
        path = ask_save_path(self._window, "Save plan as", suggestion, _KIND)
        return path is not None and self._write(path)

    def write_copy(self, path: Path) -> bytes:
        """The copy opens on the scenario that is on show, and has the comments of the original."""
        plan = self._document.plan.but(opens_first=self._document.focus.scenario)
        return save_plan(plan, path, self.content)

    def _write(self, path: Path) -> bool:
        document = self._document
        try:
            content = self.write_copy(path)
        except InputError as error:
            tell(self._window, "The plan was not saved", f"{error}. Your work is still open.")
            return False
        self.path, self.origin, self.content = path.absolute(), Origin.of(path, content), content
        preferences.remember_plan(self.path)
        document.mark_saved()
        document.announced.emit(f"Saved {path.name}")
        return True

    def may_discard(self) -> bool:
        """Asks about unsaved work, and says whether it is safe to go on."""
        commit_typing()
        if not self._document.unsaved:
            return True
        text = f"“{self._document.plan.name}” has changes that are not saved."
        answer = ask(self._window, "Save your changes?", text, ["Discard", CANCEL, "Save"])
        return answer == "Discard" or (answer == "Save" and self.save())
