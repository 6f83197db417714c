"""The sliders and the volume are the inputs that people move, and each can have a range."""

from enum import StrEnum
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from cacheworth.errors import InputError
from cacheworth.model.base import NUMBER, Frozen, require_distinct
from cacheworth.model.contract import MAX_WRITE_MULTIPLIER


class Input(StrEnum):
    """Each value is also the name of an attribute of `ResolvedWorkload`."""

    PREFIX_SHARE = "prefix_share"
    HIT_RATE = "hit_rate"
    OUTPUT_SHARE = "output_share"
    READ_DISCOUNT = "read_discount"
    WRITE_MULTIPLIER = "write_multiplier"
    REQUESTS_PER_DAY = "requests_per_day"

    @property
    def label(self) -> str:
        return self.value.replace("_per_", " a ").replace("_", " ").capitalize()

    @property
    def field(self) -> str:
        """Names the workload's field that stores it. Shares are stored as tokens."""
        return self.value.replace("_share", "_tokens")


SLIDERS = tuple(which for which in Input if which is not Input.REQUESTS_PER_DAY)
MAX_OUTPUT_SHARE = 0.999

INPUT_LIMITS = {
    Input.PREFIX_SHARE: (0, 1, "from 0% to 100%"),
    Input.HIT_RATE: (0, 1, "from 0% to 100%"),
    Input.OUTPUT_SHARE: (0, MAX_OUTPUT_SHARE, "from 0% to 99.9%"),
    Input.READ_DISCOUNT: (0, 1, "from 0% to 100%"),
    Input.WRITE_MULTIPLIER: (1, MAX_WRITE_MULTIPLIER, "from 1× (free writes) to 100×"),
    Input.REQUESTS_PER_DAY: (1e-6, 1e12, "above 0 and at most a trillion"),
}


def require_in_limits(which: Input, value: float) -> None:
    low, high, words = INPUT_LIMITS[which]
    if not low <= value <= high:
        raise InputError(f"{which.label} must be {words}")


class Span(Frozen):
    """An uncertain figure lies between a low and a high value."""

    low: Annotated[float, NUMBER]
    high: Annotated[float, NUMBER]

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if self.low > self.high:
            raise ValueError("the low value is above the high one")
        return self


class Range(Span):
    """An input's low and high values are given in its slider's terms."""

    input: Input

    @model_validator(mode="after")
    def _is_in_limits(self) -> Self:
        require_in_limits(self.input, self.low)
        require_in_limits(self.input, self.high)
        return self


def _one_for_each_input(ranges: tuple[Range, ...]) -> tuple[Range, ...]:
    require_distinct("range", [span.input.value for span in ranges])
    return ranges


Ranges = Annotated[tuple[Range, ...], AfterValidator(_one_for_each_input)]
