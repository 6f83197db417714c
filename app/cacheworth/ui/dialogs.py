"""Only questions, messages and short forms get a window of their own."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from cacheworth.errors import InputError
from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import button, literal
from cacheworth.ui.controls.fields import commit_typing
from cacheworth.ui.controls.layout import STRETCH, column, rescale, row, sized
from cacheworth.ui.controls.text import paragraph

CANCEL = "Cancel"


class Dialog(QDialog):
    """It has a title, a body and a row of answers. The last answer is the default."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        body: QWidget | QLayout,
        answers: Sequence[str],
        *,
        width: int = 460,
        on_default: Callable[[], object] | None = None,
    ) -> None:
        """`on_default` runs before closing; if it refuses its input, the dialog stays open."""
        super().__init__(parent.window())
        self.answer: str | None = None
        self._on_default, self._default = on_default, answers[-1]
        self.buttons: dict[str, QPushButton] = {}
        for answer in answers:
            self.buttons[answer] = button(literal(answer), None)
            self.buttons[answer].clicked.connect(lambda _=False, text=answer: self._finish(text))
        self.buttons[self._default].setDefault(True)
        self._fault = paragraph(pixels=13, tone=Tone.BAD)
        self._fault.hide()
        self.setWindowTitle("Cacheworth")
        self.setAccessibleName(title)
        heading, choices = paragraph(title, 17, bold=True), row(STRETCH, *self.buttons.values())
        self.setLayout(
            column(heading, (body, 1), self._fault, choices, gap=14, margins=(22, 18, 22, 18))
        )
        rescale(sized(self, width))
        # A refusal is about what was typed then, so it goes with the next edit.
        for field in self.findChildren(QLineEdit):
            field.textChanged.connect(self._fault.hide)
        for box in self.findChildren(QPlainTextEdit):
            box.textChanged.connect(self._fault.hide)

    def event(self, event: QEvent) -> bool:
        # A form grows and shrinks as its rows come and go, and no line of it may be cut.
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.resize(self.width(), self.heightForWidth(self.width()))
        return super().event(event)

    def _finish(self, answer: str) -> None:
        if answer == self._default:
            try:
                if not commit_typing():
                    return
                if self._on_default:
                    self._on_default()
            except InputError as error:
                self._fault.setText(str(error))
                self._fault.show()
                return
        self.answer = None if answer == CANCEL else answer
        self.accept()

    def run(self) -> str | None:
        """Gives the chosen answer, or None for Cancel or Escape."""
        self.adjustSize()
        self.exec()
        self.deleteLater()
        return self.answer


def ask(parent: QWidget, title: str, text: str, answers: Sequence[str]) -> str | None:
    return Dialog(parent, title, paragraph(text), answers).run()


def tell(parent: QWidget, title: str, text: str) -> None:
    ask(parent, title, text, ["OK"])


def line_edit(name: str, text: str = "", placeholder: str = "") -> QLineEdit:
    """A dialog reads this field when it is accepted, so typing in it changes nothing yet."""
    field = QLineEdit(text, placeholderText=placeholder)
    field.setAccessibleName(name)
    return field


def ask_name(parent: QWidget, title: str, name: str, apply: Callable[[str], object]) -> None:
    field = line_edit("Name", name)
    field.selectAll()
    dialog = Dialog(parent, title, field, [CANCEL, "OK"], on_default=lambda: apply(field.text()))
    field.setFocus()
    dialog.run()


def ask_save_path(parent: QWidget, title: str, suggestion: Path, kind: str) -> Path | None:
    """The suggestion's suffix is added to a name that lacks one, before asking to replace."""
    dialog = QFileDialog(parent.window(), title, str(suggestion), f"{kind} (*{suggestion.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggestion.suffix)
    chosen = dialog.selectedFiles() if dialog.exec() else []
    dialog.deleteLater()
    return Path(chosen[0]) if chosen else None


def file_name_for(name: str, suffix: str) -> str:
    words = "".join(letter if letter.isalnum() else " " for letter in name.lower()).split()
    return ("-".join(words) or "plan") + suffix
