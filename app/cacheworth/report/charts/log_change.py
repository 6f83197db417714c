"""Draws a before-and-after change: how sure it is, and where it came from."""

from typing import Literal

from cacheworth.logs.ledger.comparison import split
from cacheworth.logs.ledger.promise import Delivery
from cacheworth.logs.ledger.verdict import change, change_interval
from cacheworth.model.findings import Comparison
from cacheworth.report.charts.marks import Area, Axis, Chart, Dot, Label, Line, box, fitted_axis
from cacheworth.report.formats import Formats
from cacheworth.report.logs.comparison import interval_words, label, signed_money, signed_percent
from cacheworth.report.logs.promise import OUTCOMES
from cacheworth.report.text import Tone


def interval_chart(comparison: Comparison, formats: Formats) -> Chart | None:
    """Shows the 95% interval beside the line of no change, which it must clear."""
    moved, interval = change(comparison), change_interval(comparison)
    if moved is None or interval is None:
        return None
    low, high = interval
    pad = max(0.25 * (max(high, 0) - min(low, 0)), 0.02)
    x = fitted_axis(
        (max(min(low, 0) - pad, -1), max(high, 0) + pad),
        lambda share: ("+" if share > 0 else "") + formats.percent(share, short=True),
        "Change in cost per accepted task",
    )
    chart = Chart("Interval", "The change and its 95% interval", x, Axis(-1, 1))
    tone = Tone.GOOD if high < 0 else Tone.BAD if low > 0 else Tone.CAUTION
    note = f"95% interval\n{interval_words(comparison, formats)}"
    chart.areas.append(Area(box(low, high, -0.25, 0.25), tone, "tint", note))
    chart.lines.extend(Line([(end, -0.25), (end, 0.25)], tone) for end in interval)
    chart.lines.append(Line([(0, -1), (0, 1)], Tone.INK, "dotted"))
    chart.dots.append(Dot((moved, 0), tone, "large"))
    chart.labels.extend(
        (
            Label(signed_percent(moved, formats), [(moved, 0.25)], tone, ("n", "nw", "ne"), True),
            Label(note.replace("\n", ": "), [(moved, -0.25)], Tone.INK, ("s", "sw", "se")),
            Label("No change", [(0, 0.85)], Tone.MUTED, ("e", "w")),
        )
    )
    return chart


def change_chart(comparison: Comparison, formats: Formats) -> Chart | None:
    """Each part starts where the last one ended, so that they are seen to add up."""
    parts = split(comparison)
    if parts is None:
        return None
    bars, reached = [], 0.0
    for part, amount in parts.items():
        bars.append((label(part), reached, reached + amount))
        reached += amount
    bars.append(("In all", 0, reached))
    ends = [0.0, *(end for _, _, end in bars)]
    width = max(ends) - min(ends) or 1
    x = Axis(min(ends) - 0.02 * width, max(ends) + 0.2 * width)
    y = Axis(0.5 - len(bars), 0.5, tuple((-place, bar[0]) for place, bar in enumerate(bars)))
    chart = Chart("Change in cost", "The change in total cost, part by part", x, y)
    for place, (name, start, end) in enumerate(bars):
        # More tasks are neither good nor bad, and the total includes them.
        neutral = start == end or place in (0, len(parts))
        tone = Tone.MUTED if neutral else Tone.of_saving(start - end)
        text, outline = (
            signed_money(end - start, formats),
            box(start, end, -place - 0.3, 0.3 - place),
        )
        style: Literal["hatched", "tint"] = "hatched" if tone is Tone.BAD else "tint"
        chart.areas.append(Area(outline, tone, style, f"{name}\n{text}"))
        chart.lines.append(Line(outline[1:3], tone))
        chart.labels.append(Label(text, [(max(start, end), -place)], tone, ("e",), bold=True))
    return chart


def promise_chart(delivery: Delivery, formats: Formats) -> Chart:
    """Sets the bill that came, with its interval, under Today's and the promised one."""
    today = sum(each.today_bill for each in delivery.workloads)
    most, least = (today - fall for fall in delivery.fall_interval)
    bars = (
        ("Today", today, Tone.MUTED),
        ("Promised", today - delivery.promised_fall, Tone.ACCENT),
        ("Came", today - delivery.fall, OUTCOMES[delivery.outcome].tone or Tone.INK),
    )
    x = Axis(0, 1.2 * max(most, *(bill for _, bill, _ in bars)) or 1)
    y = Axis(0.5 - len(bars), 0.5, tuple((-place, bar[0]) for place, bar in enumerate(bars)))
    chart = Chart("Promised and came", "The bill that was promised, and the one that came", x, y)
    for place, (name, bill, tone) in enumerate(bars):
        text, outline = formats.a_period(bill), box(0, bill, -place - 0.28, 0.28 - place)
        end = most if name == "Came" else bill
        chart.areas.append(Area(outline, tone, "tint", f"{name}\n{text}"))
        chart.lines.append(Line(outline[1:3], tone))
        chart.labels.append(Label(text, [(end, -place)], tone, ("e",), bold=True))
    chart.lines.append(Line([(max(least, 0), -2), (most, -2)], Tone.INK, "thin"))
    return chart
