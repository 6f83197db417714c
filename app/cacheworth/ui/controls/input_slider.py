"""Each of the five inputs has a label, a typed field, a slider and a line of meaning."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent

from cacheworth.engine.edits.inputs import is_detached, link
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.inputs import Input
from cacheworth.report.inputs import meaning
from cacheworth.report.text import Span, Tone
from cacheworth.report.typed import Unit
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.feedback import attempt
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import column, row
from cacheworth.ui.controls.slider import Slider
from cacheworth.ui.controls.surface import Surface
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

# Low, high and an arrow key's step. A field takes values past the slider's ends.
_TRACKS = {Input.OUTPUT_SHARE: (0, 0.99, 0.01), Input.WRITE_MULTIPLIER: (1, 3, 0.05)}
_SHARE_TRACK = (0, 1, 0.01)

_EXPLANATIONS = {
    Input.PREFIX_SHARE: "The share of input tokens that are meant to be read from the cache.",
    Input.HIT_RATE: "The share of prefix tokens that are read and not written. The tick on the "
    "track is break-even. Dashboards show the token hit rate: reads over all input.",
    Input.OUTPUT_SHARE: "Output’s share of the token bill with no cache. It is never discounted.",
    Input.READ_DISCOUNT: "How much cheaper a read is than ordinary input.",
    Input.WRITE_MULTIPLIER: "The whole price of a write over ordinary input. Free writes are 1×.",
}


class InputSlider(View):
    """`bare` leaves out where the value comes from, for the back of a room."""

    def __init__(self, document: Document, which: Input, *, bare: bool = False) -> None:
        super().__init__(document)
        self._which, self._bare, self._surface = which, bare, Surface(self)
        self.field = NumberField(f"{which.label} value", Unit.of(which), self._move, width=76)
        self.slider = Slider(which.label, *_TRACKS.get(which, _SHARE_TRACK))
        if bare:
            # There the arrow keys step through the show, even after a drag.
            self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.moved.connect(self._slide)
        self.slider.held.connect(document.hold)
        self._meaning = Text(pixels=theme.SMALL, tone=Tone.MUTED)
        self._origin = Text(pixels=theme.SMALL, tone=Tone.MUTED, right=True)
        self._link = button("edited ↺", self._link_again, "link", f"Link {which.label} again")
        self._link.hide()
        label = Text(which.label, bold=True)
        label.explain(_EXPLANATIONS[which])
        heading = row(label, (self._origin, 1), self._link, self.field)
        self.setLayout(column(heading, self.slider, self._meaning, gap=0))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._surface.clear(painter, self)

    def _move(self, value: float) -> None:
        self.document.move(self._which, value)

    def _slide(self, value: float) -> None:
        if not attempt(self.slider, lambda: self._move(value)):
            self.refresh()

    def _link_again(self) -> None:
        document = self.document
        plan = link(document.plan, document.focus, self._which)
        document.apply(plan, f"Link {self._which.label.lower()}")

    def refresh(self) -> None:
        cost, formats = self.document.evaluation.cost, self.document.formats
        resolved, which = cost.resolved, self._which
        marked = which is Input.HIT_RATE and not self._bare
        marked = marked and resolved.ceiling_known and not resolved.needs_minimum
        origin = resolved.origin(which)
        self.field.show_value(None if origin is Origin.UNKNOWN else resolved.value(which), formats)
        self.slider.show_value(
            resolved.value(which), (cost.break_even_hit_rate or None) if marked else None
        )
        self._meaning.show_words(meaning(cost, which, formats))
        # A screen reader would otherwise give the slider's value in its steps, such as 710.
        self.slider.setAccessibleDescription(f"{self.field.text()}, {self._meaning.text()}")
        if not self._bare:
            detached = is_detached(resolved, which)
            asked = Span("type one", Tone.CAUTION, bold=True) if origin is Origin.UNKNOWN else None
            self._origin.show_words("" if detached else asked or origin.value)
            self._link.setVisible(detached)
