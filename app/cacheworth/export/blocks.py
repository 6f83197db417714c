"""What a memo is made of. The PDF and the Markdown each set these in their own way."""

from typing import NamedTuple

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Table, Words


class Figure(NamedTuple):
    label: str
    value: Words
    note: str


class Paragraph(NamedTuple):
    words: Words
    small_print: bool = False


class Bullets(NamedTuple):
    items: list[Words]


class Section(NamedTuple):
    title: str
    blocks: list[Paragraph | Bullets | Table]


class Exhibit(NamedTuple):
    chart: Chart
    figures: Table
    """What the chart shows, for a page that cannot draw it."""


class Memo(NamedTuple):
    title: str
    byline: str
    headline: Words
    recommendation: Words
    figures: list[Figure]
    exhibits: list[Exhibit]
    bands: list[list[Section]]
    """Sections in one band may stand side by side."""
