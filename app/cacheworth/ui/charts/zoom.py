"""Adds keys, a hint and a way back to a timeline that pyqtgraph zooms and pans."""

from PySide6.QtCore import Qt

from cacheworth.report.text import Tone
from cacheworth.ui import theme
from cacheworth.ui.charts.plot import ChartPlot
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import STRETCH, column, rescale, row
from cacheworth.ui.controls.text import Text

_KEY = Qt.Key
_ZOOMS = {_KEY.Key_Plus: 0.5, _KEY.Key_Equal: 0.5, _KEY.Key_Minus: 2}
_PANS = {_KEY.Key_Left: -0.25, _KEY.Key_Right: 0.25}
_RESETS = (_KEY.Key_Home, _KEY.Key_0, _KEY.Key_Backspace)
_POINTER_HINT = "UTC · Scroll to zoom, drag to pan"
_KEY_HINT = "UTC · + and − zoom, arrows pan"


class Zoom:
    """Sits in a plot's top right corner whenever that plot shows a timeline."""

    def __init__(self, plot: ChartPlot) -> None:
        self._plot = plot
        self._hint = Text(_POINTER_HINT, theme.SMALL, Tone.MUTED, right=True)
        self._way_back = button("Show all dates", self.show_all, "link")
        plot.setLayout(column(row(STRETCH, self._hint, self._way_back), STRETCH))
        self._hint.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        rescale(plot)
        plot.view_box.sigXRangeChanged.connect(self.refresh)

    def refresh(self) -> None:
        chart, (low, high) = self._plot.chart, self._plot.view_box.viewRange()[0]
        dates = chart is not None and chart.x.dates
        zoomed = bool(chart and dates and high - low < (chart.x.high - chart.x.low) * 0.999)
        self._way_back.setVisible(zoomed)
        self._hint.show_words(_KEY_HINT if self._plot.hasFocus() else _POINTER_HINT)
        title_width = self._plot.look.tick_width(chart.y.title + "  ") if chart else 0
        fits = title_width + self._hint.sizeHint().width() < self._plot.width()
        self._hint.setVisible(dates and not zoomed and fits)

    def show_all(self) -> None:
        if chart := self._plot.chart:
            self._plot.view_box.setXRange(chart.x.low, chart.x.high)

    def take_key(self, key: Qt.Key) -> bool:
        """Returns whether the key was one of those that move a timeline."""
        view_box = self._plot.view_box
        if key in _ZOOMS:
            view_box.scaleBy(x=_ZOOMS[key])
        elif key in _PANS:
            view_box.translateBy(x=_PANS[key] * view_box.viewRect().width())
        elif key in _RESETS:
            self.show_all()
        else:
            return False
        return True
