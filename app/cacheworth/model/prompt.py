"""The three ways to describe a request's input. Each gives its prefix and size, turn by turn."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from cacheworth.model.base import Frozen, Name, Share, Tokens, require_distinct
from cacheworth.model.contract import Writes

MAX_PARTS = 40
MAX_TURNS = 1000
MIN_INPUT_TOKENS = 1


class Turns(NamedTuple):
    """Tokens for each request of a conversation, or for the one request. Neither ever falls."""

    prefix: tuple[float, ...]
    input: tuple[float, ...]

    @property
    def mean_prefix(self) -> float:
        return sum(self.prefix) / len(self.prefix)

    @property
    def mean_input(self) -> float:
        return sum(self.input) / len(self.input)

    def with_mean_prefix(self, tokens: float) -> Turns:
        """Moves every turn's prefix in step, towards nothing or towards its whole input."""
        now, whole = self.mean_prefix, self.mean_input
        if len(self.input) == 1:
            return Turns((tokens,), self.input)
        if tokens == now:
            return self
        if tokens < now:
            return Turns(tuple(prefix * tokens / now for prefix in self.prefix), self.input)
        step = (tokens - now) / (whole - now)
        moved = (was + step * (size - was) for was, size in zip(*self, strict=True))
        return Turns(tuple(moved), self.input)


def _require_input(tokens: float) -> None:
    if tokens < MIN_INPUT_TOKENS:
        raise ValueError("a request needs at least one input token")


class Counts(Frozen):
    """Plain token counts."""

    kind: Literal["counts"] = "counts"
    prefix_tokens: Tokens
    variable_tokens: Tokens
    pooled: bool = False
    """Totals or averages of real traffic, to which minimums and tiers must not be applied."""
    prefix_known: bool = True
    """False when totals did not reveal the prefix, so that no ceiling can be claimed."""

    @model_validator(mode="after")
    def _has_input(self) -> Self:
        _require_input(self.prefix_tokens + self.variable_tokens)
        return self

    def by_turn(self, writes: Writes) -> Turns:
        return Turns((self.prefix_tokens,), (self.prefix_tokens + self.variable_tokens,))


class Part(Frozen):
    name: Name
    tokens: Tokens
    stable: bool


class Order(Frozen):
    """Part names on each side of the breakpoint."""

    before: tuple[Name, ...]
    after: tuple[Name, ...]

    @property
    def sequence(self) -> list[str | None]:
        """The names in order, with `None` for the breakpoint."""
        return [*self.before, None, *self.after]

    def moved(self, item: str | None, place: int) -> Order:
        sequence = [one for one in self.sequence if one != item]
        sequence.insert(max(place, 0), item)
        split, names = sequence.index(None), tuple(filter(None, sequence))
        return Order(before=names[:split], after=names[split:])


class Layout(Frozen):
    """A request's parts in order."""

    kind: Literal["parts"] = "parts"
    breakpoint: Annotated[int, Field(ge=0)]
    """How many parts stand before the breakpoint; 0 is no breakpoint."""
    retry_rate: Share = 0
    """The hit rate that is left when no two prefixes are alike."""
    parts: Annotated[tuple[Part, ...], Field(min_length=1, max_length=MAX_PARTS)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        require_distinct("part", [part.name for part in self.parts])
        _require_input(sum(part.tokens for part in self.parts))
        if self.breakpoint > len(self.parts):
            raise ValueError(f"breakpoint {self.breakpoint} is past the {len(self.parts)} parts")
        return self

    @property
    def order(self) -> Order:
        names = tuple(part.name for part in self.parts)
        return Order(before=names[: self.breakpoint], after=names[self.breakpoint :])

    def arranged(self, order: Order) -> Layout:
        by_name = {part.name: part for part in self.parts}
        names = order.before + order.after
        if sorted(names) != sorted(by_name):
            raise ValueError(f"its order must name each part once: {', '.join(by_name)}")
        return self.but(parts=[by_name[name] for name in names], breakpoint=len(order.before))

    def prefix_parts(self, writes: Writes) -> tuple[Part, ...]:
        """With no breakpoint, an automatic mode is meant to cache the stable opening."""
        if self.breakpoint or writes == "prefix":
            return self.parts[: self.breakpoint]
        varying = (index for index, part in enumerate(self.parts) if not part.stable)
        return self.parts[: next(varying, len(self.parts))]

    def only_retries_hit(self, writes: Writes) -> bool:
        if not self.breakpoint and writes == "prompt":
            return not all(part.stable for part in self.parts)
        return not all(part.stable for part in self.prefix_parts(writes))

    def by_turn(self, writes: Writes) -> Turns:
        prefix = sum(part.tokens for part in self.prefix_parts(writes))
        return Turns((float(prefix),), (sum(part.tokens for part in self.parts),))


class Conversation(Frozen):
    """Each turn's prefix is the previous turn's prompt; the first turn's is what all share."""

    kind: Literal["conversation"] = "conversation"
    turns: Annotated[int, Field(ge=1, le=MAX_TURNS)]
    first_turn_tokens: Tokens
    growth_tokens: Tokens
    common_share: Share = 0
    """The share of the first turn that all conversations have in common."""

    @model_validator(mode="after")
    def _has_input(self) -> Self:
        _require_input(self.first_turn_tokens)
        return self

    def by_turn(self, writes: Writes) -> Turns:
        sizes = tuple(self.first_turn_tokens + n * self.growth_tokens for n in range(self.turns))
        return Turns((self.common_share * self.first_turn_tokens, *sizes[:-1]), sizes)


Prompt = Annotated[Counts | Layout | Conversation, Field(discriminator="kind")]
