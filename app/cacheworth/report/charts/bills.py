"""Charts bills by bucket, as stacked bars."""

from collections.abc import Callable, Sequence

from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.buckets import Bill
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, box
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.verdict import NO_CACHE

Piece = tuple[str, float, Tone]

BAR_HEIGHT = 0.34
_LEAST_ROWS = 3
# An axis holds still during a drag, so a bar needs somewhere to go.
_ROOM_TO_GROW = 1.15


def stacked_chart(
    title: str,
    subtitle: str,
    rows: Sequence[tuple[str, list[Piece]]],
    write: Callable[[float], str],
    formats: Formats,
) -> Chart:
    totals = [sum(size for _, size, _ in pieces) for _, pieces in rows]
    spare = max(_LEAST_ROWS - len(rows), 0)
    chart = Chart(
        title, subtitle, Axis(0, max(totals) * _ROOM_TO_GROW), Axis(-len(rows) - spare, 0)
    )
    for index, ((name, pieces), total) in enumerate(zip(rows, totals, strict=True)):
        top, bottom, left = -index - 0.28, -index - 0.28 - BAR_HEIGHT, 0.0
        chart.labels.append(Label(f"{name}: {write(total)}", [(0, top)], sides=("ne",), bold=True))
        for words, size, tone in pieces:
            if size > total * 1e-9:
                note = f"{name}\n{words} {write(size)}, {formats.percent(size / total)} of it"
                chart.areas.append(Area(box(left, left + size, bottom, top), tone, "solid", note))
                # The label goes under its piece or, if that place is taken, further along.
                anchors = [(left + size / 2 + total * n / 100, bottom) for n in range(0, 60, 2)]
                text = f"{words} {write(size)}\N{EN SPACE}"
                chart.labels.append(Label(text, anchors, tone, ("s",)))
                left += size
    return chart


def bill_pieces(bill: Bill) -> list[Piece]:
    return [
        ("Reads", bill.read, Tone.GOOD),
        ("Writes", bill.write, Tone.BAD),
        ("Input", bill.ordinary, Tone.MUTED),
        ("Output", bill.output, Tone.OTHER),
        ("Other", bill.storage + bill.keep_alive + bill.other, Tone.CAUTION),
    ]


def bills_chart(evaluation: Evaluation, formats: Formats) -> Chart:
    this, today = evaluation.cost, evaluation.today
    rows = [(NO_CACHE, bill_pieces(this.uncached))]
    if evaluation.scenario:
        before = (evaluation.plan.today, bill_pieces(today.bill))
        if today.resolved.caching:
            rows.append(before)
        elif today.bill == this.uncached:
            rows = [before]
        else:
            rows = [before, (f"{evaluation.name}, no cache", bill_pieces(this.uncached))]
    if this.resolved.caching:
        rows.append((evaluation.name, bill_pieces(this.bill)))
    return stacked_chart("Bills", f"For a {formats.period.word}", rows, formats.for_period, formats)
