"""A field shows the plan's value, and hands back only what was really typed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.typed import Unit, read_typed
from cacheworth.ui.controls.feedback import attempt, clear_complaint
from cacheworth.ui.controls.layout import sized


def _undoes_the_plan(event: QEvent, typed: bool) -> bool:
    """With nothing typed to take back, undo belongs to the plan."""
    if typed or event.type() != QEvent.Type.ShortcutOverride:
        return False
    assert isinstance(event, QKeyEvent)
    keys = QKeySequence.StandardKey
    return event.matches(keys.Undo) or event.matches(keys.Redo)


class TextField(QLineEdit):
    """`apply` may raise `InputError`, which is explained beside the field."""

    def __init__(self, name: str, apply: Callable[[str], object]) -> None:
        super().__init__()
        self._apply = apply
        self._shown = ""
        self.setAccessibleName(name)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            if text != self.text():
                self._revert()

    def _revert(self) -> None:
        self.setText(self._shown)
        self.setCursorPosition(0)
        self._mark_invalid(False)

    def commit(self) -> bool:
        # An untouched field holds a rounded figure, which must never be written back.
        if not self.isModified():
            return True
        typed = self.text()
        self.setModified(False)
        if attempt(self, lambda: self._apply(typed)):
            self._revert()
            return True
        self.setModified(True)
        self._mark_invalid(True)
        return False

    def _mark_invalid(self, invalid: bool) -> None:
        if invalid != bool(self.property("invalid")):
            self.setProperty("invalid", invalid)
            self.style().polish(self)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # With nothing new to take, Enter goes on to a dialog's default button.
            event.setAccepted(self.isModified())
            self.commit()
            self.selectAll()
        elif event.key() == Qt.Key.Key_Escape and self.isModified():
            self._revert()
            clear_complaint(self)
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        return not _undoes_the_plan(event, self.isModified()) and super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self._select_unless_typed)

    def _select_unless_typed(self) -> None:
        if self.hasFocus() and not self.isModified():
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if not self.commit():
            self._revert()


class NumberField(TextField):
    """With `clear`, an emptied field means that the value is not known or not set."""

    def __init__(
        self,
        name: str,
        unit: Unit,
        apply: Callable[[float], object],
        *,
        clear: Callable[[], object] | None = None,
        placeholder: str = UNKNOWN,
        width: int = 92,
    ) -> None:
        def read(text: str) -> object:
            if clear is not None and not text.strip():
                return clear()
            return apply(read_typed(text, unit, self._formats))

        super().__init__(name, read)
        self._unit, self._formats = unit, Formats()
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setPlaceholderText(placeholder)
        sized(self, width)

    def show_value(self, value: float | None, formats: Formats) -> None:
        self._formats = formats
        self.show_text("" if value is None else self._unit.write(value, formats))


class NotesField(QPlainTextEdit):
    """It wraps a sentence or two, which one line would cut off. Enter takes what was typed."""

    def __init__(self, name: str, apply: Callable[[str], object]) -> None:
        super().__init__(tabChangesFocus=True)
        self._apply, self._shown = apply, ""
        self.setAccessibleName(name)

    def show_text(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.setPlainText(text)
            self.document().setModified(False)

    def commit(self) -> bool:
        if not self.document().isModified():
            return True
        taken = attempt(self, lambda: self._apply(self.toPlainText().strip()))
        self.document().setModified(not taken)
        return taken

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.commit()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        return not _undoes_the_plan(event, self.document().isModified()) and super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()


def commit_typing() -> bool:
    """A shortcut does not move the focus, so what is half typed must be taken first."""
    focused = QApplication.focusWidget()
    return focused.commit() if isinstance(focused, TextField | NotesField) else True
