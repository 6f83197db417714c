"""A prompt is an ordered list of parts, and each part says who shares its text."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from cacheworth.model.base import NUMBER, Frozen, Name, Tokens, require_distinct

MAX_PARTS = 40
MAX_TURNS = 1000
MAX_BREAKPOINTS = 4
MAX_SIZE_CLASSES = 64

SharedBy = Literal["everyone", "tenant", "conversation", "request"]
SHARED_BY: tuple[SharedBy, ...] = ("everyone", "tenant", "conversation", "request")
"""These run from the widest sharing to none."""


class Part(Frozen):
    """A part is a stretch of the prompt whose text the same requests share."""

    name: Name
    tokens: Tokens
    shared_by: SharedBy
    growth_tokens: Tokens = 0
    """History grows by this much each turn, the last answer included."""
    movable: bool = True
    """The search for the best set-up may move this part."""

    @model_validator(mode="after")
    def _only_history_grows(self) -> Self:
        if self.growth_tokens and self.shared_by in ("everyone", "tenant"):
            raise ValueError(f"“{self.name}” grows each turn, so conversations cannot share it")
        return self


def _usable_parts(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    if len(parts) > MAX_PARTS:
        raise ValueError(f"a prompt has at most {MAX_PARTS} parts")
    require_distinct("part", [part.name for part in parts])
    if sum(part.tokens for part in parts) < 1:
        raise ValueError("a request needs at least one input token")
    return parts


def _usable_breakpoints(names: tuple[str, ...]) -> tuple[str, ...]:
    if len(names) > MAX_BREAKPOINTS:
        raise ValueError(f"a prompt has at most {MAX_BREAKPOINTS} breakpoints")
    require_distinct("breakpoint", list(names))
    return names


Parts = Annotated[tuple[Part, ...], AfterValidator(_usable_parts)]
Breakpoints = Annotated[tuple[Name, ...], AfterValidator(_usable_breakpoints)]
Order = Annotated[tuple[Name, ...], Field(max_length=MAX_PARTS)]
Turns = Annotated[int, Field(ge=1, le=MAX_TURNS), NUMBER]
Multiple = Annotated[float, Field(ge=0, le=1e15), NUMBER]


def simple_parts(prefix_tokens: float, rest_tokens: float) -> tuple[Part, Part]:
    """Two token counts describe a simple prompt. Its breakpoint follows the first part."""
    return (
        Part.checked(name="Prefix", tokens=prefix_tokens, shared_by="everyone"),
        Part.checked(name="Rest", tokens=rest_tokens, shared_by="request"),
    )


class SizeClass(Frozen):
    """Measured requests differ in size, and minimums and tiers apply to each of them.

    Only the proportions between classes count. They are scaled to the workload's averages.
    """

    requests: Annotated[float, Field(ge=1e-12, le=1e15), NUMBER]
    prefix_tokens: Multiple
    other_tokens: Multiple
    output_tokens: Multiple
