"""A workload paired with a contract, and the changes that belong to this pairing alone."""

from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from cacheworth.model.base import NUMBER, Count, Frozen, Name, Notes, Share
from cacheworth.model.contract import WriteMultiplier, Writes
from cacheworth.model.prompt import Order
from cacheworth.model.workload import HitRate


class Input(StrEnum):
    """The five sliders and the volume. Each value is also the name of a `Case` attribute."""

    PREFIX_SHARE = "prefix_share"
    HIT_RATE = "hit_rate"
    OUTPUT_SHARE = "output_share"
    READ_DISCOUNT = "read_discount"
    WRITE_MULTIPLIER = "write_multiplier"
    REQUESTS_PER_DAY = "requests_per_day"

    @property
    def label(self) -> str:
        return self.value.replace("_per_", " a ").replace("_", " ").capitalize()


SLIDERS = tuple(one for one in Input if one is not Input.REQUESTS_PER_DAY)


# A share of the longest prompt at the widest price ratio can pass the limit on typed tokens.
DerivedTokens = Annotated[float, Field(ge=0, le=1e60), NUMBER]


class Edits(Frozen):
    """Departures from the named workload and contract. `None` follows them."""

    prefix_tokens: DerivedTokens | None = None
    hit_rate: HitRate | None = None
    output_tokens: DerivedTokens | None = None
    requests_per_day: Count | None = None
    writes: Writes | Literal["nothing"] | None = None
    """"nothing" switches caching off."""
    order: Order | None = None
    lifetime: Name | None = None
    read_discount: Share | None = None
    write_multiplier: WriteMultiplier | None = None


CONTRACT_EDITS = ("lifetime", "read_discount", "write_multiplier")

EDIT_OF = {
    Input.PREFIX_SHARE: "prefix_tokens",
    Input.HIT_RATE: "hit_rate",
    Input.OUTPUT_SHARE: "output_tokens",
    Input.READ_DISCOUNT: "read_discount",
    Input.WRITE_MULTIPLIER: "write_multiplier",
    Input.REQUESTS_PER_DAY: "requests_per_day",
}


class Range(Frozen):
    """The low and high values of an uncertain input, in its slider's terms."""

    input: Input
    low: Annotated[float, NUMBER]
    high: Annotated[float, NUMBER]

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError("the low value is above the high one")
        return self


class Scenario(Frozen):
    name: Name
    workload: Name
    contract: Name
    notes: Notes = ""
    edits: Edits = Edits()
    ranges: Annotated[tuple[Range, ...], Field(max_length=len(Input))] = ()

    def edited(self, **edits: object) -> Self:
        return self.but(edits=self.edits.but(**edits))
