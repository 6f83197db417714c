"""Writes a memo, slides, a workbook or a picture with no window, as a background process must."""

__lazy_modules__ = [
    "cacheworth.export.memo.markdown",
    "cacheworth.export.workbook.book",
    "cacheworth.ui.application",
    "cacheworth.ui.charts.picture",
    "cacheworth.ui.memo.pdf",
    "cacheworth.ui.present.slides_pdf",
]

from pathlib import Path

from cacheworth.export.memo.markdown import save_markdown
from cacheworth.export.workbook.book import save_workbook
from cacheworth.model.plan import Plan
from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats
from cacheworth.ui.application import application
from cacheworth.ui.charts.picture import save_picture
from cacheworth.ui.memo.pdf import save_pdf
from cacheworth.ui.present.slides_pdf import save_slides


def write_proposal(kind: str, plan: Plan, formats: Formats, path: Path) -> None:
    if kind in ("PDF", "Slides"):
        application(offscreen=True)
        (save_slides if kind == "Slides" else save_pdf)(plan, formats, path)
    elif kind == "Markdown":
        save_markdown(plan, formats, path)
    else:
        save_workbook(plan, formats, path)


def write_picture(chart: Chart, caption: str, path: Path) -> None:
    application(offscreen=True)
    save_picture(chart, caption, path)
