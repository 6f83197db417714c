"""A chart is made of these marks. Positions are in the axes' own units."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone

Point = tuple[float, float]
Side = Literal["n", "ne", "e", "se", "s", "sw", "w", "nw"]


class Axis(NamedTuple):
    """An axis gives the range that a chart shows in one direction, and its labels."""

    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    title: str = ""
    grid: bool = False
    """Draws faint lines at the ticks, and a firmer one at zero."""
    dates: bool = False
    """The x values are UTC seconds. The plot then chooses the ticks, and it zooms and pans."""


LineStyle = Literal["solid", "thin", "dashed", "dotted", "dash-dot", "ghost"]


class Line(NamedTuple):
    """A line joins its points in order."""

    points: Sequence[Point]
    tone: Tone
    style: LineStyle = "solid"


class Area(NamedTuple):
    """An area is a filled outline, such as a bar, a span of time or the space under a curve."""

    points: Sequence[Point]
    tone: Tone
    style: Literal["tint", "hatched", "solid"] = "tint"
    note: str = ""
    """Hovering shows this, and a screen reader reads it. Its first line is its heading."""


class Dot(NamedTuple):
    """A dot marks one point. Use "hit" (a disc) and "miss" (a cross) for requests."""

    at: Point
    tone: Tone
    style: Literal["large", "small", "hollow", "hit", "miss"] = "small"
    note: str = ""
    """Hovering shows this, and a screen reader reads it. Its first line is its heading."""


class Label(NamedTuple):
    """A label takes the first of its anchors and sides that is clear of other marks."""

    text: str
    anchors: Sequence[Point]
    tone: Tone = Tone.INK
    sides: Sequence[Side] = ("nw", "se", "ne", "sw", "n", "s", "e", "w")
    bold: bool = False
    clings: bool = False
    """The label stays on its anchor in a crowd, so that it cannot seem to name another curve."""


class Trace(NamedTuple):
    """The crosshair reads this curve. Its functions run only when someone asks for a value."""

    name: str
    height_at: Callable[[float], float | None]
    write: Callable[[float], str]
    tone: Tone = Tone.INK


class Crosshair(NamedTuple):
    """Says how to name a place on the x axis, and where the crosshair may rest."""

    write: Callable[[float], str]
    stops: Sequence[float] = ()
    """These are in rising order. With none, the crosshair rests anywhere."""


@dataclass(frozen=True)
class Chart:
    """This holds everything on one chart. Earlier labels choose their places first.

    A label with no room left is dropped. Where a chart can be dragged, its last dot is the handle.
    """

    title: str
    subtitle: str
    x: Axis
    y: Axis
    areas: list[Area] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    # These hold functions and draw nothing, so they play no part in whether to repaint.
    crosshair: Crosshair | None = field(default=None, compare=False)
    traces: list[Trace] = field(default_factory=list, compare=False)


SERIES_LOOKS: tuple[tuple[Tone, LineStyle], ...] = (
    (Tone.OTHER, "dashed"),
    (Tone.CAUTION, "dash-dot"),
    (Tone.MUTED, "solid"),
    (Tone.INK, "dotted"),
    (Tone.ACCENT, "dash-dot"),
    (Tone.OTHER, "thin"),
)
"""Curves laid over one another take these in turn, so that they differ without colour too."""

_SHARE_STOPS = tuple(n / 200 for n in range(201))
_LABEL_SPOTS = (0.95, 0.85, 0.75, 0.65, 0.55)


def box(left: float, right: float, bottom: float, top: float) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def height_on(points: Sequence[Point], x: float) -> float | None:
    """Gives the height of a curve that runs left to right, or None beyond its ends."""
    for (x0, y0), (x1, y1) in pairwise(points):
        if x0 <= x <= x1 and x0 < x1:
            return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
    return None


def along(points: Sequence[Point], *xs: float) -> list[Point]:
    """Picks points on a curve, as anchors for its label."""
    return [(x, y) for x in xs if (y := height_on(points, x)) is not None] or list(points[-1:])


def add_curve(chart: Chart, name: str, line: Line, write: Callable[[float], str]) -> None:
    """Adds a curve that carries its own label and that the crosshair reads."""
    left, right = line.points[0][0], line.points[-1][0]
    anchors = along(line.points, *(left + (right - left) * share for share in _LABEL_SPOTS))
    chart.lines.append(line)
    chart.labels.append(Label(name, anchors, line.tone, clings=True))
    chart.traces.append(Trace(name, partial(height_on, line.points), write, line.tone))


def share_crosshair(title: str, formats: Formats) -> Crosshair:
    """Makes a crosshair for an axis from 0% to 100%, which rests at each half percent."""
    return Crosshair(lambda share: f"{title} {formats.percent(share, short=True)}", _SHARE_STOPS)


def saving_writer(uncached_per_day: float, formats: Formats) -> Callable[[float], str]:
    """Writes a saving in percent and in money: `saves 13.4%, $4,069 a month`."""

    def write(saving: float) -> str:
        if abs(saving) < 1e-12:
            return "saves nothing"
        size, verb = abs(saving), "saves" if saving > 0 else "loses"
        return f"{verb} {formats.percent(size)}, {formats.a_period(size * uncached_per_day)}"

    return write


def fitted_axis(
    values: Iterable[float],
    write: Callable[[float], str],
    title: str = "",
    *,
    least_span: float = 0.01,
    headroom: float = 0.0,
) -> Axis:
    """Fits round ticks to the values and zero. `headroom` is a share kept free for labels."""
    low, high = min(values := [0.0, *values]), max(values)
    high = max(high, low + least_span)
    high += (high - low) * headroom
    size = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(size * n for n in (1, 2, 5, 10) if size * n * 5.5 >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    if headroom:
        last = math.floor(high / step + 1e-9)
        low = max(first * step, low - (high - low) * (headroom + 0.03))
        first = math.ceil(low / step - 1e-9)
    ticks = tuple((n * step, write(n * step)) for n in range(first, last + 1))
    return Axis(min(first * step, low), max(last * step, high), ticks, title, grid=True)


def percent_tick(formats: Formats) -> Callable[[float], str]:
    return lambda share: formats.compact(share * 100) + "%"


def share_axis(title: str, formats: Formats, *, grid: bool = False) -> Axis:
    ticks = tuple((n / 4, percent_tick(formats)(n / 4)) for n in range(5))
    return Axis(0, 1, ticks, title, grid)
