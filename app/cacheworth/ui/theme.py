"""Holds the colours, type and style sheet. Sizes are pixels at 1280×720, before scaling."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontMetricsF,
    QImage,
    QPainter,
    QPalette,
    QStaticText,
    QTransform,
)
from PySide6.QtWidgets import QApplication

from cacheworth.bundled import bundled
from cacheworth.report.text import Tone

FAMILY = "Inter"
SMALL, BODY, LEAD, HEADLINE = 12, 14, 15, 26
_STAMP_MARGIN, _MOST_STAMPED_LETTERS = 2, 200
_TONE_FIELDS = {tone: tone.name.lower() for tone in Tone}


@dataclass(frozen=True)
class Colours:
    """A theme has a colour for each surface and for each `Tone`."""

    page: str
    card: str
    border: str
    grid: str
    highlight: str
    on_accent: str
    ink: str
    muted: str
    accent: str
    good: str
    bad: str
    caution: str
    other: str

    def of(self, tone: Tone, opacity: float = 1) -> QColor:
        return _colour(getattr(self, _TONE_FIELDS[tone]), opacity)


@cache
def _colour(name: str, opacity: float) -> QColor:
    colour = QColor(name)
    colour.setAlphaF(opacity)
    return colour


LIGHT = Colours(
    page="#f3f4f6",
    card="#ffffff",
    border="#dadee5",
    grid="#edeff3",
    highlight="#e6ebfc",
    on_accent="#ffffff",
    ink="#1b2233",
    muted="#596273",
    accent="#2456d6",
    good="#0b7668",
    bad="#c2410c",
    caution="#8f5a00",
    other="#8a3fc4",
)
DARK = Colours(
    page="#12151c",
    card="#1b202a",
    border="#363e4d",
    grid="#262c38",
    highlight="#25314f",
    on_accent="#0d1322",
    ink="#e9ecf3",
    muted="#a2abbb",
    accent="#84a8ff",
    good="#45cdb5",
    bad="#ff9362",
    caution="#eebc5c",
    other="#cfa0f7",
)

colours = LIGHT
"""These colours are in force. Read this as `theme.colours` when painting, since it is replaced."""


@cache
def _load_fonts() -> None:
    for file in sorted((bundled("resources") / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))


@cache
def font(pixels: int, bold: bool = False) -> QFont:
    _load_fonts()
    made = QFont(FAMILY)
    made.setPixelSize(max(pixels, 1))
    made.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    # Inter's contextual forms redraw names such as "a->b", and drop out of text copied from a PDF.
    made.setFeature(QFont.Tag("calt"), 0)
    return made


@cache
def metrics(pixels: int, bold: bool = False) -> QFontMetricsF:
    return QFontMetricsF(font(pixels, bold))


@lru_cache(maxsize=4096)
def typeset(text: str, pixels: int, bold: bool = False) -> tuple[QStaticText, float]:
    """Lays text out and measures it. It is cached, because most words stay from frame to frame."""
    laid_out = QStaticText(text)
    laid_out.setTextFormat(Qt.TextFormat.PlainText)
    laid_out.prepare(QTransform(), font(pixels, bold))
    return laid_out, laid_out.size().width()


@cache
def _top_from_middle(pixels: int, bold: bool) -> tuple[float, float]:
    return metrics(pixels).capHeight() / 2, metrics(pixels, bold).ascent()


def _draw(painter: QPainter, text: str, at: QPointF, ink: QColor, pixels: int, bold: bool) -> None:
    painter.setPen(ink)
    painter.setFont(font(pixels, bold))
    painter.drawStaticText(at, typeset(text, pixels, bold)[0])


@lru_cache(maxsize=512)
def _stamp(text: str, rgba: int, pixels: int, bold: bool) -> QImage:
    laid_out, width = typeset(text, pixels, bold)
    size = (
        math.ceil(width) + 2 * _STAMP_MARGIN,
        math.ceil(laid_out.size().height()) + 2 * _STAMP_MARGIN,
    )
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        ascent = _top_from_middle(pixels, bold)[1]
        at = QPointF(_STAMP_MARGIN, _STAMP_MARGIN + round(ascent) - ascent)
        _draw(painter, text, at, QColor.fromRgba(rgba), pixels, bold)
    return image


def _is_pixel_exact(painter: QPainter) -> bool:
    # A PDF is always scaled, so its text stays text.
    return not painter.deviceTransform().isScaling()


def write(
    painter: QPainter,
    text: str,
    at: tuple[float, float],
    ink: QColor,
    pixels: int,
    bold: bool = False,
) -> None:
    """Starts at the point, with capitals centred on its height.

    Most words stay from frame to frame. Where a pixel is one dot of a screen, they are copied from
    a picture, which is several times quicker than drawing their letters again.
    """
    drop, ascent = _top_from_middle(pixels, bold)
    left, baseline = at[0], round(at[1] + drop)
    if len(text) <= _MOST_STAMPED_LETTERS and _is_pixel_exact(painter):
        top = baseline - round(ascent) - _STAMP_MARGIN
        painter.drawImage(round(left) - _STAMP_MARGIN, top, _stamp(text, ink.rgba(), pixels, bold))
    else:
        _draw(painter, text, QPointF(left, baseline - ascent), ink, pixels, bold)


def use(new: Colours) -> None:
    """Sets the application's palette. Each window then sets its own style sheet."""
    global colours
    colours = new
    role = QPalette.ColorRole
    palette = QPalette(QColor(new.card), QColor(new.page))
    for roles, colour in (
        ((role.Base, role.Button, role.ToolTipBase), new.card),
        ((role.Window, role.AlternateBase), new.page),
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), new.ink),
        ((role.Highlight, role.Link, role.Accent), new.accent),
        ((role.HighlightedText,), new.on_accent),
        ((role.PlaceholderText,), new.muted),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    for text_role in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, text_role, new.of(Tone.MUTED, 0.6))
    QApplication.setPalette(palette)
    QApplication.setFont(font(BODY))


def style_sheet(scale: float) -> str:
    sheet = (bundled("resources") / "style.qss").read_text(encoding="utf-8")
    sheet = re.sub(r"@(\w+)", lambda name: getattr(colours, name[1]), sheet)
    return re.sub(r"(\d+)pt", lambda size: f"{round(int(size[1]) * scale)}px", sheet)
