"""Requests in the order in which they could have met one another's cache entries."""

from functools import cached_property

import numpy as np

from cacheworth.logs.ledger.columns import Column, Index, Mask
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.read.log import LIFETIMES, NO_LIFETIME

LOGGED = (*LIFETIMES, NO_LIFETIME)


def _stably_sorted(keys: Column) -> tuple[Index, Mask]:
    """The order, and where a new key begins in it. Packing each row's number into its key is
    several times quicker than a stable sort."""
    bits = len(keys).bit_length()
    packed = keys << bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << bits) - 1)
    packed >>= bits
    return order, np.concatenate([[True], packed[1:] != packed[:-1]])


class Chains:
    """A chain is one model's requests, within one conversation where the log names one."""

    def __init__(self, priced: Priced, *, by_conversation: bool = True) -> None:
        self._priced, self._by_conversation = priced, by_conversation

    @cached_property
    def _sorted(self) -> tuple[Index, Mask]:
        priced, log = self._priced, self._priced.log
        # A tier or a peak hour changes the price, and not the cache that a request meets.
        names = {one.model: code for code, one in enumerate(priced.tariffs)}
        models = np.array([names[one.model] for one in priced.tariffs])
        chain = (log.conversation + 1) * np.int64(2 * len(models) * self._by_conversation)
        chain += priced.by_tariff.spread(2 * models)
        chain += log.aggregate | ~priced.measurable
        # Most logs are already in order of time within each chain.
        order, opens = _stably_sorted(chain)
        if (opens[1:] | (np.diff(log.time[order]) >= 0)).all():
            return order, opens
        by_time = np.argsort(log.time, kind="stable")
        order, opens = _stably_sorted(chain[by_time])
        return by_time[order], opens

    @property
    def order(self) -> Index:
        """The rows by chain, and by time within each."""
        return self._sorted[0]

    @property
    def opens(self) -> Mask:
        """Which places in `order` begin a chain."""
        return self._sorted[1]

    def unsorted(self, values: Column) -> Column:
        """Values for the places in `order`, put back in the log's own order."""
        restored = np.empty_like(values)
        restored[self.order] = values
        return restored

    def previous(self, column: Column, missing: float = 0) -> Column:
        """The value of the request before, in each row's chain."""
        shifted = np.roll(column[self.order], 1)
        shifted[self.opens] = missing
        return self.unsorted(shifted)

    @cached_property
    def lifetime(self) -> Column:
        """Each row's index into `LOGGED`: what it mostly wrote, or else what its chain last did."""
        priced, models = self._priced, self._priced.by_model
        names = list(priced.writes) or [NO_LIFETIME]
        codes = np.array([LOGGED.index(name) for name in names], np.int8)
        if len(names) == 1:
            return np.broadcast_to(codes[0], len(priced.log))
        written = np.array([models.sum(tokens) for tokens in priced.writes.values()])
        usual = np.where(written.any(axis=0), codes[written.argmax(axis=0)], len(LIFETIMES))
        own = models.spread(usual.astype(np.int8)).copy()
        if (np.count_nonzero(written, axis=0) <= 1).all():
            return own
        most: Column = np.zeros(len(own), np.int64)
        for code, tokens in zip(codes, priced.writes.values(), strict=True):
            own[tokens > most] = code
            most = np.maximum(most, tokens)
        places = np.arange(len(own))
        places[~((most > 0)[self.order] | self.opens)] = 0
        return self.unsorted(own[self.order][np.maximum.accumulate(places)])
