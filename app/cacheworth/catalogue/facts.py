"""A rule in `rates/` can state these facts about a model. `None` always means unknown."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from cacheworth.model.base import Frozen, Name
from cacheworth.model.contract import Factor, Price, WriteMode, WriteMultiplier, Writes

Weekday = Literal["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


class LifetimeTerms(Frozen):
    """A provider offers this way of keeping an entry."""

    name: Name
    listed_price: Literal["cache_write_mtok", "cache_write_1h_mtok"] | None = None
    """This write price in genai-prices replaces `write_multiplier` wherever it is listed."""
    write_multiplier: WriteMultiplier | None = None
    minutes: Annotated[float, Field(gt=0)] | None = None
    read_renews: bool | None = None
    charges_storage: bool = False


class Behaviour(Frozen):
    """These facts say how a cache is driven. A reseller of the same API can borrow them whole.

    Each field's title names the fact in a contract's list of sources.
    """

    default_writes: Writes | None = Field(None, title="what is written")
    write_modes: tuple[WriteMode, ...] | None = Field(None, title="what is written", min_length=1)
    finds_longest_prefix: bool | None = Field(None, title="what is written")
    to_mark_breakpoint: str | None = Field(None, title="request fields")
    to_cache_automatically: str | None = Field(None, title="request fields")
    to_switch_off: str | None = Field(None, title="request fields")
    to_choose_lifetime: dict[str, str] | None = Field(None, title="request fields")
    to_keep_alive: str | None = Field(None, title="request fields")


class Facts(Behaviour):
    """This is all that is known of one model on one route, beyond its list prices."""

    lifetimes: tuple[LifetimeTerms, ...] | None = Field(
        None, title="lifetimes and writes", min_length=1
    )
    writes_cost_nothing: bool | None = Field(None, title="write price")
    """Written tokens are not billed at all, not even as ordinary input."""
    read_factor: Factor | None = Field(None, title="read price")
    """This multiple of the input price replaces the listed read price."""
    minimum_prefix_tokens: int | None = Field(None, title="minimum prefix", ge=0)
    storage_price_per_hour: Price | None = Field(None, title="storage fee")
    tier_factors: dict[str, Factor] | None = Field(None, title="tiers")
    """These apply to models and dates for which the price list lacks the tier."""
    standard_tiers: tuple[str, ...] | None = Field(None, title="tiers")
    """The route reports these tiers but bills them at the standard price."""
    caches_in_batch: bool | None = Field(None, title="batch")
    region_factors: dict[str, Factor] | None = Field(None, title="regional prices")
    """The key is where inference is pinned, and `any` stands for every region."""
    peak_days: tuple[Weekday, ...] | None = Field(None, title="peak days")
    """The listed peak hours apply only on these days."""
    off_peak_dates: tuple[datetime.date, ...] | None = Field(None, title="holidays")
    peak_factor: Factor | None = Field(None, title="peak prices")
    """The listed peak price has no history, so this multiple of the off-peak one replaces it."""
    search_price_per_thousand: Price | None = Field(None, title="web searches")
    """This applies where the price list has none."""
    searches_billed_by: Literal["query", "prompt"] | None = Field(None, title="web searches")
    prices_as_of: datetime.date | None = Field(None, title="price history")
    """Later changes in a borrowed price list do not reach this route."""
