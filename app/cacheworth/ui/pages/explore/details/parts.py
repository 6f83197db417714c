"""A prompt as parts in order: the bar, the list, and what the order costs."""

from functools import partial

from PySide6.QtWidgets import QApplication, QWidget

from cacheworth.engine.prompt_advice import advise_order, under_minimum
from cacheworth.model.editing import reorder_parts
from cacheworth.model.prompt import Layout, Order, Part
from cacheworth.model.reshaping import Shape, with_new_part, with_part, without_part
from cacheworth.report.notices import order_faults, order_proposal, padding_answer
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.buttons import Choice, button, tick_box
from cacheworth.ui.controls.fields import NumberField, TextField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, scrolling, sized
from cacheworth.ui.controls.parts_bar import PartsBar
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import paragraph
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import hint
from cacheworth.ui.pages.explore.details.shapes import ShapeForm


class PartRow(QWidget):
    """Shows whichever part stands at its place in the order."""

    def __init__(self, form: PartsForm, place: int) -> None:
        super().__init__()
        self._form, self._place = form, place
        title = f"Part {place + 1}"
        self._name = TextField(f"{title} name", lambda name: self._change(name=name))
        self._tokens = NumberField(
            f"{title} tokens", Unit.COUNT, lambda tokens: self._change(tokens=tokens), width=84
        )
        self._stable = tick_box("Stable", lambda on: self._change(stable=on), f"{title} is stable")
        self.moves = {
            step: button(arrow, partial(form.shift, place, step), "icon", f"Move {title} {word}")
            for step, arrow, word in ((-1, "↑", "earlier"), (1, "↓", "later"))
        }
        remove = button("×", self._remove, "icon", f"Remove {title}")
        self.setLayout(
            row((self._name, 1), self._tokens, self._stable, *self.moves.values(), remove, gap=6)
        )

    @property
    def _part(self) -> Part:
        return self._form.arranged.parts[self._place]

    def _change(self, **changes: object) -> None:
        self._form.put_layout(with_part(self._form.named, self._part.name, **changes))

    def _remove(self) -> None:
        self._form.put_layout(without_part(self._form.named, self._part.name))

    def refresh(self) -> None:
        self._name.show_text(self._part.name)
        self._tokens.show_value(self._part.tokens, self._form.document.formats)
        self._stable.setChecked(self._part.stable)


class PartsForm(ShapeForm):
    shape = Shape.PARTS

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._bar = PartsBar()
        self._bar.reordered.connect(self.reorder)
        self._bar.held.connect(document.hold)
        self._rows = RowList(lambda place: PartRow(self, place))
        self._breakpoint = Choice("Breakpoint", self._place_breakpoint)
        add = button("Add a part", lambda: self.put_layout(with_new_part(self.named)), "link")
        retries = self.prompt_field("Retry rate", Unit.PERCENT, "retry_rate")
        self._faults = paragraph(pixels=13, tone=Tone.BAD)
        self._proposal = paragraph(pixels=13, bold=True)
        self._use_best = button("Use the best order", self._use_best_order, "primary")
        listing = column(
            (scrolling(holding(column(self._rows, add, STRETCH, gap=6, margins=(0, 0, 4, 0)))), 1),
            row(hint("Breakpoint"), (self._breakpoint, 1), hint("Retry rate"), sized(retries, 70)),
        )
        findings = scrolling(holding(column(self._faults, self._proposal, self._use_best, STRETCH)))
        self.setLayout(column(self._bar, (row((listing, 3), (findings, 2), gap=20), 1)))

    @property
    def named(self) -> Layout:
        """The workload's parts, whose sizes and names every scenario shares."""
        assert isinstance(self.workload.prompt, Layout)
        return self.workload.prompt

    @property
    def arranged(self) -> Layout:
        """The same parts in this scenario's order."""
        layout = self.document.result.case.layout
        assert layout is not None
        return layout

    def put_layout(self, layout: Layout) -> None:
        self.put_workload(self.workload.but(prompt=layout))

    def reorder(self, order: Order) -> None:
        document = self.document
        document.apply(reorder_parts(document.plan, document.scenario_name, order), "Prompt order")

    def shift(self, place: int, step: int) -> None:
        """One step along, where the breakpoint counts as a place to pass."""
        name, order = self.arranged.parts[place].name, self.arranged.order
        self.reorder(order.moved(name, order.sequence.index(name) + step))
        if QApplication.focusWidget() is self._rows.rows[place].moves[step]:
            now = [part.name for part in self.arranged.parts].index(name)
            self._rows.rows[now].moves[step].setFocus()

    def _place_breakpoint(self, index: int) -> None:
        self.reorder(self.arranged.order.moved(None, index))

    def _use_best_order(self) -> None:
        self.reorder(advise_order(self.document.result.case).best)

    def refresh(self) -> None:
        if not self.applies():
            return
        super().refresh()
        outcome, formats, layout = (
            self.document.result.outcome,
            self.document.formats,
            self.arranged,
        )
        self._bar.show_layout(layout, formats)
        for one in self._rows.show_count(len(layout.parts)):
            one.refresh()
        places = ["None", *(f"After {part.name}" for part in layout.parts)]
        self._breakpoint.show_options(places, layout.breakpoint)
        advice = advise_order(outcome.case)
        faults = order_faults(advice, formats)
        if under_minimum(outcome):
            faults.append(padding_answer(outcome, formats))
        self._faults.setText("\n\n".join(faults))
        self._faults.setVisible(bool(faults))
        self._proposal.setText(order_proposal(advice, formats))
        self._use_best.setVisible(advice.recovered > 0)
