"""Lists every workload with the company's total, and is where a newcomer adds their own."""

from collections.abc import Callable

from cacheworth.report.company import workloads_table
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import STRETCH, card, column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.view import View
from cacheworth.ui.workloads.actions import WorkloadActions

_HELP = (
    "A workload is one feature that calls a model. Together they are the company’s bill Today. "
    "Pick a row to edit it with the sliders. If you have a usage log, open it on Measure instead."
)


class CompanyPanel(View):
    """It takes the charts' place. The picked row is the workload that the sliders edit."""

    def __init__(
        self, document: Document, actions: WorkloadActions, back: Callable[[], object]
    ) -> None:
        super().__init__(document)
        self._table = TableView("Workloads", select="rows", scrolls=True)
        self._table.picked.connect(self._open)
        self._table.opened.connect(lambda *_: back())
        self._include = button("Leave out", actions.toggle_included)
        heading = row(
            Text("Workloads", theme.LEAD, bold=True), STRETCH, button("Back to charts", back)
        )
        commands = row(
            button("Add a workload…", actions.add, "primary"),
            button("Paste rows…", actions.paste),
            STRETCH,
            button("Rename…", actions.rename),
            self._include,
            button("Delete", actions.delete),
        )
        help_ = paragraph(_HELP, 13, Tone.MUTED)
        self.setLayout(
            column(card(heading, help_, commands, (self._table, 1), margins=(15, 8, 15, 12)))
        )

    def _open(self, place: int) -> None:
        document = self.document
        if place < len(document.plan.workloads):
            document.select(document.focus._replace(workload=document.plan.workloads[place].name))

    def refresh(self) -> None:
        document = self.document
        self._table.show_table(workloads_table(document.evaluation, document.formats))
        names = [workload.name for workload in document.plan.workloads]
        self._table.pick(names.index(document.focus.workload))
        included = document.evaluation.resolved.workload.included
        self._include.setText("Leave out" if included else "Count again")
