"""Offers every listed model as a contract, or says what it lacks, so that all can be ranked."""

import datetime
from functools import lru_cache
from typing import NamedTuple

from cacheworth.catalogue.assembly import Variant, assemble, today
from cacheworth.catalogue.listing import Listing
from cacheworth.catalogue.routes import Entry, all_entries
from cacheworth.catalogue.terms import has_explicit_cache
from cacheworth.model.contract import Contract


class Offer(NamedTuple):
    """A model has either a contract or a list of the figures that it lacks, and never both."""

    listing: Listing
    """This gives the key, the provider's name and the model's."""
    contract: Contract | None
    lacking: tuple[str, ...]
    general: bool
    """The model is not deprecated, and is not made for one task such as speech or embeddings."""
    context_tokens: int | None
    """A request and its answer must fit in this many tokens, where the list says."""


def _offer(listing: Listing, entry: Entry, currency_per_usd: float) -> Offer:
    lacking = tuple(figure.label for figure in listing.missing())
    if listing.input_price == 0:
        lacking = ("A price above zero: this variant is free",)
    contract = None if lacking else listing.contract(currency_per_usd=currency_per_usd)
    return Offer(listing, contract, lacking, entry.is_general, entry.listed.context_window)


@lru_cache(maxsize=4)
def _offers(day: datetime.date, currency_per_usd: float, batch: bool) -> tuple[Offer, ...]:
    tiers = ("batch",) if batch else ()
    return tuple(
        _offer(
            assemble(entry, day, Variant(tiers, explicit=explicit)),
            entry,
            currency_per_usd,
        )
        for entry in all_entries()
        # OpenRouter lists a model's batch price as a model of its own.
        if not entry.model.endswith(":batch")
        for explicit in (False, True)
        if not explicit or has_explicit_cache(entry.route, entry.model)
    )


def offers(currency_per_usd: float = 1, *, batch: bool = False) -> tuple[Offer, ...]:
    """Lists every model at today's prices. With `batch`, the prices and terms are batch ones."""
    return _offers(today(), currency_per_usd, batch)
