"""What a log would have cost under each lifetime, from its real timestamps."""

import math

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.chains import LOGGED, Chains
from cacheworth.logs.ledger.columns import Column, Mask, share
from cacheworth.logs.ledger.figures import Replay, Replayed
from cacheworth.logs.ledger.prefixes import estimate_prefixes
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.scenario import by_workload
from cacheworth.logs.ledger.summary import totals_of
from cacheworth.logs.ledger.tariffs import Tariff
from cacheworth.model.contract import Lifetime


def _offer(tariff: Tariff, name: str) -> Lifetime | None:
    """A lifetime that can be replayed. A log does not show what storing its entries would cost."""
    for one in tariff.contract.lifetimes if tariff.contract else ():
        if one.name == name and name in tariff.rates.write and one.minutes:
            return None if one.storage_price_per_hour else one
    return None


def _seconds(lifetime: Lifetime | None) -> float:
    return lifetime.minutes * 60 if lifetime and lifetime.minutes else math.nan


class _Replayer:
    def __init__(self, priced: Priced, chains: Chains, rows: Mask) -> None:
        log, self._priced, self._chains, self._rows = priced.log, priced, chains, rows
        self._gap = log.time - chains.previous(log.time, math.nan)
        # A conversation that begins with a hit owes it to another, which cannot be more recent
        # than the model's last request.
        borrowed = np.isnan(self._gap) & (log.read > 0) & (log.conversation >= 0) & rows
        self.shares_a_prefix, self._least_gap = bool(borrowed.any()), self._gap
        if self.shares_a_prefix:
            before = Chains(priced, by_conversation=False).previous(log.time, math.nan)
            self._least_gap = np.where(borrowed, log.time - before, self._gap)
        table = np.array([[_seconds(t.lifetime(name)) for name in LOGGED] for t in priced.tariffs])
        self._logged = table[priced.by_tariff.codes, chains.lifetime]
        # What the request before left in the cache, as far as it is this one's prefix too.
        left = chains.previous(log.read + priced.written)
        prefixes = estimate_prefixes(priced, chains, by_workload(priced, chains)[0])
        missed = np.clip(np.minimum(left, prefixes.tokens) - log.read, 0, priced.written)
        expired = (self._gap > self._logged) & (priced.input >= chains.previous(priced.input))
        self._recoverable = np.where(expired, missed, 0)

    def under(self, name: str) -> tuple[Replayed, Mask]:
        """The result, and the rows that the lifetime could be applied to."""
        priced, log = self._priced, self._priced.log
        seconds = priced.rate(lambda one: _seconds(_offer(one, name)))
        rows = self._rows & (seconds > 0) & ~np.isnan(self._logged)
        changes = rows & (seconds != self._logged)
        fixed = priced.rate(
            lambda t: (one := _offer(t, name)) is not None and one.read_renews is False
        )
        gained = np.where(changes & (self._gap <= seconds), self._recoverable, 0)
        # A hit that outlived a shorter lifetime was kept warm by others, and still would be.
        lost = changes & (self._least_gap > seconds) & (seconds < self._logged)
        if fixed.any():
            cold = log.read + gained == 0
            lost |= changes & (fixed > 0) & self._past_fixed_expiry(seconds, cold)
        read = np.where(lost, 0, log.read + gained)
        writes = {
            logged: (np.where(rows, 0, tokens), rate)
            for logged, (tokens, rate) in priced.logged_writes().items()
        }
        rate = priced.rate(lambda one: one.rates.write.get(name, math.nan))
        writes["replayed"] = np.where(rows, priced.written + log.read - read, 0), rate
        cost = priced.total(priced.bill_for(log.ordinary, writes, read).total)
        hit_rate = share(priced.total(read), priced.total(priced.input))
        return Replayed(cost, hit_rate, bool((changes & (seconds > self._logged)).any())), rows

    def _past_fixed_expiry(self, seconds: Column, cold: Mask) -> Mask:
        """Where reads do not renew an entry: the first request after each one runs out."""
        chains, order = self._chains, self._chains.order
        starts = chains.opens | cold[order]
        life, run = seconds[order], np.cumsum(starts)
        # One rising clock for all chains, so that they can be stepped through together.
        clock = np.cumsum(np.where(starts, 0, np.nan_to_num(self._gap[order])))
        expired = np.zeros(len(order), np.bool_)
        writers = np.flatnonzero(starts)
        while len(writers):
            following = np.searchsorted(clock, clock[writers] + life[writers], side="right")
            inside = (following < len(order)) & (life[writers] > 0)
            writers, following = writers[inside], following[inside]
            writers = following[run[following] == run[writers]]
            expired[writers] = True
        return chains.unsorted(expired)


def replay(priced: Priced, chains: Chains) -> Replay:
    log = priced.log
    if log.aggregate.all():
        raise InputError("Totals cannot be replayed: it takes one record for each request")
    rows = ~log.aggregate & ~np.isnan(log.time)
    if not rows.any():
        raise InputError("This log cannot be replayed: its requests have no times")
    rows &= priced.covered
    if not rows.any():
        raise InputError("This log cannot be replayed: no timed request is complete and priced")
    if not priced.covered.all() and totals_of(priced).saved_between:
        raise InputError("This log cannot be replayed: the cost of its writes is not known")
    # With no write counter, a log does not show what another lifetime would charge for.
    counted = np.array([one.counts_writes for one in log.services])[log.service]
    rows &= counted | priced.by_model.spread(priced.by_model.sum(priced.written) > 0)
    offered = {
        name: _seconds(_offer(priced.tariffs[code], name))
        for code in np.flatnonzero(priced.by_tariff.sum(rows))
        for name in priced.tariffs[code].rates.write
        if _offer(priced.tariffs[code], name)
    }
    if not offered:
        raise InputError("There is nothing to replay: these models offer no lifetime to choose")
    replayer, lifetimes, always = _Replayer(priced, chains, rows), {}, priced.covered.copy()
    for name in sorted(offered, key=offered.__getitem__):
        lifetimes[name], applied = replayer.under(name)
        always &= applied
    bill = priced.bill
    return Replay(
        priced.pricing.currency,
        Replayed(
            priced.total(bill.total), share(priced.total(log.read), priced.total(priced.input))
        ),
        priced.total(priced.uncached_input + bill.output + bill.other),
        lifetimes,
        by_conversation=bool((log.conversation[rows] >= 0).any()),
        shares_a_prefix=replayer.shares_a_prefix and not chains.opens.all(),
        unchanged_records=int((priced.covered & ~always).sum()),
    )
