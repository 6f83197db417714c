"""Writes the meeting's steps as 16:9 slides, with vector charts. They are always light."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, batched
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPageSize, QPainter

from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.model.plan import Plan
from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats
from cacheworth.report.meeting.slides import ABOUT_ONE_WORKLOAD, STEPS, Meeting, Slide
from cacheworth.report.proposal.summary import proposal_caption
from cacheworth.report.text import Table, Tone, Words, plain
from cacheworth.ui import theme
from cacheworth.ui.charts.picture import paint_chart
from cacheworth.ui.controls.table_columns import fit_columns
from cacheworth.ui.controls.text import draw_words
from cacheworth.ui.pdf_file import pdf_pages

_PAGE = QPageSize(QSizeF(960, 540), QPageSize.Unit.Point, "16:9")
_WIDTH, _LEFT, _ROOM = 1280, 56, 1168
_EXHIBIT = QRectF(_LEFT, 172, _ROOM, 496)
_CHART_SCALE = 1.5
_ROW_HEIGHT, _ROWS_A_SLIDE, _SENTENCES_A_SLIDE = 44, 10, 5


def _split(slide: Slide) -> Iterator[Slide]:
    """A long table or list runs on over further slides."""
    exhibit = slide.exhibit
    if isinstance(exhibit, Chart):
        yield slide
    elif isinstance(exhibit, Table):
        for start in range(0, max(len(exhibit.rows), 1), _ROWS_A_SLIDE):
            marked = exhibit.highlighted_row
            part = replace(
                exhibit,
                rows=exhibit.rows[start : start + _ROWS_A_SLIDE],
                highlighted_row=None if marked is None else marked - start,
            )
            yield slide._replace(exhibit=part)
    else:
        for sentences in batched(exhibit or [""], _SENTENCES_A_SLIDE, strict=False):
            yield slide._replace(exhibit=list(sentences))


def _paint_table(painter: QPainter, table: Table) -> None:
    widths, pixels = fit_columns(table, _ROOM, 15, _CHART_SCALE)
    lefts = list(accumulate(widths, initial=_LEFT))
    lines: list[list[Words]] = [list(table.header), *table.rows]
    for line, cells in enumerate(lines):
        top, marked = _EXHIBIT.top() + line * _ROW_HEIGHT, line - 1 == table.highlighted_row
        if marked and line:
            painter.fillRect(QRectF(_LEFT, top, _ROOM, _ROW_HEIGHT), QColor(theme.LIGHT.highlight))
        for column, words in enumerate(cells):
            area = QRectF(lefts[column] + 10, top, widths[column] - 20, _ROW_HEIGHT)
            size, tone = (pixels, Tone.INK) if line else (18, Tone.MUTED)
            right = column >= table.text_columns
            draw_words(painter, area, words, size, tone, bold=marked and line > 0, right=right)


def _paint_sentences(painter: QPainter, sentences: list[Words]) -> None:
    painter.setFont(theme.font(24))
    painter.setPen(theme.LIGHT.of(Tone.INK))
    area = _EXHIBIT.adjusted(0, 20, 0, 0)
    for words in filter(None, sentences):
        used = painter.boundingRect(area, Qt.TextFlag.TextWordWrap, plain(words))
        painter.drawText(area, Qt.TextFlag.TextWordWrap, plain(words))
        area.setTop(used.bottom() + 22)


def _paint_slide(painter: QPainter, step: str, slide: Slide, foot: str) -> None:
    draw_words(painter, QRectF(_LEFT, 30, _ROOM, 24), step.upper(), 16, Tone.ACCENT, bold=True)
    draw_words(painter, QRectF(_LEFT, 58, _ROOM, 56), slide.headline, 36, bold=True)
    draw_words(painter, QRectF(_LEFT, 114, _ROOM, 32), slide.detail, 21, Tone.MUTED)
    draw_words(painter, QRectF(_LEFT, 682, _ROOM, 20), foot, 14, Tone.MUTED)
    if isinstance(slide.exhibit, Chart):
        paint_chart(painter, slide.exhibit, _EXHIBIT, _CHART_SCALE, theme.LIGHT)
    elif isinstance(slide.exhibit, Table):
        _paint_table(painter, slide.exhibit)
    else:
        _paint_sentences(painter, slide.exhibit)


def save_slides(plan: Plan, formats: Formats, path: Path, scenario: str | None = None) -> None:
    """They are about the named scenario, or else the one that was decided on or that leads."""
    appraisal = Appraisal.of(plan)
    option = appraisal.option(scenario) if scenario else appraisal.subject
    evaluation = Evaluation.of(plan, Focus.of(plan, option.name if option else None))
    # On Ceiling, the other scenarios' curves would bury the one that the headline is about.
    slides = [
        (step, part)
        for step, make in STEPS.items()
        for part in _split(make(Meeting(evaluation, formats, overlaid=step == "Break-even")))
    ]
    with pdf_pages(path, plan.name, _PAGE, _WIDTH) as (painter, next_page):
        for number, (step, slide) in enumerate(slides, 1):
            if number > 1:
                next_page()
            about = f"{step}  ·  {evaluation.name}" if step in ABOUT_ONE_WORKLOAD else step
            foot = f"{number} of {len(slides)}  ·  {proposal_caption(appraisal)}"
            _paint_slide(painter, about, slide, foot)
