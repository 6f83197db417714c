"""Charts what moves a scenario's first-year net most, and who can move it."""

from cacheworth.engine.sensitivity import Sensitivity, Swing
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, Line, box, fitted_axis
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.uncertainty import driver_name, driver_value, net_name
from cacheworth.report.text import Tone, shortened

TITLE = "What matters"
MOST_BARS = 6

_GROUPS = {True: ("ENGINEERING", Tone.ACCENT), False: ("CONTRACT OR PRODUCT", Tone.OTHER)}
_NAME_CHARACTERS, _NOTE_CHARACTERS = 15, 40
# This share of the axis is kept free on each side, for the bars' labels.
_LABEL_ROOM = 0.2


def _subtitle(sensitivity: Sensitivity, swings: list[Swing]) -> str:
    typed = {swing.driver.typed for swing in swings}
    start = f"{shortened(sensitivity.option.name)}: {net_name(sensitivity.option)}"
    if len(typed) > 1:
        return f"{start}; outlines are suggested ranges"
    return f"{start}, on {'typed' if True in typed else 'suggested'} ranges"


def _money_axis(amounts: list[float], formats: Formats) -> Axis:
    """The axis fits the bars closely. It need not reach zero, since they do not start there."""
    low, high = min(amounts), max(amounts)
    room = max(high - low, 0.1 * abs(high), 0.1) * _LABEL_ROOM / (1 - 2 * _LABEL_ROOM)
    low, high = low - room, high + room
    step = fitted_axis([(high - low) * 1.2], formats.compact_money).ticks[1][0]
    marks = [n * step for n in range(int(low // step) + 1, int(high // step) + 1)]
    ticks = tuple((mark, formats.compact_money(mark)) for mark in marks)
    return Axis(low, high, ticks, grid=True)


def tornado_chart(sensitivity: Sensitivity, formats: Formats) -> Chart:
    swings, net = sensitivity.swings[:MOST_BARS], sensitivity.option.known_net
    mixed = len({swing.driver.typed for swing in swings}) > 1
    areas, lines, labels, names = [], [], [], []
    level = 0.0
    # The group with the largest swing comes first.
    for engineering in dict.fromkeys(swing.driver.engineering_moves_it for swing in swings):
        heading, tone = _GROUPS[engineering]
        level -= 1
        names.append((level, heading))
        for driver, at_low, at_high in swings:
            if driver.engineering_moves_it != engineering:
                continue
            level -= 1
            names.append((level, driver_name(sensitivity, driver, _NAME_CHARACTERS)))
            bar = box(at_low, at_high, level - 0.32, level + 0.32)
            note = driver_name(sensitivity, driver, _NOTE_CHARACTERS) + "".join(
                f"\nAt {driver_value(driver, value, formats, tight=True)}: {formats.money(amount)}"
                for value, amount in ((driver.low, at_low), (driver.high, at_high))
            )
            if mixed and not driver.typed:
                areas.append(Area(bar, tone, note=note))
                lines.append(Line([*bar, bar[0]], tone, "thin"))
            else:
                areas.append(Area(bar, tone, "solid", note))
            left, right = sorted([(at_low, driver.low), (at_high, driver.high)])
            texts = [driver_value(driver, end[1], formats, tight=True) for end in (left, right)]
            labels.append(Label(texts[0], [(min(left[0], net), level)], sides=("w",)))
            labels.append(Label(texts[1], [(max(right[0], net), level)], sides=("e",)))
    bottom = min(level, -2) - 0.6
    lines.append(Line([(net, bottom), (net, -1.35)], Tone.INK, "thin"))
    labels.append(Label(f"Now {formats.money(net)}", [(net, -1.5)], sides=("n",), bold=True))
    x = _money_axis([net, *(end for swing in swings for end in swing[1:])], formats)
    if x.low < 0 < x.high:
        # Zero is added as a line, so that the labels keep clear of it.
        lines.append(Line([(0, bottom), (0, -1.35)], Tone.BAD, "dotted"))
    y = Axis(bottom, -0.5, tuple(names))
    return Chart(TITLE, _subtitle(sensitivity, swings), x, y, areas, lines, labels=labels)
