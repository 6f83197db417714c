"""Cumulative cash, month by month."""

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR, Cash
from cacheworth.report.charts.marks import (
    Area,
    Axis,
    Chart,
    Crosshair,
    Dot,
    Label,
    Line,
    Point,
    Trace,
    along,
    fitted_axis,
)
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.verdict import BY_THE_INVOICE, PERFECT_CACHE, duration
from cacheworth.report.text import Tone

TITLE = "Cumulative cash"
_TRACE_TONES = (Tone.INK, Tone.MUTED, Tone.ACCENT, Tone.ACCENT)


def months_shown(cash: Cash) -> int:
    """Whole years, as many as it takes to see the payback."""
    if cash.payback_months is None:
        return HORIZON_MONTHS
    years = int(cash.payback_months // MONTHS_A_YEAR) + 1
    return min(years * MONTHS_A_YEAR, HORIZON_MONTHS)


def _beside(case: BusinessCase) -> tuple[str, Cash | None]:
    """A weak case is set beside the best that it could be; a strong one beside the invoice."""
    if case.perfect_cash and case.cash.first_year_net <= 0:
        name, cash = PERFECT_CACHE, case.perfect_cash
    else:
        name, cash = BY_THE_INVOICE, case.invoice.cash if case.invoice else case.cash
    return name, None if abs(cash.first_year_net - case.cash.first_year_net) < 0.005 else cash


def cash_chart(case: BusinessCase, formats: Formats) -> Chart:
    months = months_shown(case.cash)

    def curve(cash: Cash) -> list[Point]:
        return list(enumerate(cash.cumulative[: months + 1]))

    own = curve(case.cash)
    name, other = _beside(case)
    beside = curve(other) if other else []
    ends = [curve(case.spread.worst), curve(case.spread.best)] if case.spread else []
    amounts = [y for points in (own, *ends, beside) for _, y in points]
    ticks = tuple((n, formats.count(n)) for n in range(0, months + 1, months // 4))
    chart = Chart(
        TITLE,
        "Against no cache, net of the work",
        Axis(0, months, ticks, "Months"),
        fitted_axis(amounts, formats.compact_money, headroom=0.08),
        crosshair=Crosshair(lambda month: f"Month {formats.count(month)}", range(months + 1)),
    )
    named = [("Net so far", own), (name, beside), *zip(("Worst", "Best"), ends, strict=False)]
    for (words, points), tone in zip(named, _TRACE_TONES, strict=False):
        chart.traces.append(Trace(words, dict(points).get, formats.money, tone))
    _add_own_curve(chart, own, shaded=not ends)
    _add_milestones(chart, case.cash, formats)
    spots = [months * share for share in (0.75, 0.6, 0.9, 0.45)]
    if beside:
        chart.lines.insert(0, Line(beside, Tone.MUTED, "dotted"))
        chart.labels.append(Label(name, along(beside, *spots), Tone.MUTED))
    if ends:
        chart.areas.append(Area([*ends[0], *reversed(ends[1])], Tone.ACCENT))
        chart.labels.append(Label("Worst", along(ends[0], *spots), Tone.ACCENT, ("se", "s")))
        chart.labels.append(Label("Best", along(ends[1], *spots), Tone.ACCENT, ("nw", "n")))
    return chart


def _add_own_curve(chart: Chart, points: list[Point], *, shaded: bool) -> None:
    """One stretch for each time that it is under or over zero."""
    stretches = [[points[0]]]
    for x, y in points[1:]:
        last_x, last_y = stretches[-1][-1]
        if last_y * y < 0:
            crossing = (last_x + last_y / (last_y - y), 0.0)
            stretches[-1].append(crossing)
            stretches.append([crossing])
        elif last_y == 0 and len(stretches[-1]) > 1:
            stretches.append([(last_x, last_y)])
        stretches[-1].append((x, y))
    for stretch in stretches:
        tone = Tone.of_saving(sum(y for _, y in stretch))
        chart.lines.append(Line(stretch, tone))
        if shaded:
            outline = [(stretch[0][0], 0.0), *stretch, (stretch[-1][0], 0.0)]
            chart.areas.append(Area(outline, tone, "hatched" if tone is Tone.BAD else "tint"))


def _add_milestones(chart: Chart, cash: Cash, formats: Formats) -> None:
    if months := cash.payback_months:
        chart.dots.append(Dot((months, 0), Tone.INK))
        text = f"Repaid: {duration(months, formats)}"
        chart.labels.append(Label(text, [(months, 0)], sides=("se", "nw", "ne", "sw"), bold=True))
    year = (MONTHS_A_YEAR, cash.first_year_net)
    chart.dots.append(Dot(year, Tone.ACCENT, "large"))
    text = formats.money(cash.first_year_net)
    text += " after a year" if chart.x.high > MONTHS_A_YEAR else ""
    chart.labels.append(Label(text, [year], Tone.ACCENT, ("nw", "sw", "se", "ne"), bold=True))
