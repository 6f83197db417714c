"""Writes a memo as HTML for Qt to lay out. All text goes through `_words`, which escapes it."""

import html
import re
from collections.abc import Container

from cacheworth.export.memo.blocks import Block, Bullets, Memo, Section
from cacheworth.report.text import Span, Table, Tone, Words, spans
from cacheworth.ui.theme import LIGHT

CHART_HEIGHT = 250
CHART_SLOT = "\N{WORD JOINER}"
"""The charts are drawn under the paragraph that holds only this."""
GUTTER = 28

_BODY, _SMALL = 13, 11
_SECTION_GAP = 17
_WIDE_TABLE_COLUMNS = 8
_THIN_PARAGRAPH = '<p style="margin:0; font-size:2px">&nbsp;</p>'


def _words(words: Words, tone: Tone = Tone.INK, pixels: int = _BODY, *, bold: bool = False) -> str:
    def written(span: Span) -> str:
        colour, weight = LIGHT.of(span.tone or tone).name(), 600 if bold or span.bold else 400
        # A line must not break between a sign and its amount.
        text = re.sub(r"−|\+(?=[$€£¥₹₩])", "\\g<0>\N{WORD JOINER}", html.escape(span.text))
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

    header = [_words(title, Tone.MUTED, _SMALL) for title in table.header]
    rows = f"<thead>{row(header, f'border-bottom:1px solid {LIGHT.border}')}</thead>"
    for index, cells in enumerate(table.rows):
        chosen = index == table.highlighted_row
        written = [_words(cell, pixels=pixels, bold=chosen) for cell in cells]
        rows += row(written, f"background-color:{LIGHT.highlight}" if chosen else "")
    style = "border-collapse:collapse; margin-top:5px"
    # Qt drops the margin of whatever follows a table, so a thin paragraph comes between them.
    return f'<table width="100%" cellspacing="0" style="{style}">{rows}</table>' + _THIN_PARAGRAPH


def _block(block: Block) -> str:
    if isinstance(block, Table):
        return _table(block)
    if isinstance(block, Bullets):
        hanging = "margin:3px 0 0 13px; text-indent:-13px"
        bullet = _words("•\N{EN SPACE}", Tone.MUTED)
        return "".join(f'<p style="{hanging}">{bullet}{_words(item)}</p>' for item in block.items)
    if block.small_print:
        return _paragraph(_words(block.words, Tone.MUTED, _SMALL), 1)
    return _paragraph(_words(block.words), 4, 2)


def _section(section: Section, *, new_page: bool) -> str:
    title = _words(section.title, pixels=_BODY + 2, bold=True)
    style = f"margin-top:{_SECTION_GAP}px; margin-bottom:2px"
    style += "; page-break-before:always" if new_page else ""
    return f'<h3 style="{style}">{title}</h3>' + "".join(map(_block, section.blocks))


def _room_for_charts(memo: Memo) -> str:
    headings = [
        _paragraph(_words(chart.title, pixels=_BODY + 2, bold=True))
        + _paragraph(_words(chart.subtitle, Tone.MUTED, _SMALL))
        for chart, _ in memo.exhibits
    ]
    slot = _words(CHART_SLOT, pixels=1)
    # Qt drops a margin that comes just before a table, so the room is kept above a second slot.
    return _abreast(headings, _SECTION_GAP) + _paragraph(slot) + _paragraph(slot, CHART_HEIGHT)


def markup(memo: Memo, new_pages: Container[int] = ()) -> str:
    """`new_pages` holds the places of the sections that must start a page."""
    figures = [
        _paragraph(_words(label, Tone.MUTED, _SMALL + 1))
        + _paragraph(_words(value, pixels=22, bold=True))
        + _paragraph(_words(note, Tone.MUTED, _SMALL))
        for label, value, note in memo.figures
    ]
    tile = f"background-color:{LIGHT.page}; padding:9px 12px"
    return "".join(
        (
            _paragraph(_words(memo.title, Tone.ACCENT, _BODY + 2, bold=True)),
            _paragraph(_words(memo.byline, Tone.MUTED, _SMALL + 1), 1),
            _paragraph(_words(memo.decision, pixels=_BODY + 2), 14) if memo.decision else "",
            _paragraph(_words(memo.headline, pixels=20, bold=True), 14),
            _paragraph(_words(memo.lead, pixels=_BODY + 1), 5),
            _abreast(figures, 12, tile, gutter=0),
            _room_for_charts(memo) if memo.exhibits else "",
            *(_section(each, new_page=n in new_pages) for n, each in enumerate(memo.sections)),
        )
    )
