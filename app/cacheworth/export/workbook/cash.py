"""The Cash sheet: month by month, as traffic grows."""

from typing import NamedTuple

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR, Cash, monthly_savings
from cacheworth.report.proposal.verdict import AGAINST_NO_CACHE, BY_THE_INVOICE, NOT_REPAID
from cacheworth.report.proposal.workbook import bills
from cacheworth.report.proposal.workbook.inputs import YES
from cacheworth.report.proposal.workbook.requests import Pairing
from cacheworth.report.proposal.workbook.sheet import Formula, Sheet, letter

MONTH, _TRAFFIC = 0, 1
START_ROW = 1


class Account(NamedTuple):
    """Three columns: a month's gain, the cumulative cash, and the moment that it reaches zero."""

    title: str
    cash: Cash
    column: int

    @property
    def cumulative_column(self) -> int:
        return self.column + 1

    def payback(self, sheet: Sheet) -> Formula:
        moments = sheet.span(START_ROW + 1, START_ROW + HORIZON_MONTHS, self.column + 2)
        months = self.cash.payback_months
        text = f'IF(COUNT({moments})>0,MIN({moments}),"{NOT_REPAID}")'
        return Formula(text, NOT_REPAID if months is None else months)

    def first_year_net(self, sheet: Sheet) -> Formula:
        cell = sheet.at(START_ROW + MONTHS_A_YEAR, self.cumulative_column)
        return Formula(cell, self.cash.first_year_net)


def _write_account(sheet: Sheet, account: Account, gain: str) -> None:
    """`gain` is a template with `{row}` in it."""
    cash, column = account.cash, account.column
    gained, total, month = letter(column), letter(column + 1), letter(MONTH)
    sheet.put(START_ROW, column + 1, Formula("-one_off_cost", cash.cumulative[0]), "money")
    months = zip(cash.gains, cash.cumulative[1:], cash.crossings, strict=True)
    for row, (amount, cumulative, crossing) in enumerate(months, START_ROW + 1):
        before, after = f"{total}{row}", f"{total}{row + 1}"
        rises = f"AND({before}<=0,{after}>=0,{before}<{after})"
        moment = f'IF({rises},{month}{row}+{before}/({before}-{after}),"")'
        running = f"{before}+{gained}{row + 1}-monthly_upkeep"
        sheet.put(row, column, Formula(gain.format(row=row + 1), amount), "money")
        sheet.put(row, column + 1, Formula(running, cumulative), "money")
        sheet.put(row, column + 2, Formula(moment, "" if crossing is None else crossing), "months")


def _write_savings(
    sheet: Sheet, column: int, pairing: Pairing, cells: dict[str, str], amounts: list[float]
) -> None:
    """Storage does not grow with traffic, and a hit rate that is estimated from traffic does."""
    hit_rate = pairing.hit_rate("{requests_per_day}*{traffic}")
    today = f"{{no_cache}}-{{all_miss}}-{hit_rate}*({{all_hit}}-{{all_miss}})"
    template = f'IF({{caching}}="{YES}",({today}+{{storage}})*{{traffic}}-{{storage}},0)'
    for row, amount in enumerate(amounts, START_ROW + 1):
        traffic = f"{letter(_TRAFFIC)}{row + 1}"
        sheet.put(row, column, pairing.formula(template, amount, traffic=traffic, **cells), "money")


def write_cash(
    sheet: Sheet, bills_sheet: Sheet, case: BusinessCase, pairings: list[Pairing]
) -> list[Account]:
    """The proposed pairings come first in `pairings`, and the reference, if any, last."""
    accounts = [Account(AGAINST_NO_CACHE, case.cash, 2)]
    streams = list(enumerate(case.savings))
    if invoice := case.invoice:
        accounts.append(Account(BY_THE_INVOICE, invoice.cash, 5))
        streams.append((len(pairings) - 1, monthly_savings(invoice.reference, case.multiples)))
    titles = ["Month", "Traffic over today’s"]
    for account in accounts:
        titles += [f"{account.title}: {one}" for one in ("gain", "cumulative", "repaid at")]
    first = len(titles)
    sheet.headings(0, [*titles, *(f"Saving: {pairings[n].title}" for n, _ in streams)], 0)
    sheet.cells.set_row(0, 62)
    sheet.cells.freeze_panes(1, 1)
    sheet.put(START_ROW, MONTH, 0, "count")
    for month, multiple in enumerate(case.multiples, 1):
        row = START_ROW + month
        growth = Formula(f"(1+monthly_growth)^({letter(MONTH)}{row + 1}-1)", multiple)
        sheet.put(row, MONTH, month, "count")
        sheet.put(row, _TRAFFIC, growth, "share")

    def bills_of(index: int) -> dict[str, str]:
        return {key: bills_sheet.at(index + 1, place) for key, place in bills.PLACES.items()}

    for column, (index, amounts) in enumerate(streams, first):
        _write_savings(sheet, column, pairings[index], bills_of(index), amounts)
    last = first + len(case.outcomes) - 1
    saved = f"SUM({letter(first)}{{row}}:{letter(last)}{{row}})"
    _write_account(sheet, accounts[0], saved)
    if invoice:
        index = case.outcomes.index(invoice.proposed)
        was, now = (bills_of(one)["no_cache"] for one in (len(pairings) - 1, index))
        gain = f"{saved}-{letter(last + 1)}{{row}}+({was}-{now})*{letter(_TRAFFIC)}{{row}}"
        _write_account(sheet, accounts[1], gain)
    return accounts
