"""Grows a window's type and spacing with its size."""

from PySide6.QtWidgets import QWidget

from cacheworth.ui import theme
from cacheworth.ui.controls.layout import rescale

WIDTH, HEIGHT = 1280, 720
MIN_WIDTH, MIN_HEIGHT = 960, 520

# The least room that each scale needs, in multiples of the smallest window that fits scale 1.
_FITTING_WIDTH, _FITTING_HEIGHT = 1220, 680
_STEPS = ((2.9, 2.5), (2.0, 1.75), (1.45, 1.35), (1.2, 1.15), (1.0, 1.0), (0.87, 0.85))
_SMALLEST = 0.75


def scale_for(width: int, height: int) -> float:
    room = min(width / _FITTING_WIDTH, height / _FITTING_HEIGHT)
    return next((scale for needed, scale in _STEPS if room >= needed), _SMALLEST)


def restyle(window: QWidget, scale: float) -> None:
    """Applies the scale and the theme's colours, if either has changed."""
    look = f"{scale} {theme.colours}"
    if window.property("look_applied") != look:
        window.setProperty("look_applied", look)
        window.setProperty("scale", scale)
        window.setStyleSheet(theme.style_sheet(scale))
        rescale(window)
