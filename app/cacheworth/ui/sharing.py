"""Copies and exports what the window shows. Every file is written in the background."""

# The machinery for processes is not needed to open the window.
__lazy_modules__ = ["cacheworth.ui.background", "cacheworth.ui.proposal_files"]

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cacheworth.errors import InputError
from cacheworth.report.charts.marks import Chart
from cacheworth.ui.background import Background
from cacheworth.ui.charts.picture import chart_picture
from cacheworth.ui.charts.view import ChartView
from cacheworth.ui.dialogs import ask_save_path, file_name_for, tell
from cacheworth.ui.document import Document
from cacheworth.ui.menus import Command, Entry
from cacheworth.ui.pages.page import Page
from cacheworth.ui.plan_files import PlanFiles
from cacheworth.ui.proposal_files import write_picture, write_proposal


class Sharing:
    """It fills the Export and Copy menus for whichever page is on show."""

    def __init__(
        self, window: QWidget, document: Document, files: PlanFiles, page: Callable[[], Page]
    ) -> None:
        self._window, self._document, self._files, self._page = window, document, files, page
        self._background: Background | None = None

    def _charts_on_show(self) -> list[Chart]:
        views = self._page().findChildren(ChartView)
        return [view.chart for view in views if view.isVisible() and view.chart is not None]

    def copy_entries(self) -> list[Entry]:
        charts = self._charts_on_show()
        return [Command(chart.title, partial(self.copy_chart, chart)) for chart in charts]

    def export_entries(self) -> list[Entry]:
        charts = self._charts_on_show()
        return [
            Command("Memo as PDF…", partial(self.save_proposal, ".pdf", "PDF")),
            Command("Memo as Markdown…", partial(self.save_proposal, ".md", "Markdown")),
            Command("Slides as PDF…", partial(self.save_proposal, ".pdf", "Slides")),
            Command("Workbook…", partial(self.save_proposal, ".xlsx", "Workbooks")),
            None,
            *(Command(f"{c.title} chart as PNG…", partial(self.save_chart, c)) for c in charts),
            None,
            *(Command(f"Copy {c.title} chart", partial(self.copy_chart, c)) for c in charts),
            Command("Copy summary", self.copy_summary),
        ]

    def copy_summary(self) -> None:
        QGuiApplication.clipboard().setText(self._page().summary())
        self._document.announced.emit("Copied the summary")

    def copy_chart(self, chart: Chart) -> None:
        QGuiApplication.clipboard().setImage(chart_picture(chart, self._page().caption()))
        self._document.announced.emit(f"Copied the {chart.title} chart")

    def _ask_path(self, name: str, suffix: str, kind: str) -> Path | None:
        suggestion = self._files.folder / file_name_for(name, suffix)
        return ask_save_path(self._window, "Export", suggestion, kind)

    def save_chart(self, chart: Chart) -> None:
        if path := self._ask_path(chart.title, ".png", "Pictures"):
            # Only hovering needs these functions, and they cannot be sent to another process.
            still = replace(chart, crosshair=None, traces=[])
            self._write(partial(write_picture, still, self._page().caption(), path), path)

    def save_proposal(self, suffix: str, kind: str) -> None:
        document = self._document
        name = f"{document.plan.name} {'slides' if kind == 'Slides' else 'proposal'}"
        if path := self._ask_path(name, suffix, kind):
            self._write(partial(write_proposal, kind, document.plan, document.formats, path), path)

    def _write(self, job: Callable[[], None], path: Path) -> None:
        self._background = self._background or Background(self._window)
        self._background.run(job, partial(self._finished, path), partial(self._finished, path))
        self._document.announced.emit(f"Writing {path.name}…")

    def _finished(self, path: Path, error: InputError | None) -> None:
        # An idle process would hold on to Qt and a whole workbook's memory.
        if self._background and not self._background.busy:
            self._background.cancel()
        self._document.announced.emit("" if error else f"Exported {path.name}")
        if error:
            tell(self._window, f"{path.name} was not exported", f"{error}.")
