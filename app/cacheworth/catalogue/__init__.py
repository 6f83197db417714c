"""From a model's name and a date to a contract: list prices, with our own caching terms."""

from cacheworth.catalogue.listing import MINIMUM, TYPED, Figure, ListedLifetime, Listing
from cacheworth.catalogue.lookup import find, price_changes
from cacheworth.catalogue.refresh import refreshed
from cacheworth.catalogue.searching import search

__all__ = [
    "MINIMUM",
    "TYPED",
    "Figure",
    "ListedLifetime",
    "Listing",
    "find",
    "price_changes",
    "refreshed",
    "search",
]
