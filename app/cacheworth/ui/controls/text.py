"""This text is never read as markup, and never resizes the layout as it changes."""

import html

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from cacheworth.report.text import Tone, Words, plain, spans
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of, sized
from cacheworth.ui.controls.surface import Surface

_SMALLEST_SHRINK = 0.75
_SMALLEST_PIXELS = 11


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so it is always given escaped markup."""
    return "<qt>" + html.escape(text).replace("\n", "<br>") + "</qt>" if text else ""


def width_of(words: Words, pixels: int, bold: bool = False) -> float:
    if isinstance(words, str):
        return theme.typeset(words, pixels, bold)[1]
    return sum(theme.typeset(span.text, pixels, bold or span.bold)[1] for span in spans(words))


def draw_words(
    painter: QPainter,
    area: QRectF,
    words: Words,
    pixels: int,
    tone: Tone = Tone.INK,
    *,
    bold: bool = False,
    right: bool = False,
    shrink: bool = True,
) -> None:
    """Draws one line, centred on the area's height. To fit, it shrinks and then is elided."""
    left, room, middle = area.left(), area.width(), area.center().y()
    width = width_of(words, pixels, bold)
    if shrink and width > room + 0.5:
        shrunk = int(pixels * max(room / width, _SMALLEST_SHRINK))
        pixels = max(shrunk, min(pixels, _SMALLEST_PIXELS))
        width = width_of(words, pixels, bold)
    x = left + max(room - width, 0) if right else left
    for span in spans(words):
        heavy, text = bold or span.bold, span.text
        if width > room + 0.5:
            metrics = theme.metrics(pixels, heavy)
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, left + room - x)
        if text:
            ink = theme.colours.of(span.tone or tone)
            theme.write(painter, text, (x, middle), ink, pixels, heavy)
        if text != span.text:
            break
        x += width_of(text, pixels, heavy)


class Text(QLabel):
    """This is one line. It asks for the width of its first words, or else takes what is left."""

    def __init__(
        self,
        words: Words = "",
        pixels: int = theme.BODY,
        tone: Tone = Tone.INK,
        *,
        bold: bool = False,
        right: bool = False,
    ) -> None:
        super().__init__()
        self._pixels, self._tone, self._bold, self._right = pixels, tone, bold, right
        self._words: Words = words
        self._asks_for_width, self._surface = bool(words), Surface(self)
        self.setAccessibleName(self.text())
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Preferred if words else policy.Ignored, policy.Fixed)
        sized(self, height=round(pixels * 1.35))

    def show_words(self, words: Words) -> None:
        if words != self._words:
            self._words = words
            if self._asks_for_width:
                self.updateGeometry()
            # `setText` would lay the whole window out again on every frame.
            self.setAccessibleName(self.text())
            self.update()

    def text(self) -> str:
        return plain(self._words)

    def _scaled_pixels(self) -> int:
        return round(self._pixels * scale_of(self))

    def sizeHint(self) -> QSize:
        return QSize(int(width_of(self._words, self._scaled_pixels(), self._bold)) + 2, 0)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._surface.clear(painter, self)
            area, pixels = QRectF(self.rect()), self._scaled_pixels()
            draw_words(
                painter, area, self._words, pixels, self._tone, bold=self._bold, right=self._right
            )

    def enterEvent(self, event: QEvent) -> None:
        if not self.property("explained"):
            cut = self.sizeHint().width() > self.width() + 2
            self.setToolTip(tooltip(self.text()) if cut else "")

    def explain(self, text: str) -> None:
        self.setProperty("explained", bool(text))
        self.setToolTip(tooltip(text))


def caption(text: str) -> Text:
    """Makes the small capitals that head a group."""
    return Text(text.upper(), 11, Tone.MUTED, bold=True)


def paragraph(
    text: str = "", pixels: int = theme.BODY, tone: Tone = Tone.INK, *, bold: bool = False
) -> QLabel:
    """Makes text that wraps, in one of the style sheet's sizes: 12, 13, 14, 15, 17 or 19."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(True)
    label.setMinimumWidth(1)
    label.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
    for name, value in (("type", str(pixels)), ("tone", tone.name.lower()), ("bold", bold)):
        label.setProperty(name, value)
    return label
