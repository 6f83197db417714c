"""The Cash sheet follows each scenario's cash month by month, as traffic grows."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from cacheworth.engine.appraisal import Option
from cacheworth.engine.payback import HORIZON_MONTHS, MONTHS_A_YEAR, monthly_gains
from cacheworth.export.workbook.formula import (
    Formula,
    all_of,
    call,
    formula,
    least,
    most,
    number_or_zero,
    span,
    when,
)
from cacheworth.export.workbook.gains import grown_gain
from cacheworth.export.workbook.sheet import Kind, Row, Sheet
from cacheworth.model.period import Period

NO_PAYBACK = "none"
START_ROW = 1


class Account(NamedTuple):
    """An account is one scenario's cash. `column` holds the cumulative figures."""

    column: int
    first_year_net: Formula
    payback: Formula


class CashSheet:
    """Each scenario adds a few columns to the right."""

    def __init__(self, sheet: Sheet, growth: Formula) -> None:
        self.sheet, self._columns = sheet, 0
        sheet.cells.set_row(0, 64)
        sheet.cells.freeze_panes(1, 1)
        self._months = self._add("Month", "count", list(map(float, range(HORIZON_MONTHS + 1))))[1:]
        multiples = [call("POWER", pow, growth + 1, month - 1) for month in self._months]
        self._traffic = self._add("Traffic over today’s", "share", multiples)

    def _add(self, title: str, kind: Kind, contents: Sequence[Formula | float]) -> list[Formula]:
        """Adds a column that ends in the last month."""
        column, self._columns = self._columns, self._columns + 1
        self.sheet.put(0, column, title, "word", "heading")
        top = START_ROW + HORIZON_MONTHS + 1 - len(contents)
        return [self.sheet.put(row, column, each, kind) for row, each in enumerate(contents, top)]

    def _gains(self, option: Option, gain: Formula, rows: list[Row]) -> list[Formula]:
        gains = [gain * traffic for traffic in self._traffic]
        for row in rows:
            if row["before_storage"].value or row["after_storage"].value:
                title = f"{option.name}: storage of {row['workload'].value} does not grow"
                extra = [grown_gain(row, each) - row["gain"] * each for each in self._traffic]
                cells = self._add(title, "money", extra)
                gains = [gain + cell for gain, cell in zip(gains, cells, strict=True)]
        # A spreadsheet cannot estimate hit rates from traffic, so their effect comes as values.
        exact = monthly_gains(option.gains, option.monthly_growth, HORIZON_MONTHS)
        gaps = [ours - gain.value for ours, gain in zip(exact, gains, strict=True)]
        if any(each.warms for each in option.gains) and option.monthly_growth:
            cells = self._add(f"{option.name}: traffic moves the hit rate (values)", "money", gaps)
            gains = [gain + cell for gain, cell in zip(gains, cells, strict=True)]
        return self._add(f"{option.name}: gain", "money", gains)

    def add(self, option: Option, summary: Row, gain_rows: list[Row]) -> Account:
        """`summary` is the scenario's row on the first sheet, which holds its gain and work."""
        gains = self._gains(option, summary["gain"], gain_rows)
        ships = summary["weeks_to_ship"] * 7 / Period.MONTH.days
        shipped = [most(0, least(1, month - ships)) for month in self._months]
        column = self._columns
        self._add(f"{option.name}: cumulative", "money", [0.0])
        cash = 0 - number_or_zero(summary["one_off_cost"])
        before, moments = self.sheet.put(START_ROW, column, cash, "money"), []
        ends = []
        for row, month, gain, share in zip(count(START_ROW + 1), self._months, gains, shipped):
            cash = before + (gain - summary["monthly_upkeep"]) * share
            after = self.sheet.put(row, column, cash, "money")
            rises = all_of(formula(0) >= before, after > 0)
            moments.append(when(rises, month - share * after / (after - before), ""))
            ends.append(before := after)
        repaid = self._add(f"{option.name}: repaid at", "months", moments)
        return Account(column, ends[MONTHS_A_YEAR - 1], _payback(ends[MONTHS_A_YEAR - 1], repaid))


def _payback(first_year_net: Formula, repaid: list[Formula]) -> Formula:
    """Cash that is repaid and then lost again within the year has not paid back."""
    early, late = span(repaid[:MONTHS_A_YEAR]), span(repaid[MONTHS_A_YEAR:])
    first_late = call("MIN", lambda months: min(months, default=0), late)
    later = when(call("COUNT", len, late) > 0, first_late, NO_PAYBACK)
    return when(
        first_year_net > 0, call("MAX", lambda months: max(months, default=0), early), later
    )
