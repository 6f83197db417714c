"""Sets a memo on A4 pages, with its charts as vectors. It is always light."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPageSize,
    QPainter,
    QTextBlock,
    QTextDocument,
)

from cacheworth import __version__
from cacheworth.export.memo.blocks import Memo
from cacheworth.export.memo.compose import compose_memo
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.picture import paint_chart
from cacheworth.ui.memo.markup import CHART_HEIGHT, CHART_SLOT, GUTTER, markup
from cacheworth.ui.pdf_file import pdf_pages

_PAGE = QPageSize(QPageSize.PageSizeId.A4)
_MARGIN_SHARE = 0.06
# The page is this many layout pixels wide, which sets 13-pixel text at about 8.5 points.
_WIDTH = 920
_CHART_SCALE = 0.9
# A heading with less room than this below it starts the next page.
_ROOM_UNDER_HEADING = 100


def _text_area() -> QRectF:
    points, margin = _PAGE.sizePoints(), _WIDTH * _MARGIN_SHARE
    page = QRectF(0, 0, _WIDTH, _WIDTH * points.height() / points.width())
    return page.adjusted(margin, margin, -margin, -margin)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _stranded_heading(document: QTextDocument) -> int | None:
    """Finds the first section whose heading is at the very foot of a page."""
    height, layout = _text_area().height(), document.documentLayout()
    headings = (block for block in _blocks(document) if block.blockFormat().headingLevel())
    tops = (layout.blockBoundingRect(block).top() for block in headings)
    return next(
        (n for n, top in enumerate(tops) if height - top % height < _ROOM_UNDER_HEADING), None
    )


def _laid_out(memo: Memo) -> QTextDocument:
    """It starts afresh for each page break, because Qt loses text if one is added afterwards."""
    new_pages: set[int] = set()
    while True:
        document = QTextDocument()
        document.setDefaultFont(theme.font(theme.SMALL))
        document.setUseDesignMetrics(True)
        document.setDocumentMargin(0)
        document.setHtml(markup(memo, new_pages))
        document.setPageSize(QSizeF(_text_area().size()))
        document.pageCount()
        stranded = _stranded_heading(document)
        if stranded is None or stranded in new_pages:
            return document
        new_pages.add(stranded)


def _paint_charts(painter: QPainter, memo: Memo, document: QTextDocument) -> None:
    block = next(block for block in _blocks(document) if block.text() == CHART_SLOT)
    top, count = document.documentLayout().blockBoundingRect(block).bottom(), len(memo.exhibits)
    width = (document.pageSize().width() - GUTTER * (count - 1)) / count
    for index, (chart, _) in enumerate(memo.exhibits):
        area = QRectF(index * (width + GUTTER), top, width, CHART_HEIGHT)
        paint_chart(painter, chart, area, _CHART_SCALE, theme.LIGHT)


def _paint_page(painter: QPainter, document: QTextDocument, page: int) -> None:
    size, pages = document.pageSize(), document.pageCount()
    context = QAbstractTextDocumentLayout.PaintContext()
    context.clip = QRectF(0, page * size.height(), size.width(), size.height())
    painter.save()
    painter.translate(0, -page * size.height())
    painter.setClipRect(context.clip)
    document.documentLayout().draw(painter, context)
    painter.restore()
    foot = QRectF(0, size.height() + 10, size.width(), 16)
    painter.setFont(theme.font(10))
    painter.setPen(theme.LIGHT.of(Tone.MUTED))
    painter.drawText(foot, Qt.AlignmentFlag.AlignLeft, f"Made with Cacheworth {__version__}")
    if pages > 1:
        painter.drawText(foot, Qt.AlignmentFlag.AlignRight, f"Page {page + 1} of {pages}")


def save_pdf(plan: Plan, formats: Formats, path: Path, scenario: str | None = None) -> None:
    memo = compose_memo(plan, formats, scenario)
    document = _laid_out(memo)
    with pdf_pages(path, memo.title, _PAGE, _WIDTH) as (painter, next_page):
        painter.translate(_text_area().topLeft())
        for page in range(document.pageCount()):
            if page:
                next_page()
            _paint_page(painter, document, page)
            if memo.exhibits and not page:
                _paint_charts(painter, memo, document)
