"""What a chart is made of. Positions are in the axes' own units."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone

Point = tuple[float, float]
Side = Literal["n", "ne", "e", "se", "s", "sw", "w", "nw"]


class Axis(NamedTuple):
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    title: str = ""
    grid: bool = False
    """Faint lines at the ticks, and a firmer one at zero."""


class Line(NamedTuple):
    points: Sequence[Point]
    tone: Tone
    style: Literal["solid", "thin", "dashed", "dotted", "ghost"] = "solid"
    """Use "thin" for a long jagged series: a wide antialiased pen is very slow on those."""


class Area(NamedTuple):
    points: Sequence[Point]
    tone: Tone
    style: Literal["tint", "hatched", "solid"] = "tint"


class Dot(NamedTuple):
    at: Point
    tone: Tone
    style: Literal["large", "small", "hollow"] = "small"


class Label(NamedTuple):
    """Goes beside the first anchor, on the first side, that is clear of everything else."""

    text: str
    anchors: Sequence[Point]
    tone: Tone = Tone.INK
    sides: Sequence[Side] = ("nw", "se", "ne", "sw", "n", "s", "e", "w")
    bold: bool = False


@dataclass(frozen=True)
class Chart:
    """Earlier labels choose their places first; one with no room left is dropped."""

    title: str
    subtitle: str
    x: Axis
    y: Axis
    areas: list[Area] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)


def box(left: float, right: float, bottom: float, top: float) -> list[Point]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def along(points: Sequence[Point], *xs: float) -> list[Point]:
    """Points on a curve, as anchors for its label."""
    found = []
    for x in xs:
        for (x0, y0), (x1, y1) in pairwise(points):
            if x0 <= x <= x1 and x0 < x1:
                found.append((x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)))
                break
    return found or list(points[-1:])


def fitted_axis(
    values: Iterable[float],
    write: Callable[[float], str],
    title: str = "",
    *,
    least_span: float = 0.01,
    headroom: float = 0.0,
) -> Axis:
    """Round ticks around the values and zero. `headroom` is a share kept free for labels."""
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
