"""Brings a contract up to today's list."""

from cacheworth.catalogue import listing as listed
from cacheworth.catalogue.listing import NOTES_LEAD, TYPED, Figure
from cacheworth.catalogue.lookup import find
from cacheworth.model.contract import Contract, Lifetime


def _figures_of(contract: Contract, currency_per_usd: float) -> dict[Figure, float]:
    """Gives the contract's own figures, in the units in which they are typed."""
    usd = 1 / currency_per_usd
    figures = {
        listed.INPUT: contract.input_price * usd,
        listed.OUTPUT: contract.output_price * usd,
        listed.READ: contract.rates().read * usd,
    }
    if contract.minimum_prefix_tokens is not None:
        figures[listed.MINIMUM] = contract.minimum_prefix_tokens
    for lifetime in contract.lifetimes:
        figures[listed.write_figure(lifetime.name)] = lifetime.write_multiplier
        figures[listed.storage_figure(lifetime.name)] = lifetime.storage_price_per_hour * usd
    return figures


def _gaps_filled[Terms: (Contract, Lifetime)](fresh: Terms, own: Terms, *fields: str) -> Terms:
    """Terms that the list lacks keep what the user gave for them."""
    return fresh.but(
        **{field: getattr(own, field) for field in fields if getattr(fresh, field) is None}
    )


def refreshed(contract: Contract, currency_per_usd: float = 1) -> Contract | None:
    """Gives today's contract, or None if this one is negotiated or not in the catalogue.

    It keeps the name, the lifetime in use, the user's notes, and the figures that the list still
    lacks. It is an `InputError` if today's list and those figures together make no bill.
    """
    listing = find(contract.model) if contract.model and not contract.negotiated else None
    if listing is None:
        return None
    typed = {source.covers: source for source in contract.sources if source.origin == TYPED}
    own = _figures_of(contract, currency_per_usd)
    kept = {
        figure.key: own[figure]
        for figure, value in listing.figures.items()
        if value is None and figure in own and figure.label in typed
    }
    fresh = listing.contract(contract.lifetime_in_use.name, kept, currency_per_usd)
    notes = [line for line in contract.notes.splitlines() if not line.startswith(NOTES_LEAD)]
    own_lifetimes = {lifetime.name: lifetime for lifetime in contract.lifetimes}
    return _gaps_filled(fresh, contract, "minimum_prefix_tokens", "batch").but(
        name=contract.name,
        lifetimes=[
            _gaps_filled(
                lifetime, own_lifetimes.get(lifetime.name, lifetime), "minutes", "read_renews"
            )
            for lifetime in fresh.lifetimes
        ],
        notes="\n".join([fresh.notes, *notes]).strip(),
        sources=[
            typed[source.covers] if source.origin == TYPED else source for source in fresh.sources
        ],
    )
