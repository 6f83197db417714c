"""Tables sort by value, and copy as text that a spreadsheet cannot run."""

import csv
import io

import pytest

from cacheworth.report.formats import Formats
from cacheworth.report.tables import Sorting, for_spreadsheet, shown_rows, value_of
from cacheworth.report.text import Span, Table, plain

GERMAN = Formats(currency="CHF", decimal_mark=",", group_mark=".")
FRENCH = Formats(currency="EUR", decimal_mark=",", group_mark="\N{NARROW NO-BREAK SPACE}")


def in_order(cells, *, descending=False, text_columns=0, totals=()):
    table = Table([""], [[cell] for cell in cells], text_columns=text_columns, total_rows=totals)
    return [plain(cells[row]) for row in shown_rows(table, Sorting(0, descending), Formats())]


@pytest.mark.parametrize("formats", [Formats(), GERMAN, FRENCH])
@pytest.mark.parametrize("value", [0, 0.025, -1.5, 99.5, 1250, -1_250_000, 2.5e10])
def test_a_figure_reads_back_as_it_was_written(formats, value):
    for write in (formats.money, formats.compact_money, formats.count, formats.compact):
        assert value_of(write(value), formats) == pytest.approx(value)


@pytest.mark.parametrize(
    "rising",
    [
        ["−$1,200", "−$3.50", "$0", "about $9.55", "up to $80.00", "$1,000", "$12.5B"],
        ["17.4% lower", "4.6% lower", "the same", "4.8% higher", "106.8% higher"],
        ["689", "51.3k", "1.26M"],
        ["800 ms", "1.2 s", "5m", "1h", "9 days", "3 weeks", "2.2 months", "never"],
        [Span("30 Nov", value=1), Span("2 Dec", value=2)],
    ],
)
def test_figures_sort_by_value(rising):
    assert in_order(rising[::-1]) == [plain(cell) for cell in rising]


def test_names_sort_without_case_and_with_their_numbers_in_order():
    assert in_order(["team 10", "Team 9", "alpha"], text_columns=1) == [
        "alpha",
        "Team 9",
        "team 10",
    ]


@pytest.mark.parametrize(("descending", "known"), [(False, ["$2", "$10"]), (True, ["$10", "$2"])])
def test_unknowns_go_last_and_totals_stay_put(descending, known):
    cells = ["$12", "unknown", "$10", "", "$2"]
    assert in_order(cells, descending=descending, totals=(0,)) == ["$12", *known, "unknown", ""]


@pytest.mark.parametrize(
    "name", ["=1+1", " =1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", "a\t=1", "a\r\n=1", '"=1+1"']
)
def test_a_name_stays_one_cell_of_text(name):
    ((cell, figure),) = csv.reader(io.StringIO(for_spreadsheet([[name, "−$1,200"]])), "excel-tab")
    assert not cell.startswith(("=", "+", "-", "@"))
    assert cell.removeprefix("'") == " ".join(name.split())
    assert figure == "-$1,200"
