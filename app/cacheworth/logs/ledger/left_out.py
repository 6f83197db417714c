"""Bounds what the records that cannot be priced may have saved or lost.

Where writes are uncounted or unpriced, it is the misses that drop out of the bills, and the hits
that remain would flatter the cache.
"""

import math

import numpy as np

from cacheworth.logs.ledger.columns import Column, Mask
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.read.log import Unknown

NEGLIGIBLE = 0.02


def _left_out_writers(priced: Priced) -> Mask:
    unknown = priced.log.unknown
    rows = ~priced.covered & ((unknown & int(Unknown.WRITE) != 0) | (priced.written > 0))
    rows &= unknown & int(Unknown.READ) == 0
    rows &= ~priced.unknown_rate(lambda tariff: tariff.rates.ordinary)
    return np.asarray(rows)


def flattered(priced: Priced) -> Mask:
    """Marks all rows of the models that have too many such records for a fair replay."""
    if priced.covered.all():
        return ~priced.covered
    models = priced.by_model
    records = models.sum(np.ones(len(priced.log)))
    return models.spread(models.sum(_left_out_writers(priced)) > NEGLIGIBLE * records)


def saving_bounds(priced: Priced) -> tuple[Column, Column] | None:
    """Gives the least and the most saved by each left-out row that may have written.

    Other rows get 0, and the least is minus infinity where nothing bounds it. A log with no such
    row gives None.
    """
    log = priced.log
    if priced.covered.all():
        return None
    uncounted, rows = log.unknown & int(Unknown.WRITE) != 0, _left_out_writers(priced)
    if not rows.any():
        return None
    ordinary = priced.rate(lambda tariff: tariff.rates.ordinary)
    dearest = priced.rate(lambda tariff: max(tariff.rates.write.values(), default=math.nan))
    unbounded = np.where(log.unsplit > 0, dearest < ordinary, uncounted)
    for tokens, rate in priced.logged_writes().values():
        unbounded |= (tokens > 0) & (rate < ordinary)

    def saved(unsplit_rate: Column) -> Column:
        writes = priced.logged_writes() | {"unsplit": (log.unsplit, unsplit_rate)}
        writes = {
            name: (count, np.maximum(rate, ordinary)) for name, (count, rate) in writes.items()
        }
        bill = priced.bill_for(log.ordinary, writes, log.read)
        return np.asarray(priced.uncached_input - bill.input)

    least, most = np.where(unbounded, -np.inf, saved(dearest)), saved(ordinary)
    # A row's billed amount settles it, as far as caching can explain that amount.
    by_billed = priced.uncached_input + priced.bill.output + priced.other - priced.billed
    settled = ~np.isnan(by_billed) & (log.unknown & int(Unknown.OUTPUT) == 0)
    settled &= priced.measurable
    by_billed = np.clip(by_billed, least, most)
    least, most = (
        np.where(rows, np.where(settled, by_billed, bound), 0) for bound in (least, most)
    )
    return least, most
