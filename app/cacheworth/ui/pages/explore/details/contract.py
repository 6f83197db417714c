"""The Contract tab edits prices and terms, and says where they came from."""

from cacheworth.engine.edits.names import free_name
from cacheworth.errors import InputError
from cacheworth.model.contract import Factors, Lifetime, LongContext
from cacheworth.report.inputs import provenance, source_lines
from cacheworth.report.text import Tone
from cacheworth.report.typed import Unit
from cacheworth.storage import kept_contracts
from cacheworth.ui import theme
from cacheworth.ui.controls.buttons import button
from cacheworth.ui.controls.fields import NumberField
from cacheworth.ui.controls.layout import STRETCH, column, holding, row, rule, scrolling, sized
from cacheworth.ui.controls.rows import RowList
from cacheworth.ui.controls.text import Text, caption, paragraph
from cacheworth.ui.dialogs import CANCEL, ask
from cacheworth.ui.document import Document
from cacheworth.ui.pages.explore.details.contract_rows import (
    FACTORS,
    LIFETIME_COLUMNS,
    TIER_COLUMNS,
    ContractForm,
    LifetimeRow,
    TierRow,
    headings,
)
from cacheworth.ui.pages.explore.details.form import titled
from cacheworth.ui.pages.explore.details.named import ContractRow
from cacheworth.ui.rates_refresh import offer_refresh

_FIRST_TIER_TOKENS = 200_000


class ContractTab(ContractForm):
    """It takes prices as a price list gives them. The sliders show them as shares."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        named = ContractRow(
            document,
            button("Keep for other plans", self._keep, "link"),
            button("Refresh list prices…", lambda: offer_refresh(self, document), "link"),
        )
        read_price = self.field(
            "Read price", Unit.MONEY, lambda: self.contract.rates().read, self._put_read_price
        )
        prices = row(
            titled(self._own("Input price", Unit.MONEY, "input_price"), "Input, a million"),
            titled(self._own("Output price", Unit.MONEY, "output_price"), "Output, a million"),
            titled(read_price, "Read, a million"),
            titled(self._minimum(), "Minimum prefix"),
            STRETCH,
            gap=14,
        )
        self._lifetimes = RowList(lambda place: LifetimeRow(document, place))
        self._tiers = RowList(lambda place: TierRow(document, place))
        batch = row(sized(Text("Batch"), 210), *map(self._batch, FACTORS), STRETCH)
        self._sources = paragraph(pixels=theme.SMALL, tone=Tone.MUTED)
        terms = column(
            prices,
            rule(),
            row(
                caption("Lifetimes"),
                button("Add a lifetime", self._add_lifetime, "link"),
                STRETCH,
                gap=14,
            ),
            column(headings(LIFETIME_COLUMNS), self._lifetimes, gap=2),
            rule(),
            row(
                caption("Price factors"),
                button("Add a long-context tier", self._add_tier, "link"),
                STRETCH,
                gap=14,
            ),
            column(headings(TIER_COLUMNS), batch, self._tiers, gap=4),
            rule(),
            self._sources,
            STRETCH,
            margins=(0, 0, 4, 0),
        )
        self.setLayout(column(named, (scrolling(holding(terms)), 1), gap=10))

    def _own(self, name: str, unit: Unit, attribute: str) -> NumberField:
        return self.field(
            name,
            unit,
            lambda: getattr(self.contract, attribute),
            lambda value: self.change(fills_gap=False, **{attribute: value}),
        )

    def _minimum(self) -> NumberField:
        def put(tokens: float | None) -> None:
            gap = self.contract.minimum_prefix_tokens is None
            self.change(minimum_prefix_tokens=tokens, fills_gap=gap)

        return self.field(
            "Minimum prefix",
            Unit.COUNT,
            lambda: self.contract.minimum_prefix_tokens,
            put,
            clear=lambda: put(None),
        )

    def _put_read_price(self, price: float) -> None:
        if not 0 <= price <= self.contract.input_price:
            raise InputError("A read price must be from 0 to the input price")
        self.change(read_discount=round(1 - price / self.contract.input_price, 12))

    def _batch(self, bucket: str) -> NumberField:
        def put(factor: float) -> None:
            # Most providers discount every bucket alike, so the first figure fills all three.
            known = self.contract.batch
            batch = known or Factors.checked(**dict.fromkeys(FACTORS, factor))
            self.change(batch=batch.but(**{bucket: factor}), fills_gap=known is None)

        return self.field(
            f"Batch {bucket} factor",
            Unit.MULTIPLIER,
            lambda: getattr(self.contract.batch, bucket, None),
            put,
            clear=lambda: self.change(batch=None),
            width=110,
        )

    def _add_lifetime(self) -> None:
        lifetimes = self.contract.lifetimes
        name = free_name("New", (lifetime.name for lifetime in lifetimes))
        added = Lifetime(name=name, write_multiplier=self.contract.write_multiplier)
        self.change(lifetimes=(*lifetimes, added))

    def _add_tier(self) -> None:
        tiers = self.contract.long_context
        start = (tiers[-1].above_tokens if tiers else 0) + _FIRST_TIER_TOKENS
        added = LongContext.checked(above_tokens=start, input=1, read=1, output=1)
        self.change(long_context=(*tiers, added))

    def _keep(self) -> None:
        name = self.contract.name
        text = f"A contract named “{name}” is already kept for other plans."
        if not kept_contracts.is_kept(name) or ask(self, "Replace it?", text, [CANCEL, "Replace"]):
            kept_contracts.keep(self.contract, self.document.plan.currency)
            self.document.announced.emit(f"Kept “{name}”. Any plan finds it under Pick a model")

    def refresh(self) -> None:
        super().refresh()
        contract = self.contract
        self._lifetimes.show_count(len(contract.lifetimes))
        self._tiers.show_count(len(contract.long_context))
        lines = [
            provenance(contract),
            *contract.notes.splitlines(),
            *source_lines(contract.sources),
        ]
        self._sources.setText("\n".join(dict.fromkeys(lines)))
