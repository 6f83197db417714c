"""Lists the advice that goes with the recommendation, each with the button that takes it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from cacheworth.engine.edits.proposals import switch_off
from cacheworth.engine.edits.scenarios import combine
from cacheworth.engine.evaluation import Focus
from cacheworth.report.proposal import uncertainty, verdict
from cacheworth.report.proposal.caveats import cautions, workload_caveats
from cacheworth.report.text import Tone, plain, quoted
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.layout import STRETCH, card, column, holding, row, scrolling, sized
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text, paragraph, tooltip
from cacheworth.ui.pages.propose.panel import Appraiser, Panel


class Item(NamedTuple):
    """An item is a sentence, and perhaps a button. `name` is what a screen reader calls it."""

    text: str
    caution: bool = False
    offer: str = ""
    name: str = ""
    action: Callable[[], object] | None = None


class ItemRow(QWidget):
    """Rows are reused as the advice changes."""

    def __init__(self) -> None:
        super().__init__()
        self._item = Item("")
        self._plain, self._caution = paragraph(), paragraph(tone=Tone.CAUTION)
        self._offer = button("", lambda: self._item.action and self._item.action())
        words = column(self._plain, self._caution, gap=0)
        self.setLayout(row((words, 1), self._offer, margins=(0, 0, 0, 3)))

    def show_item(self, item: Item) -> None:
        self._item = item
        for label, wanted in ((self._plain, not item.caution), (self._caution, item.caution)):
            label.setText(item.text if wanted else "")
            label.setVisible(wanted)
        self._offer.setText(item.offer)
        self._offer.setAccessibleName(item.name)
        self._offer.setToolTip(tooltip(item.name))
        self._offer.setVisible(item.action is not None)


class AdvicePanel(Panel):
    """Advice for the whole plan comes first, and then what to know about the scenario on show."""

    def __init__(self, appraiser: Appraiser) -> None:
        super().__init__(appraiser)
        self._rows = RowList(lambda _: ItemRow())
        self._all_off = button("Switch all off", self._switch_all_off, "link")
        heading = sized(holding(row(Text("Advice", bold=True), STRETCH, self._all_off)), height=26)
        items = scrolling(holding(column(self._rows, STRETCH, margins=(0, 0, 4, 0))))
        self.setLayout(column(card(heading, (items, 1), gap=4, margins=(15, 6, 10, 6))))

    def _switch_off(self, names: tuple[str, ...]) -> None:
        self.document.apply(switch_off(self.document.plan, names), "Switch off")
        self.document.announced.emit(
            f"Today now has no cache for {quoted(list(names))}. Do the same in your code"
        )

    def _switch_all_off(self) -> None:
        losing = self.appraiser.appraisal.losing
        self._switch_off(tuple(cost.resolved.workload.name for cost in losing))

    def _combine(self, names: tuple[str, ...]) -> None:
        plan = combine(self.document.plan, names)
        self.document.apply(plan, "Combine", Focus.of(plan, plan.scenarios[-1].name))

    def _item(self, advice: verdict.Advice) -> Item:
        text = plain(advice.words)
        if advice.kind != "switch off":
            return Item(text, caution=advice.kind == "provisional")
        names = quoted(list(advice.names))
        action = partial(self._switch_off, advice.names)
        return Item(text, False, "Switch off", f"Switch off {names} Today", action)

    def refresh(self) -> None:
        appraisal, sensitivity = self.appraiser.appraisal, self.appraiser.sensitivity
        formats, option = self.document.formats, sensitivity.option if sensitivity else None
        items = [self._item(advice) for advice in verdict.advice(appraisal, formats)]
        if appraisal.also_worth_doing:
            names = tuple(each.name for each in appraisal.advised)
            text = f"{len(names)} scenarios repay on different workloads, so they add up."
            offer = Item(
                text,
                False,
                "Combine",
                f"Combine {quoted(list(names))}",
                partial(self._combine, names),
            )
            items.insert(len(items) - len(appraisal.also_worth_doing), offer)
        if not appraisal.losing:
            items.append(Item("No cache loses money Today."))
        notes = [*cautions(appraisal, option, formats), *workload_caveats(appraisal)]
        if sensitivity and option:
            if not appraisal.advises(option):
                why = verdict.why_passed_over(appraisal, option, formats)
                if not option.gains:
                    why = "It changes nothing that is counted. Make its change on Explore."
                elif option.work is None:
                    why += " Type its one-off cost to weigh it."
                items.insert(0, Item(f"“{option.name}” is not recommended. {why}"))
            items.append(Item(verdict.invoice_payback_sentence(option, formats)))
            items.append(Item(plain(uncertainty.range_words(sensitivity, formats))))
            notes += uncertainty.outside_ranges(sensitivity, formats)
        items.insert(0, Item(" ".join(filter(None, verdict.decision_sentences(appraisal.plan)))))
        items = [item for item in (*items, *(Item(note, True) for note in notes)) if item.text]
        for line, item in zip(self._rows.show_count(len(items)), items, strict=True):
            line.show_item(item)
        self._all_off.setVisible(len(appraisal.losing) > 1)
