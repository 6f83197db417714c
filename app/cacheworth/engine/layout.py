"""A prompt's layout decides, turn by turn, what is cached and who can read it."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from cacheworth.model.prompt import SHARED_BY, Part
from cacheworth.model.workload import SetUp

# A share times the input may fall a hair short of the whole number that it stands for.
ROUNDING_TOKENS = 1e-6
EVERYONE, TENANT, CONVERSATION, REQUEST = range(len(SHARED_BY))


class TurnSizes(NamedTuple):
    """Each field holds tokens for every turn, and never falls from one turn to the next."""

    prefix: tuple[float, ...]
    cached: tuple[float, ...]
    """A request reads or writes this much, if it reaches the minimum."""
    input: tuple[float, ...]

    @property
    def mean_prefix(self) -> float:
        return sum(self.prefix) / len(self.prefix)

    @property
    def mean_input(self) -> float:
        return sum(self.input) / len(self.input)

    def with_mean_prefix(self, tokens: float, *, whole_prompt: bool) -> TurnSizes:
        """Moves every turn's prefix in step, towards nothing or towards its whole input."""
        now, whole = self.mean_prefix, self.mean_input
        tokens = min(tokens, whole)
        if len(self.input) == 1:
            return TurnSizes((tokens,), self.input if whole_prompt else (tokens,), self.input)
        if tokens == now:
            return self

        def moved(sizes: tuple[float, ...]) -> tuple[float, ...]:
            if tokens < now:
                factor = tokens / now
                return tuple([size * factor for size in sizes])
            step = (tokens - now) / (whole - now)
            return tuple([a + step * (b - a) for a, b in zip(sizes, self.input, strict=True)])

        cached = self.input if whole_prompt else moved(self.cached)
        return TurnSizes(moved(self.prefix), cached, self.input)


class Layout(NamedTuple):
    """An entry is read only if all the text before its end is the same."""

    sizes: TurnSizes
    everyone_tokens: float
    """The longest entry that all requests share is this long."""
    tenant_tokens: float
    """The longest entry that a tenant's requests share is this long, with the above."""
    own_tokens: tuple[float, ...]
    """Each turn can read this much if its own conversation's entries are still warm."""
    cacheable_tokens: float
    """The mean prefix is this long, without the turns in which it is under the minimum."""
    entry_per_conversation: bool
    """A conversation has an entry of its own, besides any that it shares."""
    entry_per_turn: bool
    """That entry grows, so each turn writes a new one."""
    last_entry_scope: int
    """This says who shares the longest entry, which is the one that pings keep alive."""

    @property
    def readable_share(self) -> float:
        """A cache that never expires reads this share of the prefix. Retries read the rest."""
        if not self.cacheable_tokens:
            return 0.0
        return min(sum(self.own_tokens) / len(self.own_tokens) / self.cacheable_tokens, 1.0)


def scopes_of(parts: Iterable[Part], turns: int) -> list[int]:
    """Says who shares the text from the top of the prompt to the end of each part."""
    scopes, scope, moves = [], EVERYONE, False
    for part in parts:
        scope = max(scope, SHARED_BY.index(part.shared_by))
        # Growing history pushes later text along, and one turn is no conversation.
        if moves or (scope == CONVERSATION and turns == 1):
            scope = REQUEST
        moves = moves or bool(part.growth_tokens)
        scopes.append(scope)
    return scopes


@lru_cache(maxsize=4096)
def lay_out(parts_as_listed: tuple[Part, ...], turns: int, set_up: SetUp) -> Layout:
    # A carried hit rate may name parts that have since been added or removed.
    places = {name: place for place, name in enumerate(set_up.order)}
    parts = sorted(parts_as_listed, key=lambda part: places.get(part.name, len(places)))
    scopes = scopes_of(parts, turns)
    ends = list(accumulate(part.tokens for part in parts))
    growths = list(accumulate(part.growth_tokens for part in parts))
    minimum = set_up.minimum_prefix_tokens - ROUNDING_TOKENS

    def lengths(place: int | None) -> tuple[float, ...]:
        end, growth = (0.0, 0.0) if place is None else (ends[place], growths[place])
        return tuple([end + growth * turn for turn in range(turns)])

    placed = [place for place, part in enumerate(parts) if part.name in set_up.breakpoints]
    automatic = set_up.writes == "prompt"
    last = len(parts) - 1 if automatic else max(placed, default=None)
    marks = {*placed, last} - {None}
    if set_up.finds_longest_prefix and last is not None:
        marks |= set(range(last))

    def longest(scope: int) -> int | None:
        shared = (place for place in marks if place is not None and scopes[place] <= scope)
        return max(shared, default=None)

    def entry_tokens(scope: int) -> float:
        tokens = 0.0 if (place := longest(scope)) is None else ends[place]
        return tokens if tokens >= minimum else 0.0

    cached, everyone, tenant = lengths(last), entry_tokens(EVERYONE), entry_tokens(TENANT)
    own_place = longest(CONVERSATION)
    own = [tenant, *(size if size >= minimum else tenant for size in lengths(own_place)[:-1])]

    meant = max(placed) if placed else last
    if meant is not None and (turns > 1 or not placed):
        widely_shared = ("everyone", "tenant")
        shared_places = (n for n in range(meant + 1) if parts[n].shared_by in widely_shared)
        meant = max(shared_places, default=None)
    prefix = (max(0.0 if meant is None else ends[meant], tenant), *cached[:-1])
    has_own = own_place is not None and scopes[own_place] == CONVERSATION
    return Layout(
        sizes=TurnSizes(prefix, cached, lengths(len(parts) - 1)),
        everyone_tokens=everyone,
        tenant_tokens=tenant,
        own_tokens=tuple(own),
        cacheable_tokens=sum(size for size in prefix if size >= minimum) / turns,
        entry_per_conversation=has_own,
        entry_per_turn=has_own and bool(growths[own_place or 0]),
        last_entry_scope=REQUEST if last is None else scopes[last],
    )
