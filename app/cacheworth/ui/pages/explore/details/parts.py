"""Lists a prompt's parts, one row each, with advice on their order."""

from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QWidget

from cacheworth.catalogue.switching import rules_for
from cacheworth.engine.edits import parts
from cacheworth.engine.set_ups import Search, Variants, best_order
from cacheworth.model.prompt import SHARED_BY, Part
from cacheworth.report.prompt import SHARED_WORDS, better_order, order_advice, order_fault
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.buttons import Choice, button, tick_box
from cacheworth.ui.controls.fields import NumberField, TextField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, scrolling, sized
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, hint
from cacheworth.ui.pages.explore.details.settling import SettlingForm
from cacheworth.ui.prompt_view import PromptView

_WIDTHS = {"Tokens": 84, "Shared by": 160, "Grows a turn": 84, "Breakpoint": 72, "May move": 68}
_BUTTONS_WIDTH = 90


class PartRow(QWidget):
    """A row shows whichever part stands at its place in the order."""

    def __init__(self, form: PartsList, place: int) -> None:
        super().__init__()
        self._form, self._place = form, place
        title = f"Part {place + 1}"
        self.name = TextField(f"{title} name", lambda name: self._edit(name=name))
        self._tokens = NumberField(f"{title} tokens", Unit.COUNT, lambda n: self._edit(tokens=n))
        self._shared = Choice(f"{title} is shared by", self._share)
        self._growth = NumberField(
            f"{title} growth a turn",
            Unit.COUNT,
            lambda tokens: self._edit(growth_tokens=tokens),
            clear=lambda: self._edit(growth_tokens=0),
            placeholder="–",
        )
        self._breakpoint = tick_box("", self._mark, f"Breakpoint after {title.lower()}")
        self._movable = tick_box("", lambda on: self._edit(movable=on), f"{title} may move")
        self.moves = {
            step: button(arrow, partial(form.shift, place, step), "icon", f"Move {title} {word}")
            for step, arrow, word in ((-1, "↑", "earlier"), (1, "↓", "later"))
        }
        remove = button("×", self._remove, "icon", f"Remove {title}")
        ticks = (holding(row(STRETCH, box, STRETCH)) for box in (self._breakpoint, self._movable))
        cells = (self._tokens, self._shared, self._growth, *ticks)
        buttons = sized(holding(row(*self.moves.values(), remove, gap=4)), _BUTTONS_WIDTH)
        self.setLayout(
            row((self.name, 1), *map(sized, cells, _WIDTHS.values(), strict=True), buttons)
        )

    @property
    def _part(self) -> Part:
        return self._form.workload.ordered_parts[self._place]

    def _edit(self, **changes: Any) -> None:
        document = self._form.document
        plan = parts.edit_part(document.plan, document.focus, self._part.name, **changes)
        document.apply(plan, "Part")

    def _share(self, index: int) -> None:
        self._edit(shared_by=SHARED_BY[index])

    def _mark(self, placed: bool) -> None:
        self._form.picture.mark(self._part.name, placed)

    def _remove(self) -> None:
        document = self._form.document
        plan = parts.delete_part(document.plan, document.focus, self._part.name)
        document.apply(plan, "Remove a part")

    def show_part(self, part: Part, *, ends_in_breakpoint: bool) -> None:
        formats = self._form.document.formats
        self.name.show_text(part.name)
        self._tokens.show_value(part.tokens, formats)
        self._shared.show_options(list(SHARED_WORDS.values()), SHARED_BY.index(part.shared_by))
        self._growth.show_value(part.growth_tokens or None, formats)
        self._breakpoint.setChecked(ends_in_breakpoint)
        self._movable.setChecked(part.movable)


class PartsList(Form):
    """The rows do by keyboard and by typing all that the picture does by dragging."""

    def __init__(self, document: Document, picture: PromptView) -> None:
        super().__init__(document)
        self.picture = picture
        self._shown: object = None
        self._rows = RowList(lambda place: PartRow(self, place))
        headings = row(
            (hint("Part"), 1),
            *(sized(hint(title), width) for title, width in _WIDTHS.items()),
            sized(holding(row(STRETCH, button("Add a part", self._add, "link"))), _BUTTONS_WIDTH),
        )
        self._area = scrolling(holding(column(headings, self._rows, STRETCH, gap=3)))
        self.setLayout(column(self._area))

    def _add(self) -> None:
        document = self.document
        document.apply(parts.add_part(document.plan, document.focus), "Add a part")
        name = self._rows.rows[len(self.workload.parts) - 1].name
        name.setFocus()
        name.selectAll()
        # The list has its new height only once the layout has run.
        QTimer.singleShot(0, self, partial(self._area.ensureWidgetVisible, name))

    def shift(self, place: int, step: int) -> None:
        """The keyboard's focus follows the part, so that it can be moved again."""
        name = self.workload.part_names[place]
        self.picture.move_part(name, place + step)
        if QApplication.focusWidget() is self._rows.rows[place].moves[step]:
            self._rows.rows[self.workload.part_names.index(name)].moves[step].setFocus()

    def refresh(self) -> None:
        listed, breakpoints = self.workload.ordered_parts, self.workload.breakpoints
        if (shown := (listed, breakpoints, self.document.formats)) != self._shown:
            self._shown = shown
            for part, line in zip(listed, self._rows.show_count(len(listed)), strict=True):
                line.show_part(part, ends_in_breakpoint=part.name in breakpoints)


class OrderAdvice(SettlingForm):
    """Two lines say what is wrong with the order, and what the best one would save."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._fault = Text(pixels=13, tone=Tone.CAUTION)
        self._advice = Text(pixels=13, bold=True)
        self._use = button("Use the best order", self._use_best, "primary")
        self.setLayout(row((column(self._fault, self._advice, gap=0), 1), self._use))

    def _search(self) -> Search:
        document = self.document
        return best_order(Variants(document.plan, document.focus), rules_for(self.contract))

    def _use_best(self) -> None:
        if better := better_order(self._search()):
            self.document.set_fields("Prompt order", **better.fields)

    def settle(self) -> None:
        resolved, formats = self.document.evaluation.resolved, self.document.formats
        fault, advice = order_fault(resolved, formats), order_advice(self._search(), formats)
        self._fault.show_words(fault)
        self._advice.show_words(advice)
        self._use.setVisible(bool(advice))
