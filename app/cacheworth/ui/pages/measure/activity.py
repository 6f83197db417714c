"""The progress of whatever is being read or worked out, with the way to stop it."""

from PySide6.QtWidgets import QProgressBar, QWidget

from cacheworth.report.text import Tone
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.pages.measure.session import Session

_STEPS = 200


class Activity(QWidget):
    """Shows how far the reading of a log has come, and lets the user cancel it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._logs = session.log, session.earlier
        self._doing = sized(Text(" ", 13, Tone.MUTED, right=True), 260, 18)
        self._bar = sized(QProgressBar(textVisible=False), 110)
        self._bar.setAccessibleName("Progress")
        self._cancel = button("Cancel", self.cancel)
        self.setLayout(row(self._doing, self._bar, self._cancel, gap=10))
        for log in self._logs:
            log.progressed.connect(self.refresh)

    def cancel(self) -> None:
        for log in self._logs:
            log.cancel()

    def refresh(self) -> None:
        reading = next((log for log in self._logs if log.arriving), None)
        self.setVisible(any(log.busy for log in self._logs))
        self._cancel.setVisible(reading is not None)
        source = reading and reading.arriving
        self._doing.show_words(f"Reading {source.name}" if source else "")
        self._doing.setVisible(reading is not None)
        done = reading.progress if reading else None
        self._bar.setMaximum(0 if done is None else _STEPS)
        self._bar.setValue(round((done or 0) * _STEPS))
