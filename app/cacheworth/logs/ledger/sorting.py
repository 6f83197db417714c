"""Finds each row's neighbours by sorting, so that no step loops over the rows of a log."""

import numpy as np

from cacheworth.logs.ledger.columns import Column, Index, Mask

NONE = -1
"""Stands for a row that does not exist."""


def _packed(keys: Column, rows: Index, row_bits: int) -> Column:
    """Sorts keys with their rows in the low bits, several times faster than a stable sort."""
    packed = keys.astype(np.int64) << row_bits
    packed |= rows
    packed.sort()
    return packed


def sorted_by(keys: Column, rows: Index) -> Index:
    """Orders `rows` by their keys, and then by number. Keys are whole and not negative."""
    row_bits = int(rows.max(initial=0)).bit_length()
    if int(keys.max(initial=0)).bit_length() + row_bits > 63:
        return rows[np.lexsort((rows, keys))]
    return _packed(keys, rows, row_bits) & ((1 << row_bits) - 1)


def run_starts(*columns: Column) -> Mask:
    """Marks the first place, and each place where any column differs from the place before."""
    starts = np.zeros(len(columns[0]), np.bool_)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def row_before(rows: Index, starts: Mask) -> Index:
    """Gives the row at the place before, or `NONE` where a run starts."""
    return np.where(starts, NONE, np.roll(rows, 1))


def last_marked(marked: Mask, runs: Column) -> Index:
    """Gives the latest marked place up to each place in its own run, or `NONE`."""
    places = np.maximum.accumulate(np.where(marked, np.arange(len(marked)), NONE))
    return np.where(runs[places] == runs, places, NONE)


def next_marked(marked: Mask, runs: Column) -> Index:
    """Gives the earliest marked place from each place on in its own run, or `NONE`."""
    places = last_marked(marked[::-1], runs[::-1])[::-1]
    return np.where(places == NONE, NONE, len(marked) - 1 - places)


def nearest_marked(marked: Mask, runs: Column) -> Index:
    """Gives the latest marked place in each place's run, else the next one, else `NONE`."""
    before = last_marked(marked, runs)
    return np.where(before == NONE, next_marked(marked, runs), before)


class KeyedRows:
    """Finds the latest rows that have some key."""

    def __init__(self, keys: Column, rows: Index, row_count: int) -> None:
        self._row_bits = row_count.bit_length()
        # The first entry has a key that is never sought, so every search lands somewhere.
        self._packed = np.concatenate(
            [[np.iinfo(np.int64).min], _packed(keys, rows, self._row_bits)]
        )

    def latest(self, keys: Column, before: Index, depth: int = 1) -> Index:
        """Gives, for each key, a line of its last `depth` rows below `before`, or `NONE`s."""
        sought = keys.astype(np.int64) << self._row_bits | before
        # A search is many times faster when its questions are in order.
        order = np.argsort(sought)
        places = np.empty_like(order)
        places[order] = np.searchsorted(self._packed, sought[order])
        found = self._packed[np.maximum(places[:, None] - 1 - np.arange(depth), 0)]
        rows = found & ((1 << self._row_bits) - 1)
        latest: Index = np.where(found >> self._row_bits == keys[:, None], rows, NONE)
        return latest
