"""What the records that cannot be priced may have saved or lost.

Where writes are uncounted or unpriced, it is the misses that drop out of the bills, and the hits
that remain would flatter the cache.
"""

import math

import numpy as np

from cacheworth.logs.ledger.columns import Column
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.read.log import Unknown


def saving_bounds(priced: Priced) -> tuple[Column, Column] | None:
    """The least and the most saved by each left-out row that may have written; 0 for others.

    The least is minus infinity where nothing bounds it. None if there is no such row.
    """
    log = priced.log
    if priced.covered.all():
        return None
    uncounted = log.unknown & int(Unknown.WRITE) != 0
    rows = ~priced.covered & (uncounted | (priced.written > 0))
    rows &= log.unknown & int(Unknown.READ) == 0
    rows &= ~priced.unknown_rate(lambda one: one.rates.ordinary)
    if not rows.any():
        return None
    ordinary = priced.rate(lambda one: one.rates.ordinary)
    dearest = priced.rate(lambda one: max(one.rates.write.values(), default=math.nan))
    unbounded = np.where(log.unsplit > 0, dearest < ordinary, uncounted)
    for tokens, rate in priced.logged_writes().values():
        unbounded |= (tokens > 0) & (rate < ordinary)

    def saved(unsplit_rate: Column) -> Column:
        writes = priced.logged_writes() | {"unsplit": (log.unsplit, unsplit_rate)}
        writes = {name: (one, np.maximum(rate, ordinary)) for name, (one, rate) in writes.items()}
        bill = priced.bill_for(log.ordinary, writes, log.read)
        return np.asarray(priced.uncached_input - bill.input)

    least, most = np.where(unbounded, -np.inf, saved(dearest)), saved(ordinary)
    # A row's billed amount settles it, as far as caching can explain that amount.
    by_billed = priced.uncached_input + priced.bill.output + priced.other - priced.billed
    settled = ~np.isnan(by_billed) & (log.unknown & int(Unknown.OUTPUT) == 0)
    settled &= priced.measurable
    by_billed = np.clip(by_billed, least, most)
    least, most = (np.where(rows, np.where(settled, by_billed, one), 0) for one in (least, most))
    return least, most
