"""Holds one model's list figures, gaps included, and makes a contract of them."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cacheworth.catalogue.facts import Behaviour
from cacheworth.errors import InputError
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.contract import Contract, Factors, LongContext, Source, WriteMode, Writes

TYPED = "Typed in, not from a price list"
"""A source with this origin records a figure that the user supplied."""
NOTES_LEAD = "About these rates: "


def tidy(number: float) -> float:
    """Drops the noise that arithmetic leaves in the last digits."""
    return float(f"{number:.12g}")


class Figure(NamedTuple):
    """The user can type this number in. Prices are in dollars, whatever the plan's currency."""

    key: str
    label: str


INPUT = Figure("input_price", "Input price, USD per million tokens")
OUTPUT = Figure("output_price", "Output price, USD per million tokens")
READ = Figure("read_price", "Cache read price, USD per million tokens")
MINIMUM = Figure("minimum_prefix_tokens", "Minimum prefix, tokens")
"""It may be supplied, but a bill can be made without it."""


def write_figure(lifetime: str) -> Figure:
    return Figure(f"write_multiplier:{lifetime}", f"Write multiplier ({lifetime}), × input price")


def storage_figure(lifetime: str) -> Figure:
    label = f"Storage fee ({lifetime}), USD per million tokens an hour"
    return Figure(f"storage_price_per_hour:{lifetime}", label)


class ListedLifetime(NamedTuple):
    """This is a contract's `Lifetime` in dollars, with `None` for whatever is not known."""

    name: str
    write_multiplier: float | None
    minutes: float | None
    read_renews: bool | None
    storage_price_per_hour: float | None


@dataclass(frozen=True, slots=True)
class Listing:
    """Prices are in dollars for a million tokens. `None` is unpriced or unverified, never 0."""

    key: str
    """This is like `anthropic/claude-sonnet-5-5`, then any of `+batch`, `+us-only` and so on."""
    provider: str
    """This name is for display."""
    model: str
    variant: tuple[str, ...]
    """These words follow `+` in the key, and say how the prices differ from standard."""
    input_price: float | None
    output_price: float | None
    read_price: float | None
    lifetimes: tuple[ListedLifetime, ...]
    """There is at least one, and the first is the provider's default."""
    writes_cost_nothing: bool
    """Written tokens are not billed at all. A contract cannot say so, but a log can use it."""
    minimum_prefix_tokens: int | None
    behaviour: Behaviour = field(hash=False)
    batch: Factors | None
    long_context: tuple[LongContext, ...]
    web_search_price_per_thousand: float | None
    searches_billed_by_prompt: bool
    """A request pays for one search, however many queries it makes."""
    media_prices: Mapping[str, float] = field(hash=False)
    """The keys are audio_input, audio_read, audio_output, image_input and so on."""
    sources: tuple[Source, ...]
    caveats: tuple[str, ...]

    @property
    def name(self) -> str:
        """Names a contract that is made from this listing."""
        route = f" ({', '.join((self.provider, *self.variant))})"
        return (self.model[: max(20, MAX_NAME_CHARACTERS - len(route))] + route)[
            :MAX_NAME_CHARACTERS
        ]

    @property
    def default_writes(self) -> Writes | None:
        return self.behaviour.default_writes

    @property
    def write_modes(self) -> tuple[WriteMode, ...]:
        """Where the provider's modes are not known, none is ruled out."""
        return self.behaviour.write_modes or ("prefix", "prompt", "nothing")

    @property
    def figures(self) -> dict[Figure, float | None]:
        """Lists every figure that `contract` takes, with its listed value."""
        listed: dict[Figure, float | None] = {
            INPUT: self.input_price,
            OUTPUT: self.output_price,
            READ: self.read_price,
            MINIMUM: self.minimum_prefix_tokens,
        }
        for offered in self.lifetimes:
            listed[write_figure(offered.name)] = offered.write_multiplier
            listed[storage_figure(offered.name)] = offered.storage_price_per_hour
        return listed

    def lifetime(self, name: str | None = None) -> ListedLifetime:
        """Finds the lifetime of that name, or the default."""
        for offered in self.lifetimes:
            if name is None or offered.name == name.strip().lower():
                return offered
        names = ", ".join(offered.name for offered in self.lifetimes)
        raise InputError(f"{self.name} has no lifetime “{name}”; it offers {names}")

    def missing(self, lifetime: str | None = None) -> tuple[Figure, ...]:
        """Lists what must be asked for before a bill can be made with this lifetime."""
        name, listed = self.lifetime(lifetime).name, self.figures
        needed = INPUT, OUTPUT, READ, write_figure(name), storage_figure(name)
        return tuple(figure for figure in needed if listed[figure] is None)

    def contract(
        self,
        lifetime: str | None = None,
        figures: Mapping[str, float] | None = None,
        currency_per_usd: float = 1,
    ) -> Contract:
        """`figures` fill the gaps, by key. One that replaces a listed value makes it negotiated."""
        listed = self.figures
        typed = self._typed(figures or {})
        known = {figure: value for figure, value in (listed | typed).items() if value is not None}
        if lacking := [gap.label for gap in self.missing(lifetime) if gap not in known]:
            raise InputError(f"{self.name} has no listed figure for: {'; '.join(lacking)}")
        if not known[INPUT] > 0:
            raise InputError(f"{self.name} needs an input price above 0 for a cache to save on")
        if not 0 <= known[READ] <= known[INPUT]:
            raise InputError(
                f"The cache read price must be from 0 to the input price, {known[INPUT]:g}"
            )

        lifetimes: list[dict[str, Any]] = []
        notes = list(self.caveats)
        for offered in self.lifetimes:
            write, storage = write_figure(offered.name), storage_figure(offered.name)
            if write in known and storage in known:
                fee = tidy(known[storage] * currency_per_usd)
                filled = offered._replace(write_multiplier=known[write], storage_price_per_hour=fee)
                lifetimes.append(filled._asdict())
            else:
                gap = "storage fee" if write in known else "write price"
                notes.append(f"The {offered.name} lifetime is left out, as its {gap} is not known.")
        today = datetime.date.today()
        return Contract.checked(
            name=self.name,
            model=self.key,
            input_price=tidy(known[INPUT] * currency_per_usd),
            output_price=tidy(known[OUTPUT] * currency_per_usd),
            read_discount=round(1 - known[READ] / known[INPUT], 12),
            lifetime=self.lifetime(lifetime).name,
            lifetimes=lifetimes,
            minimum_prefix_tokens=known.get(MINIMUM),
            default_writes=self.default_writes,
            write_modes=self.write_modes,
            finds_longest_prefix=bool(self.behaviour.finds_longest_prefix),
            batch=self.batch,
            long_context=self.long_context,
            negotiated=any(listed[figure] is not None for figure in typed),
            notes=NOTES_LEAD + " ".join(notes) if notes else "",
            sources=[
                *self.sources,
                *(Source(covers=figure.label, origin=TYPED, as_of=today) for figure in typed),
            ],
        )

    def _typed(self, figures: Mapping[str, float]) -> dict[Figure, float]:
        listed = self.figures
        by_key = {figure.key: figure for figure in listed}
        if strangers := sorted(figures.keys() - by_key.keys()):
            raise InputError(f"{self.name} has no figure “{strangers[0]}”")
        return {
            figure: figures[key]
            for key, figure in by_key.items()
            if key in figures and figures[key] != listed[figure]
        }
