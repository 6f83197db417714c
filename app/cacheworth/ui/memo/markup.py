"""A memo in the HTML that Qt lays out. All text passes through `_words`, which escapes it."""

import html

from cacheworth.report.proposal.blocks import Bullets, Memo, Paragraph, Section
from cacheworth.report.text import Span, Table, Tone, Words, spans
from cacheworth.ui.theme import LIGHT

CHART_HEIGHT = 230
CHART_SLOT = "\N{WORD JOINER}"
"""The whole text of the paragraph under which the charts are drawn."""
GUTTER = 28

_BODY, _SMALL = 13, 11
_BAND_GAP = 17
_WIDE_TABLE_COLUMNS = 8


def _words(words: Words, tone: Tone = Tone.INK, pixels: int = _BODY, *, bold: bool = False) -> str:
    def written(span: Span) -> str:
        colour, weight = LIGHT.of(span.tone or tone).name(), 600 if bold or span.bold else 400
        # A line must not break between a minus and its amount.
        text = html.escape(span.text).replace("−", "−\N{WORD JOINER}")
        style = f"color:{colour}; font-size:{pixels}px; font-weight:{weight}"
        return f'<span style="{style}">{text}</span>'

    return "".join(map(written, spans(words)))


def _paragraph(content: str, above: int = 0, below: int = 0) -> str:
    return f'<p style="margin-top:{above}px; margin-bottom:{below}px">{content}</p>'


def _abreast(cells: list[str], above: int, style: str = "", gutter: int = GUTTER) -> str:
    share = f'width="{100 / len(cells):.2f}%"'
    row = ""
    for index, cell in enumerate(cells):
        left, right = (gutter // 2 if inner else 0 for inner in (index, index < len(cells) - 1))
        row += f'<td {share} style="padding:0 {right}px 0 {left}px; {style}">{cell}</td>'
    return (
        f'<table width="100%" cellspacing="0" style="margin-top:{above}px"><tr>{row}</tr></table>'
    )


def _table(table: Table) -> str:
    pixels = _BODY - 1 if len(table.header) >= _WIDE_TABLE_COLUMNS else _BODY

    def row(cells: list[str], style: str) -> str:
        sides = ("left" if n < table.text_columns else "right" for n in range(len(cells)))
        return "<tr>{}</tr>".format(
            "".join(
                f'<td align="{side}" style="padding:2px 5px; {style}">{cell}</td>'
                for cell, side in zip(cells, sides, strict=True)
            )
        )

    header = [_words(one, Tone.MUTED, _SMALL) for one in table.header]
    rows = f"<thead>{row(header, f'border-bottom:1px solid {LIGHT.border}')}</thead>"
    for index, cells in enumerate(table.rows):
        chosen = index == table.highlighted_row
        written = [_words(cell, pixels=pixels, bold=chosen) for cell in cells]
        rows += row(written, f"background-color:{LIGHT.highlight}" if chosen else "")
    style = "border-collapse:collapse; margin-bottom:3px"
    return f'<table width="100%" cellspacing="0" style="{style}">{rows}</table>'


def _block(block: Paragraph | Bullets | Table) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Bullets):
        return "".join(_paragraph(_words(item, pixels=_BODY - 1), 4) for item in block.items)
    if block.small_print:
        return _paragraph(_words(block.words, Tone.MUTED, _SMALL), 1)
    return _paragraph(_words(block.words), 2)


def _section(section: Section, above: int) -> str:
    title = _paragraph(_words(section.title, pixels=_BODY + 1, bold=True), above, 2)
    return title + "".join(map(_block, section.blocks))


def _band(sections: list[Section]) -> str:
    if len(sections) == 1:
        return _section(sections[0], _BAND_GAP)
    return _abreast([_section(one, 0) for one in sections], _BAND_GAP)


def markup(memo: Memo) -> str:
    figures = [
        _paragraph(_words(label, Tone.MUTED, _SMALL + 1))
        + _paragraph(_words(value, pixels=22, bold=True))
        + _paragraph(_words(note, Tone.MUTED, _SMALL))
        for label, value, note in memo.figures
    ]
    headings = [
        _words(chart.title, pixels=_BODY + 1, bold=True)
        + "&nbsp;&nbsp; "
        + _words(chart.subtitle, Tone.MUTED, _SMALL)
        for chart, _ in memo.exhibits
    ]
    tile = f"background-color:{LIGHT.page}; padding:9px 12px"
    return "".join(
        (
            _paragraph(_words(memo.title, Tone.ACCENT, _BODY + 2, bold=True)),
            _paragraph(_words(memo.byline, Tone.MUTED, _SMALL + 1), 1),
            _paragraph(_words(memo.headline, pixels=20, bold=True), 14),
            _paragraph(_words(memo.recommendation, pixels=_BODY + 1), 5),
            _abreast(figures, 12, tile, gutter=0),
            _abreast(headings, _BAND_GAP),
            _paragraph(_words(CHART_SLOT, pixels=1)),
            # Qt drops a margin that comes just before a table, so the room is kept above this.
            _paragraph(_words(CHART_SLOT, pixels=1), CHART_HEIGHT),
            *map(_band, memo.bands),
        )
    )
