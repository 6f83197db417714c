"""Holds toned text and tables, which the window, the memo and the command line can all show."""

import math
import re
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from cacheworth.report.formats import Formats


class Tone(Enum):
    """A tone says what a colour means. The words say it too, so nothing rests on colour alone."""

    INK = auto()
    MUTED = auto()
    ACCENT = auto()
    GOOD = auto()
    BAD = auto()
    CAUTION = auto()
    OTHER = auto()
    """This marks a further series, and gives no verdict on it."""

    @classmethod
    def of_saving(cls, saving: float) -> Tone:
        return cls.GOOD if saving > 0 else cls.BAD if saving < 0 else cls.INK


class Span(NamedTuple):
    """A span is a run of text in one tone and weight."""

    text: str
    tone: Tone | None = None
    """None takes the tone of whatever shows it."""
    bold: bool = False
    value: float | None = None
    """A table sorts by this. Without it, a table sorts by the figure that the text shows."""


Words = str | Span | list[Span]
"""Words are plain text, and are never read as markup."""


def spans(words: Words) -> list[Span]:
    if isinstance(words, str):
        return [Span(words)]
    return [words] if isinstance(words, Span) else words


def plain(words: Words) -> str:
    return "".join(span.text for span in spans(words))


def change_words(change: float | None, formats: Formats) -> Span:
    if change is None:
        return Span("higher", Tone.BAD, value=math.inf)
    return Span(formats.change(change), Tone.of_saving(-change), value=change)


def quoted(names: list[str], most: int = 3) -> str:
    shown = [f"“{name}”" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))


@dataclass(frozen=True)
class Table:
    """A table holds words, so every page and export shows the same figures."""

    header: list[str]
    """It is empty if the table has no headings."""
    rows: list[list[Words]]
    highlighted_row: int | None = None
    text_columns: int = 1
    """This many columns read from the left; the rest are figures, set to the right."""
    total_rows: tuple[int, ...] = ()
    """These rows keep their places when the table is sorted."""

    def as_text(self) -> str:
        lines = [[plain(cell) for cell in row] for row in self.rows]
        lines = [self.header, *lines] if self.header else lines
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        return "\n".join(
            "  ".join(
                cell.ljust(width) if column < self.text_columns else cell.rjust(width)
                for column, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )


def with_article(figure: str) -> str:
    """Gives `a 71%`, but `an 81%` and `an 11%`."""
    return f"{'an' if re.match(r'8|1[18](?![0-9])', figure) else 'a'} {figure}"


def shortened(name: str, most: int = 24) -> str:
    """A bracket, such as a model's provider, goes before any word is cut."""
    if len(name) > most and name.endswith(")"):
        name = name.rpartition(" (")[0] or name
    return name if len(name) <= most else name[: most - 1].rstrip() + "…"
