"""Tells an engineer which request fields give a caching set-up on a contract's model."""

from typing import NamedTuple

from cacheworth.catalogue.facts import Behaviour
from cacheworth.catalogue.listing import Listing
from cacheworth.catalogue.lookup import find
from cacheworth.model.contract import Contract, Source, WriteMode


class RequestFields(NamedTuple):
    """Each answer is a plain sentence from `rates/`, and is left out where none is known."""

    listing: Listing

    @property
    def _behaviour(self) -> Behaviour:
        return self.listing.behaviour

    @property
    def sources(self) -> tuple[Source, ...]:
        return tuple(
            source for source in self.listing.sources if "request fields" in source.covers.lower()
        )

    def allows(self, lifetime: str, writes: WriteMode) -> bool:
        """A stored cache is made ahead of its requests, so it cannot hold a whole prompt."""
        stored = any(
            offered.name == lifetime and offered.storage_price_per_hour != 0
            for offered in self.listing.lifetimes
        )
        return writes in self.listing.write_modes and not (stored and writes == "prompt")

    def can_ping(self, lifetime: str) -> bool:
        """A ping keeps an entry alive only if a read is known to renew a known lifetime."""
        return self._behaviour.to_keep_alive is not None and any(
            offered.name == lifetime and offered.minutes and offered.read_renews
            for offered in self.listing.lifetimes
        )

    def steps(self, lifetime: str, writes: WriteMode, *, keep_alive: bool = False) -> list[str]:
        """Lists what to set for this set-up. It is empty if the provider does not allow it."""
        if not self.allows(lifetime, writes):
            return []
        behaviour = self._behaviour
        if writes == "nothing":
            return list(filter(None, [behaviour.to_switch_off]))
        steps = [
            behaviour.to_mark_breakpoint
            if writes == "prefix"
            else behaviour.to_cache_automatically,
            (behaviour.to_choose_lifetime or {}).get(lifetime),
            behaviour.to_keep_alive if keep_alive and self.can_ping(lifetime) else None,
        ]
        return list(filter(None, steps))


def request_fields(contract: Contract) -> RequestFields | None:
    """Gives None for a contract that was typed in, or whose provider's API is not known."""
    listing = find(contract.model) if contract.model else None
    return RequestFields(listing) if listing and listing.behaviour.write_modes else None
