"""A form takes rows from a spreadsheet, and shows how it read them before anything is added."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.company import workloads_table
from cacheworth.report.formats import Formats
from cacheworth.report.pasting.workloads import Pasted, paste_workloads
from cacheworth.report.text import Table, Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import column, sized
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import paragraph

_HELP = (
    "Copy the rows with their headings. Each needs input tokens, output tokens, and requests a "
    "day or a monthly bill. A name, prefix tokens, hit rate, model and prices are used if given."
)
_TYPING_PAUSE_MS = 150
_COLUMN_PIXELS = 116


class RowsForm(QWidget):
    """`target` gives the plan that the rows would join, and the name of its usual contract."""

    def __init__(self, formats: Formats, target: Callable[[], tuple[Plan, str]]) -> None:
        super().__init__()
        self._formats, self._target = formats, target
        self.box = QPlainTextEdit(placeholderText="Paste here")
        self.box.setAccessibleName("Pasted rows")
        self.box.setTabChangesFocus(True)
        self.box.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.box.setTabStopDistance(_COLUMN_PIXELS)
        self._table = TableView("How the rows were read", 24, 13, scrolls=True)
        self._notes = paragraph(pixels=theme.SMALL, tone=Tone.CAUTION)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self.preview)
        self.box.textChanged.connect(self._pause.start)
        self.setLayout(
            column(
                paragraph(_HELP, 13, Tone.MUTED),
                sized(self.box, height=110),
                sized(self._table, height=170),
                sized(self._notes, height=92),
            )
        )

    def _read(self, plan: Plan, contract_name: str) -> Pasted:
        text = self.box.toPlainText()
        return paste_workloads(plan, plan.contract(contract_name), text, self._formats)

    def preview(self) -> None:
        try:
            plan, count, notes = self._read(*self._target())
            new = plan.but(workloads=plan.workloads[-count:], scenarios=(), opens_first=None)
            table = workloads_table(Evaluation.of(new, Focus.of(new, None)), self._formats)
            table.rows[-1][0] = "These rows"
        except InputError as error:
            table, notes = Table([], []), [f"{error}."] if self.box.toPlainText().strip() else []
        self._table.show_table(table)
        self._notes.setText("\n".join(notes))

    def added_to(self, plan: Plan, contract_name: str) -> Plan:
        return self._read(plan, contract_name).plan
