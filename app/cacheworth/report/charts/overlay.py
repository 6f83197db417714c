"""Lays a workload's other scenarios over its Break-even or Ceiling chart."""

from dataclasses import replace
from functools import partial

from cacheworth.engine.cost import WorkloadCost, remembered_cost
from cacheworth.engine.curves import prefix_curve
from cacheworth.engine.evaluation import Evaluation, resolve
from cacheworth.report.charts.marks import (
    SERIES_LOOKS,
    Chart,
    Dot,
    Label,
    Line,
    LineStyle,
    Point,
    Trace,
    along,
    fitted_axis,
    height_on,
    percent_tick,
    saving_writer,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone, shortened
from cacheworth.report.verdict import missing_input

OVERLAID_TITLES = ("Break-even", "Ceiling")

_LABEL_SPOTS = (0.9, 0.78, 0.66, 0.54)
_LOOKS = [look for look in SERIES_LOOKS if look[0] is not Tone.ACCENT]
# Today has a look of its own, so that each scenario keeps its colour from one chart to the next.
_TODAY_LOOK: tuple[Tone, LineStyle] = (Tone.INK, "thin")


def _others(evaluation: Evaluation, *, with_today: bool) -> list[tuple[str, WorkloadCost]]:
    plan, (open_name, workload) = evaluation.plan, evaluation.focus
    others = [(plan.today, evaluation.today)] if with_today else []
    for scenario in plan.scenarios:
        change = scenario.change_to(workload)
        if change and change.fields and scenario.name != open_name:
            others.append((scenario.name, remembered_cost(resolve(plan, workload, change))))
    return [(name, cost) for name, cost in others if not missing_input(cost)]


def _curve(title: str, cost: WorkloadCost) -> tuple[list[Point], Point]:
    """Gives a scenario's curve, and its own place. With caching off it has no curve."""
    resolved = cost.resolved
    if not resolved.caching:
        return [], (0.0, 0.0)
    if title == "Break-even":
        return [(0.0, cost.floor), (1.0, cost.ceiling)], (resolved.hit_rate, cost.saving)
    points = [(point.prefix_share, point.saving) for point in prefix_curve(resolved)]
    return points, (resolved.prefix_share, cost.saving)


def with_other_scenarios(chart: Chart, evaluation: Evaluation, formats: Formats) -> Chart:
    """A curve that is already drawn is not drawn again, so such a scenario adds only its dot."""
    if not chart.dots:
        return chart
    # Break-even marks Today by itself.
    with_today = chart.title != "Break-even" and evaluation.focus.scenario is not None
    others = _others(evaluation, with_today=with_today)
    looks = [_TODAY_LOOK, *_LOOKS] if with_today else _LOOKS
    drawn = [_curve(chart.title, evaluation.cost)[0], *(line.points for line in chart.lines)]
    lines, dots, labels, traces = [], [], [], []
    for (name, cost), (tone, style) in zip(others, looks, strict=False):
        points, at = _curve(chart.title, cost)
        if points and points not in drawn:
            drawn.append(points)
            lines.append(Line(points, tone, style))
        write, short_name = saving_writer(cost.uncached.total, formats), shortened(name, 20)
        if chart.title == "Ceiling" and points:
            # The scenarios' dots would crowd at one prefix share, and their curves fan out.
            labels.append(Label(short_name, along(points, *_LABEL_SPOTS), tone, clings=True))
            traces.append(Trace(short_name, partial(height_on, points), write, tone))
        else:
            note = f"{name}\n{write(cost.saving)}\nThe bill is {formats.a_period(cost.bill.total)}"
            dots.append(Dot(at, tone, note=note))
            labels.append(Label(f"{short_name} {formats.percent(cost.saving)}", [at], tone))
    if (hidden := len(others) - len(labels)) > 0:
        corner = [(chart.x.high, chart.y.low)]
        labels.append(Label(f"{hidden} more not shown", corner, Tone.MUTED, ("nw",)))
    heights = [y for line in (*lines, *chart.lines) for _, y in line.points]
    y = chart.y
    if min(heights) < y.low or max(heights) > y.high:
        y = fitted_axis(heights, percent_tick(formats), headroom=0.12)
    return replace(
        chart,
        y=y,
        lines=lines + chart.lines,
        dots=dots + chart.dots,
        traces=chart.traces + traces,
        labels=[*chart.labels[:1], *labels, *chart.labels[1:]],
    )
