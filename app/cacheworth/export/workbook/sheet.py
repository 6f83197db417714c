"""Writes cells so that text stays text and every formula carries its value."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from cacheworth.export.workbook.formula import Formula, Term
from cacheworth.report.formats import CURRENCY_SIGNS, Formats

Kind = Literal["text", "word", "count", "factor", "share", "money", "price", "cost", "months"]
Look = Literal["plain", "input", "linked", "title", "heading", "answer", "note"]

ACCENT, GOOD, MUTED, RULE = "#2456d6", "#0b7668", "#596273", "#dadee5"

_LOOKS: dict[Look, dict[str, object]] = {
    "plain": {},
    "input": {"font_color": ACCENT, "bg_color": "#eef2fd", "border": 1, "border_color": "#ffffff"},
    "linked": {"font_color": MUTED, "bg_color": "#f4f5f7", "border": 1, "border_color": "#ffffff"},
    "title": {"bold": True, "font_size": 15},
    "heading": {"bold": True, "bottom": 1, "bottom_color": MUTED, "text_wrap": True},
    "answer": {"bold": True},
    "note": {"font_color": MUTED},
}


_LAST_COLUMN, _LAST_ROW = 16_383, 1_048_575


class Limits(NamedTuple):
    """A spreadsheet refuses a typed number outside these, and shows the message."""

    low: float
    high: float
    message: str


Rule = Limits | list[str]
Columns = Mapping[str, tuple[str, Kind]]
"""Each key leads to a column's heading and its kind of figure."""


class Book:
    """A book shares its cell styles among its sheets."""

    def __init__(self, workbook: Workbook, formats: Formats) -> None:
        self.workbook = workbook
        sign = f'"{CURRENCY_SIGNS.get(formats.currency, formats.currency + " ")}"'
        self.number_formats: dict[Kind, str] = {
            "text": "General",
            "word": "General",
            "count": "#,##0",
            "factor": "General",
            "share": f"0{'.' * bool(formats.decimals)}{'0' * formats.decimals}%",
            "money": f"{sign}#,##0.00",
            "price": f"{sign}#,##0.00###",
            "cost": f"{sign}#,##0.000000",
            "months": '0.0" months"',
        }
        self._styles: dict[tuple[Kind, Look], object] = {}

    def style(self, kind: Kind, look: Look) -> object:
        if (kind, look) not in self._styles:
            side = "left" if kind == "text" else "right"
            style = {"num_format": self.number_formats[kind], "align": side, **_LOOKS[look]}
            self._styles[kind, look] = self.workbook.add_format(style)
        return self._styles[kind, look]


class Sheet:
    """Writing a cell gives a formula that refers to it."""

    def __init__(self, book: Book, name: str, first_width: int, width: int = 15) -> None:
        self.book, self.name = book, name
        self.cells: Any = book.workbook.add_worksheet(name)
        self.cells.hide_gridlines(2)
        self.cells.set_column(0, 0, first_width)
        self.cells.set_column(1, _LAST_COLUMN, width)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)

    def put(
        self, row: int, column: int, content: Term, kind: Kind = "text", look: Look = "plain"
    ) -> Formula:
        style = self.book.style(kind, look)
        if isinstance(content, Formula):
            text = content.text.replace(f"{self.name}!", "")
            self.cells.write_formula(row, column, f"={text}", style, content.value)
        elif not isinstance(content, str):
            self.cells.write_number(row, column, content, style)
        elif not content:
            self.cells.write_blank(row, column, None, style)
        elif content.startswith("<r>") and content.endswith("</r>"):
            # XlsxWriter would take this for its own markup, unless it comes in pieces.
            self.cells.write_rich_string(row, column, *content[:2], content[2:], style)
        else:
            self.cells.write_string(row, column, content, style)
        value = content.value if isinstance(content, Formula) else content
        return Formula(f"{self.name}!{xl_rowcol_to_cell(row, column, True, True)}", value)

    def put_input(self, row: int, column: int, content: Term, kind: Kind, rule: Rule) -> Formula:
        self.require(row, row, column, rule)
        return self.put(row, column, content, kind, "input")

    def require(self, first_row: int, last_row: int, column: int, rule: Rule) -> None:
        check: dict[str, object]
        if isinstance(rule, Limits):
            check = {"validate": "decimal", "criteria": "between", "error_message": rule.message}
            check |= {"minimum": rule.low, "maximum": rule.high}
        else:
            message = f"Type one of: {', '.join(rule)}."
            check = {"validate": "list", "source": rule, "error_message": message}
        self.cells.data_validation(first_row, column, last_row, column, check)

    def headings(self, row: int, titles: list[str], text_columns: int = 1) -> None:
        for column, title in enumerate(titles):
            self.put(row, column, title, "text" if column < text_columns else "word", "heading")
        self.cells.set_row(row, 48)

    def name_cell(self, name: str, cell: Formula) -> None:
        self.book.workbook.define_name(name, f"={cell.text}")


class Table:
    """A table is a sheet, or part of one, whose columns are known by key. It fills downwards."""

    def __init__(
        self, sheet: Sheet, columns: Columns, top: int = 0, bottom: int = _LAST_ROW
    ) -> None:
        self._sheet, self._columns, self._rows, self.row = sheet, columns, (top + 1, bottom), top
        self._places = {key: place for place, key in enumerate(columns)}
        self._checked: set[str] = set()
        texts = next(n for n, (_, kind) in enumerate(columns.values()) if kind != "text")
        sheet.headings(top, [title for title, _ in columns.values()], texts)
        if not top:
            sheet.cells.set_column(1, texts - 1, 24)
            sheet.cells.freeze_panes(1, 2)

    def next_row(self) -> Row:
        self.row += 1
        return Row(self, self.row)

    def put(self, row: int, key: str, content: Term, rule: Rule | None = None) -> Formula:
        """A cell with a rule is an input. One that follows another may still be typed over."""
        look: Look = (
            "plain" if rule is None else "linked" if isinstance(content, Formula) else "input"
        )
        # Excel limits the number of rules, so a whole column shares one.
        if rule is not None and key not in self._checked:
            self._checked.add(key)
            self._sheet.require(*self._rows, self._places[key], rule)
        return self._sheet.put(row, self._places[key], content, self._columns[key][1], look)


class Row:
    """Setting a key writes that column's cell, and getting it refers to the cell."""

    def __init__(self, table: Table, row: int) -> None:
        self._table, self._row = table, row
        self.cells: dict[str, Formula] = {}

    def __getitem__(self, key: str) -> Formula:
        return self.cells[key]

    def __setitem__(self, key: str, content: Term) -> None:
        self.cells[key] = self._table.put(self._row, key, content)

    def ask(self, key: str, content: Term, rule: Rule) -> None:
        self.cells[key] = self._table.put(self._row, key, content, rule)
