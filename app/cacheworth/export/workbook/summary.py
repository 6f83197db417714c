"""The answers and the chart at the top of the first sheet."""

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.grid import Column
from cacheworth.report.charts.cash import TITLE, months_shown
from cacheworth.report.formats import UNKNOWN
from cacheworth.report.proposal.workbook import cash
from cacheworth.report.proposal.workbook.bills import DAYS, NEVER_PAYS, PLACES, break_even_formula
from cacheworth.report.proposal.workbook.sheet import GOOD, MUTED, RULE, Formula, Kind, Sheet

Answer = tuple[str, str, Kind, Formula | str]
"""A cell's name, its label, its kind and its content."""

CHART_ROWS = 14


def _summed(bills: Sheet, case: BusinessCase, key: str, block: int = 0) -> str:
    """Each contract's pairings are one block of rows."""
    count = len(case.outcomes)
    return f"SUM({bills.span(block * count + 1, (block + 1) * count, PLACES[key])})"


def answers(
    case: BusinessCase, bills: Sheet, months: Sheet, accounts: list[cash.Account]
) -> list[Answer]:
    total, hit_rate = case.total, case.total.break_even_hit_rate
    no_cache, bill, misses, hits = (
        _summed(bills, case, key) for key in ("no_cache", "bill", "all_miss", "all_hit")
    )
    ceiling = Formula(f"1-{hits}/no_cache_bill", total.ceiling)
    break_even = Formula(
        break_even_formula("no_cache_bill", misses, hits),
        NEVER_PAYS if hit_rate is None else hit_rate,
    )
    alike = ", if all hit alike" * (len(case.outcomes) > 1)
    saved = Formula("no_cache_bill-cached_bill", total.saving_per_day * DAYS)
    known = total.ceiling_known
    found: list[Answer] = [
        (
            "no_cache_bill",
            "A month with no cache",
            "money",
            Formula(no_cache, total.uncached * DAYS),
        ),
        ("cached_bill", "A month as proposed", "money", Formula(bill, total.bill * DAYS)),
        ("monthly_saving", "Saving a month", "money", saved),
        (
            "saving",
            "Saving, of the bill",
            "share",
            Formula("monthly_saving/no_cache_bill", total.saving),
        ),
        ("ceiling", "Ceiling", "share", ceiling if known else UNKNOWN),
        ("break_even", f"Break-even hit rate{alike}", "share", break_even if known else UNKNOWN),
        ("payback", "Payback", "months", accounts[0].payback(months)),
        ("first_year_net", "First-year net", "money", accounts[0].first_year_net(months)),
    ]
    for invoice in accounts[1:]:
        fall = Formula(months.at(cash.START_ROW + 1, invoice.column), invoice.cash.gains[0])
        found += [
            ("invoice_fall", "Fall in the invoice a month", "money", fall),
            ("invoice_payback", "Payback by the invoice", "months", invoice.payback(months)),
        ]
    return found


def rival_answers(case: BusinessCase, bills: Sheet, rivals: list[Column]) -> list[Answer]:
    return [
        (
            f"rival_bill_{block}",
            f"A month on {rival.name}",
            "money",
            Formula(_summed(bills, case, "bill", block), rival.total.bill * DAYS),
        )
        for block, rival in enumerate(rivals, 1)
        if rival.total
    ]


def add_chart(
    sheet: Sheet, row: int, months: Sheet, case: BusinessCase, accounts: list[cash.Account]
) -> None:
    chart = sheet.book.workbook.add_chart({"type": "scatter", "subtype": "straight"})
    shown = months_shown(case.cash)
    first, last = cash.START_ROW, cash.START_ROW + shown
    lines = ({"color": GOOD, "width": 2.25}, {"color": MUTED, "width": 1.25, "dash_type": "dash"})
    for account, line in zip(accounts, lines, strict=False):
        column = account.cumulative_column
        chart.add_series(
            {
                "name": account.title,
                "categories": [months.name, first, cash.MONTH, last, cash.MONTH],
                "values": [months.name, first, column, last, column],
                "line": line,
            }
        )
    chart.set_title({"name": f"{TITLE}, by month", "name_font": {"size": 12}})
    chart.set_x_axis({"min": 0, "max": shown, "major_unit": shown // 4, "label_position": "low"})
    chart.set_y_axis(
        {
            "num_format": sheet.book.number_formats["money"].removesuffix(".00"),
            "major_gridlines": {"visible": True, "line": {"color": RULE}},
            "line": {"none": True},
        }
    )
    chart.set_legend({"position": "bottom"})
    chart.set_chartarea({"border": {"color": RULE}})
    chart.set_size({"width": 520, "height": CHART_ROWS * 20})
    sheet.cells.insert_chart(row, 2, chart, {"x_offset": 24, "description": TITLE})
