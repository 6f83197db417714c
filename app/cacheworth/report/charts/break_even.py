"""The Break-even chart draws the saving against the hit rate."""

from cacheworth.engine.cost import Prospect, WorkloadCost
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.extremes import Band, band
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.inputs import Input
from cacheworth.report.charts.marks import (
    Area,
    Chart,
    Dot,
    Label,
    Line,
    Side,
    Trace,
    along,
    box,
    fitted_axis,
    percent_tick,
    saving_writer,
    share_axis,
    share_crosshair,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone, shortened
from cacheworth.report.verdict import missing_input

_BAND_STEPS = 10


def saving_phrase(saving: float, formats: Formats) -> str:
    if not saving:
        return "saves nothing"
    return f"{'saves' if saving > 0 else 'loses'} {formats.percent(abs(saving))}"


def break_even_chart(evaluation: Evaluation, formats: Formats) -> Chart:
    cost = evaluation.cost
    today = evaluation.today if evaluation.focus.scenario else None
    savings = [cost.floor, cost.ceiling, today.saving if today else 0]
    if ranged := band(evaluation):
        savings += [*ranged.at(0), *ranged.at(1)]
    chart = Chart(
        "Break-even",
        "Saving against no cache",
        share_axis(Input.HIT_RATE.label, formats),
        fitted_axis(savings, percent_tick(formats), headroom=0.12),
        crosshair=share_crosshair(Input.HIT_RATE.label, formats),
        traces=[Trace("", cost.saving_at, saving_writer(cost.uncached.total, formats))],
    )
    _add_curve(chart, cost)
    _add_this_scenario(chart, cost, formats)
    if cost.resolved.ceiling_known:
        _add_bounds(chart, cost, formats)
    if ranged:
        _add_band(chart, ranged, formats)
    if today and today.bill != cost.bill and not missing_input(today):
        at = (today.resolved.hit_rate if today.resolved.caching else 0, today.saving)
        name = shortened(evaluation.plan.today)
        text = f"{name}: {formats.change(-today.saving)}" if today.saving else name
        chart.dots.insert(0, Dot(at, Tone.MUTED, "hollow"))
        chart.labels.append(Label(text, [at], Tone.MUTED, ("se", "ne", "nw", "sw", "e", "w")))
    return chart


def _add_curve(chart: Chart, cost: WorkloadCost) -> None:
    crossing = cost.break_even_hit_rate
    if crossing != 0:
        end = (1.0, cost.ceiling) if crossing is None else (crossing, 0.0)
        loss = [(0.0, cost.floor), end]
        chart.areas.append(Area([(0, 0), *loss, (end[0], 0)], Tone.BAD, "hatched"))
        chart.lines.append(Line(loss, Tone.BAD if min(cost.floor, end[1]) < 0 else Tone.MUTED))
    if crossing is not None:
        gain = [(crossing, 0.0), (1.0, cost.ceiling)]
        chart.areas.append(Area([*gain, (1, 0)], Tone.GOOD))
        chart.lines.append(Line(gain, Tone.GOOD))


def _add_this_scenario(chart: Chart, cost: WorkloadCost, formats: Formats) -> None:
    resolved, rate = cost.resolved, cost.resolved.rate
    saving = cost.saving if resolved.caching else cost.saving_at(rate.rate)
    at = (rate.rate, saving)
    text = f"{formats.percent(rate.rate, short=True)} {saving_phrase(saving, formats)}"
    if rate.origin is Origin.UNKNOWN:
        text = "The hit rate is not known"
    elif not resolved.caching:
        text = f"If on, {text}"
    elif rate.origin in (Origin.TRAFFIC, Origin.CONVERTED):
        text = f"Low end: {text}" if rate.bounds else f"Estimate: {text}"
    chart.labels.append(Label(text, [at], Tone.ACCENT, bold=True))
    if rate.bounds and rate.origin is not Origin.UNKNOWN:
        high = rate.bounds[1]
        chart.areas.append(Area(box(rate.rate, high, chart.y.low, chart.y.high), Tone.ACCENT))
        chart.dots.append(Dot((high, cost.saving_at(high)), Tone.ACCENT, "hollow"))
    priced = resolved.caching and rate.origin is not Origin.UNKNOWN
    chart.dots.append(Dot(at, Tone.ACCENT, "large" if priced else "hollow"))


def _add_bounds(chart: Chart, cost: WorkloadCost, formats: Formats) -> None:
    crossing = cost.break_even_hit_rate
    if crossing is None:
        nothing = cost.prospect is Prospect.NOTHING_TO_CACHE
        anchors = [(x, 0.0) for x in (0.5, 0.25, 0.75)]
        text = "Nothing to cache" if nothing else "Never pays"
        chart.labels.append(Label(text, anchors, sides=("n", "s"), bold=True))
    else:
        text = f"Break-even {formats.percent(crossing)}" if crossing else "Never loses"
        chart.dots.insert(0, Dot((crossing, 0), Tone.INK))
        sides: tuple[Side, ...] = ("se", "nw", "ne", "sw", "s", "n")
        chart.labels.append(Label(text, [(crossing, 0)], Tone.INK, sides, bold=True))
    if cost.prospect is not Prospect.NOTHING_TO_CACHE:
        level = [(0.0, cost.ceiling), (1.0, cost.ceiling)]
        chart.lines.insert(0, Line(level, Tone.MUTED, "dotted"))
        text, anchors = f"Ceiling {formats.percent(cost.ceiling)}", along(level, 0, 0.35, 0.7)
        chart.labels.append(Label(text, anchors, Tone.MUTED, ("ne", "se"), bold=True))


def _add_band(chart: Chart, ranged: Band, formats: Formats) -> None:
    """The band spans the other inputs' ranges. It is darker within the hit rate's range."""

    def stretch(left: float, right: float) -> Area:
        hit_rates = [left + (right - left) * n / _BAND_STEPS for n in range(_BAND_STEPS + 1)]
        edges = [(x, *ranged.at(x)) for x in hit_rates]
        lower, upper = [(x, y) for x, y, _ in edges], [(x, y) for x, _, y in reversed(edges)]
        return Area([*lower, *upper], Tone.ACCENT)

    left, right = ranged.hit_rates
    if any(low != high for low, high in map(ranged.at, (0, 1))):
        # The band takes the place of the saving's tint, with which it would blur.
        chart.areas[:] = [area for area in chart.areas if area.style != "tint"]
        chart.areas.extend((stretch(0, 1), stretch(left, right)))
    else:
        chart.areas.append(Area(box(left, right, chart.y.low, chart.y.high), Tone.ACCENT))
    ends = [ranged.lowest, ranged.highest]
    chart.dots[:0] = [Dot(end, Tone.ACCENT) for end in ends]
    (_, low), (_, high) = ends
    text = f"Range {formats.percent(low)} to {formats.percent(high)}"
    text += "\nincludes a loss" if low < 0 else ", no loss"
    tone = Tone.BAD if low < 0 else Tone.ACCENT
    chart.labels.append(Label(text, ends, tone, ("se", "nw", "s", "n", "sw", "ne")))
