"""Draws a log over time: its saving, its hit rates and its buckets."""

import math
from collections.abc import Callable

from cacheworth.logs.ledger.figures import DAY, HOUR, WEEK, Timeline, Totals
from cacheworth.report.charts.marks import (
    Area,
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Point,
    Trace,
    box,
    fitted_axis,
    percent_tick,
)
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.bill import BUCKETS
from cacheworth.report.text import Tone

_STEP_WORDS = {
    60: "a minute",
    600: "every 10 minutes",
    HOUR: "an hour",
    DAY: "a day",
    WEEK: "a week",
}
_BUCKET_TONES = {
    "ordinary": Tone.MUTED,
    "write": Tone.BAD,
    "read": Tone.GOOD,
    "output": Tone.ACCENT,
}


def time_chart(
    title: str,
    starts: list[float],
    step: int,
    values: list[float],
    write: Callable[[float], str],
    what: str,
) -> Chart:
    """Makes an empty chart for some periods, tall enough for the values."""
    x = Axis(starts[0], starts[-1] + step, dates=True)
    least = max(map(abs, values), default=0) / 10 or 1
    y = fitted_axis(values, write, what, least_span=least, headroom=0.12)
    middles = [start + step / 2 for start in starts]
    crosshair = Crosshair(lambda middle: period_name(middle - step / 2, step), middles)
    return Chart(title, what, x, y, crosshair=crosshair)


def _frame(
    title: str, timeline: Timeline, values: list[float], write: Callable[[float], str], what: str
) -> Chart:
    return time_chart(title, list(timeline.periods), timeline.step_seconds, values, write, what)


def period_name(start: float, step: float) -> str:
    return times.between(start, start + step) if step < DAY else times.dates((start, start + step))


def a_step(step: int) -> str:
    length = f"{step // HOUR} hours" if step < DAY else f"{step // WEEK} weeks"
    return _STEP_WORDS.get(step, f"every {length}")


def saving_chart(timeline: Timeline, formats: Formats) -> Chart:
    ranges = {
        start: totals.saved_between or (totals.saved, totals.saved)
        for start, totals in timeline.periods.items()
        if (math.isfinite(totals.saved_between[0]) if totals.saved_between else totals.priced)
    }
    saved = {start: most for start, (least, most) in ranges.items() if math.isclose(least, most)}
    what = f"Saving against no cache, {a_step(timeline.step_seconds)}"
    what += "; grey is a range" if len(saved) < len(ranges) else ""
    ends = [end for both in ranges.values() for end in both]
    chart = _frame("Saving over time", timeline, ends, formats.compact_money, what)
    step = timeline.step_seconds
    for start in ranges.keys() - saved.keys():
        bar = box(start + 0.14 * step, start + 0.86 * step, *ranges[start])
        ends_text = " to ".join(map(formats.money, ranges[start]))
        chart.areas.append(
            Area(bar, Tone.MUTED, note=f"{period_name(start, step)}\nsaves {ends_text}")
        )
    for start, amount in saved.items():
        bar = box(start + 0.14 * step, start + 0.86 * step, 0, amount)
        note = f"{period_name(start, step)}\n{'lost' if amount < 0 else 'saved'} "
        note += formats.money(abs(amount))
        if uncached := timeline.periods[start].cost_without_cache:
            note += f", {formats.percent(abs(amount) / uncached)}"
        chart.areas.append(
            Area(bar, Tone.of_saving(amount), "tint" if amount > 0 else "hatched", note)
        )
        if amount:
            chart.lines.append(Line(bar[2:], Tone.of_saving(amount)))
    best, worst = (pick(saved, key=saved.__getitem__, default=0) for pick in (max, min))
    if saved and saved[best] > 0:
        text, at = f"Best: saved {formats.money(saved[best])}", (best + step / 2, saved[best])
        chart.labels.append(Label(text, [at], Tone.GOOD, ("n", "nw", "ne"), bold=True))
    if saved and saved[worst] < 0:
        text = f"Worst: lost {formats.money(-saved[worst])}"
        at = (worst + step / 2, 0)
        chart.labels.append(Label(text, [at], Tone.BAD, ("n",), bold=True))
    return chart


def _add_series(
    chart: Chart,
    name: str,
    points: list[Point],
    tone: Tone,
    write: Callable[[float], str],
    dashed: bool = False,
) -> None:
    if not points:
        return
    if len(points) == 1:
        chart.dots.append(Dot(points[0], tone))
    chart.lines.append(Line(points, tone, "dashed" if dashed else "solid"))
    anchors = [points[round(part * (len(points) - 1))] for part in (1, 0.5, 0.75, 0.25, 0)]
    chart.labels.append(Label(name, anchors, tone, ("nw", "ne", "sw", "se"), bold=True))
    chart.traces.append(Trace(name, dict(points).get, write, tone))


def _points(timeline: Timeline, of: Callable[[Totals], float | None]) -> list[Point]:
    half = timeline.step_seconds / 2
    values = ((start + half, of(totals)) for start, totals in timeline.periods.items())
    return [(at, value) for at, value in values if value is not None]


def hit_rate_chart(timeline: Timeline, formats: Formats) -> Chart:
    tokens = _points(timeline, lambda totals: totals.token_hit_rate)
    requests = _points(timeline, lambda totals: totals.request_hit_rate)
    values = [share for _, share in tokens + requests]
    chart = _frame("Hit rates over time", timeline, values, percent_tick(formats), "Hit rates")
    _add_series(chart, "Token hit rate", tokens, Tone.ACCENT, formats.percent)
    _add_series(
        chart, "Requests with any cached token", requests, Tone.MUTED, formats.percent, dashed=True
    )
    return chart


def _bucket_chart(
    noun: str, timeline: Timeline, of: Callable[[Totals], object], write: Callable[[float], str]
) -> Chart:
    def series(key: str) -> list[Point]:
        return _points(timeline, lambda totals: getattr(of(totals), key, None))

    lines = {key: series(key) for key in BUCKETS}
    values = [value for points in lines.values() for _, value in points]
    chart = _frame(
        f"{noun} over time", timeline, values, write, f"{noun} {a_step(timeline.step_seconds)}"
    )
    for key, points in lines.items():
        if any(value for _, value in points):
            _add_series(
                chart, BUCKETS[key], points, _BUCKET_TONES[key], write, dashed=key == "write"
            )
    return chart


def cost_chart(timeline: Timeline, formats: Formats) -> Chart:
    return _bucket_chart(
        "Cost", timeline, lambda totals: totals.priced and totals.bill, formats.compact_money
    )


def token_chart(timeline: Timeline, formats: Formats) -> Chart:
    return _bucket_chart("Tokens", timeline, lambda totals: totals.tokens, formats.compact)


TIMELINE_CHARTS = {
    "Saving": saving_chart,
    "Hit rates": hit_rate_chart,
    "Cost": cost_chart,
    "Tokens": token_chart,
}
