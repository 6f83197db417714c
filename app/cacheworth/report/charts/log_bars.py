"""Labelled bars: the bill under each lifetime, and the parts of a change in cost."""

from cacheworth.logs.ledger.comparison import split
from cacheworth.logs.ledger.figures import Replay
from cacheworth.model.findings import Comparison
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, Line, box, fitted_axis
from cacheworth.report.formats import Formats
from cacheworth.report.logs.comparison import label, signed_money
from cacheworth.report.logs.replay import choices
from cacheworth.report.text import Tone


def _rows(names: list[str]) -> Axis:
    return Axis(0.5 - len(names), 0.5, tuple((-place, name) for place, name in enumerate(names)))


def _add_bar(chart: Chart, place: int, start: float, end: float, tone: Tone, text: str) -> None:
    bar = box(start, end, -place - 0.3, -place + 0.3)
    note = f"{chart.y.ticks[place][1]}\n{text}"
    chart.areas.append(Area(bar, tone, "hatched" if tone is Tone.BAD else "tint", note))
    chart.lines.append(Line(bar[1:3], tone))
    chart.labels.append(Label(text, [(max(start, end), -place)], tone, ("e",), bold=True))


def replay_chart(replay: Replay, formats: Formats) -> Chart:
    listed = choices(replay)
    costs = [one.cost for one in listed.values()]
    x = fitted_axis(costs, formats.compact_money, least_span=max(costs) or 1, headroom=0.25)
    chart = Chart("Replay", "The log’s bill under each lifetime", x, _rows(list(listed)))
    for place, one in enumerate(listed.values()):
        cheapest = place == costs.index(min(costs))
        loses = one.cost > replay.cost_without_cache * (1 + 1e-12)
        tone = Tone.GOOD if cheapest else Tone.BAD if loses else Tone.MUTED
        text = ("about " if one.estimate else "") + formats.money(one.cost)
        _add_bar(chart, place, 0, one.cost, tone, f"{text}, cheapest" if cheapest else text)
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
    ends = [end for _, _, end in bars]
    low, high = min(0, *ends), max(0, *ends)
    width = high - low or 1
    x = Axis(low - 0.02 * width, high + 0.16 * width)
    y = _rows([name for name, _, _ in bars])
    chart = Chart("Change in cost", "The change in total cost, part by part", x, y)
    for place, (_, start, end) in enumerate(bars):
        # More tasks are neither good nor bad, and the total includes them.
        neutral = start == end or place in (0, len(parts))
        tone = Tone.MUTED if neutral else Tone.of_saving(start - end)
        _add_bar(chart, place, start, end, tone, signed_money(end - start, formats))
    return chart
