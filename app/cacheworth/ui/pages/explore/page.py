"""Explore shows the verdict and the sliders, beside the charts or the details behind them."""

__lazy_modules__ = [
    "cacheworth.ui.pages.explore.company",
    "cacheworth.ui.pages.explore.details.panel",
]

from functools import partial

from cacheworth.report import verdict
from cacheworth.report.company import about_the_workload, company_words
from cacheworth.report.inputs import CALENDAR, picture_caption, rates_line
from cacheworth.report.notices import small_print
from cacheworth.report.summary import summary
from cacheworth.report.text import Words, plain
from cacheworth.ui import scenario_actions
from cacheworth.ui.controls.headline import Headline, PeriodSwitch
from cacheworth.ui.controls.layout import GAP, PAGE_MARGINS, column, row, sized
from cacheworth.ui.controls.stack import LazyStack
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.changes import ChangesPanel, EditingLine
from cacheworth.ui.pages.explore.company import CompanyPanel
from cacheworth.ui.pages.explore.details.panel import DetailsPanel
from cacheworth.ui.pages.explore.inputs import InputsPanel
from cacheworth.ui.pages.explore.results import ResultsPanel
from cacheworth.ui.pages.page import Page
from cacheworth.ui.workloads.actions import WorkloadActions


class ExplorePage(Page):
    """Only the panel on the right is ever swapped, so the answer stays in view during any edit."""

    def __init__(self, document: Document, workloads: WorkloadActions) -> None:
        super().__init__(document)
        self.headline = Headline()
        self.inputs = sized(InputsPanel(document, self.open_details, workloads.size_by_bill), 320)
        self.stack = LazyStack(
            {
                "results": lambda: ResultsPanel(document, self.open_workloads),
                "details": lambda: DetailsPanel(document, self.open_charts),
                "changes": lambda: ChangesPanel(document, self.open_charts),
                "workloads": lambda: CompanyPanel(document, workloads, self.open_charts),
            }
        )
        self.open_charts()
        self.stack.currentChanged.connect(self.footnote_changed)
        editing = EditingLine(
            document,
            partial(self.stack.turn_to, "changes"),
            partial(scenario_actions.add, self, document),
        )
        self.setLayout(
            column(
                row((self.headline, 1), PeriodSwitch(document)),
                (row(self.inputs, (column(editing, (self.stack, 1)), 1), gap=GAP), 1),
                margins=PAGE_MARGINS,
            )
        )

    def open_charts(self) -> None:
        self.stack.turn_to("results")

    def open_workloads(self) -> None:
        self.stack.turn_to("workloads")

    def open_details(self, tab: str) -> None:
        details = self.stack.turn_to("details")
        assert isinstance(details, DetailsPanel)
        details.turn_to(tab)

    def refresh(self) -> None:
        cost, formats = self.document.evaluation.cost, self.document.formats
        answer = about_the_workload(self.document.evaluation, verdict.headline(cost, formats))
        self.headline.show_words(answer, verdict.bounds(cost, formats))

    def footnote(self) -> Words:
        cost = self.document.evaluation.cost
        # With the charts on show, the notices stand under the bills.
        if self.stack.current != "results":
            return small_print(cost, self.document.formats)
        return f"{rates_line(cost)}  ·  {CALENDAR}"

    def caption(self) -> str:
        return picture_caption(self.document.evaluation)

    def summary(self) -> str:
        evaluation, formats = self.document.evaluation, self.document.formats
        paragraphs = [summary(evaluation, formats)]
        if len(evaluation.plan.workloads) > 1:
            paragraphs.append(plain(company_words(evaluation, formats)))
        return "\n\n".join(paragraphs)
