"""Draws one watch over a log: its readings, its limit and the times at which it fired."""

from collections.abc import Iterable

from cacheworth.logs.ledger.alerts import Backtest, Reading, Watch
from cacheworth.report.charts.marks import (
    Area,
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Point,
    Side,
    Trace,
    box,
    fitted_axis,
    percent_tick,
)
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.watch_rules import TITLES
from cacheworth.report.text import Tone

_MEASURES = {
    Watch.CACHED_SHARE: "Token hit rate, by the hour",
    Watch.BREAK_EVEN: "Hit rate against the plan’s prefix, by the hour",
    Watch.EFFECTIVE_PRICE: "Input price a million tokens, by the hour",
    Watch.PREFIX_SHARE: "Prefix share, by the week",
}
# Marks that are closer than this share of the axis cannot be told apart, and are drawn as one.
_FINEST = 1 / 300
_MOST_WIDE_POINTS = 400


def _stretches(readings: Iterable[Reading], finest: float) -> list[list[Reading]]:
    """A line breaks over the windows that were not judged."""
    stretches: list[list[Reading]] = []
    for reading in readings:
        if not stretches or reading.start - stretches[-1][-1].end > finest:
            stretches.append([])
        stretches[-1].append(reading)
    return stretches


def _middle(reading: Reading, value: float) -> Point:
    return (reading.start + reading.end) / 2, value


def watch_chart(test: Backtest, formats: Formats) -> Chart | None:
    if not test.readings:
        return None
    money = test.watch is Watch.EFFECTIVE_PRICE
    limits = [
        _middle(reading, reading.limit)
        for reading in test.readings
        if reading.limit and reading.limit > 0
    ]
    values = [reading.value for reading in test.readings] + [limit for _, limit in limits]
    write = formats.compact_money if money else percent_tick(formats)
    x = Axis(test.readings[0].start, test.readings[-1].end, dates=True)
    y = fitted_axis(values, write, _MEASURES[test.watch], headroom=0.2)
    windows = {_middle(reading, 0)[0]: reading for reading in test.readings}
    crosshair = Crosshair(lambda middle: times.between(*windows[middle][:2]), list(windows))
    chart = Chart(TITLES[test.watch], _MEASURES[test.watch], x, y, crosshair=crosshair)
    exact = formats.money if money else formats.percent
    chart.traces.append(Trace("Reading", lambda middle: windows[middle].value, exact, Tone.ACCENT))
    chart.traces.append(Trace("Limit", dict(limits).get, exact))
    finest = (x.high - x.low) * _FINEST

    for stretch in _stretches((Reading(*run, 0, 0) for run in test.fired), finest):
        start, end = stretch[0].start, max(stretch[-1].end, stretch[0].start + finest)
        chart.areas.append(Area(box(start, end, y.low, y.high), Tone.BAD, "hatched"))
    if test.fired:
        start, end = test.fired[-1]
        text = f"{'Fired' if test.watch.pages else 'Low'} {times.between(start, end)}"
        anchors = [(end, y.high), (start, y.high)]
        chart.labels.append(Label(text, anchors, Tone.BAD, ("se", "sw"), bold=True))
    if limits:
        fixed = len({limit for _, limit in limits}) == 1
        # The limit widens in quiet hours, so it breaks wherever the readings do.
        lines = [
            [_middle(reading, max(reading.limit or 0, 0)) for reading in stretch]
            for stretch in _stretches((each for each in test.readings if each.limit), finest)
        ]
        if fixed:
            lines = [[(x.low, limits[0][1]), (x.high, limits[0][1])]]
        chart.lines.extend(Line(line, Tone.INK, "dotted") for line in lines)
        # Beyond its furthest point, no part of the line can cross the label.
        points = [point for line in lines for point in line]
        furthest = (max if money else min)(reversed(points), key=lambda point: point[1])
        text = f"Limit {exact(furthest[1])}" if fixed else "Limit, widened for chance"
        sides: tuple[Side, ...] = ("nw", "ne") if money else ("sw", "se", "nw", "ne")
        chart.labels.append(Label(text, [furthest], Tone.INK, sides))
    many = len(test.readings) > _MOST_WIDE_POINTS
    for stretch in _stretches(test.readings, finest):
        points = [_middle(reading, reading.value) for reading in stretch]
        chart.lines.append(Line(points, Tone.ACCENT, "thin" if many else "solid"))
        if len(points) == 1 or not (test.watch.pages or many):
            chart.dots.extend(Dot(point, Tone.ACCENT) for point in points)
    return chart
