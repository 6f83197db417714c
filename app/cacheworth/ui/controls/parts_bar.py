"""A prompt drawn as one bar, whose parts and breakpoint can be dragged."""

from itertools import accumulate

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from cacheworth.model.prompt import Layout, Order, Part
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of, sized
from cacheworth.ui.controls.text import draw_words, width_of

_BREAKPOINT_WIDTH = 16
# Wide enough to be seen and held, however few its tokens.
_LEAST_PART_WIDTH = 86
_CAPTION_HEIGHT = 20


class PartsBar(QWidget):
    reordered = Signal(Order)
    held = Signal(bool)

    def __init__(self) -> None:
        super().__init__()
        self._prompt: Layout | None = None
        self._formats = Formats()
        self._grabbed: tuple[str | None, float] | None = None
        self.setAccessibleName("Prompt layout")
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        sized(self, height=70)

    def show_layout(self, layout: Layout, formats: Formats) -> None:
        if (layout, formats) != (self._prompt, self._formats):
            self._prompt, self._formats = layout, formats
            self.update()

    def spans(self) -> dict[str | None, tuple[float, float]]:
        """Left edge and width of each part by name, and of the breakpoint under `None`."""
        if self._prompt is None:
            return {}
        parts, scale = self._prompt.parts, scale_of(self)
        room = self.width() - _BREAKPOINT_WIDTH * scale
        least = min(_LEAST_PART_WIDTH * scale, room / len(parts) * 0.7)
        per_token = (room - least * len(parts)) / sum(part.tokens for part in parts)
        widths: dict[str | None, float] = {
            one.name: least + one.tokens * per_token for one in parts
        }
        widths[None] = _BREAKPOINT_WIDTH * scale
        sequence = self._prompt.order.sequence
        lefts = accumulate((widths[name] for name in sequence), initial=0.0)
        return {name: (left, widths[name]) for name, left in zip(sequence, lefts, strict=False)}

    def mousePressEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        for name, (left, width) in self.spans().items():
            if event.button() == Qt.MouseButton.LeftButton and left <= x < left + width:
                self._grabbed = name, x - left
                self.held.emit(True)
                self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spans = self.spans()
        if self._grabbed is None or self._prompt is None or self._grabbed[0] not in spans:
            return
        name, grip = self._grabbed
        others = (width for other, (_, width) in spans.items() if other != name)
        # It takes whichever place leaves the point that was gripped nearest the pointer.
        misses = [
            abs(left + grip - event.position().x()) for left in accumulate(others, initial=0.0)
        ]
        order = self._prompt.order.moved(name, misses.index(min(misses)))
        if order != self._prompt.order:
            self.reordered.emit(order)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._grabbed = None
            self.held.emit(False)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._prompt is None:
            return
        scale, spans = scale_of(self), self.spans()
        top = _CAPTION_HEIGHT * scale
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, part in enumerate(self._prompt.parts):
                left, width = spans[part.name]
                area = QRectF(left + 1, top, width - 2, self.height() - top - 2)
                self._paint_part(painter, area, part, in_prefix=place < self._prompt.breakpoint)
            self._paint_breakpoint(painter, sum(spans[None]) - spans[None][1] / 2)

    def _paint_part(self, painter: QPainter, area: QRectF, part: Part, *, in_prefix: bool) -> None:
        scale = scale_of(self)
        tones = (Tone.GOOD, Tone.BAD) if in_prefix else (Tone.CAUTION, Tone.MUTED)
        tone = tones[not part.stable]
        grabbed = self._grabbed is not None and self._grabbed[0] == part.name
        pen = QPen(theme.colours.of(Tone.ACCENT if grabbed else tone), 2 if grabbed else 1)
        pen.setStyle(Qt.PenStyle.SolidLine if part.stable else Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(theme.colours.of(tone, 0.12))
        painter.drawRoundedRect(area, 5 * scale, 5 * scale)
        line = area.adjusted(6 * scale, 5 * scale, -4 * scale, -area.height() / 2)
        draw_words(painter, line, part.name, round(13 * scale), bold=True)
        facts = f"{self._formats.count(part.tokens)}, {'stable' if part.stable else 'varies'}"
        draw_words(painter, line.translated(0, line.height()), facts, round(12 * scale), tone)

    def _paint_breakpoint(self, painter: QPainter, x: float) -> None:
        assert self._prompt is not None
        scale, accent = scale_of(self), theme.colours.of(Tone.ACCENT)
        top, pixels = _CAPTION_HEIGHT * scale, round(theme.SMALL * scale)
        painter.setPen(QPen(accent, 2 * scale))
        painter.drawLine(round(x), round(top - 3 * scale), round(x), self.height())
        painter.setBrush(QColor(theme.colours.card))
        middle = (top + self.height()) / 2
        painter.drawRoundedRect(
            QRectF(x - 4 * scale, middle - 10 * scale, 8 * scale, 20 * scale), 4, 4
        )
        text = "Breakpoint" if self._prompt.breakpoint else "No breakpoint"
        width = width_of(text, pixels, True) + 2
        left = min(max(x - width / 2, 0), self.width() - width)
        draw_words(painter, QRectF(left, 0, width, top - 4), text, pixels, Tone.ACCENT, bold=True)
