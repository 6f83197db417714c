"""Who sells which model: the ids that logs and people use, resolved to catalogue entries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from cacheworth.catalogue.price_list import CHECKED_ON, providers
from cacheworth.catalogue.rate_files import Borrowed, OwnModel, dashed, rate_file, rate_paths
from cacheworth.model.contract import Source

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo

# Bedrock puts the maker, and often a region, before a model's name.
_BEDROCK_ID = re.compile(r"arn:aws[\w-]*:bedrock:|([a-z-]+\.)?(?!gpt|llama)[a-z]+\.[a-z]")
_OPENROUTER_ENDINGS = (":free", ":batch", ":thinking", ":beta", ":online", ":nitro", "-fast")
# genai-prices files all that Vertex sells under Google, whose own API has only these.
_GOOGLES_OWN = re.compile(r"gem(ini|ma)(?!.*maas)|genie")


@dataclass(frozen=True, eq=False)
class Entry:
    """A model on a route. Each is made once, so it is compared by identity."""

    route: str
    model: str
    listed: ModelInfo
    source: Source
    has_tiers: bool = True

    @property
    def key(self) -> str:
        return f"{self.route}/{self.model}"


def route_ids() -> list[str]:
    return list(dict.fromkeys([*providers(), *rate_paths()]))


def route_name(route: str) -> str:
    file = rate_file(route)
    return file.name if file else providers()[route].name


def _price_source(provider: str) -> Source:
    pages = providers()[provider].pricing_urls
    origin = f"genai-prices, after {pages[0]}" if pages else "genai-prices"
    return Source(covers="List prices", origin=origin, as_of=CHECKED_ON)


def _as_listed(model: OwnModel) -> ModelInfo:
    from genai_prices.types import ClauseEquals, ModelInfo, ModelPrice

    prices = {
        "input_mtok": model.input_price,
        "cache_read_mtok": model.read_price,
        "output_mtok": model.output_price,
    }
    known = {name: Decimal(price) for name, price in prices.items() if price is not None}
    return ModelInfo(model.id, ClauseEquals(model.id), prices=ModelPrice(**known))


def _price_lists(route: str) -> list[Borrowed]:
    own = [Borrowed(provider=route, tiers=True)] if route in providers() else []
    file = rate_file(route)
    return [*own, *(file.borrowed if file else ())]


@cache
def entries(route: str) -> dict[str, Entry]:
    """Every model that the route sells, by id."""
    found: dict[str, Entry] = {}
    for price_list in _price_lists(route):
        source = _price_source(price_list.provider)
        for listed in providers()[price_list.provider].models:
            if price_list.models.search(listed.id) and (
                route != "google" or _GOOGLES_OWN.match(listed.id)
            ):
                model = price_list.prefix + listed.id
                found.setdefault(
                    model.lower(), Entry(route, model, listed, source, price_list.tiers)
                )
    if file := rate_file(route):
        for own in file.models:
            source = file.sources[own.source].covering("List prices")
            found[own.id.lower()] = Entry(route, own.id, _as_listed(own), source)
    return found


def _plain(model: str) -> str:
    """Resellers write claude-4.5-sonnet for claude-sonnet-4-5."""
    return re.sub(r"claude-(\d(?:-\d)?)-([a-z]+)", r"claude-\2-\1", dashed(model))


@cache
def _by_plain_id(route: str) -> dict[str, Entry]:
    return {_plain(model): entry for model, entry in entries(route).items()}


def _route_called(name: str) -> str | None:
    if name in providers() or name in rate_paths():
        return name
    for route in rate_paths():
        if (file := rate_file(route)) and name in file.aliases:
            return route
    for provider in providers().values():
        if provider.provider_match and provider.provider_match.is_match(name):
            return provider.id
    return None


def _on_route(route: str, model: str) -> Entry | None:
    if route == "google" and not _GOOGLES_OWN.search(model):
        route = "vertex"
    sold = entries(route)
    # The last part of a path is the id in an ARN, in `models/…` and after a gateway's prefix.
    for spelling in dict.fromkeys((model, model.partition("/")[2], model.rpartition("/")[2])):
        if entry := sold.get(spelling) or _by_plain_id(route).get(_plain(spelling)):
            return entry
        for price_list in _price_lists(route):
            provider = providers()[price_list.provider]
            listed = provider.find_model(spelling.removeprefix(price_list.prefix))
            if listed and (entry := sold.get((price_list.prefix + listed.id).lower())):
                return entry
    return None


def _likely_routes(model: str) -> Iterator[tuple[str, str]]:
    """For an id that comes with no provider: each route to try in turn, and the id there."""
    head, slash, rest = model.partition("/")
    if slash and (route := _route_called(head)):
        if model.endswith(_OPENROUTER_ENDINGS) and rest not in entries(route):
            yield "openrouter", model
        yield route, rest
    if _BEDROCK_ID.match(model):
        yield "aws", model
    elif model.startswith(("anthropic-", "openai-")):
        yield "digitalocean", model
    elif slash and head not in ("models", "publishers", "projects", "accounts", "@cf"):
        yield "openrouter", model
    elif "claude" in model and "@" in model:
        yield "vertex", model
    else:
        for provider in providers().values():
            if provider.model_match and provider.model_match.is_match(model):
                yield provider.id, model
        # genai-prices does not claim ids such as chatgpt-4o-latest and computer-use-preview.
        yield "openai", model
    sellers = [route for route in route_ids() if model in entries(route)]
    if len(sellers) == 1:
        yield sellers[0], model


@lru_cache(maxsize=4096)
def resolve(model: str, provider: str) -> Entry | None:
    """Both in lower case. A provider that is named is never swapped for another."""
    if not provider or provider == "litellm":
        tries = (_on_route(route, spelling) for route, spelling in _likely_routes(model))
        return next(filter(None, tries), None)
    route = _route_called(provider)
    return _on_route(route, model) if route else None
