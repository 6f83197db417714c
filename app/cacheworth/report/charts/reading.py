"""Puts a chart's figures into words, for a pointer that hovers and for a screen reader."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cacheworth.report.charts.marks import Area, Chart, Crosshair, Dot, Point
from cacheworth.report.text import Span, Tone

_MOST_SPOKEN_NOTES = 40
_MOST_SPOKEN_DATES = 14


class Reading(NamedTuple):
    """A reading is what a chart says at one place."""

    at: Point
    """The crosshair meets here."""
    heading: str
    rows: Sequence[Span] = ()
    dots: Sequence[Dot] = ()
    """These mark where the crosshair cuts each curve."""

    def as_text(self) -> str:
        return "; ".join((self.heading, *(row.text for row in self.rows)))


def reading_at(chart: Chart, pointer: Point, reach: Point) -> Reading | None:
    """Reads a dot within `reach` of the pointer, or else the curves, or else the nearest mark."""

    def distance(point: Point) -> float:
        return math.hypot((point[0] - pointer[0]) / reach[0], (point[1] - pointer[1]) / reach[1])

    dot = min((dot for dot in chart.dots if dot.note), key=lambda d: distance(d.at), default=None)
    areas = [area for area in chart.areas if area.note]
    if dot and distance(dot.at) <= 1:
        return _from_note(dot.at, dot.note)
    if chart.crosshair and (reading := _from_curves(chart, chart.crosshair, pointer)).rows:
        return reading
    if areas:
        # Upright bars are told apart by x first, and bars that lie in rows by y first.
        order = 1 if chart.x.dates or chart.y.grid else -1
        area = min(areas, key=lambda area: _gaps(area, pointer)[::order])
        return _from_note(pointer, area.note)
    if dot:
        return _from_note(dot.at, dot.note)
    label = min(chart.labels, key=lambda label: min(map(distance, label.anchors)), default=None)
    return _from_note(pointer, label.text) if label else None


def _from_note(at: Point, note: str) -> Reading:
    heading, *rows = note.split("\n")
    return Reading(at, heading, [Span(row, Tone.INK) for row in rows])


def _from_curves(chart: Chart, crosshair: Crosshair, pointer: Point) -> Reading:
    x = min(crosshair.stops, key=lambda stop: abs(stop - pointer[0]), default=pointer[0])
    rows, dots = [], []
    for trace in chart.traces:
        if (height := trace.height_at(x)) is not None:
            name = f"{trace.name}: " if trace.name else ""
            rows.append(Span(name + trace.write(height), trace.tone))
            dots.append(Dot((x, height), trace.tone))
    nearest = min((dot.at for dot in dots), key=lambda at: abs(at[1] - pointer[1]), default=pointer)
    return Reading(nearest, crosshair.write(x), rows, dots)


def _gaps(area: Area, pointer: Point) -> list[float]:
    """Measures how far the pointer is outside the area's bounds, across and down."""
    return [
        max(min(edges) - place, place - max(edges), 0)
        for edges, place in zip(zip(*area.points, strict=True), pointer, strict=True)
    ]


def spoken_labels(chart: Chart) -> str:
    """Gives the chart's labels alone, which cost almost nothing in the middle of a drag."""
    return ". ".join(label.text for label in chart.labels)


def spoken_figures(chart: Chart) -> str:
    """Lists the labels, each bar and dot, and then each curve at some ticks or dates."""
    marks: list[Area | Dot] = [*chart.areas, *chart.dots]
    notes = list(dict.fromkeys(mark.note for mark in marks if mark.note))
    sentences = [spoken_labels(chart)]
    sentences += [note.replace("\n", "; ") for note in notes[:_MOST_SPOKEN_NOTES]]
    if len(notes) > _MOST_SPOKEN_NOTES:
        sentences.append(f"There are {len(notes) - _MOST_SPOKEN_NOTES} more")
    if crosshair := chart.crosshair:
        dates = crosshair.stops[:: len(crosshair.stops) // _MOST_SPOKEN_DATES + 1]
        for x in dates if chart.x.dates else [tick for tick, _ in chart.x.ticks]:
            if (reading := _from_curves(chart, crosshair, (x, 0))).rows:
                sentences.append(reading.as_text())
    return ". ".join(filter(None, sentences))
