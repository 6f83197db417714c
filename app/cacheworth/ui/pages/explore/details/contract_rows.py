"""Each lifetime and long-context tier of a contract is a row of fields."""

from PySide6.QtWidgets import QBoxLayout

from cacheworth.engine.edits.workloads import PLACEHOLDER_RATES
from cacheworth.errors import InputError
from cacheworth.model.contract import Lifetime
from cacheworth.report.typed import Unit
from cacheworth.ui.controls.buttons import Choice, button
from cacheworth.ui.controls.fields import NumberField, TextField
from cacheworth.ui.controls.layout import STRETCH, row, sized
from cacheworth.ui.controls.text import Text
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.form import Form, hint

FACTORS = ("input", "read", "output")
LIFETIME_COLUMNS = {
    "Name": 100,
    "Minutes": 102,
    "Write, a million": 110,
    "A read renews it": 110,
    "Storage, a million an hour": 150,
}
TIER_COLUMNS = {
    "Times the standard price, for": 210,
    "Input, write": 110,
    "Read": 110,
    "Output": 110,
}

_RENEWALS = {"Yes": True, "No": False, "Unknown": None}


def headings(columns: dict[str, int]) -> QBoxLayout:
    return row(*(sized(hint(title), width, 16) for title, width in columns.items()), STRETCH)


class ContractForm(Form):
    """Its fields edit the named contract, which Today and every scenario share."""

    def change(self, *, fills_gap: bool = False, **changes: object) -> None:
        """Departing from a list price makes the contract negotiated; filling a gap does not."""
        new = self.contract.but(**changes)
        if new != self.contract and new.model and not fills_gap:
            new = new.but(negotiated=True)
        if new.notes == PLACEHOLDER_RATES and "input_price" in changes:
            new = new.but(notes="")
        self.put_contract(new)


class LifetimeRow(ContractForm):
    """It edits the lifetime at one place in the contract's list."""

    def __init__(self, document: Document, place: int) -> None:
        super().__init__(document)
        self._place = place
        title = f"Lifetime {place + 1}"
        self._name = TextField(f"{title} name", lambda name: self._put("name", name))
        self._renews = Choice(
            f"{title} renewal", lambda index: self._put("read_renews", [*_RENEWALS.values()][index])
        )
        fields = (
            self._name,
            self._own(f"{title} minutes", Unit.COUNT, "minutes"),
            self.field(
                f"{title} write price",
                Unit.MONEY,
                lambda: self.contract.rates().write[self._lifetime.name],
                self._put_write_price,
            ),
            self._renews,
            self._own(f"{title} storage price", Unit.MONEY, "storage_price_per_hour"),
        )
        remove = button("×", self._remove, "icon", f"Remove {title}")
        self.setLayout(
            row(*map(sized, fields, LIFETIME_COLUMNS.values(), strict=False), remove, STRETCH)
        )

    def applies(self) -> bool:
        return self._place < len(self.contract.lifetimes)

    @property
    def _lifetime(self) -> Lifetime:
        return self.contract.lifetimes[self._place]

    def _own(self, name: str, unit: Unit, attribute: str) -> NumberField:
        return self.field(
            name,
            unit,
            lambda: getattr(self._lifetime, attribute),
            lambda value: self._put(attribute, value),
        )

    def _put_write_price(self, price: float) -> None:
        if price < self.contract.input_price:
            raise InputError("Give the whole price of a write. A free write costs the input price")
        self._put("write_multiplier", round(price / self.contract.input_price, 12))

    def _put(self, attribute: str, value: object) -> None:
        old, contract = self._lifetime, self.contract
        new = old.but(**{attribute: value})
        self.change(
            lifetimes=[new if each is old else each for each in contract.lifetimes],
            lifetime=new.name if contract.lifetime == old.name else contract.lifetime,
            fills_gap=getattr(old, attribute) is None,
        )

    def _remove(self) -> None:
        old, contract = self._lifetime, self.contract
        if len(contract.lifetimes) == 1:
            raise InputError("A contract needs at least one lifetime")
        self.change(
            lifetimes=[lifetime for lifetime in contract.lifetimes if lifetime is not old],
            lifetime=None if contract.lifetime == old.name else contract.lifetime,
        )

    def refresh(self) -> None:
        super().refresh()
        if self.applies():
            self._name.show_text(self._lifetime.name)
            renewal = [*_RENEWALS.values()].index(self._lifetime.read_renews)
            self._renews.show_options(list(_RENEWALS), renewal)


class TierRow(ContractForm):
    """It edits the long-context tier at one place in the contract's list."""

    def __init__(self, document: Document, place: int) -> None:
        super().__init__(document)
        self._place = place
        title = f"Tier {place + 1}"
        threshold = self._own(f"{title} threshold", Unit.COUNT, "above_tokens")
        factors = (self._own(f"{title} {name} factor", Unit.MULTIPLIER, name) for name in FACTORS)
        remove = button("×", self._remove, "icon", f"Remove {title}")
        self.setLayout(row(sized(Text("Input over"), 92), threshold, *factors, remove, STRETCH))

    def applies(self) -> bool:
        return self._place < len(self.contract.long_context)

    def _own(self, name: str, unit: Unit, attribute: str) -> NumberField:
        def get() -> float:
            return float(getattr(self.contract.long_context[self._place], attribute))

        def put(value: float) -> None:
            tiers = list(self.contract.long_context)
            tiers[self._place] = tiers[self._place].but(**{attribute: value})
            self.change(long_context=sorted(tiers, key=lambda tier: tier.above_tokens))

        return self.field(name, unit, get, put, width=110)

    def _remove(self) -> None:
        tiers = self.contract.long_context
        self.change(long_context=tiers[: self._place] + tiers[self._place + 1 :])
