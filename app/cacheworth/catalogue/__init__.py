"""Turns a model's name and a date into a contract, from list prices and our own caching terms."""

from cacheworth.catalogue.all_models import Offer, offers
from cacheworth.catalogue.listing import MINIMUM, TYPED, Figure, ListedLifetime, Listing
from cacheworth.catalogue.lookup import find, price_changes
from cacheworth.catalogue.refresh import refreshed
from cacheworth.catalogue.requests import RequestFields, request_fields
from cacheworth.catalogue.searching import search
from cacheworth.catalogue.tokenizers import TokenizerFactor, tokenizer_factor

__all__ = [
    "MINIMUM",
    "TYPED",
    "Figure",
    "ListedLifetime",
    "Listing",
    "Offer",
    "RequestFields",
    "TokenizerFactor",
    "find",
    "offers",
    "price_changes",
    "refreshed",
    "request_fields",
    "search",
    "tokenizer_factor",
]
