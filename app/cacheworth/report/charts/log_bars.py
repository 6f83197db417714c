"""Draws the bill under each lifetime as labelled bars."""

from cacheworth.logs.ledger.figures import Replay
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, Line, box, fitted_axis
from cacheworth.report.formats import Formats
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
