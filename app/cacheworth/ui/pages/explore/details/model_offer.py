"""Shows one model's terms and sources, asks for what it lacks, and says what it would cost."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from cacheworth.catalogue import MINIMUM, Figure, Listing
from cacheworth.catalogue.switching import on_model
from cacheworth.engine.edits.contracts import adopt_contract
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.workloads import keeping_bills
from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.inputs import source_lines
from cacheworth.report.notices import notices
from cacheworth.report.rates import terms
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.report.verdict import is_estimate, missing_input
from cacheworth.storage.kept_contracts import KeptContract, forget
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.feedback import complain
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, scrolling
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text, paragraph
from cacheworth.ui.dialogs import CANCEL, ask
from cacheworth.ui.document import Document
from cacheworth.ui.view import View

_EXCHANGE = "currency_per_usd"


class GapRow(QWidget):
    """It asks for one figure that the listing lacks."""

    def __init__(self, fill: Callable[[float], object]) -> None:
        super().__init__()
        self.label = paragraph(pixels=theme.SMALL, tone=Tone.CAUTION)
        self.field = NumberField("", Unit.NUMBER, fill, width=84)
        self.setLayout(row((self.label, 1), self.field))


class ModelOffer(View):
    """Nothing reaches the plan until the user chooses to use the model."""

    def __init__(
        self, document: Document, done: Callable[[], object], forgotten: Callable[[], object]
    ) -> None:
        super().__init__(document)
        self._done, self._forgotten = done, forgotten
        self._choice: KeptContract | Listing | None = None
        self._lifetime_index = 0
        self._typed: dict[str, float] = {}
        self._title = Text(pixels=theme.LEAD, bold=True)
        self._terms = paragraph(pixels=13)
        self._sources = paragraph(pixels=theme.SMALL, tone=Tone.MUTED)
        self._gaps = RowList(lambda place: GapRow(lambda value: self._fill(place, value)))
        self._effect = paragraph(pixels=13, tone=Tone.ACCENT)
        self._lifetime = Choice("Model lifetime", self._choose_lifetime, 110)
        self._forget = button("Forget", self._forget_choice)
        self.use_button = button("Use this model", self._use, "primary")
        details = scrolling(
            holding(column(self._terms, self._sources, STRETCH, margins=(0, 0, 4, 0)))
        )
        actions = row(self._lifetime, self._forget, STRETCH, self.use_button)
        self.setLayout(column(self._title, (details, 1), self._gaps, self._effect, actions))

    def show_choice(self, choice: KeptContract | Listing | None) -> None:
        """It starts on the lifetime that the workload has now, if the model offers it."""
        names = [each.name for each in choice.lifetimes] if isinstance(choice, Listing) else []
        in_use = self.document.evaluation.resolved.lifetime.name
        self._choice, self._lifetime_index = choice, names.index(in_use) if in_use in names else 0
        self._typed = {key: value for key, value in self._typed.items() if key == _EXCHANGE}
        self.refresh()

    def _asked(self) -> list[Figure]:
        listing, plan = self._choice, self.document.plan
        if not isinstance(listing, Listing):
            return []
        asked = list(listing.missing(listing.lifetimes[self._lifetime_index].name))
        if listing.minimum_prefix_tokens is None:
            asked.append(Figure(MINIMUM.key, f"{MINIMUM.label}, if you know it"))
        if plan.currency != "USD" and plan.currency_per_usd is None:
            asked.append(Figure(_EXCHANGE, f"{plan.currency} for one US dollar"))
        return asked

    def _fill(self, place: int, value: float) -> None:
        if value < 0:
            raise InputError("It cannot be below 0")
        self._typed[self._asked()[place].key] = value
        self.refresh()

    def _choose_lifetime(self, index: int) -> None:
        self._lifetime_index = index
        self.refresh()

    def _plan_with_choice(self) -> Plan:
        choice, plan, figures = self._choice, self.document.plan, dict(self._typed)
        exchange = figures.pop(_EXCHANGE, None)
        if isinstance(choice, Listing):
            if exchange is not None and _EXCHANGE in (figure.key for figure in self._asked()):
                plan = plan.but(currency_per_usd=exchange)
            lifetime = choice.lifetimes[self._lifetime_index].name
            contract = choice.contract(lifetime, figures, plan.rate_from_usd())
        elif choice is None:
            raise InputError("No model matches. Type its prices on the Contract tab")
        elif choice.currency != plan.currency:
            raise InputError(f"It is priced in {choice.currency} and this plan in {plan.currency}")
        else:
            contract = choice.contract
        focus = self.document.focus
        plan = (on_model if focus.scenario else adopt_contract)(plan, focus, contract)
        fields = {"lifetime": contract.lifetime_in_use.name}
        if self.document.evaluation.resolved.workload.writes not in contract.write_modes:
            fields["writes"] = contract.default_writes or contract.write_modes[0]
        return keeping_bills(self.document.plan, set_fields(plan, focus, override=False, **fields))

    def _unfilled(self) -> list[Figure]:
        return [gap for gap in self._asked() if gap.key not in (MINIMUM.key, *self._typed)]

    def _use(self) -> None:
        if unfilled := self._unfilled():
            asked = self._asked()
            field = self._gaps.show_count(len(asked))[asked.index(unfilled[0])].field
            field.setFocus()
            complain(field, "Type this figure first")
            return
        self.document.apply(self._plan_with_choice(), "Model")
        self._done()

    def _forget_choice(self) -> None:
        assert isinstance(self._choice, KeptContract)
        name = self._choice.contract.name
        text = f"“{name}” will no longer be offered. Plans that use it keep their own copy."
        if ask(self, "Forget this contract?", text, [CANCEL, "Forget"]):
            forget(name)
            self._forgotten()

    def _effect_words(self) -> str:
        try:
            cost = Evaluation.of(self._plan_with_choice(), self.document.focus).cost
        except InputError as error:
            return "Type the figures above to price it." if self._unfilled() else f"{error}."
        formats = self.document.formats
        if missing := missing_input(cost):
            return f"Its cost is unknown until you give {missing}."
        bill = ("an estimated " if is_estimate(cost) else "") + formats.a_period(cost.bill.total)
        change = formats.change(-cost.saving)
        effect = f"This workload would cost {bill}; against no cache, {change}."
        if cost.resolved.workload.sized_by_bill and self.document.focus.scenario is None:
            requests = formats.count(cost.resolved.requests_per_day)
            effect = f"Its bill stays {bill}, which is {requests} requests a day on this model."
        return " ".join([effect, *notices(cost, formats)[:2]])

    def refresh(self) -> None:
        choice, formats, asked = self._choice, self.document.formats, self._asked()
        for gap, figure in zip(self._gaps.show_count(len(asked)), asked, strict=True):
            gap.label.setText(figure.label)
            gap.field.setAccessibleName(figure.label)
            gap.field.show_value(self._typed.get(figure.key), formats)
        self._effect.setText(self._effect_words())
        self._lifetime.setVisible(isinstance(choice, Listing))
        self._forget.setVisible(isinstance(choice, KeptContract))
        if choice is None:
            self._title.show_words("")
            self._terms.clear()
            self._sources.clear()
            return
        if isinstance(choice, Listing):
            self._lifetime.show_options(
                [each.name for each in choice.lifetimes], self._lifetime_index
            )
            name, notes, found = choice.name, list(choice.caveats), terms(choice, formats)
            sources = choice.sources
        else:
            name, notes, sources = (
                choice.contract.name,
                [choice.contract.notes],
                choice.contract.sources,
            )
            found = terms(choice.contract, replace(formats, currency=choice.currency))
        self._title.show_words(name)
        self._terms.setText("\n".join(f"{label}: {words}" for label, words in found.items()))
        self._sources.setText("\n".join(filter(None, [*notes, *source_lines(sources)])))
