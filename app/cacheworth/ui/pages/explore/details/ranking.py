"""The Rank models tab prices the workload on every listed model."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QStackedWidget

from cacheworth.catalogue.ranking import RankedModel, Ranking, as_scenario, rank_models
from cacheworth.report import ranking as words
from cacheworth.report.text import Span, Tone
from cacheworth.ui import theme
from cacheworth.ui.background import Background
from cacheworth.ui.controls.action_table import ActionTable
from cacheworth.ui.controls.buttons import Choice, Tabs
from cacheworth.ui.controls.layout import column, row
from cacheworth.ui.controls.table import TableView
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.settling import AskingForm

_PRICED, _SET_APART, _ALL_PROVIDERS = "Priced", "Set apart", "All providers"
_ADD = Span("Add", Tone.ACCENT)


class RankingTab(AskingForm[Ranking]):
    """Each model has its best lifetime and mode. The prompt's order stays as it is."""

    def __init__(self, document: Document, background: Background) -> None:
        super().__init__(document, background, rank_models)
        self._rows: list[RankedModel] = []
        self._providers, self._provider = [_ALL_PROVIDERS], _ALL_PROVIDERS
        self._headline = Text(pixels=theme.LEAD, bold=True)
        self._count = Text("–", 13, Tone.MUTED, right=True)
        self._search = QLineEdit(placeholderText="Search by name", clearButtonEnabled=True)
        self._search.setAccessibleName("Search the ranking")
        self._search.textChanged.connect(self.settle)
        self._filter = Choice("Provider", self._choose_provider, 200)
        self._filter.show_options(self._providers, 0)
        self._kind = Tabs("Models shown", (_PRICED, _SET_APART), self._choose_kind, "segment")
        self._priced = ActionTable("Models by bill", self._add)
        self._priced.picked.connect(self._explain)
        self._set_apart = TableView("Models set apart", 25, 13, scrolls=True)
        self._tables = QStackedWidget()
        self._tables.addWidget(self._priced)
        self._tables.addWidget(self._set_apart)
        self._explanation = Text(pixels=13)
        notes = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        notes.show_words(" ".join(words.RANKING_NOTES))
        self.setLayout(
            column(
                row((self._headline, 1), self._count),
                row((self._search, 1), self._filter, self._kind),
                (self._tables, 1),
                column(self._explanation, notes, gap=2),
                gap=6,
            )
        )

    def _choose_provider(self, index: int) -> None:
        self._provider = self._providers[index]
        self._filter.show_options(self._providers, index)
        self.settle()

    def _choose_kind(self, kind: str) -> None:
        self._tables.setCurrentWidget(self._priced if kind == _PRICED else self._set_apart)
        self.settle()

    def _explain(self, row: int) -> None:
        self._explanation.show_words(words.row_words(self._rows[row], self.document.formats))

    def _add(self, row: int) -> None:
        if self.answer is None:
            return
        document = self.document
        plan = as_scenario(document.plan, document.focus, self._rows[row])
        self.open_new_scenario(plan, "Add a model")

    def show_no_answer(self, refusal: str) -> None:
        self._headline.show_words(refusal or "Pricing every listed model…")
        self._tables.setEnabled(False)

    def show_answer(self, answer: Ranking) -> None:
        formats, provider = self.document.formats, self._provider
        self._providers = [_ALL_PROVIDERS, *answer.providers]
        self._filter.show_options(self._providers, self._providers.index(provider))
        shown = answer.matching(self._search.text(), provider.removeprefix(_ALL_PROVIDERS))
        self._headline.show_words(words.now_words(answer, formats))
        priced, set_apart = (formats.count(len(rows)) for rows in (shown.models, shown.set_apart))
        self._count.show_words(f"{priced} priced, {set_apart} set apart")
        self._tables.setEnabled(True)
        if self._kind.current == _SET_APART:
            self._set_apart.show_table(words.set_apart_table(shown.set_apart))
            self._explanation.show_words(words.SET_APART_MEANS)
            return
        self._rows, table = shown.models, words.ranking_table(shown.models, formats)
        rows = [[*cells, _ADD] for cells in table.rows]
        self._priced.pick(-1)
        self._priced.show_table(replace(table, header=[*table.header, "Scenario"], rows=rows))
        self._explanation.show_words(words.PRICED_MEANS if rows else "No priced model matches.")
