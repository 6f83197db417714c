"""Writes cells so that text stays text and every formula carries its value."""

from typing import Any, Literal, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_rowcol_to_cell

from cacheworth.model.plan import MAX_ITEMS
from cacheworth.report.formats import CURRENCY_SIGNS, Formats

Kind = Literal["text", "word", "count", "factor", "share", "money", "price", "cost", "months"]
Look = Literal["plain", "input", "title", "heading", "answer", "note"]

ACCENT, GOOD, MUTED, RULE = "#2456d6", "#0b7668", "#596273", "#dadee5"

_LOOKS: dict[Look, dict[str, object]] = {
    "plain": {},
    "input": {"font_color": ACCENT, "bg_color": "#eef2fd", "border": 1, "border_color": "#ffffff"},
    "title": {"bold": True, "font_size": 15},
    "heading": {"bold": True, "bottom": 1, "bottom_color": MUTED, "text_wrap": True},
    "answer": {"bold": True},
    "note": {"font_color": MUTED},
}


class Formula(NamedTuple):
    text: str
    value: float | str
    """Our own answer, shown by readers that do not calculate."""


Content = Formula | float | str


class Book:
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
    def __init__(self, book: Book, name: str, first_width: int, width: int = 15) -> None:
        self.book, self.name = book, name
        self.cells: Any = book.workbook.add_worksheet(name)
        self.cells.hide_gridlines(2)
        self.cells.set_column(0, 0, first_width)
        self.cells.set_column(1, MAX_ITEMS + 10, width)
        self.cells.set_landscape()
        self.cells.fit_to_pages(1, 0)

    def put(
        self, row: int, column: int, content: Content, kind: Kind = "text", look: Look = "plain"
    ) -> None:
        style = self.book.style(kind, look)
        if isinstance(content, Formula):
            self.cells.write_formula(row, column, f"={content.text}", style, content.value)
        elif not isinstance(content, str):
            self.cells.write_number(row, column, content, style)
        elif not content:
            self.cells.write_blank(row, column, None, style)
        elif content.startswith("<r>") and content.endswith("</r>"):
            # XlsxWriter would take this for its own markup, unless it comes in pieces.
            self.cells.write_rich_string(row, column, *content[:2], content[2:], style)
        else:
            self.cells.write_string(row, column, content, style)

    def headings(self, row: int, titles: list[str], text_columns: int = 1) -> None:
        for column, title in enumerate(titles):
            self.put(row, column, title, "text" if column < text_columns else "word", "heading")

    def at(self, row: int, column: int) -> str:
        return f"{self.name}!{xl_rowcol_to_cell(row, column, True, True)}"

    def span(self, first_row: int, last_row: int, column: int) -> str:
        return f"{self.at(first_row, column)}:{xl_rowcol_to_cell(last_row, column, True, True)}"

    def name_cell(self, name: str, row: int, column: int) -> None:
        self.book.workbook.define_name(name, f"={self.at(row, column)}")


def letter(column: int) -> str:
    return str(xl_rowcol_to_cell(0, column))[:-1]
