"""The first sheet sets Today and the scenarios side by side, with their work and their cash."""

from cacheworth.engine.appraisal import Option
from cacheworth.export.workbook import limits
from cacheworth.export.workbook.cash import START_ROW, CashSheet
from cacheworth.export.workbook.formula import Formula, call, is_number, span, total, when
from cacheworth.export.workbook.sheet import RULE, Columns, Row, Sheet
from cacheworth.report.charts.cash import TITLE
from cacheworth.report.formats import UNKNOWN

NO_SCENARIO = "none"
CHART_ROWS = 17

COLUMNS: Columns = {
    "scenario": ("Scenario", "text"),
    "bill": ("Bill a month", "money"),
    "invoice": ("Invoice change", "money"),
    "usage": ("Usage", "money"),
    "price": ("Price", "money"),
    "caching": ("Caching", "money"),
    "gain": ("Gain a month", "money"),
    "one_off_cost": ("One-off cost", "money"),
    "monthly_upkeep": ("Upkeep a month", "money"),
    "weeks_to_ship": ("Weeks to ship", "factor"),
    "payback": ("Payback", "months"),
    "first_year_net": ("First-year net", "money"),
    "note": ("", "text"),
}
_LINES = (
    ("#2456d6", "solid"),
    ("#8a3cc4", "dash"),
    ("#9a6700", "dash_dot"),
    ("#596273", "solid"),
    ("#1a2030", "round_dot"),
    ("#0b7668", "long_dash"),
)


def write_option(
    row: Row, option: Option, today_bill: Formula, gain_rows: list[Row], cash: CashSheet
) -> int | None:
    """Gives the column of the scenario's cumulative cash. A what-if has none."""
    row["scenario"] = option.name
    for key in ("invoice", "usage", "price", "caching", "gain"):
        row[key] = total([each[key] for each in gain_rows])
    row["bill"] = today_bill + row["invoice"]
    if (work := option.work) is None:
        row["first_year_net"], row["note"] = "", "  a what-if"
        return None
    row.ask(
        "one_off_cost", UNKNOWN if work.one_off_cost is None else work.one_off_cost, limits.MONEY
    )
    row.ask("monthly_upkeep", work.monthly_upkeep, limits.MONEY)
    row.ask("weeks_to_ship", work.weeks_to_ship, limits.WEEKS)
    account, cost_known = cash.add(option, row, gain_rows), is_number(row["one_off_cost"])
    row["payback"] = when(cost_known, account.payback, UNKNOWN)
    row["first_year_net"] = account.first_year_net
    caveat = "  at most" if work.up_to else "  provisional" if option.rests_on_unknowns else ""
    row["note"] = when(cost_known, caveat, "  less its cost; provisional")
    return account.column


def best_scenario(rows: list[Row]) -> Formula | str:
    """Names the scenario with the highest first-year net, if that is a gain."""
    if not rows:
        return NO_SCENARIO
    names, nets = ([row[key] for row in rows] for key in ("scenario", "first_year_net"))
    best = call("MAX", lambda amounts: max(amounts, default=0), span(nets))
    name = next(
        (row["scenario"] for row in rows if row["first_year_net"].value == best.value), None
    )
    lookup = f"INDEX({span(names).text},MATCH({best.text},{span(nets).text},0))"
    return when(best > 0, Formula(lookup, name and name.value), NO_SCENARIO)


def add_chart(
    sheet: Sheet, row: int, cash: Sheet, curves: list[tuple[Row, int]], months: int
) -> None:
    """Each curve is a scenario's row on this sheet, and its column on the Cash sheet."""
    chart = sheet.book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    first, last = START_ROW, START_ROW + months
    for (summary, column), (colour, dashes) in zip(curves, _LINES, strict=False):
        chart.add_series(
            {
                "name": f"={summary['scenario'].text}",
                "categories": [cash.name, first, 0, last, 0],
                "values": [cash.name, first, column, last, column],
                "line": {"color": colour, "width": 2, "dash_type": dashes},
            }
        )
    chart.set_title({"name": f"{TITLE}, by month", "name_font": {"size": 12}})
    chart.set_x_axis({"min": 0, "max": months, "major_unit": months // 4, "label_position": "low"})
    chart.set_y_axis(
        {
            "num_format": sheet.book.number_formats["money"].removesuffix(".00"),
            "major_gridlines": {"visible": True, "line": {"color": RULE}},
            "line": {"none": True},
        }
    )
    chart.set_chartarea({"border": {"color": RULE}})
    chart.set_size({"width": 860, "height": (CHART_ROWS - 1) * 20})
    sheet.cells.insert_chart(row, 0, chart, {"description": TITLE})
