"""Draws the bill under each lifetime as labelled bars."""

from cacheworth.logs.ledger.diagnosis import Lifetimes
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, Line, box, fitted_axis
from cacheworth.report.logs.amounts import Amounts
from cacheworth.report.logs.replay import bill_figure, choices
from cacheworth.report.text import Tone
from cacheworth.report.verdict import NO_CACHE


def _rows(names: list[str]) -> Axis:
    return Axis(0.5 - len(names), 0.5, tuple((-place, name) for place, name in enumerate(names)))


def _add_bar(chart: Chart, place: int, start: float, end: float, tone: Tone, text: str) -> None:
    bar = box(start, end, -place - 0.3, -place + 0.3)
    note = f"{chart.y.ticks[place][1]}\n{text}"
    chart.areas.append(Area(bar, tone, "hatched" if tone is Tone.BAD else "tint", note))
    chart.lines.append(Line(bar[1:3], tone))
    chart.labels.append(Label(text, [(max(start, end), -place)], tone, ("e",), bold=True))


def replay_chart(bills: Lifetimes, amounts: Amounts) -> Chart:
    listed = choices(bills) if bills.caches else {NO_CACHE: bills.logged}
    costs = [amounts.scaled(bill.cost) for bill in listed.values()]
    ends = [amounts.scaled(max(bill_figure(bill)[:2])) for bill in listed.values()]
    x = fitted_axis(ends, amounts.formats.compact_money, least_span=max(ends) or 1, headroom=0.4)
    chart = Chart(
        "Replay", f"The bill {amounts.period} under each lifetime", x, _rows(list(listed))
    )
    for place, bill in enumerate(listed.values()):
        cheapest = place == costs.index(min(costs))
        loses = bill.cost > bills.cost_without_cache * (1 + 1e-9)
        tone = Tone.GOOD if cheapest else Tone.BAD if loses else Tone.MUTED
        figure = bill_figure(bill)
        text = "about " * (bill.estimate and not figure.bounds) + amounts.figure(figure).text
        if bill.token_hit_rate:
            text += f", {amounts.formats.percent(bill.token_hit_rate)} token hit rate"
        _add_bar(chart, place, 0, costs[place], tone, f"Cheapest: {text}" if cheapest else text)
    return chart
