"""Sets a memo on A4 pages, with its charts as vectors. It is always light."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
)

from cacheworth import __version__
from cacheworth.engine.business_case import BusinessCase
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.blocks import Memo
from cacheworth.report.proposal.memo import compose_memo
from cacheworth.report.text import Tone
from cacheworth.storage.files import write_whole
from cacheworth.ui import theme
from cacheworth.ui.charts.picture import paint_chart
from cacheworth.ui.memo.markup import CHART_HEIGHT, CHART_SLOT, GUTTER, markup

_PAGE = QPageSize(QPageSize.PageSizeId.A4)
_MARGIN_SHARE = 0.06
# Page widths in layout pixels. A wider one is smaller type, used only to stay on one page.
_WIDTHS = (860, 900, 940, 980, 1020, 1060)
_CHART_SCALE = 0.9


def _text_area(width: int) -> QRectF:
    points, margin = _PAGE.sizePoints(), width * _MARGIN_SHARE
    page = QRectF(0, 0, width, width * points.height() / points.width())
    return page.adjusted(margin, margin, -margin, -margin)


def _laid_out(memo: Memo) -> tuple[QTextDocument, int]:
    document = QTextDocument()
    document.setDefaultFont(theme.font(theme.SMALL))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setHtml(markup(memo))
    for width in _WIDTHS:
        document.setPageSize(QSizeF(_text_area(width).size()))
        if document.pageCount() == 1:
            return document, width
        if document.pageCount() > 2:
            break
    document.setPageSize(QSizeF(_text_area(_WIDTHS[1]).size()))
    return document, _WIDTHS[1]


def _paint_charts(painter: QPainter, memo: Memo, document: QTextDocument) -> None:
    block = document.begin()
    while block.isValid() and block.text() != CHART_SLOT:
        block = block.next()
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


def save_pdf(case: BusinessCase, formats: Formats, path: Path) -> None:
    memo = compose_memo(case, formats)
    document, width = _laid_out(memo)
    # Qt does not report a failed write, so the file is made in memory and written from there.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(memo.title)
    writer.setCreator("Cacheworth")
    writer.setPageSize(_PAGE)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        scale = writer.width() / width
        painter.scale(scale, scale)
        painter.translate(_text_area(width).topLeft())
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            _paint_page(painter, document, page)
            if not page:
                _paint_charts(painter, memo, document)
    write_whole(path, bytes(buffer.data().data()))
