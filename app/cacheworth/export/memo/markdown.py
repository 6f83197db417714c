"""Writes the memo as Markdown, in which a user's text stays text."""

import re
from pathlib import Path

from cacheworth.export.memo.blocks import Block, Bullets, Memo
from cacheworth.export.memo.compose import compose_memo
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Words, spans
from cacheworth.storage.files import write_whole

# Anywhere in a line these could open markup, an entity, an emoji or a bare link.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~#&@]|:(?=[^\s\d])|(?<=www)\.|\$(?![\d.])", re.IGNORECASE)
# At the start of a block these could open a list or underline a heading.
_OPENING = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))")


def _text(words: Words) -> str:
    def written(span: Span) -> str:
        text = _MARKUP.sub(r"\\\g<0>", re.sub(r"[\s\x00-\x1f]+", " ", span.text))
        return f"**{text.strip()}**{' ' * text.endswith(' ')}" if span.bold and text else text

    return "".join(map(written, spans(words))).strip()


def _opening(words: Words) -> str:
    return _OPENING.sub(r"\1\\", _text(words))


def _table(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return f"| {' | '.join(cells)} |"

    count = len(table.header)
    lines = [
        line([_text(title) for title in table.header]),
        line([":--" if column < table.text_columns else "--:" for column in range(count)]),
    ]
    for index, cells in enumerate(table.rows):
        if index == table.highlighted_row:
            cells = [[span._replace(bold=True) for span in spans(cell)] for cell in cells]
        lines.append(line([_text(cell) for cell in cells]))
    return "\n".join(lines)


def _block(block: Block) -> str:
    if isinstance(block, Bullets):
        return "\n".join(f"- {_opening(item)}" for item in block.items)
    return _table(block) if isinstance(block, Table) else _opening(block.words)


def markdown(memo: Memo) -> str:
    figures: list[Words] = [
        [Span(f"{label}: ", bold=True), *spans(value), Span(f" ({note})")]
        for label, value, note in memo.figures
    ]
    parts = [
        f"# {_text(memo.title)}",
        _opening(memo.byline),
        _opening(memo.decision),
        f"## {_text(memo.headline)}",
        _opening(memo.lead),
        _block(Bullets(figures)),
    ]
    for chart, table in memo.exhibits:
        parts += [f"## {_text(chart.title)}", _opening(f"{chart.subtitle}."), _table(table)]
    for section in memo.sections:
        parts += [f"## {_text(section.title)}", *map(_block, section.blocks)]
    return "\n\n".join(filter(None, parts)) + "\n"


def save_markdown(plan: Plan, formats: Formats, path: Path, scenario: str | None = None) -> None:
    write_whole(path, markdown(compose_memo(plan, formats, scenario)).encode(errors="replace"))
