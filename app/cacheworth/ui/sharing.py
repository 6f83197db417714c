"""Copying and exporting what the window shows."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats
from cacheworth.ui.charts.picture import chart_picture, save_picture
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.dialogs import ask_save_path, file_name_for
from cacheworth.ui.menus import Command, Entry

if TYPE_CHECKING:
    from cacheworth.engine.business_case import BusinessCase
    from cacheworth.ui.window import Window


class Sharing:
    def __init__(self, window: Window) -> None:
        self._window = window

    def _charts_on_show(self) -> list[Chart]:
        views = self._window.page.findChildren(ChartView)
        return [view.chart for view in views if view.isVisible() and view.chart is not None]

    def copy_entries(self) -> list[Entry]:
        charts = self._charts_on_show()
        return [Command(chart.title, partial(self.copy_chart, chart)) for chart in charts]

    def export_entries(self) -> list[Entry]:
        charts = self._charts_on_show()
        return [
            Command("Memo as PDF…", self.save_pdf),
            Command("Memo as Markdown…", self.save_markdown),
            Command("Workbook…", self.save_workbook),
            None,
            *(
                Command(f"{one.title} chart as PNG…", partial(self.save_chart, one))
                for one in charts
            ),
            None,
            *(Command(f"Copy {one.title} chart", partial(self.copy_chart, one)) for one in charts),
            Command("Copy summary", self.copy_summary),
        ]

    def copy_summary(self) -> None:
        QGuiApplication.clipboard().setText(self._window.page.summary())
        self._window.document.announced.emit("Copied the summary")

    def copy_chart(self, chart: Chart) -> None:
        QGuiApplication.clipboard().setImage(chart_picture(chart, self._window.page.caption()))
        self._window.document.announced.emit(f"Copied the {chart.title} chart")

    def save_chart(self, chart: Chart) -> None:
        self._save(
            file_name_for(chart.title, ".png"),
            "Pictures",
            partial(save_picture, chart, self._window.page.caption()),
        )

    # What makes a memo or a workbook is imported on first use, which keeps start-up short.
    def save_pdf(self) -> None:
        from cacheworth.ui.memo.pdf import save_pdf

        self._save_proposal(".pdf", "PDF", save_pdf)

    def save_markdown(self) -> None:
        from cacheworth.report.proposal.markdown import save_markdown

        self._save_proposal(".md", "Markdown", save_markdown)

    def save_workbook(self) -> None:
        from cacheworth.report.proposal.workbook.book import save_workbook

        self._save_proposal(".xlsx", "Workbooks", save_workbook)

    def _save_proposal(
        self, suffix: str, kind: str, write: Callable[[BusinessCase, Formats, Path], None]
    ) -> None:
        from cacheworth.engine.business_case import BusinessCase

        document = self._window.document
        # If no case can be made, that is said before a file name is asked for.
        case = BusinessCase.of(document.result)
        name = file_name_for(f"{document.plan.name} proposal", suffix)
        self._save(name, kind, partial(write, case, document.formats))

    def _save(self, file_name: str, kind: str, write: Callable[[Path], None]) -> None:
        window = self._window
        if path := ask_save_path(window, "Export", window.files.folder / file_name, kind):
            with window.document.working(f"Writing {path.name}"):
                write(path)
            window.document.announced.emit(f"Exported {path.name}")
