"""The Models tab searches the list prices and the user's kept contracts, offline."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem

from cacheworth.catalogue import Listing, search
from cacheworth.report.rates import price_words
from cacheworth.storage.kept_contracts import KeptContract, kept_contracts
from cacheworth.ui.controls.layout import column, row, sized
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.model_offer import ModelOffer
from cacheworth.ui.view import View

_COLUMNS = ("Model", "Route", "Input", "Read", "Output")
_PROMPT = "Search models and routes, such as sonnet bedrock"
# The tab is painted in this time, before the price list loads.
_PAINT_FIRST_MS = 30


class ModelsTab(View):
    """The list is on the left, and the chosen model's terms are on the right."""

    def __init__(self, document: Document, done: Callable[[], object]) -> None:
        super().__init__(document)
        self._found: list[KeptContract | Listing] = []
        self._kept: list[KeptContract] = []
        self._query = QLineEdit(placeholderText="Loading list prices…")
        self._query.setAccessibleName("Search models")
        self._query.textEdited.connect(self._search)
        self._query.installEventFilter(self)
        self._list = QTreeWidget()
        self._list.setRootIsDecorated(False)
        self._list.setAccessibleName("Models")
        self._list.setHeaderLabels(list(_COLUMNS))
        self._list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self._list.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._align(self._list.headerItem())
        self._offer = sized(ModelOffer(document, done, self._load), 320)
        self._list.currentItemChanged.connect(self._show_choice)
        self._list.itemActivated.connect(self._offer.use_button.click)
        self._query.returnPressed.connect(self._offer.use_button.click)
        self.setLayout(row((column(self._query, self._list), 1), self._offer, gap=16))

    def showEvent(self, event: QShowEvent) -> None:
        self._query.setFocus()
        self._query.selectAll()
        QTimer.singleShot(_PAINT_FIRST_MS, self, self._load)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Up and Down walk the list without leaving the search field."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return QApplication.sendEvent(self._list, event)
        return False

    def _load(self) -> None:
        self._kept = kept_contracts()
        self._search()
        self._query.setPlaceholderText(_PROMPT)

    def _search(self) -> None:
        query = self._query.text()
        words = query.casefold().split()
        kept = [
            each
            for each in self._kept
            if all(word in each.contract.name.casefold() for word in words)
        ]
        self._list.clear()
        self._found = [*kept, *search(query)]
        items = [QTreeWidgetItem(self._cells(choice)) for choice in self._found]
        for item in items:
            self._align(item)
        self._list.addTopLevelItems(items)
        if items:
            self._list.setCurrentItem(items[0])
        else:
            self._offer.show_choice(None)

    def _cells(self, choice: KeptContract | Listing) -> list[str]:
        prices: tuple[float | None, ...]
        if isinstance(choice, Listing):
            names, currency = [choice.model, ", ".join((choice.provider, *choice.variant))], "USD"
            prices = choice.input_price, choice.read_price, choice.output_price
        else:
            names, currency, rates = (
                [choice.contract.name, "Kept"],
                choice.currency,
                choice.contract.rates(),
            )
            prices = rates.ordinary, rates.read, rates.output
        formats = replace(self.document.formats, currency=currency)
        return names + [price_words(price, formats) for price in prices]

    @staticmethod
    def _align(item: QTreeWidgetItem) -> None:
        for place in range(2, len(_COLUMNS)):
            item.setTextAlignment(
                place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            )

    def _show_choice(self, item: QTreeWidgetItem | None) -> None:
        if item is not None:
            self._offer.show_choice(self._found[self._list.indexOfTopLevelItem(item)])
