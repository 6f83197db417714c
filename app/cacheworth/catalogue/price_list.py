"""Reads genai-prices: its providers, and one model's prices on a date."""

import datetime
from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from cacheworth.catalogue.rate_files import OwnModel

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

type PriceHistory = ModelInfo
"""genai-prices keeps all of a model's prices, dates and tiers in this type."""

CHECKED_ON = datetime.date(2027, 1, 2)
"""On this day the oldest genai-prices that we accept was compared with other sources."""


class Price(NamedTuple):
    """A price can step up with the size of a request."""

    base: float
    steps: tuple[tuple[int, float], ...] = ()
    """A whole request pays each price when its input is over that threshold."""

    def above(self, tokens: int) -> float:
        return next((price for start, price in reversed(self.steps) if start <= tokens), self.base)

    def times(self, factor: float) -> Price:
        return Price(self.base * factor, tuple((at, price * factor) for at, price in self.steps))


Card = dict[str, Price]
"""A card holds prices by genai-prices' names, such as `input_mtok`, and omits unknown ones."""


@cache
def providers() -> dict[str, Provider]:
    # The import takes a fifth of a second, and the bundle's Python has no lazy imports.
    from genai_prices.data import providers as listed

    return {provider.id: provider for provider in listed}


def own_history(model: OwnModel) -> PriceHistory:
    """Puts prices from `rates/` in genai-prices' own type, so that both are read one way."""
    from genai_prices import types

    names = {
        "input_mtok": "input_price",
        "cache_read_mtok": "read_price",
        "output_mtok": "output_price",
    }
    prices = {}
    for theirs, ours in names.items():
        if (base := getattr(model, ours)) is not None:
            steps = [
                types.Tier(step.tokens, Decimal(price))
                for step in model.above
                if (price := getattr(step, ours)) is not None
            ]
            prices[theirs] = types.TieredPrices(Decimal(base), steps) if steps else Decimal(base)
    return types.ModelInfo(
        model.id, types.ClauseEquals(model.id), prices=types.ModelPrice(**prices)
    )


def _card(prices: object) -> Card:
    return {
        name: Price(
            float(price.base), tuple((tier.start, float(tier.price)) for tier in price.tiers)
        )
        if hasattr(price, "tiers")
        else Price(float(price))
        for name, price in vars(prices).items()
        if price is not None
    }


def _schedule(model: ModelInfo) -> list[tuple[Any, object]]:
    if isinstance(model.prices, list):
        return [(dated.constraint, dated.prices) for dated in model.prices]
    return [(None, model.prices)]


def _start(constraint: object) -> datetime.date:
    return getattr(constraint, "start_date", datetime.date.min)


def standard_card(model: ModelInfo, day: datetime.date, *, peak: bool = False) -> Card:
    """Takes the last price whose conditions hold, as genai-prices orders them."""
    schedule = _schedule(model)
    for constraint, prices in reversed(schedule):
        if peak if hasattr(constraint, "start_time") else _start(constraint) <= day:
            return _card(prices)
    return _card(schedule[0][1]) if schedule else {}


def tier_card(model: ModelInfo, day: datetime.date, tier: str) -> Card:
    """Gives only the prices that the tier changes, and none if it is not listed on that day."""
    changed: Card = {}
    for variant in reversed(model.price_variants or ()):
        if list(variant.when.values()) == [tier] and _start(variant.constraint) <= day:
            changed |= _card(variant.prices)
    return changed


def price_dates(model: ModelInfo) -> set[datetime.date]:
    constraints = [constraint for constraint, _ in _schedule(model)]
    constraints += [variant.constraint for variant in model.price_variants or ()]
    return {_start(constraint) for constraint in constraints} - {datetime.date.min}


def peak_hours(model: ModelInfo) -> list[tuple[datetime.time, datetime.time]]:
    """Gives the start and end of each daily period at a higher price, in UTC."""
    return [
        (hours.start_time, hours.end_time)
        for hours, _ in _schedule(model)
        if hasattr(hours, "start_time")
    ]
