"""A contract says what a provider charges, and on what caching terms."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cacheworth.model.base import NUMBER, Frozen, Name, Notes, Share, Tokens, require_distinct
from cacheworth.model.buckets import Rates

MAX_WRITE_MULTIPLIER = 100

Writes = Literal["prefix", "prompt"]
WriteMode = Literal["prefix", "prompt", "nothing"]
Price = Annotated[float, Field(ge=0, le=1e9), NUMBER]
InputPrice = Annotated[float, Field(ge=1e-9, le=1e9), NUMBER]
WriteMultiplier = Annotated[float, Field(ge=1, le=MAX_WRITE_MULTIPLIER), NUMBER]
Factor = Annotated[float, Field(ge=0.001, le=1000), NUMBER]


class Lifetime(Frozen):
    """A contract offers one or more ways to keep an entry. `None` is an unknown term."""

    name: Name
    write_multiplier: WriteMultiplier
    minutes: Annotated[float, Field(ge=0.01, le=1e6), NUMBER] | None = None
    read_renews: bool | None = None
    storage_price_per_hour: Price = 0


class Factors(Frozen):
    """These multiply the standard prices. Writes follow `input`; reads need not."""

    input: Factor
    read: Factor
    output: Factor


class LongContext(Factors):
    """These factors apply to the whole of a request whose input is over the threshold."""

    above_tokens: Tokens


class Source(Frozen):
    """A source says where some of a contract's figures came from, and when they were read."""

    covers: Notes
    origin: Notes
    as_of: datetime.date


class Contract(Frozen):
    """Prices are for a million tokens, in the plan's currency."""

    name: Name
    input_price: InputPrice
    output_price: Price
    read_discount: Share
    lifetime: Name | None = None
    """A workload that names no lifetime uses this one, or else the first."""
    minimum_prefix_tokens: Tokens | None = None
    default_writes: Writes | None = None
    write_modes: tuple[WriteMode, ...] = ("prefix", "prompt", "nothing")
    """The provider lets a request choose among these, so advice offers no others."""
    finds_longest_prefix: bool = False
    """The provider finds the shared opening itself. Otherwise it reads only at breakpoints."""
    model: Annotated[str, Field(max_length=200)] | None = None
    """It was made from this entry of the catalogue."""
    negotiated: bool = False
    """Its figures were changed after listing, so a refresh leaves them alone."""
    notes: Notes = ""
    lifetimes: Annotated[tuple[Lifetime, ...], Field(min_length=1, max_length=8)]
    batch: Factors | None = None
    long_context: Annotated[tuple[LongContext, ...], Field(max_length=8)] = ()
    sources: Annotated[tuple[Source, ...], Field(max_length=20)] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = [lifetime.name for lifetime in self.lifetimes]
        require_distinct("lifetime", names)
        if self.lifetime is not None and self.lifetime not in names:
            raise ValueError(
                f"“{self.name}” has no lifetime “{self.lifetime}”; it offers {', '.join(names)}"
            )
        thresholds = [tier.above_tokens for tier in self.long_context]
        if thresholds != sorted(set(thresholds)):
            raise ValueError("long-context tiers must be in rising order of above_tokens")
        return self

    def offers(self, lifetime_name: str | None) -> bool:
        return any(lifetime.name == lifetime_name for lifetime in self.lifetimes)

    def lifetime_named(self, name: str | None) -> Lifetime:
        """Without a name, this gives the contract's default."""
        wanted = name or self.lifetime
        return next((each for each in self.lifetimes if each.name == wanted), self.lifetimes[0])

    @property
    def lifetime_in_use(self) -> Lifetime:
        return self.lifetime_named(None)

    @property
    def write_multiplier(self) -> float:
        return self.lifetime_in_use.write_multiplier

    def with_write_multiplier(self, multiplier: float) -> Self:
        used = self.lifetime_in_use
        changed = used.but(write_multiplier=multiplier)
        return self.but(lifetimes=[changed if each is used else each for each in self.lifetimes])

    def scaled(self, factor: float) -> Self:
        """Gives the same terms in another currency."""
        lifetimes = [
            each.but(storage_price_per_hour=each.storage_price_per_hour * factor)
            for each in self.lifetimes
        ]
        return self.but(
            input_price=self.input_price * factor,
            output_price=self.output_price * factor,
            lifetimes=lifetimes,
        )

    def rates(self, request_input_tokens: float = 0, *, batch: bool = False) -> Rates:
        """Gives the rates for one request of this size. Leave the size out for an aggregate."""
        ordinary, output = self.input_price, self.output_price
        read = ordinary * (1 - self.read_discount)
        reached = [tier for tier in self.long_context if request_input_tokens > tier.above_tokens]
        for factors in (reached[-1] if reached else None, self.batch if batch else None):
            if factors is not None:
                ordinary *= factors.input
                read *= factors.read
                output *= factors.output
        write = {each.name: ordinary * each.write_multiplier for each in self.lifetimes}
        return Rates(ordinary, write, read, output)
