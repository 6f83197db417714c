"""Paints pages into a PDF file, which is written whole or not at all."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from cacheworth.storage.files import write_whole


@contextmanager
def pdf_pages(
    path: Path, title: str, size: QPageSize, width_pixels: float
) -> Iterator[tuple[QPainter, Callable[[], object]]]:
    """Yields a painter for a page that is so many pixels wide, and a way to turn the page."""
    # Qt does not report a failed write, so the file is made in memory and written from there.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Cacheworth")
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.scale(writer.width() / width_pixels, writer.width() / width_pixels)
        yield painter, writer.newPage
    write_whole(path, bytes(buffer.data().data()))
