"""A memo is made of these blocks. The PDF and the Markdown each set them in their own way."""

from typing import NamedTuple

from cacheworth.report.charts.marks import Chart
from cacheworth.report.text import Table, Words


class Figure(NamedTuple):
    """A few key figures stand under the recommendation."""

    label: str
    value: Words
    note: str


class Paragraph(NamedTuple):
    """A paragraph is running text, or small print."""

    words: Words
    small_print: bool = False


class Bullets(NamedTuple):
    """Each item is a short paragraph in a list."""

    items: list[Words]


type Block = Paragraph | Bullets | Table


class Section(NamedTuple):
    """A memo leaves out any section that has no blocks."""

    title: str
    blocks: list[Block]


class Exhibit(NamedTuple):
    """A chart comes with its figures, for a page that cannot draw it."""

    chart: Chart
    figures: Table


class Memo(NamedTuple):
    """The fields are in the order in which they are printed."""

    title: str
    byline: str
    decision: Words
    """This is empty until a meeting has recorded one."""
    headline: Words
    lead: Words
    figures: list[Figure]
    exhibits: list[Exhibit]
    sections: list[Section]
