"""Draws when one cause lost its money."""

from cacheworth.logs.ledger.diagnosis import Evidence
from cacheworth.report.charts.log_timeline import a_step, period_name, time_chart
from cacheworth.report.charts.marks import Area, Chart, Label, Line, Side, box
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.text import Tone


def loss_chart(evidence: Evidence, formats: Formats) -> Chart | None:
    """Gives None for requests that have no times."""
    money, step = evidence.money_by_period, evidence.step_seconds
    if not money:
        return None
    what = f"Lost {a_step(step)}"
    chart = time_chart(what, list(money), step, list(money.values()), formats.compact_money, what)
    for start, amount in money.items():
        if amount:
            note = f"{period_name(start, step)}\nlost {formats.money(amount)}"
            bar = box(start + 0.1 * step, start + 0.9 * step, 0, amount)
            chart.areas.append(Area(bar, Tone.BAD, "solid", note))
    for word, moment in (("Began", evidence.began), ("Ended", evidence.ended)):
        if moment:
            top = moment, chart.y.high
            chart.lines.append(Line([(moment, 0), top], Tone.INK, "dashed"))
            sides: tuple[Side, Side] = ("sw", "se") if word == "Began" else ("se", "sw")
            chart.labels.append(Label(f"{word} {times.when(moment)}", [top], Tone.INK, sides, True))
    return chart
