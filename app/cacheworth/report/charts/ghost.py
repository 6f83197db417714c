"""Leaves the previous curve behind the new one, so that a room sees what changed."""

from dataclasses import replace

from cacheworth.report.charts.marks import Chart, Dot, Label, Line, along, fitted_axis, percent_tick
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone


def with_ghost(chart: Chart, before: Chart, formats: Formats) -> Chart:
    curves = [line.points for line in before.lines if line.style == "solid"]
    curves += [[*area.points, area.points[0]] for area in before.areas if area.style == "solid"]
    same = [line.points for line in chart.lines]
    lines = [Line(points, Tone.MUTED, "ghost") for points in curves if points not in same]
    places = [dot.at for dot in chart.dots]
    dots = [Dot(dot.at, Tone.MUTED, "hollow") for dot in before.dots[-1:] if dot.at not in places]
    y = chart.y
    if before.y.low < y.low or before.y.high > y.high:
        heights = (y.low, y.high, before.y.low, before.y.high)
        y = fitted_axis(heights, percent_tick(formats), y.title) if y.ticks else y
    anchors = [dot.at for dot in dots]
    if before.lines and lines:
        anchors += along(lines[-1].points, 0.9, 0.6, 0.4)
    labels = [Label("Before", anchors, Tone.MUTED)] if anchors else []
    return replace(
        chart, y=y, lines=lines + chart.lines, dots=dots + chart.dots, labels=chart.labels + labels
    )
