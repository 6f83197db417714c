"""Searches for the picker. Every model is ranked once, then filtered at each keystroke."""

import datetime
import re
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from cacheworth.catalogue.assembly import Variant, assemble, has_peak, today
from cacheworth.catalogue.listing import Listing
from cacheworth.catalogue.lookup import find
from cacheworth.catalogue.price_list import standard_card
from cacheworth.catalogue.rate_files import dashed, rate_file
from cacheworth.catalogue.routes import Entry, all_entries, route_name
from cacheworth.catalogue.terms import has_explicit_cache

_MAKERS = ("anthropic", "openai", "google", "deepseek")
_OTHER_MAKERS = ("x-ai", "mistral", "moonshotai", "zai", "minimax", "alibaba", "cohere", "meta")
_VERSION = re.compile(r"(?<!\d)(\d)(?:[.-](\d\d?)(?![\db]))?(?![\db])")


class _Row(NamedTuple):
    """The picker can offer this variant of a model."""

    entry: Entry
    variant: Variant
    text: str
    """Each of its words has a space before and after."""
    rank: tuple[object, ...]
    current: bool


def _words(text: str) -> list[str]:
    """Splits into runs of letters or of digits, so that 5.5, 5-5 and gpt5 need no care."""
    return re.findall(r"\d+|[^\W\d_]+", text.casefold())


def _row(entry: Entry, variant: Variant, day: datetime.date) -> _Row:
    card = standard_card(entry.listed, day)
    numbers = _VERSION.search(entry.model)
    major, minor = (int(numbers[1]), int(numbers[2] or 0)) if numbers else (0, 0)
    file = rate_file(entry.route)
    if entry.route in _MAKERS:
        standing = 0
    else:
        standing = 1 if entry.route in _OTHER_MAKERS else 2 if file else 3
    usable = {"input_mtok", "output_mtok", "cache_read_mtok"} <= card.keys()
    special = not entry.is_general
    recent = bool(file and file.current and file.current.search(dashed(entry.model)))
    current = recent and usable and not special and not variant.words
    unpriced = "input_mtok" not in card
    rank = unpriced, standing, bool(variant.words), special, not usable, not current, -major, -minor
    names = entry.model, *variant.words, entry.route, route_name(entry.route), entry.listed.name
    text = "|".join(f" {' '.join(_words(name))} " for name in names if name)
    return _Row(entry, variant, text, rank, current)


def _variants(entry: Entry, day: datetime.date) -> list[Variant]:
    """Makers' regional and peak prices are offered too; batch belongs to a workload."""
    variants = [Variant()]
    if entry.route in _MAKERS:
        regions = entry.terms(day).facts.region_factors or {}
        variants += [Variant(region=region) for region, factor in regions.items() if factor != 1]
        variants += [Variant(peak=True)] if has_peak(entry, day) else []
    if has_explicit_cache(entry.route, entry.model):
        variants.append(Variant(explicit=True))
    return variants


@lru_cache(maxsize=1)
def _index(day: datetime.date) -> list[_Row]:
    rows = [
        _row(entry, variant, day) for entry in all_entries() for variant in _variants(entry, day)
    ]
    return sorted(rows, key=lambda row: row.rank)


def _current(rows: list[_Row]) -> list[_Row]:
    """The makers take turns, so that the first screen has the newest of each."""
    own = ([row for row in rows if row.current and row.entry.route == maker] for maker in _MAKERS)
    return [row for turn in zip_longest(*own) for row in turn if row]


def search(query: str, limit: int | None = 60) -> list[Listing]:
    """Puts the best matches first. Each word may be the start of one, and come in any order."""
    day = today()
    rows = _index(day)
    phrases = list(dict.fromkeys(" " + " ".join(_words(word)) for word in query.split()))
    if not query.strip():
        return [assemble(row.entry, day, row.variant) for row in _current(rows)[:limit]]
    for phrase in phrases:
        rows = [row for row in rows if phrase.strip() and phrase in row.text]
    # An exact id comes first. "5" should not find "50", and "opus 5" prefers 5.x to 4.5.
    whole = f" {' '.join(_words(query))} "
    numbers = [phrase + " " for phrase in phrases if phrase[-1].isdigit()]
    rows.sort(
        key=lambda row: (
            not row.text.startswith(whole + "|") or row.rank[:2] != (False, 0),
            not all(number in row.text for number in numbers),
            bool(numbers) and whole not in row.text,
        )
    )
    listings = [assemble(row.entry, day, row.variant) for row in rows[:limit]]
    # An id from a log, such as a dated one, may share no words with its entry.
    named = find(query) if len(phrases) == 1 else None
    if named:
        listings = [named, *(other for other in listings if other.key != named.key)]
    return listings[:limit]
