"""Saving against traffic for each lifetime, on a log scale."""

import math
from collections.abc import Callable
from functools import partial
from itertools import cycle

from cacheworth.engine.lifetimes import Flip, LifetimeChoice
from cacheworth.model.inputs import Input
from cacheworth.report.charts.marks import (
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Trace,
    along,
    fitted_axis,
    percent_tick,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.verdict import NO_CACHE

_STOPS = (1, 1.5, 2, 3, 4, 5, 7)


def _saving_at(saving: Callable[[float], float], power: float) -> float:
    return saving(10**power)


def traffic_chart(choice: LifetimeChoice, flips: list[Flip], formats: Formats) -> Chart:
    low, high = (round(math.log10(choice.volumes[end])) for end in (0, -1))
    ticks = tuple((power, formats.compact(10**power)) for power in range(low, high + 1))
    now = choice.requests_per_day
    # Storage makes thin traffic lose without limit, so the axis stops at the loss with no hits.
    limits = [
        value
        for option in choice.options
        for value in (option.outcome.floor, option.saving(now), option.saving(choice.volumes[-1]))
    ]
    y = fitted_axis(limits, percent_tick(formats), headroom=0.12)
    chart = Chart(
        "Traffic and lifetime",
        "Estimated saving against no cache",
        Axis(low, high, ticks, Input.REQUESTS_PER_DAY.label),
        y,
        lines=[Line([(math.log10(now), y.low), (math.log10(now), y.high)], Tone.MUTED, "dotted")],
        crosshair=Crosshair(
            lambda power: f"{formats.compact(10**power)} requests a day",
            [math.log10(n * 10**power) for power in range(low, high) for n in _STOPS] + [high],
        ),
    )
    spots = [low + (high - low) * part for part in (0.02, 0.15, 0.3, 0.45, 0.6, 0.8, 0.95)]
    for option, tone in zip(choice.options, cycle((Tone.ACCENT, Tone.OTHER, Tone.CAUTION))):
        curve = [(math.log10(volume), option.saving(volume)) for volume in choice.volumes]
        chart.lines.append(Line(curve, tone))
        chart.dots.append(Dot((math.log10(now), option.saving(now)), tone))
        anchors = [point for point in along(curve, *spots) if point[1] > y.low] or curve[-1:]
        text = f"{option.lifetime.name} at {formats.multiplier(option.lifetime.write_multiplier)}"
        chart.labels.append(Label(text, anchors, tone, ("ne", "se", "nw"), bold=True))
        chart.traces.append(Trace(text, partial(_saving_at, option.saving), formats.percent, tone))
    chart.labels.append(Label("Now", [(math.log10(now), y.low)], Tone.MUTED, ("ne", "nw")))
    chart.labels.append(Label(NO_CACHE, [(high, 0), (low, 0)], Tone.MUTED, ("sw", "nw", "ne")))
    for flip in flips:
        saving = flip.above.saving(flip.requests_per_day) if flip.above else 0
        at = (math.log10(flip.requests_per_day), saving)
        chart.dots.append(Dot(at, Tone.INK, "hollow"))
        words = "They tie from" if flip.level else "Flips at"
        chart.labels.append(Label(f"{words} {formats.compact(flip.requests_per_day)} a day", [at]))
    return chart
