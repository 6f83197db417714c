"""The Ceiling chart draws the best possible saving against the prefix share."""

from itertools import pairwise

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.curves import at_prefix_share, minimum_prefix_share, prefix_curve
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.inputs import Input
from cacheworth.report.charts.marks import (
    Area,
    Chart,
    Dot,
    Label,
    Line,
    Trace,
    along,
    fitted_axis,
    percent_tick,
    saving_writer,
    share_axis,
    share_crosshair,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.workings import closed_forms_hold


def ceiling_chart(evaluation: Evaluation, formats: Formats) -> Chart:
    cost, resolved = evaluation.cost, evaluation.resolved
    curve = prefix_curve(resolved)
    perfect = [(point.prefix_share, point.ceiling) for point in curve]
    actual = [(point.prefix_share, point.saving) for point in curve]
    best = (resolved.prefix_share, cost.ceiling)
    here = (resolved.prefix_share, cost.saving_at(resolved.hit_rate))
    ceiling = formats.percent(cost.ceiling)
    tone = Tone.GOOD if actual[-1][1] >= 0 else Tone.BAD
    hits = f"At {formats.percent(resolved.hit_rate, short=True)} hits"
    write = saving_writer(cost.uncached.total, formats)
    chart = Chart(
        "Ceiling",
        "Saving against no cache",
        share_axis(Input.PREFIX_SHARE.label, formats),
        fitted_axis((y for _, y in perfect + actual), percent_tick(formats)),
        areas=[Area([(0, 0), *_gains(perfect), (1, 0)], Tone.GOOD)],
        lines=[Line(actual, tone), Line(perfect, Tone.INK, "dashed")],
        dots=[
            Dot(best, Tone.INK),
            Dot(here, Tone.ACCENT, "large" if resolved.caching else "hollow"),
        ],
        labels=[
            Label(
                ceiling if resolved.ceiling_known else "Prefix not known",
                [best],
                sides=("nw", "n"),
                bold=True,
            ),
            Label("Perfect cache", along(perfect, 0.85, 0.7, 0.55, 0.4), sides=("nw",)),
        ],
        crosshair=share_crosshair(Input.PREFIX_SHARE.label, formats),
        traces=[
            Trace("Perfect cache", lambda share: at_prefix_share(resolved, share).ceiling, write),
            Trace(hits, lambda share: at_prefix_share(resolved, share).saving, write, tone),
        ],
    )
    if resolved.ceiling_known and resolved.writes == "prefix" and closed_forms_hold(cost):
        # The curves rise, which leaves the top left corner free.
        corner = [(0.0, chart.y.high)]
        chart.labels.insert(1, Label(_factors(cost, formats), corner, Tone.MUTED, ("se",)))
    if resolved.rate.origin is Origin.UNKNOWN:
        del chart.lines[0], chart.dots[1], chart.traces[1]
    elif resolved.hit_rate < 1:
        chart.labels.append(
            Label(hits, along(actual, 0.72, 0.6, 0.45, 1), tone, ("se", "sw", "nw"))
        )
    if (step := minimum_prefix_share(resolved)) is not None:
        text = f"Minimum {formats.count(resolved.contract.minimum_prefix_tokens or 0)} tokens"
        chart.labels.append(Label(text, [(step, 0)], Tone.MUTED, ("ne", "se", "nw")))
    return chart


def _gains(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Holds the curve at zero wherever it would go below."""
    held = [(points[0][0], max(points[0][1], 0))]
    for (x0, y0), (x1, y1) in pairwise(points):
        if y0 * y1 < 0:
            held.append((x0 + (x1 - x0) * y0 / (y0 - y1), 0))
        held.append((x1, max(y1, 0)))
    return held


def _factors(cost: WorkloadCost, formats: Formats) -> str:
    resolved = cost.resolved
    factors = (resolved.prefix_share, resolved.read_discount, 1 - resolved.output_share)
    prefix, discount, input_ = (formats.percent(share, short=True) for share in factors)
    ceiling = formats.percent(cost.ceiling)
    return f"{prefix} prefix × {discount} off × {input_} input\n= {ceiling} ceiling"
