"""Joins an entry's list prices and our terms into a listing."""

import datetime
from functools import lru_cache
from typing import NamedTuple

from cacheworth.catalogue.listing import ListedLifetime, Listing, tidy
from cacheworth.catalogue.price_list import Card, peak_hours, standard_card, tier_card
from cacheworth.catalogue.rate_files import Facts, LifetimeTerms, Terms, rate_file
from cacheworth.catalogue.routes import Entry, entries, route_name
from cacheworth.model.contract import MAX_WRITE_MULTIPLIER, Factors, LongContext

PEAK = "peak"
REGION_SUFFIX = "-only"
_INPUT, _READ, _OUTPUT = "input_mtok", "cache_read_mtok", "output_mtok"
_MEDIA = {
    "audio_input": "input_audio_mtok",
    "audio_read": "cache_audio_read_mtok",
    "audio_output": "output_audio_mtok",
    "image_input": "input_image_mtok",
    "image_read": "cache_image_read_mtok",
    "image_output": "output_image_mtok",
}


class Variant(NamedTuple):
    """How a request departs from standard, global, off-peak service."""

    tiers: tuple[str, ...] = ()
    region: str = ""
    peak: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        region = self.region and self.region + REGION_SUFFIX
        return tuple(filter(None, (*self.tiers, region, PEAK if self.peak else "")))


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


def terms_of(entry: Entry, day: datetime.date) -> Terms:
    file = rate_file(entry.route)
    return file.terms(entry.model, day) if file else Terms(Facts(), (), ())


def _scaled(card: Card, factor: float) -> Card:
    """Factors apply to tokens, not to searches."""
    return {
        name: price.times(factor) if name.endswith("_mtok") else price
        for name, price in card.items()
    }


def _standard(entry: Entry, day: datetime.date, facts: Facts, *, peak: bool) -> Card:
    if peak and facts.peak_factor:
        return _scaled(standard_card(entry.listed, day), facts.peak_factor)
    return standard_card(entry.listed, day, peak=peak)


def has_peak(entry: Entry, day: datetime.date) -> bool:
    """Whether some hours cost more under the price list of that day."""
    return (
        bool(peak_hours(entry.listed))
        and terms_of(entry, day).facts.peak_days != ()
        and standard_card(entry.listed, day, peak=True) != standard_card(entry.listed, day)
    )


def _in_tier(entry: Entry, day: datetime.date, standard: Card, tier: str, facts: Facts) -> Card:
    if entry.has_tiers and (changed := tier_card(entry.listed, day, tier)):
        return standard | changed
    # OpenRouter lists a tier as a model of its own.
    if sibling := entries(entry.route).get(f"{entry.model}:{tier}".lower()):
        return standard_card(sibling.listed, day)
    if tier == "batch" and facts.batch_factor:
        return _scaled(standard, facts.batch_factor)
    return {}


def _factors(card: Card, other: Card, above_tokens: int = -1) -> dict[str, float]:
    """The other card's prices, for a request over that size, as multiples of this card's."""
    ratios = {
        name: tidy(other[name].above(above_tokens) / card[name].base)
        for name in (_INPUT, _READ, _OUTPUT)
        if name in card and name in other and card[name].base and other[name].base
    }
    ordinary = ratios.get(_INPUT, 1)
    return {
        "input": ordinary,
        "read": ratios.get(_READ, ordinary),
        "output": ratios.get(_OUTPUT, ordinary),
    }


def _long_context(card: Card) -> tuple[LongContext, ...]:
    prices = [card[name] for name in (_INPUT, _READ, _OUTPUT) if name in card]
    starts = sorted({start for price in prices for start, _ in price.steps})
    return tuple(LongContext(above_tokens=at, **_factors(card, card, at)) for at in starts)


def _lifetimes(standard: Card, facts: Facts) -> tuple[ListedLifetime, ...]:
    offered = facts.lifetimes or [LifetimeTerms(name="default", listed_price="cache_write_mtok")]
    if not facts.lifetimes and "cache_write_1h_mtok" in standard:
        hour = LifetimeTerms(name="1h", minutes=60, listed_price="cache_write_1h_mtok")
        offered = [*offered, hour]
    return tuple(
        ListedLifetime(
            one.name,
            _listed_multiplier(standard, one.listed_price) or one.write_multiplier,
            one.minutes,
            one.read_renews,
            facts.storage_price_per_hour if one.charges_storage else 0,
        )
        for one in offered
    )


def _listed_multiplier(card: Card, write_price: str | None) -> float | None:
    if write_price not in card or _INPUT not in card or not card[_INPUT].base:
        return None
    multiplier = tidy(card[write_price].base / card[_INPUT].base)
    # A write listed below ordinary input is a storage fee under another name.
    return multiplier if 1 <= multiplier <= MAX_WRITE_MULTIPLIER else None


def _peak_caveat(entry: Entry, day: datetime.date, facts: Facts, peak: bool) -> list[str]:
    if not has_peak(entry, day):
        return []
    hours = peak_hours(entry.listed)
    low, high = (_standard(entry, day, facts, peak=one)[_INPUT].base for one in (False, True))
    periods = " and ".join(f"{start:%H:%M}–{end:%H:%M}" for start, end in hours)
    days = ", ".join(facts.peak_days) if facts.peak_days else "every day"
    return [
        f"These are {'peak' if peak else 'off-peak'} prices. Input costs {high / low:.3g}× as much "
        f"at peak: {periods} UTC, {days}."
    ]


@lru_cache(maxsize=8192)
def assemble(entry: Entry, day: datetime.date, variant: Variant) -> Listing:
    facts, sources, ruled = terms_of(entry, day)
    caveats = [*_peak_caveat(entry, day, facts, variant.peak), *ruled]
    day = min(day, facts.prices_as_of or day)
    card = standard = _standard(entry, day, facts, peak=variant.peak)
    batch = None
    if variant.tiers:
        tier, *more = variant.tiers
        card = {} if more else _in_tier(entry, day, standard, tier, facts)
    elif _INPUT in card and (batched := _in_tier(entry, day, standard, "batch", facts)):
        batch = Factors(**_factors(card, batched))
    # A request at batch prices has no further discount to take.
    if variant.tiers == ("batch",) or entry.model.endswith(":batch"):
        batch = Factors(input=1, read=1, output=1)
    if variant.region:
        regions = facts.region_factors or {}
        factor = regions.get(variant.region, regions.get("any"))
        card = _scaled(card, factor) if factor else {}

    base = {name: tidy(price.base) for name, price in card.items()}
    if _INPUT not in base:
        service = " ".join(variant.words) + " " if variant.words else ""
        caveats.insert(0, f"No {service}price for input tokens is listed.")
    elif _READ not in base:
        caveats.insert(0, "No cache read price is listed; the model may have no cache.")
    elif base[_READ] > base[_INPUT]:
        del base[_READ]
        caveats.insert(0, "The listed cache read price is above the input price, and is not used.")
    if _READ not in base and (batch or _long_context(card)):
        caveats.append("A read price that you type follows input in batch and long context.")
    if facts.lifetimes is None:
        caveats.append("How long an entry lasts is not known.")
    if facts.minimum_prefix_tokens is None:
        caveats.append("No minimum prefix is listed; a short prefix may not be cached.")
    if entry.listed.deprecated:
        caveats.append("The provider has deprecated this model.")
    return Listing(
        key="+".join((entry.key, *variant.words)),
        provider=route_name(entry.route),
        model=entry.model,
        variant=variant.words,
        input_price=base.get(_INPUT),
        output_price=base.get(_OUTPUT),
        read_price=base.get(_READ),
        lifetimes=_lifetimes(standard, facts),
        minimum_prefix_tokens=facts.minimum_prefix_tokens,
        default_writes=facts.default_writes,
        batch=batch,
        long_context=_long_context(card),
        web_search_price_per_thousand=base.get("web_searches_kcount"),
        media_prices={ours: base[theirs] for ours, theirs in _MEDIA.items() if theirs in base},
        sources=(entry.source, *sources),
        caveats=tuple(caveats),
    )
