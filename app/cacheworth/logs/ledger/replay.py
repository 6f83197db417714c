"""Prices a log again under another lifetime or with a fix, keeping its real times."""

import math
from typing import NamedTuple

import numpy as np

from cacheworth.logs.ledger.causes import MENDS, Cause, Fix
from cacheworth.logs.ledger.columns import Amounts, Column, Mask
from cacheworth.logs.ledger.layers import NO_CAUSE, Layer
from cacheworth.logs.ledger.links import Links
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.requests import SLACK_TOKENS, seconds_of
from cacheworth.logs.ledger.sorting import NONE
from cacheworth.logs.ledger.tariffs import Tariff
from cacheworth.logs.read.log import NO_LIFETIME
from cacheworth.model.buckets import MILLION


class ReplayedRows(NamedTuple):
    """Holds what each row of the log would have been. A cost means something only if priced."""

    ordinary: Column
    written: Column
    read: Column
    cost: Amounts


def offered_seconds(tariff: Tariff) -> dict[str, float]:
    """Lists the lifetimes that can be replayed. A log cannot show what storage would cost."""
    return {
        lifetime.name: seconds_of(lifetime)
        for lifetime in (tariff.contract.lifetimes if tariff.contract else ())
        if lifetime.minutes and lifetime.name in tariff.rates.write
        if not lifetime.storage_price_per_hour
    }


def write_rates(priced: Priced) -> Amounts:
    """Gives what each row paid for a million written tokens, or would have paid by default."""
    rates = np.array(priced.rate(lambda tariff: tariff.write_rate(NO_LIFETIME)), np.float64)
    return np.divide(priced.bill.write * MILLION, priced.written, rates, where=priced.written > 0)


def replayable(links: Links) -> Mask:
    """Marks the requests that have a time, a bill and a read price."""
    priced = links.priced
    priceable = priced.covered & ~priced.unknown_rate(lambda tariff: tariff.rates.read)
    return links.requests.take(priceable) & ~np.isnan(links.requests.time)


def can_choose(links: Links, lifetime: str) -> Mask:
    """Marks the requests that could have had this lifetime.

    Where writes are not counted, the log does not show what another lifetime would charge for.
    """
    requests = links.requests
    offered = requests.per_tariff(lambda tariff: lifetime in offered_seconds(tariff))
    chosen: Mask = offered & replayable(links) & (links.uncached | ~requests.hides_writes)
    return chosen


class _Terms(NamedTuple):
    """Holds the lifetime of each request in a replay."""

    seconds: Amounts
    renews: Mask
    write_rate: Amounts
    chosen: Mask
    """Marks the requests whose lifetime the replay sets."""


def replay(
    links: Links, lifetime: str | None = None, fix: Fix | None = None, *, guesses: bool = True
) -> ReplayedRows:
    """Replays the log. With neither a lifetime nor a fix, it gives the log's own bill.

    With a fix, `lifetime` is that of the caches which the fix switches on. Without `guesses`,
    a guessed link changes nothing.
    """
    requests, priced, log = links.requests, links.priced, links.priced.log
    if fix is Fix.SWITCH_OFF:
        nothing = np.zeros(len(log), np.int64)
        cost = priced.uncached_input + priced.bill.output + priced.bill.other
        return ReplayedRows(priced.input, nothing, nothing, cost)
    mended = MENDS[fix] if fix and fix is not Fix.LIFETIME else NO_CAUSE
    active = replayable(links)
    switched_on = active & (links.uncached_cause == mended) & (mended != NO_CAUSE)
    terms = _terms(links, lifetime, switched_on if mended else ~links.uncached)
    active = active & (switched_on | ~links.uncached)

    read = _reads(links, terms, active, mended, guesses=guesses)
    cached, size = (
        np.where(requests.hides_writes, 0, requests.read + requests.written),
        requests.input,
    )
    if switched_on.any():
        cached, read, size = _switch_on(
            links, switched_on, cached, read, pads=fix is Fix.LENGTHEN_PREFIX
        )
    written = np.maximum(cached - read, 0)
    changed = (read != requests.read) | switched_on | terms.chosen
    changed = requests.in_log_order(changed, False)
    ordinary, written, read = (
        np.where(changed, requests.in_log_order(tokens, 0), logged)
        for tokens, logged in (
            (size - written - read, log.ordinary),
            (written, priced.written),
            (read, log.read),
        )
    )
    writes = {"replayed": (written, requests.in_log_order(terms.write_rate, 0))}
    cost = np.where(changed, priced.bill_for(ordinary, writes, read).total, priced.bill.total)
    return ReplayedRows(ordinary, written, read, cost)


def _terms(links: Links, lifetime: str | None, wanted: Mask) -> _Terms:
    requests = links.requests
    logged_rate = requests.take(write_rates(links.priced))
    if lifetime is None:
        return _Terms(requests.seconds, requests.renews, logged_rate, np.zeros_like(wanted))

    def renews(tariff: Tariff) -> bool:
        offers = tariff.contract.lifetimes if tariff.contract else ()
        return all(offer.read_renews is not False for offer in offers if offer.name == lifetime)

    chosen = wanted & can_choose(links, lifetime)
    seconds = requests.per_tariff(lambda tariff: offered_seconds(tariff).get(lifetime, math.nan))
    rate = requests.per_tariff(lambda tariff: tariff.rates.write.get(lifetime, math.nan))
    return _Terms(
        np.where(chosen, seconds, requests.seconds),
        np.where(chosen, requests.per_tariff(renews), requests.renews),
        np.where(chosen, rate, logged_rate),
        chosen,
    )


def _reads(links: Links, terms: _Terms, active: Mask, mended: int, *, guesses: bool) -> Column:
    """Gives each request the longest of its layers that it would have found warm."""
    requests = links.requests
    found = np.zeros_like(requests.read)
    # A read stands unless a layer accounts for it, since it may come from traffic outside the log.
    accounted = np.zeros(len(requests), np.bool_)
    for layer in links.layers:
        members, read = layer.members, requests.read[layer.members]
        trusted = active[members] & (guesses | ~layer.guessed)
        warm, moved = _warmth(links, layer, terms, mended)
        shortened = terms.seconds[layer.earlier] < requests.seconds[layer.earlier]
        shortened |= moved & ~terms.renews[layer.earlier]
        lapses = layer.hit & trusted & shortened & ~warm & (layer.earlier != NONE)
        curable = (layer.cause == Cause.EXPIRED) | (layer.cause == Cause.CONCURRENT)
        gains = np.where(curable, moved | links.uncached[members], False)
        gains |= (layer.cause == mended) & (mended != NO_CAUSE)
        gains |= links.uncached[members] & (layer.cause == Cause.CHANGED)
        whole = layer.hit & (read <= layer.tokens + SLACK_TOKENS)
        tokens = np.where(whole, read, np.minimum(layer.tokens, requests.input[members]))
        reads = np.where(layer.hit, ~lapses, gains & trusted & warm)
        found[members] = np.maximum(found[members], tokens * reads)
        accounted[members] |= whole & lapses
    return np.where(accounted, found, np.maximum(found, requests.read))


def _warmth(links: Links, layer: Layer, terms: _Terms, mended: int) -> tuple[Mask, Mask]:
    """Marks the members that would find their text readable, and those whose lifetime moves."""
    requests, earlier = links.requests, layer.earlier
    writers = np.where(earlier == NONE, layer.members, earlier)
    cold = layer.cold(terms.seconds[writers], terms.renews[writers])
    waits = mended == Cause.CONCURRENT
    warm = ~cold if waits else ~cold & ~layer.too_soon(requests, cold)
    return warm, terms.seconds[writers] != requests.seconds[writers]


def _switch_on(
    links: Links, chosen: Mask, cached: Column, read: Column, *, pads: bool
) -> tuple[Column, Column, Column]:
    """Gives the cached tokens, reads and prompt sizes once the chosen requests cache."""
    requests, history = links.requests, links.layers[-1]
    stored = np.minimum(links.shared_tokens, requests.input)
    # A turn of a conversation stores its whole prompt for the next one.
    for turns in (history.members, history.earlier):
        stored[turns] = requests.input[turns]
    minimum = np.nan_to_num(requests.minimum).astype(stored.dtype)
    padding = np.where(chosen & (stored > 0) & pads, np.maximum(minimum - stored, 0), 0)
    if pads:
        read = np.where(chosen & (read > 0), np.maximum(read, minimum), read)
    read = np.where(chosen & (read < minimum), 0, read)
    stored = np.where(stored + padding < minimum, 0, stored + padding)
    return np.where(chosen, stored, cached), read, requests.input + padding
