"""Keeps a copy of unsaved work, and offers it back after a crash.

Each running window holds a lock beside its copy, so a copy with no live lock was left by a crash.
"""

import json
import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.storage import toml_file
from cacheworth.storage.files import user_folder, write_whole
from cacheworth.storage.plans import Origin, parse_plan
from cacheworth.ui.dialogs import ask
from cacheworth.ui.document import Document
from cacheworth.ui.plan_files import PlanFiles

_DELAY_MS = 400


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    # Only a dead owner frees a lock, never its age.
    lock.setStaleLockTime(0)
    return lock


def _origin_of(copy: Path) -> Origin:
    try:
        return Origin.checked(**json.loads(copy.with_suffix(".json").read_bytes()))
    except OSError, ValueError:
        return Origin()


def _remove(copy: Path) -> None:
    with suppress(OSError):
        copy.unlink()
        copy.with_suffix(".json").unlink()


class Recovery(QObject):
    """It writes the copy shortly after each gesture, and removes it once the work is saved."""

    def __init__(self, window: QWidget, document: Document, files: PlanFiles) -> None:
        super().__init__(window)
        self._window, self._document, self._files = window, document, files
        self._copy = user_folder() / "unsaved" / f"{secrets.token_hex(8)}.toml"
        self._lock = _lock_for(self._copy)
        self._kept: Plan | None = None
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self.keep)
        document.changed.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive() and not self._document.held:
            self._timer.start()

    def keep(self) -> bool:
        document = self._document
        if not document.unsaved:
            self.discard()
        elif document.plan is not self._kept and not document.held:
            try:
                self._copy.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
                if not self._lock.isLocked():
                    self._lock.tryLock(0)
                origin = json.dumps(dict(self._files.origin), default=str).encode()
                write_whole(self._copy.with_suffix(".json"), origin)
                self._files.write_copy(self._copy)
            except OSError, InputError:
                document.announced.emit("No crash copy could be written, so save your work")
                return False
            self._kept = document.plan
        return True

    def discard(self) -> None:
        self._timer.stop()
        self._kept = None
        _remove(self._copy)
        self._lock.unlock()

    def offer(self) -> None:
        """Restores at most one copy; any other is offered at the next start."""
        for copy in sorted(self._copy.parent.glob("[!.]*.toml")):
            lock = _lock_for(copy)
            if not lock.tryLock(0):
                continue
            try:
                if self._offer_one(copy):
                    return
            finally:
                lock.unlock()

    def _offer_one(self, copy: Path) -> bool:
        try:
            content = toml_file.read_bytes(copy)
            plan = parse_plan(content, copy.name).plan
        except InputError:
            return False
        origin = _origin_of(copy)
        name = origin.path.name if origin.path else plan.name
        text = f"Cacheworth stopped before your changes to “{name}” were saved."
        answers = ["Discard", "Later", "Restore"]
        answer = ask(self._window, "Restore unsaved work?", text, answers)
        if answer == "Restore":
            self._files.restore(plan, origin, content)
        if answer == "Discard" or (answer == "Restore" and self.keep()):
            _remove(copy)
        return answer == "Restore"
