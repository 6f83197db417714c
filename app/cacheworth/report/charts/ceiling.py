"""The best possible saving against prefix share."""

from itertools import pairwise

from cacheworth.engine.curves import at_prefix_share, minimum_prefix_share, prefix_curve
from cacheworth.model.outcome import Outcome
from cacheworth.model.result import Result
from cacheworth.model.scenario import Input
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


def ceiling_chart(result: Result, formats: Formats) -> Chart:
    outcome, case = result.outcome, result.case
    curve = prefix_curve(case)
    perfect = [(point.prefix_share, point.ceiling) for point in curve]
    actual = [(point.prefix_share, point.saving) for point in curve]
    best = (case.prefix_share, outcome.ceiling)
    here = (case.prefix_share, outcome.saving_at(case.hit_rate))
    ceiling = formats.percent(outcome.ceiling)
    tone = Tone.GOOD if actual[-1][1] >= 0 else Tone.BAD
    hits = f"At {formats.percent(case.hit_rate, short=True)} hits"
    write = saving_writer(outcome.uncached.total, formats)
    chart = Chart(
        "Ceiling",
        "Saving against no cache",
        share_axis(Input.PREFIX_SHARE.label, formats),
        fitted_axis((y for _, y in perfect + actual), percent_tick(formats)),
        areas=[Area([(0, 0), *_gains(perfect), (1, 0)], Tone.GOOD)],
        lines=[Line(actual, tone), Line(perfect, Tone.INK, "dashed")],
        dots=[Dot(best, Tone.INK), Dot(here, Tone.ACCENT, "large" if case.caching else "hollow")],
        labels=[
            Label(
                ceiling if case.ceiling_known else "Prefix not known",
                [best],
                sides=("nw", "n"),
                bold=True,
            ),
            Label("Perfect cache", along(perfect, 0.85, 0.7, 0.55, 0.4), sides=("nw",)),
        ],
        crosshair=share_crosshair(Input.PREFIX_SHARE.label, formats),
        traces=[
            Trace("Perfect cache", lambda share: at_prefix_share(case, share).ceiling, write),
            Trace(hits, lambda share: at_prefix_share(case, share).saving, write, tone),
        ],
    )
    if case.ceiling_known and case.writes == "prefix" and closed_forms_hold(outcome):
        # The curves rise, which leaves the top left corner free.
        corner = [(0.0, chart.y.high)]
        chart.labels.insert(1, Label(_factors(outcome, formats), corner, Tone.MUTED, ("se",)))
    if case.hit_rate < 1:
        chart.labels.append(
            Label(hits, along(actual, 0.72, 0.6, 0.45, 1), tone, ("se", "sw", "nw"))
        )
    if (step := minimum_prefix_share(case)) is not None:
        text = f"Minimum {formats.count(case.contract.minimum_prefix_tokens or 0)} tokens"
        chart.labels.append(Label(text, [(step, 0)], Tone.MUTED, ("ne", "se", "nw")))
    return chart


def _gains(points: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """The curve, held at zero where it is below."""
    held = [(points[0][0], max(points[0][1], 0))]
    for (x0, y0), (x1, y1) in pairwise(points):
        if y0 * y1 < 0:
            held.append((x0 + (x1 - x0) * y0 / (y0 - y1), 0))
        held.append((x1, max(y1, 0)))
    return held


def _factors(outcome: Outcome, formats: Formats) -> str:
    case = outcome.case
    factors = (case.prefix_share, case.read_discount, 1 - case.output_share)
    prefix, discount, input_ = (formats.percent(one, short=True) for one in factors)
    ceiling = formats.percent(outcome.ceiling)
    return f"{prefix} prefix × {discount} off × {input_} input\n= {ceiling} ceiling"
