"""Draws a prompt's parts in a row, above what a first request and a later one do with them."""

from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from cacheworth.report.prompt import Block, PromptPicture, Stretch, Strip
from cacheworth.report.text import Span, Tone
from cacheworth.ui import theme
from cacheworth.ui.controls.layout import scale_of, sized
from cacheworth.ui.controls.text import draw_words, width_of

_GUTTER, _RIGHT_MARGIN, _GAP = 92, 9, 3
_BLOCK_HEIGHT, _STRIP_HEIGHT = 44, 23
# A part is wide enough to be read and held, however few its tokens.
_LEAST_WIDTH = 116
_MARK_RADIUS = 7
_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class PartsBar(QWidget):
    """When `editable`, a part can be dragged, and the mark at its end toggles a breakpoint."""

    moved = Signal(str, int)
    """A person took the part of this name to this place."""
    marked = Signal(str, bool)
    """A person placed, or removed, a breakpoint after the part of this name."""
    held = Signal(bool)

    def __init__(self, name: str = "Prompt layout", *, editable: bool = False) -> None:
        super().__init__()
        self.picture, self._editable = PromptPicture(), editable
        self._current = ""
        self._grip: float | None = None
        self.setAccessibleName(name)
        if editable:
            self.setMouseTracking(True)
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self.setToolTip(
                "Drag a part to move it. Click the mark at its end to place a breakpoint.\n"
                "Keys: ← and → choose a part, Shift with them moves it, Space marks it."
            )
        sized(self, height=_BLOCK_HEIGHT + 2 * (_STRIP_HEIGHT + _GAP) + 2 * _GAP)

    def show_picture(self, picture: PromptPicture) -> None:
        if picture != self.picture:
            self.picture = picture
            self.setAccessibleDescription(picture.spoken())
            self.update()

    def edges(self) -> list[float]:
        """Gives the x at which the first part starts, and at which each part ends."""
        blocks, scale = self.picture.blocks, scale_of(self)
        room = self.width() - (_GUTTER + _RIGHT_MARGIN) * scale
        least = min(_LEAST_WIDTH * scale, room / max(len(blocks), 1) * 0.8)
        per_token = (room - least * len(blocks)) / (sum(block.tokens for block in blocks) or 1)
        widths = (least + block.tokens * per_token for block in blocks)
        return list(accumulate(widths, initial=_GUTTER * scale))

    def _place(self) -> int:
        names = [block.name for block in self.picture.blocks]
        return names.index(self._current) if self._current in names else 0

    def _mark_at(self, point: QPointF) -> Block | None:
        reach = (_MARK_RADIUS + 2) * scale_of(self)
        ends = zip(self.picture.blocks, self.edges()[1:], strict=True)
        return next((block for block, x in ends if abs(point.x() - x) <= reach), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._editable or event.button() != Qt.MouseButton.LeftButton:
            return
        if block := self._mark_at(event.position()):
            self.marked.emit(block.name, not block.breakpoint)
            return
        x, edges = event.position().x(), self.edges()
        for place, block in enumerate(self.picture.blocks):
            if edges[place] <= x < edges[place + 1]:
                self._current, self._grip = block.name, x - edges[place]
                self.held.emit(True)
                self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grip is None:
            if self._editable:
                shapes, on_mark = Qt.CursorShape, self._mark_at(event.position())
                self.setCursor(shapes.PointingHandCursor if on_mark else shapes.OpenHandCursor)
            return
        edges, now = self.edges(), self._place()
        others = (edges[n + 1] - edges[n] for n in range(len(edges) - 1) if n != now)
        # The part takes whichever place leaves the point that was gripped nearest the pointer.
        wanted = event.position().x() - self._grip
        distances = [abs(left - wanted) for left in accumulate(others, initial=edges[0])]
        if (place := distances.index(min(distances))) != now:
            self.moved.emit(self._current, place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._grip is not None:
            self._grip = None
            self.held.emit(False)
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        blocks, place = self.picture.blocks, self._place()
        self._current = blocks[place].name
        if event.key() == Qt.Key.Key_Space:
            self.marked.emit(self._current, not blocks[place].breakpoint)
        elif step := _STEPS.get(event.key()):
            place = min(max(place + step, 0), len(blocks) - 1)
            if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
                self.moved.emit(self._current, place)
            else:
                self._current = blocks[place].name
            self.update()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, edges, blocks = scale_of(self), self.edges(), self.picture.blocks
        chosen = self._place() if self.hasFocus() or self._grip is not None else None
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_key(painter)
            for place, block in enumerate(blocks):
                width = edges[place + 1] - edges[place]
                area = QRectF(edges[place], 1, width, _BLOCK_HEIGHT * scale)
                self._paint_block(painter, area, block, chosen=place == chosen)
            for line, strip in enumerate(self.picture.strips):
                top = (_BLOCK_HEIGHT + 2 * _GAP + line * (_STRIP_HEIGHT + _GAP)) * scale
                self._paint_strip(painter, strip, top, edges)
            for block, x in zip(blocks, edges[1:], strict=True):
                if block.breakpoint:
                    painter.setPen(QPen(theme.colours.of(Tone.ACCENT), 2 * scale))
                    painter.drawLine(QPointF(x, 1), QPointF(x, self.height() - 1))
                if block.breakpoint or self._editable:
                    centre = QPointF(x, _BLOCK_HEIGHT * scale / 2 + 1)
                    self._paint_mark(painter, centre, placed=block.breakpoint)

    def _paint_key(self, painter: QPainter) -> None:
        scale = scale_of(self)
        middle = _BLOCK_HEIGHT * scale / 2 + 1
        self._paint_mark(painter, QPointF(_MARK_RADIUS * scale + 1, middle), placed=True)
        area = QRectF(19 * scale, 0, (_GUTTER - 23) * scale, 2 * middle)
        draw_words(painter, area, "Breakpoint", round(theme.SMALL * scale), Tone.ACCENT)

    def _paint_mark(self, painter: QPainter, centre: QPointF, *, placed: bool) -> None:
        radius, colours = _MARK_RADIUS * scale_of(self), theme.colours
        painter.setPen(QPen(colours.of(Tone.ACCENT if placed else Tone.MUTED), 1))
        painter.setBrush(QColor(colours.accent if placed else colours.card))
        across, down = QPointF(radius, 0), QPointF(0, radius)
        corners = (-across, -down, across, down)
        painter.drawPolygon([centre + corner * (1 if placed else 0.75) for corner in corners])

    def _paint_block(self, painter: QPainter, area: QRectF, block: Block, *, chosen: bool) -> None:
        scale, colours = scale_of(self), theme.colours
        area = area.adjusted(2 * scale, 0, -2 * scale, 0)
        pen = QPen(colours.of(Tone.ACCENT) if chosen else colours.of(Tone.MUTED, 0.5), 1 + chosen)
        pen.setStyle(Qt.PenStyle.SolidLine if block.shared else Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.setBrush(QColor(colours.highlight if block.shared else colours.card))
        painter.drawRoundedRect(area, 6 * scale, 6 * scale)
        line = area.adjusted(9 * scale, 4 * scale, -7 * scale, -area.height() / 2)
        draw_words(painter, line, block.name, round(13 * scale), bold=True)
        line.translate(0, line.height())
        draw_words(painter, line, block.caption, round(theme.SMALL * scale), Tone.MUTED)

    def _paint_strip(self, painter: QPainter, strip: Strip, top: float, edges: list[float]) -> None:
        scale = scale_of(self)
        height, left = _STRIP_HEIGHT * scale, edges[0]
        title = QRectF(0, top, left - 4 * scale, height)
        draw_words(painter, title, strip.title, round(theme.SMALL * scale), Tone.MUTED)
        for stretch in strip.stretches:
            place = min(int(stretch.end), len(edges) - 2)
            right = edges[place] + (stretch.end - place) * (edges[place + 1] - edges[place])
            area = QRectF(left + 2 * scale, top, max(right - left - 4 * scale, 2), height)
            self._paint_stretch(painter, area, stretch)
            left = right

    def _paint_stretch(self, painter: QPainter, area: QRectF, stretch: Stretch) -> None:
        """Written text is hatched too, so it can be told apart where its words do not fit."""
        scale, tone = scale_of(self), stretch.tone
        painter.setPen(Qt.PenStyle.NoPen)
        brushes = [QBrush(theme.colours.of(tone, 0.2 if tone is Tone.GOOD else 0.1))]
        if tone is Tone.BAD:
            brushes.append(QBrush(theme.colours.of(tone, 0.22), Qt.BrushStyle.BDiagPattern))
        for brush in brushes:
            painter.setBrush(brush)
            painter.drawRoundedRect(area, 4 * scale, 4 * scale)
        pixels, room = round(theme.SMALL * scale), area.adjusted(8 * scale, 0, -2 * scale, 0)
        bucket = Span(stretch.bucket, bold=True)
        for words in ([bucket, Span(f" {stretch.tokens}")], [bucket], [Span(stretch.tokens)]):
            if width_of(words, pixels) <= room.width():
                draw_words(painter, room, words, pixels, tone)
                return
