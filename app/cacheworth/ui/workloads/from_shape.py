"""A form describes one workload, starting from a typical shape."""

from functools import partial

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits.describing import add_workloads, described
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.storage.shapes import load_shapes
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, row, rule, sized
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import line_edit

_LABEL_WIDTH = 230
_VOLUMES = {"Requests a day": Unit.COUNT, "Monthly bill": Unit.MONEY}
_CACHING = ("Not cached today", "Cached today")
_TOKENS_HELP = "A token is about three quarters of a word. Rough sizes will do to start with."


class _SizeRow(QWidget):
    """It shows one of the shape's sizes, whose names change with the shape."""

    def __init__(self, field: NumberField) -> None:
        super().__init__()
        self.label, self.field = sized(Text(), _LABEL_WIDTH), field
        self.setLayout(row(self.label, field, STRETCH))


class ShapeForm(QWidget):
    """It keeps a draft, which reaches the plan only when the dialog is accepted."""

    def __init__(self, formats: Formats) -> None:
        super().__init__()
        self._formats, self._shapes = formats, load_shapes()
        self._volume: float | None = None
        self._hit_rate: float | None = None
        self._shape = Choice("Shape", self._start_from, 260)
        self._summary = sized(paragraph(pixels=13, tone=Tone.MUTED), height=36)
        self._name = sized(line_edit("Workload name"), 260)
        self._sizes = RowList(
            lambda place: _SizeRow(
                NumberField("", Unit.COUNT, partial(self._set_size, place), width=124)
            )
        )
        self._volume_kind = Choice("Size it by", self._size_by, _LABEL_WIDTH)
        self._volumes = [
            NumberField(name, unit, self._set_volume, placeholder="needed", width=124)
            for name, unit in _VOLUMES.items()
        ]
        self._caching = Choice("Caching today", self._show_caching, _LABEL_WIDTH)
        self._rate = NumberField(
            "Hit rate today",
            Unit.PERCENT,
            self._set_hit_rate,
            clear=lambda: self._set_hit_rate(None),
            placeholder="estimate it",
            width=124,
        )
        self._rate_label = Text("hit rate", tone=Tone.MUTED)
        self.setLayout(
            column(
                row(sized(Text("It is most like"), _LABEL_WIDTH), self._shape, STRETCH),
                self._summary,
                row(sized(Text("Name"), _LABEL_WIDTH), self._name, STRETCH),
                row(self._volume_kind, *self._volumes, STRETCH),
                row(self._caching, self._rate, self._rate_label, STRETCH),
                rule(),
                self._sizes,
                paragraph(_TOKENS_HELP, theme.SMALL, Tone.MUTED),
            )
        )
        self._start_from(0)
        self._size_by(0)
        self._show_caching(0)

    def _start_from(self, index: int) -> None:
        shape = self._shapes[index]
        self._draft = shape.workload
        self._shape.show_options([each.workload.name for each in self._shapes], index)
        self._summary.setText(shape.summary)
        if not self._name.isModified():
            self._name.setText(shape.workload.name)
        self._show_sizes()

    def _size_places(self) -> list[tuple[str, int | None, str]]:
        """Gives each size's label, the place of its part if it has one, and its field."""
        places: list[tuple[str, int | None, str]] = []
        for place, part in enumerate(self._draft.parts):
            if part.shared_by == "conversation":
                places.append((f"{part.name}, tokens at first", place, "tokens"))
                places.append((f"{part.name}, tokens added a turn", place, "growth_tokens"))
                places.append(("Turns in a conversation", None, "turns"))
            else:
                places.append((f"{part.name}, tokens", place, "tokens"))
        return [*places, ("Answer, tokens", None, "output_tokens")]

    def _show_sizes(self) -> None:
        places = self._size_places()
        for size, (label, place, field) in zip(
            self._sizes.show_count(len(places)), places, strict=True
        ):
            size.label.show_words(label)
            size.field.setAccessibleName(label)
            holder = self._draft if place is None else self._draft.parts[place]
            size.field.show_value(getattr(holder, field), self._formats)

    def _set_size(self, index: int, value: float) -> None:
        _, place, field = self._size_places()[index]
        if place is None:
            self._draft = self._draft.but(**{field: value})
        else:
            parts = list(self._draft.parts)
            parts[place] = parts[place].but(**{field: value})
            self._draft = self._draft.but(parts=parts)
        self._show_sizes()

    def _size_by(self, index: int) -> None:
        self._volume_kind.show_options(list(_VOLUMES), index)
        for place, field in enumerate(self._volumes):
            field.setVisible(place == index)
        self._set_volume(None)

    def _set_volume(self, value: float | None) -> None:
        self._volume = value
        for field in self._volumes:
            field.show_value(value, self._formats)

    def _show_caching(self, index: int) -> None:
        self._caching.show_options(_CACHING, index)
        for widget in (self._rate, self._rate_label):
            widget.setVisible(bool(index))
        self._set_hit_rate(None)

    def _set_hit_rate(self, rate: float | None) -> None:
        self._draft = self._draft.but(hit_rate=rate or 0)
        self._hit_rate = rate
        self._rate.show_value(rate, self._formats)

    def added_to(self, plan: Plan, contract_name: str) -> Plan:
        if self._volume is None:
            raise InputError("Give its requests a day, or size it by its monthly bill")
        by_bill = self._volume_kind.currentIndex() > 0
        workload = described(
            self._draft.but(
                name=self._name.text(), requests_per_day=1 if by_bill else self._volume
            ),
            plan.contract(contract_name),
            caching=self._caching.currentIndex() > 0,
            hit_rate=self._hit_rate,
            monthly_bill=self._volume if by_bill else None,
        )
        return add_workloads(plan, [workload])
