"""Drives a window by real events, finding controls by the names that a person sees or hears."""

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QSlider,
    QWidget,
)

LEFT = Qt.MouseButton.LeftButton


def named(name):
    """Answers a dialog that asks for a name."""

    def answer(dialog):
        dialog.type("Name", name, enter=False)
        dialog.click("OK")

    return answer


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window

    @property
    def document(self):
        return self.window.document

    def _shown(self, kind):
        QApplication.processEvents()
        return [widget for widget in self.window.findChildren(kind) if widget.isVisible()]

    def find(self, name, kind=QWidget):
        for widget in self._shown(kind):
            text = widget.text() if isinstance(widget, QAbstractButton) else None
            if name in (widget.accessibleName(), text) and not isinstance(widget, QLabel):
                return widget
        raise AssertionError(f"no {kind.__name__} named {name!r} is on show")

    def sees(self):
        """All text on show, with that of charts and tables."""
        labels = [label.text() for label in self._shown(QLabel)]
        return "\n".join(labels + [view.accessibleDescription() for view in self._shown(QWidget)])

    def click(self, name):
        button = self.find(name, QAbstractButton)
        self.qtbot.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def type(self, name, text, enter=True):
        field = self.find(name, QLineEdit)
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        for letter in text:
            self.qtbot.keyClicks(field, letter) if letter.isascii() else field.insert(letter)
        if enter:
            self.qtbot.keyClick(field, Qt.Key.Key_Return)
        return field

    def choose(self, name, option):
        choice = self.find(name, QComboBox)
        index = choice.findText(option)
        assert index >= 0, f"{name} does not offer {option!r}"
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(index, 0))
        self.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
        self.focus()

    def focus(self):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)

    def drag(self, widget, *points, release=True):
        widget = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        self.qtbot.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            self.qtbot.mouseMove(widget, point)
        if release:
            self.qtbot.mouseRelease(widget, LEFT, pos=points[-1])

    def slide(self, name, *fractions, release=True):
        slider = self.find(name, QSlider)
        points = [QPoint(round(part * (slider.width() - 1)), 10) for part in fractions]
        self.drag(slider, *points, release=release)
        return slider

    def press(self, keys):
        self.focus()
        self.qtbot.keySequence(QApplication.focusWidget() or self.window, QKeySequence(keys))

    def menu(self, *path):
        """Chooses an entry by its words, such as `menu("File", "Open example", "document-qa")`."""
        menu = self.window.menuBar()
        for words in path:
            (action,) = (each for each in menu.actions() if each.text().replace("&", "") == words)
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()

    def answering(self, action, *answers):
        """Runs an action that opens dialogs, and returns the text of each.

        An answer is a button's words, a path for a file dialog, or a function of a `User`.
        """
        waiting, seen, faults = list(answers), [], []

        def answer():
            dialog = QApplication.activeModalWidget()
            if dialog is None:
                return
            try:
                reply, inner = waiting.pop(0), User(self.qtbot, dialog)
                seen.append(inner.sees())
                if isinstance(dialog, QFileDialog):
                    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(reply))
                    dialog.accept()
                else:
                    reply(inner) if callable(reply) else inner.click(reply)
            except Exception as fault:
                faults.append(fault)
                dialog.reject()

        timer = QTimer(interval=5)
        timer.timeout.connect(answer)
        timer.start()
        action()
        self.qtbot.waitUntil(lambda: not waiting or bool(faults), timeout=3000)
        timer.stop()
        assert not faults
        return seen
