"""Holds what the Measure page works on beside the plan."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from cacheworth.errors import InputError
from cacheworth.logs.ledger.figures import Pricing, Summary
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.measurement import Measurement
from cacheworth.logs.ledger.selection import EVERYTHING, Selection
from cacheworth.logs.ledger.source import SAMPLE, LogChoices, Source
from cacheworth.logs.ledger.today import measure
from cacheworth.model.contract import Contract
from cacheworth.model.findings import RememberedLog
from cacheworth.report.formats import Formats
from cacheworth.report.logs import bill
from cacheworth.ui.document import Document
from cacheworth.ui.pages.measure.agent_logs import ask_agent_logs
from cacheworth.ui.pages.measure.open_log import OpenLog

_FILTER = "Usage logs (*.jsonl *.ndjson *.json *.csv *.tsv *.xlsx *.gz);;All files (*)"


class Session(QObject):
    """Keeps the open logs, and how the user has chosen to filter and price them."""

    changed = Signal()
    remap_requested = Signal()

    def __init__(self, page: QWidget, document: Document) -> None:
        super().__init__(page)
        self._page, self.document = page, document
        self.log, self.earlier = OpenLog(self), OpenLog(self)
        self.contract_name: str | None = None
        self._chosen: tuple[object, Selection, str | None] = None, EVERYTHING, None
        self._invoice: tuple[object, float | None] = None, None
        self._folder = Path.cwd()
        for log in (self.log, self.earlier):
            log.changed.connect(self.changed)

    @property
    def contract(self) -> Contract | None:
        """Gives the contract that the log is priced by, while the plan still has it."""
        contracts = self.document.plan.contracts
        return next((each for each in contracts if each.name == self.contract_name), None)

    @property
    def pricing(self) -> Pricing:
        return Pricing.of(self.document.plan, self.contract)

    @property
    def formats(self) -> Formats:
        return bill.in_currency(self.document.formats, self.pricing.currency)

    def price_by(self, contract_name: str | None) -> None:
        self.contract_name = contract_name
        self.changed.emit()

    def _paths(self) -> object:
        return self.log.source and self.log.source.paths

    @property
    def selection(self) -> Selection:
        """The filters belong to the files that they were chosen for."""
        return self._chosen[1] if self._chosen[0] == self._paths() else EVERYTHING

    @property
    def by(self) -> str | None:
        """Names the label to group by. None leaves the choice to the log."""
        return self._chosen[2] if self._chosen[0] == self._paths() else None

    def choose(self, selection: Selection, by: str | None) -> None:
        self._chosen = self._paths(), selection, by
        self.changed.emit()

    def _invoiced(self) -> object:
        return self._paths(), self.selection, self.pricing.currency

    @property
    def invoice(self) -> float | None:
        """It belongs to the files, filters and currency that it was typed for."""
        return self._invoice[1] if self._invoice[0] == self._invoiced() else None

    def set_invoice(self, amount: float | None) -> None:
        if amount is not None and amount < 0:
            raise InputError("An invoice cannot be below 0")
        self._invoice = self._invoiced(), amount
        self.changed.emit()

    def summary(self) -> Summary | None:
        return self.log.answer(LoadedLog.summary, self.pricing, self.selection)

    def measurement(self) -> Measurement | None:
        return self.log.answer(measure, self.pricing, self.selection, self.by)

    @property
    def measurement_is_current(self) -> bool:
        """An answer for the last filters may stand in on the page, but not in a plan."""
        return self.log.knows(measure, self.pricing, self.selection, self.by)

    def remembered(self) -> RememberedLog | None:
        if self.log.source is None:
            return None
        choices = LogChoices(self.log.source, self.selection, self.by)
        return choices.remembered(self.pricing, self.invoice)

    def read_again(self, log: RememberedLog) -> None:
        source, selection, by = LogChoices.of(log)
        self.contract_name, self._chosen = log.contract, (source.paths, selection, by)
        self._invoice = (source.paths, selection, log.invoice_currency), log.invoice
        self.log.read(source)

    def with_bill(self, text: str) -> str:
        """Puts the bill before a tab's own text, so that a copy of it stands alone."""
        summary = self.summary()
        return f"{bill.as_text(summary, self.formats, self.invoice)}\n\n{text}" if summary else text

    def open_agent_logs(self) -> None:
        if source := ask_agent_logs(self._page):
            self.log.read(source)

    def open_sample(self) -> None:
        self.log.read(Source((SAMPLE,)))

    def browse(self, into: OpenLog | None = None, *, folder: bool = False) -> bool:
        dialog = QFileDialog(self._page.window(), "Open a usage log", str(self._folder))
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.Directory if folder else modes.ExistingFiles)
        if not folder:
            dialog.setNameFilter(_FILTER)
        paths = tuple(map(Path, dialog.selectedFiles() if dialog.exec() else ()))
        dialog.deleteLater()
        if paths:
            self._folder = paths[0].parent
            (into or self.log).read(Source(paths))
        return bool(paths)
