"""Joins an entry's list prices and our terms into a listing."""

import datetime
from functools import lru_cache
from typing import NamedTuple

from cacheworth.catalogue.facts import Facts, LifetimeTerms
from cacheworth.catalogue.listing import ListedLifetime, Listing, tidy
from cacheworth.catalogue.price_list import Card, peak_hours, standard_card, tier_card
from cacheworth.catalogue.routes import Entry, entries, route_name
from cacheworth.model.contract import MAX_WRITE_MULTIPLIER, Factors, LongContext

PEAK, EXPLICIT = "peak", "explicit"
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
    """A request can depart from standard, global, off-peak service in these ways."""

    tiers: tuple[str, ...] = ()
    region: str = ""
    peak: bool = False
    explicit: bool = False

    @property
    def words(self) -> tuple[str, ...]:
        region = self.region and self.region + REGION_SUFFIX
        words = *self.tiers, region, PEAK * self.peak, EXPLICIT * self.explicit
        return tuple(filter(None, words))


def today() -> datetime.date:
    return datetime.datetime.now(datetime.UTC).date()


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
    """Tells whether some hours cost more under the price list of that day."""
    return (
        bool(peak_hours(entry.listed))
        and entry.terms(day).facts.peak_days != ()
        and standard_card(entry.listed, day, peak=True) != standard_card(entry.listed, day)
    )


def _in_tier(entry: Entry, day: datetime.date, standard: Card, tier: str, facts: Facts) -> Card:
    if entry.has_tiers and (changed := tier_card(entry.listed, day, tier)):
        return standard | changed
    # OpenRouter lists a tier as a model of its own.
    if sibling := entries(entry.route).get(f"{entry.model}:{tier}".lower()):
        return standard_card(sibling.listed, day)
    factor = (facts.tier_factors or {}).get(tier)
    return _scaled(standard, factor) if factor else {}


def _factors(card: Card, other: Card, above_tokens: int = -1) -> dict[str, float]:
    """Gives the other card's prices, for a request over that size, as multiples of this card's."""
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
            terms.name,
            _listed_multiplier(standard, terms.listed_price) or terms.write_multiplier,
            terms.minutes,
            terms.read_renews,
            facts.storage_price_per_hour if terms.charges_storage else 0,
        )
        for terms in offered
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
    low, high = (_standard(entry, day, facts, peak=busy)[_INPUT].base for busy in (False, True))
    periods = " and ".join(f"{start:%H:%M}–{end:%H:%M}" for start, end in hours)
    days = ", ".join(facts.peak_days) if facts.peak_days else "every day"
    days += ", except on public holidays" if facts.off_peak_dates else ""
    return [
        f"These are {'peak' if peak else 'off-peak'} prices. Input costs {high / low:.3g}× as much "
        f"at peak: {periods} UTC, {days}."
    ]


def _prices(
    entry: Entry, day: datetime.date, variant: Variant, facts: Facts
) -> tuple[Card, Card, Factors | None]:
    """Gives the standard prices, this variant's, and what a batch would multiply them by."""
    day = min(day, facts.prices_as_of or day)
    standard = _standard(entry, day, facts, peak=variant.peak)
    if facts.read_factor and _INPUT in standard:
        standard[_READ] = standard[_INPUT].times(facts.read_factor)
    card, batch = standard, None
    if variant.tiers:
        tier, *more = variant.tiers
        card = {} if more else _in_tier(entry, day, standard, tier, facts)
    # Factors cannot say that a batch is never cached, so there only `+batch` has batch prices.
    elif _INPUT in card and facts.caches_in_batch is not False:
        batched = _in_tier(entry, day, standard, "batch", facts)
        batch = Factors(**_factors(card, batched)) if batched else None
    # A request at batch prices has no further discount to take.
    if variant.tiers == ("batch",) or entry.model.endswith(":batch"):
        batch = Factors(input=1, read=1, output=1)
    if variant.region:
        regions = facts.region_factors or {}
        factor = regions.get(variant.region, regions.get("any"))
        card = _scaled(card, factor) if factor else {}
    return standard, card, batch


def _gaps(entry: Entry, facts: Facts) -> list[str]:
    """Words the terms that a bill can do without, and that the user should know are missing."""
    gaps = {
        "How long an entry lasts is not known.": facts.lifetimes is None,
        "Which ways of caching this provider offers is not known.": facts.write_modes is None,
        "No minimum prefix is listed; a short prefix may not be cached.": (
            facts.minimum_prefix_tokens is None
        ),
        "This model is deprecated.": entry.is_deprecated,
    }
    return [words for words, applies in gaps.items() if applies]


@lru_cache(maxsize=8192)
def assemble(entry: Entry, day: datetime.date, variant: Variant) -> Listing:
    facts, sources, ruled = entry.terms(day, explicit=variant.explicit)
    caveats = [*_peak_caveat(entry, day, facts, variant.peak), *ruled]
    standard, card, batch = _prices(entry, day, variant, facts)
    base = {name: tidy(price.base) for name, price in card.items()}
    long_context, lifetimes = _long_context(card), _lifetimes(standard, facts)
    if "batch" in variant.tiers and facts.caches_in_batch is False:
        caveats.insert(0, "A batch is never cached here.")
        # Every token of a batch is ordinary input, whatever the request asks for.
        facts = facts.but(write_modes=("nothing",), default_writes=None)
        lifetimes = (ListedLifetime("none", 1, None, None, 0),)
        base |= {_READ: base[_INPUT]} if _INPUT in base else {}
        long_context = tuple(tier.but(read=tier.input) for tier in long_context)
    if _INPUT not in base:
        service = " ".join(variant.words) + " " if variant.words else ""
        caveats.insert(0, f"No {service}price for input tokens is listed.")
    elif _READ not in base:
        caveats.insert(0, "No cache read price is listed; the model may have no cache.")
    elif base[_READ] > base[_INPUT]:
        del base[_READ]
        caveats.insert(0, "The listed cache read price is above the input price, and is not used.")
    if _READ not in base and (batch or long_context):
        caveats.append("A read price that you type follows input in batch and long context.")
    return Listing(
        key="+".join((entry.key, *variant.words)),
        provider=route_name(entry.route),
        model=entry.model,
        variant=variant.words,
        input_price=base.get(_INPUT),
        output_price=base.get(_OUTPUT),
        read_price=base.get(_READ),
        lifetimes=lifetimes,
        writes_cost_nothing=bool(facts.writes_cost_nothing),
        minimum_prefix_tokens=facts.minimum_prefix_tokens,
        behaviour=facts,
        batch=batch,
        long_context=long_context,
        web_search_price_per_thousand=base.get(
            "web_searches_kcount", facts.search_price_per_thousand
        ),
        searches_billed_by_prompt=facts.searches_billed_by == "prompt",
        media_prices={ours: base[theirs] for ours, theirs in _MEDIA.items() if theirs in base},
        sources=(entry.source, *sources),
        caveats=(*caveats, *_gaps(entry, facts)),
    )
