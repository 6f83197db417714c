"""Every part of a plot shares these sizes and colours."""

from functools import cache
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPen

from cacheworth.report.charts.marks import LineStyle
from cacheworth.report.text import Tone
from cacheworth.ui import theme

_LABEL_PIXELS = 13
# Each style has a width, a dash pattern in widths, and an opacity.
_STROKES: dict[LineStyle, tuple[float, list[float], float]] = {
    "solid": (2.5, [], 1),
    "thin": (1, [], 1),
    "dashed": (2, [4, 2], 1),
    "dotted": (1.2, [4, 2.5], 1),
    "dash-dot": (2, [5, 1.5, 1, 1.5], 1),
    "ghost": (2.5, [], 0.35),
}


class Look(NamedTuple):
    """A plot is restyled whenever this changes."""

    scale: float
    """This sizes type and strokes. 1 suits a chart about 400 pixels high."""
    colours: theme.Colours
    density: float = 1
    """A pixel is this many device dots wide, and a curve's pen is measured in those."""

    @property
    def tick_pixels(self) -> int:
        return round(theme.SMALL * self.scale)

    @property
    def label_pixels(self) -> int:
        return round(_LABEL_PIXELS * self.scale)

    def tick_width(self, text: str) -> float:
        return theme.typeset(text, self.tick_pixels)[1]


@cache
def curve_pen(look: Look, tone: Tone, style: LineStyle) -> QPen:
    width, dashes, opacity = _STROKES[style]
    pen = QPen(look.colours.of(tone, opacity), width * look.scale * look.density)
    pen.setCosmetic(True)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    if dashes:
        pen.setDashPattern(dashes)
    return pen
