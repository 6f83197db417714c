"""Plots each lifetime's saving against the volume, on a log scale."""

import math
from functools import partial
from itertools import cycle

from cacheworth.engine.volumes import VolumeSweep
from cacheworth.model.inputs import Input
from cacheworth.report.charts.marks import (
    SERIES_LOOKS,
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Trace,
    along,
    fitted_axis,
    height_on,
    percent_tick,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone

_LABEL_SPOTS = (0.02, 0.15, 0.3, 0.45, 0.6, 0.8, 0.95)
# Storage makes thin traffic lose without limit, so the axis stops at this saving.
_LOWEST_SAVING = -1


def volumes_chart(sweep: VolumeSweep, formats: Formats) -> Chart:
    low, high = round(sweep.powers[0]), round(sweep.powers[-1])
    ticks = tuple((power, formats.compact(10**power)) for power in range(low, high + 1))
    now = math.log10(sweep.requests_per_day)
    savings = [max(saving, _LOWEST_SAVING) for curve in sweep.curves for saving in curve.savings]
    y = fitted_axis(savings, percent_tick(formats), headroom=0.15)
    chart = Chart(
        "Lifetime by volume",
        "Estimated saving against no cache",
        Axis(low, high, ticks, Input.REQUESTS_PER_DAY.label),
        y,
        lines=[Line([(now, y.low), (now, y.high)], Tone.MUTED, "dotted")],
        crosshair=Crosshair(lambda x: f"{formats.compact(10**x)} requests a day", sweep.powers),
    )
    for flip in sweep.flips:
        at = (math.log10(flip.requests_per_day), flip.saving)
        winner = flip.above.name if flip.above else "No cache"
        chart.dots.append(Dot(at, Tone.INK, "hollow"))
        chart.labels.append(Label(f"{winner} from {formats.compact(flip.requests_per_day)}", [at]))
    spots = [low + (high - low) * share for share in _LABEL_SPOTS]
    looks = cycle(((Tone.ACCENT, "solid"), *SERIES_LOOKS))
    for curve, (tone, style) in zip(sweep.curves, looks, strict=False):
        points = list(zip(sweep.powers, curve.savings, strict=True))
        text = f"{curve.lifetime.name} at {formats.multiplier(curve.lifetime.write_multiplier)}"
        anchors = [point for point in along(points, *spots) if point[1] > y.low] or points[-1:]
        chart.lines.append(Line(points, tone, style))
        chart.dots.append(Dot((now, curve.saving_now), tone))
        chart.labels.append(Label(text, anchors, tone, ("ne", "se", "nw"), bold=True))
        chart.traces.append(Trace(text, partial(height_on, points), formats.percent, tone))
    chart.labels.append(Label("Now", [(now, y.low)], Tone.MUTED, ("ne", "nw")))
    return chart
