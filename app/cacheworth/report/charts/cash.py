"""Charts the cumulative cash of every scenario against Today, month by month."""

from functools import partial
from itertools import pairwise

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR
from cacheworth.engine.sensitivity import Spread
from cacheworth.report.charts.marks import (
    SERIES_LOOKS,
    Area,
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Point,
    Side,
    Trace,
    add_curve,
    along,
    fitted_axis,
    height_on,
)
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.caveats import rests_on_estimates
from cacheworth.report.proposal.verdict import duration, up_to
from cacheworth.report.text import Tone, shortened

TITLE = "Cumulative cash"

_NAME_CHARACTERS = 22
# More labels than this would bury the curves, so any others are faint and unnamed.
_LOOKS = SERIES_LOOKS[:3]


def months_shown(option: Option | None) -> int:
    """Shows whole years, as many as it takes to see the payback."""
    months = option.payback_months if option else None
    return min((int((months or 0) // MONTHS_A_YEAR) + 1) * MONTHS_A_YEAR, HORIZON_MONTHS)


def charted_options(appraisal: Appraisal, option: Option | None) -> list[Option]:
    """The given option comes first, and then the others that have work, best first.

    A what-if would outshine them all, so it is drawn only on request or when nothing has work.
    """
    others = [each for each in appraisal.options if each.work and each.gains] or appraisal.options
    ranked = sorted((each for each in others if each is not option), key=lambda o: -o.known_net)
    return [option, *ranked] if option else ranked


def curve_name(option: Option, most_characters: int = 80) -> str:
    mark = "" if option.cost_known else " (before its cost)" if option.work else " (what-if)"
    return shortened(option.name, most_characters) + mark


def cash_curve(option: Option, months: int) -> list[Point]:
    cash = option.first_year if months == MONTHS_A_YEAR else option.cash_over(months)
    return list(zip(cash.months, cash.cumulative, strict=True))


def cash_chart(
    appraisal: Appraisal,
    formats: Formats,
    option: Option | None = None,
    spread: Spread | None = None,
) -> Chart:
    """It stresses one option, the leading one by default, and shades that option's spread."""
    option = option or appraisal.leading
    months = months_shown(option)
    curves = [(each, cash_curve(each, months)) for each in charted_options(appraisal, option)]
    ends = [cash_curve(end, months) for end in (spread.worst, spread.best)] if spread else []
    amounts = [y for points in (*(points for _, points in curves), *ends) for _, y in points]
    ticks = tuple((n, formats.count(n)) for n in range(0, months + 1, months // 4))
    # Where no cost is known, the subtitle says so once, and the labels stay short.
    priced = any(each.cost_known for each, _ in curves)

    def name_of(each: Option) -> str:
        return curve_name(each, _NAME_CHARACTERS) if priced else shortened(each.name, 30)

    start = "Gain less work" if priced else "Gain before any one-off cost"
    chart = Chart(
        TITLE,
        f"{start}, against {shortened(appraisal.plan.today)}",
        Axis(0, months, ticks, "Months"),
        fitted_axis(amounts, formats.compact_money, least_span=1, headroom=0.08),
        crosshair=Crosshair(lambda month: f"Month {formats.count(month)}", range(months + 1)),
    )
    if option is None:
        return chart
    _add_stressed(chart, option, name_of(option), curves[0][1], formats)
    for (other, points), look in zip(curves[1:], _LOOKS, strict=False):
        add_curve(chart, name_of(other), Line(points, *look), formats.money)
    chart.lines[:0] = [Line(points, Tone.MUTED, "ghost") for _, points in curves[len(_LOOKS) + 1 :]]
    if len(curves) == 1 and not ends:
        _shade(chart, curves[0][1])
    if ends:
        chart.areas.append(Area([*ends[0], *reversed(ends[1])], Tone.ACCENT))
        spots = [months * share for share in (0.7, 0.55, 0.85)]
        for name, points in zip(("Worst", "Best"), ends, strict=True):
            sides: tuple[Side, ...] = ("se", "s") if name == "Worst" else ("nw", "n")
            chart.labels.append(Label(name, along(points, *spots), Tone.ACCENT, sides))
            chart.traces.append(Trace(name, partial(height_on, points), formats.money, Tone.ACCENT))
    return chart


def _shade(chart: Chart, points: list[Point]) -> None:
    """Tints the space above zero, and hatches the space below it."""
    outline = [(0.0, 0.0), points[0]]
    for (x0, y0), (x1, y1) in pairwise(points):
        if y0 * y1 < 0:
            outline.append((x0 + (x1 - x0) * y0 / (y0 - y1), 0))
        outline.append((x1, y1))
    outline.append((points[-1][0], 0))
    chart.areas.append(Area([(x, max(y, 0)) for x, y in outline], Tone.GOOD))
    chart.areas.append(Area([(x, min(y, 0)) for x, y in outline], Tone.BAD, "hatched"))


def _add_stressed(
    chart: Chart, option: Option, name: str, points: list[Point], formats: Formats
) -> None:
    year = (MONTHS_A_YEAR, option.known_net)
    chart.lines.append(Line(points, Tone.ACCENT))
    chart.traces.append(Trace(name, partial(height_on, points), formats.money, Tone.ACCENT))
    start = up_to(option) or "about " * rests_on_estimates(option)
    text = f"{name}: {start}{formats.money(option.known_net)}"
    text += " after a year" if chart.x.high > MONTHS_A_YEAR else ""
    chart.labels.append(Label(text, [year], Tone.ACCENT, ("nw", "sw", "se", "ne"), bold=True))
    if (months := option.payback_months) and option.work and option.work.one_off_cost:
        chart.dots.append(Dot((months, 0), Tone.INK))
        text = f"Repaid: {duration(months, formats)}"
        chart.labels.append(Label(text, [(months, 0)], sides=("nw", "se", "n", "s"), bold=True))
    chart.dots.append(Dot(year, Tone.ACCENT, "large"))
