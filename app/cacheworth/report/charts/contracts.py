"""The Contracts chart draws break-even against the write multiplier, for a few read discounts."""

from functools import partial

from cacheworth.engine.curves import break_even_by_terms
from cacheworth.engine.evaluation import Evaluation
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
    share_axis,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone

_USUAL_DISCOUNTS = (0.25, 0.5, 0.9)
_TOO_CLOSE = 0.12
_SAMPLES = 20
_STOPS = 40


def contracts_chart(evaluation: Evaluation, formats: Formats) -> Chart:
    cost, resolved = evaluation.cost, evaluation.resolved
    premium = fitted_axis([2, resolved.write_multiplier - 1], str)
    ticks = tuple((1 + value, formats.multiplier(1 + value)) for value, _ in premium.ticks)
    chart = Chart(
        "Contracts",
        "What other terms would do",
        Axis(1, 1 + premium.high, ticks, Input.WRITE_MULTIPLIER.label),
        share_axis("Break-even hit rate", formats, grid=True),
        crosshair=Crosshair(
            lambda multiplier: f"{Input.WRITE_MULTIPLIER.label} {formats.multiplier(multiplier)}",
            [1 + premium.high * n / _STOPS for n in range(_STOPS + 1)],
        ),
    )
    if not cost.cacheable_share or not resolved.ceiling_known:
        text = "Nothing to cache" if resolved.ceiling_known else "Prefix not known"
        chart.labels.append(Label(text, [(1 + premium.high / 2, 0.5)], sides=("n",), bold=True))
        return chart

    crossing = cost.break_even_hit_rate
    here = (resolved.write_multiplier, 1 if crossing is None else crossing)
    text = "never pays" if crossing is None else formats.percent(crossing)
    chart.dots.append(Dot(here, Tone.ACCENT, "hollow" if crossing is None else "large"))
    chart.labels.append(
        Label(f"These terms: {text}", [here], Tone.ACCENT, ("se", "e", "nw", "sw", "s"), True)
    )
    break_even = break_even_by_terms(resolved)

    def write(hit_rate: float) -> str:
        return "never pays" if hit_rate > 1 else f"breaks even at {formats.percent(hit_rate)} hits"

    # The curves bend most just above 1×.
    multipliers = [1 + premium.high * (n / _SAMPLES) ** 2 for n in range(_SAMPLES + 1)]
    others = [
        usual for usual in _USUAL_DISCOUNTS if abs(usual - resolved.read_discount) > _TOO_CLOSE
    ]
    for discount in (resolved.read_discount, *others):
        curve = [(w, h) for w in multipliers if (h := break_even(discount, w)) is not None]
        visible = [point for point in curve if point[1] <= 1]
        if len(visible) < 2:
            continue
        own = discount == resolved.read_discount
        tone = Tone.ACCENT if own else Tone.MUTED
        chart.lines.append(Line(curve, tone, "solid" if own else "thin"))
        anchors = along(visible, *(1 + (visible[-1][0] - 1) * part for part in (1, 0.8, 0.6, 0.4)))
        text = f"{formats.percent(discount, short=True)} off"
        chart.labels.append(Label(text, anchors, tone, ("se",)))
        chart.traces.append(Trace(text, partial(break_even, discount), write, tone))
    return chart
