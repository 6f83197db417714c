"""This chart steps down from the advertised discount to the real saving."""

import math

from cacheworth.engine.curves import discount_steps
from cacheworth.engine.evaluation import Evaluation
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, box, fitted_axis, percent_tick
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.verdict import missing_input


def discount_chart(evaluation: Evaluation, formats: Formats) -> Chart:
    cost, resolved = evaluation.cost, evaluation.resolved
    steps = discount_steps(cost)
    prefix, hits = (
        formats.percent(share, short=True) for share in (cost.cacheable_share, resolved.hit_rate)
    )
    rest = formats.percent(1 - cost.uncached.input / cost.uncached.total, short=True)
    why_input, rates = f"{prefix} of it can be read", resolved.groups[-1].rates
    if any(group.always_written for group in resolved.groups):
        why_input = f"{prefix} read, the rest written"
    elif not math.isclose(real := 1 - rates.read / rates.ordinary, steps.of_a_read, abs_tol=1e-9):
        why_input = f"{prefix} read, at {formats.percent(real, short=True)} off"
    why_bill = "after storage and output" if cost.bill.storage else f"{rest} of it is not input"
    rows = [
        (steps.of_a_read, "off a read", "as advertised"),
        (steps.of_input, "off input", why_input),
        (steps.of_the_bill, "off the bill", why_bill),
        (
            steps.at_this_hit_rate,
            "saved",
            f"at {hits} hits" if resolved.caching else "caching is off",
        ),
    ]
    if not resolved.ceiling_known:
        rows = [rows[0], (cost.input_saving, "off input", "as measured"), rows[-1]]
    if missing_input(cost):
        rows.pop()
    x = fitted_axis([1, *(row[0] for row in rows)], percent_tick(formats))
    chart = Chart("Discount to bill", "Where the discount goes", x, Axis(-len(rows), 0))
    before = 0.0
    for index, (share, words, reason) in enumerate(rows):
        top, bottom = -index - 0.45, -index - 0.85
        tone = Tone.GOOD if words == "saved" else Tone.ACCENT
        if share < 0:
            tone, words = Tone.BAD, words.replace("off", "added to").replace("saved", "lost")
        if before > max(share, 0):
            chart.areas.append(Area(box(max(share, 0), before, bottom, top), Tone.MUTED))
        text = f"{formats.percent(abs(share), short=True)} {words}"
        note = f"{text}\n{reason}"
        if index:
            # The second row is a share of input, and the later ones are shares of the bill.
            whole = cost.uncached.input if index == 1 else cost.uncached.total
            note += f"\n{formats.a_period(abs(share) * whole)}"
        chart.areas.append(Area(box(0, share, bottom, top), tone, "solid", note))
        chart.labels.append(Label(text, [(0, top), (x.low, top)], tone, ("ne",), bold=True))
        chart.labels.append(Label(reason, [(x.high, top)], Tone.MUTED, ("nw",)))
        before = share
    return chart
