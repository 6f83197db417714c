"""Describes the charts that only the lesson draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cacheworth.engine.timeline import Arrival
from cacheworth.engine.turn_split import TurnSplit
from cacheworth.model.buckets import Bill
from cacheworth.report.charts.bills import BAR_HEIGHT, Piece, bill_pieces, stacked_chart
from cacheworth.report.charts.marks import (
    Area,
    Axis,
    Chart,
    Dot,
    Label,
    Line,
    Side,
    box,
    fitted_axis,
)
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone

_LEAST_ROWS = 2.3
# A piece's label takes about this share of the axis on a projector.
_LABEL_SHARE = 0.27
_BAR_HALF_HEIGHT = 0.3
_COLUMN_HALF_WIDTH = 0.4
_MOST_TURN_TICKS = 12


def _pieces(bill: Bill) -> list[Piece]:
    """Reads and writes are input too, so beside them the rest is named as the rest."""
    rest = {"Input": "Other input"} if bill.read or bill.write else {}
    return [(rest.get(name, name), size, tone) for name, size, tone in bill_pieces(bill)]


def _roomy(chart: Chart, rows: int, widest: float) -> Chart:
    """The axis holds still for a whole step. A piece's label may slide along all of it."""

    unplaced = Counter(label.anchors[0][1] for label in chart.labels)

    def sliding(label: Label) -> Label:
        middle, y = label.anchors[0]
        # A label starts under its piece, unless the later ones in its row would then have no room.
        left = min(middle / widest - _LABEL_SHARE / 2, 1 - _LABEL_SHARE * unplaced[y])
        unplaced[y] -= 1
        anchors = [(widest * (max(left, 0) + n / 50), y) for n in range(45)]
        return label._replace(anchors=anchors, sides=("se",))

    labels = [label if label.bold else sliding(label) for label in chart.labels]
    return replace(
        chart, x=Axis(0, widest * 1.02), y=Axis(-max(rows, _LEAST_ROWS), 0), labels=labels
    )


def _add_unknown(chart: Chart, widest: float) -> None:
    """Turns the last row, which has no pieces, into the one that is to be guessed."""
    heading = chart.labels.pop()
    top, name = heading.anchors[0][1], heading.text.rpartition(":")[0]
    chart.labels.append(heading._replace(text=f"{name}: ?", tone=Tone.ACCENT))
    chart.areas.append(Area(box(0, widest, top - BAR_HEIGHT, top), Tone.ACCENT))


def bills(rows: Sequence[tuple[str, Bill | None]], widest: float, formats: Formats) -> Chart:
    """The last row may have no bill, and then the learner is to guess it."""
    pieces = [(name, _pieces(bill) if bill else []) for name, bill in rows]
    period = f"For a {formats.period.word}"
    chart = stacked_chart("Bills", period, pieces, formats.for_period, formats)
    if rows[-1][1] is None:
        _add_unknown(chart, widest)
    return _roomy(chart, len(rows), widest)


def fall_chart(totals: Sequence[tuple[str, float]], formats: Formats) -> Chart:
    """Takes the old, the no-cache and the new bill, and splits the fall at the second."""
    (_, old), (_, uncached), (_, new) = totals
    rows = [(name, [("Bill", total, Tone.MUTED)]) for name, total in totals]
    period = f"For a {formats.period.word}"
    chart = stacked_chart("Invoice", period, rows, formats.for_period, formats)
    headings = [label for label in chart.labels if label.bold]
    top = headings[-1].anchors[0][1]
    bottom = top - BAR_HEIGHT
    chart = replace(chart, x=Axis(0, old * 1.02), labels=headings)
    pieces: list[tuple[str, float, float, Tone, float, Side]] = [
        ("Loss stopped", max(new, uncached), old, Tone.CAUTION, bottom, "sw"),
        ("Gain", new, uncached, Tone.ACCENT, top, "nw"),
    ]
    for name, left, right, tone, edge, side in pieces:
        if right - left > old * 1e-9:
            words = f"{name} {formats.for_period(right - left)}"
            chart.areas.append(Area(box(left, right, bottom, top), tone, "solid", words))
            chart.labels.append(Label(words, [(right, edge)], tone, (side,), bold=True))
    chart.lines.append(Line([(uncached, top + 1), (uncached, top)], Tone.INK, "dotted"))
    return chart


def request_chart(sent: list[Piece], output_tokens: float, formats: Formats) -> Chart:
    rows = [("The prompt", sent)]
    if output_tokens:
        rows.append(("The answer", [("Made by the model:", output_tokens, Tone.OTHER)]))
    chart = stacked_chart("One request", "In tokens", rows, formats.count, formats)
    return _roomy(chart, len(rows), max(sum(size for _, size, _ in sent), output_tokens))


def timeline_chart(
    arrivals: Sequence[Arrival], last_minute: float, formats: Formats, *, solved: bool = True
) -> Chart:
    """Each request has a row, with a bar for as long as it leaves the prefix stored."""
    minutes = fitted_axis([last_minute], formats.count, "Minutes")
    ticks = tuple(tick for tick in minutes.ticks if tick[0] <= last_minute)
    chart = Chart(
        "Timeline",
        "Requests, and how long each leaves the prefix stored",
        # The room before the first minute is for the labels.
        Axis(-last_minute / 3, last_minute, ticks, minutes.title),
        Axis(-len(arrivals) + 0.4, 0.6),
    )
    for place, arrival in enumerate(arrivals):
        at, gap = (arrival.minute, -place), arrival.minute - arrivals[place - 1].minute
        when = f"{formats.count(gap)} min later" if place else "the first"
        heading = f"Request {place + 1}, at minute {formats.count(arrival.minute)}"
        if not solved:
            chart.dots.append(Dot(at, Tone.ACCENT, "hollow", heading))
            chart.labels.append(Label(when.capitalize(), [at], sides=("w",)))
            continue
        outcome, tone = ("Hit", Tone.GOOD) if arrival.hit else ("Miss", Tone.BAD)
        note = f"{heading}\n{outcome}; stored until minute {formats.count(arrival.expiry_minute)}"
        edges = (-place - _BAR_HALF_HEIGHT, -place + _BAR_HALF_HEIGHT)
        end = (arrival.expiry_minute, -place)
        chart.areas.append(Area(box(arrival.minute, end[0], *edges), Tone.ACCENT))
        chart.lines.append(Line([at, end], Tone.ACCENT))
        if place:
            chart.lines.append(Line([(arrival.minute, 1 - place), at], Tone.MUTED, "dotted"))
        chart.dots.append(Dot(at, tone, "hit" if arrival.hit else "miss", note))
        chart.labels.append(Label(f"{outcome}: {when}", [at], tone, ("w",)))
    return chart


def turns_chart(
    turns: Sequence[TurnSplit], shown: int, formats: Formats, *, solved: bool = True
) -> Chart:
    """Each of the first `shown` turns is a column of input tokens."""
    numbers = range(1, len(turns) + 1, -(-len(turns) // _MOST_TURN_TICKS))
    chart = Chart(
        "Conversation",
        "Input tokens in each turn",
        # The room on the right is for the names of the last column's pieces.
        Axis(0.4, (len(turns) + 0.5) * 1.24, tuple((n, str(n)) for n in numbers), "Turn"),
        fitted_axis([sum(turns[-1][1:])], formats.compact, "Input tokens"),
    )
    for number, turn in enumerate(turns[:shown], 1):
        pieces: list[Piece] = [
            ("Read", turn.read, Tone.GOOD),
            ("Written", turn.written, Tone.BAD),
            ("Ordinary", turn.ordinary, Tone.MUTED),
        ]
        left, right, bottom = number - _COLUMN_HALF_WIDTH, number + _COLUMN_HALF_WIDTH, 0.0
        for name, tokens, tone in pieces if solved else [("Sent", sum(turn[1:]), Tone.MUTED)]:
            if tokens >= 1:
                words = f"{name} {formats.count(tokens)}"
                outline = box(left, right, bottom, bottom + tokens)
                chart.areas.append(Area(outline, tone, "solid", f"Turn {number}\n{words}"))
                if number == shown:
                    middle = (right, bottom + tokens / 2)
                    chart.labels.append(Label(words, [middle], tone, ("e", "ne", "se"), bold=True))
            bottom += tokens
    return chart
