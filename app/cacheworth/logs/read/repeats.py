"""Which rows repeat others: the same request seen twice, or exports that overlap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from cacheworth.logs.read.buckets import BUCKETS
from cacheworth.logs.read.labels import Hashes, Index, Mask, mixed
from cacheworth.logs.read.log import COLUMNS, added, is_constant
from cacheworth.logs.read.parts import PART_COLUMNS, Identity
from cacheworth.logs.read.spelling import DAY_SECONDS
from cacheworth.logs.read.terms import LABELS

Columns = dict[str, NDArray[Any]]

# What one copy of a request may know and another not.
_SHARED = (
    *(*LABELS, "task", "accepted", "billed", "other_charges"),
    *("first_token_seconds", "request_seconds", "task_seconds"),
)
# Files this short can be alike by chance.
_COPY_ROWS = 3


def without_repeats(columns: Columns) -> Mask:
    """The rows to keep. Fills in, on the row that is kept, what only its repeats said."""
    further = columns["further"]
    tokens = added(*(columns[name] for name in BUCKETS))
    # A record is its further calls and then its main row, which carries its key.
    main = np.flatnonzero(~further)
    if len(main) < len(further):
        tokens[main] = np.add.reduceat(tokens, np.append(0, main[:-1] + 1))
    # The fullest copy wins: an early snapshot, or a day still open, has counted less.
    score = tokens * 8 + (columns["unknown"] == 0) * 4 + ~columns["copy"] * 2 + ~columns["interim"]
    keys = _keys(columns, tokens)
    if len(main) < len(further):
        keys, score = keys[main], score[main]

    ordered = np.sort(keys)
    first = np.append(True, ordered[1:] != ordered[:-1])
    del ordered
    keep = np.ones(len(main), np.bool_)
    if not first.all():
        repeated = ~(first & np.append(first[1:], True))
        order, first = np.argsort(keys)[repeated], first[repeated]
        starts, group = np.flatnonzero(first), np.cumsum(first) - 1
        score = score[order]
        best = score == np.maximum.reduceat(score, starts)[group]
        winners = np.minimum.reduceat(np.where(best, order, len(main)), starts)
        keep[order] = False
        keep[winners] = True
        _share(columns, main[order], starts, main[winners])
    if len(main) < len(further):
        keep = keep[np.cumsum(~further) - ~further]
    return keep & ~_covered_otherwise(columns, keep, tokens)


def _keys(columns: Columns, tokens: NDArray[np.int64]) -> Hashes:
    identity, keys = columns["identity"], columns["id"]
    if (identity == Identity.ID).all():
        return keys
    keys = keys.copy()
    file = columns["file"].astype(np.int64)

    rows = np.flatnonzero(identity == Identity.CONTENT)
    if len(rows) and file[rows[0]] == file[rows[-1]]:
        keys[rows] = rows + 1
    elif len(rows):
        # Equal requests in one file are distinct, but the second of them in two files is one.
        content = _content(columns, rows)
        # With no time, equal counts prove nothing, unless a whole file is a copy.
        digest = np.zeros(file.max() + 1, np.uint64)
        np.add.at(digest, file[rows], content)
        short = np.bincount(file[rows], minlength=len(digest)) < _COPY_ROWS
        digest[short] = np.flatnonzero(short) + 1
        content = mixed(content, digest[file[rows]] * np.isnan(columns["time"][rows]))
        keys[rows] = mixed(content, _rank(mixed(content, file[rows]), rows))

    rows = np.flatnonzero(identity >= Identity.TABLE_ROW)
    if len(rows):
        # Two rows of one export with the same groups differ in a way that we cannot see, such
        # as two keys of one name. They pair with another export's in order of size.
        group = mixed(keys[rows], columns["time"][rows])
        group = mixed(group, columns["period_end"][rows] - columns["time"][rows] > 3600)
        page = columns["line"][rows] * (identity[rows] == Identity.PAGE_ROW)
        here = mixed(mixed(group, file[rows]), page)
        content = mixed(here, _content(columns, rows))
        _, distinct, same = np.unique(content, return_index=True, return_inverse=True)
        keys[rows] = mixed(group, _rank(here[distinct], -tokens[rows][distinct])[same])
    return keys


def _content(columns: Columns, rows: Index) -> Hashes:
    content = np.ones(len(rows), np.uint64)
    for name in COLUMNS:
        if name not in ("file", "line", "sample") and not is_constant(columns[name]):
            values = columns[name][rows]
            # NaN has many bit patterns.
            content = mixed(content, np.nan_to_num(values, nan=-1))
    return content


def _rank(groups: Hashes, by: NDArray[np.integer]) -> Index:
    """Each row's place in its group."""
    order = np.lexsort((by, groups))
    ordered = groups[order]
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - ordered.searchsorted(ordered)
    return ranks


def _share(columns: Columns, copies: Index, starts: Index, winners: Index) -> None:
    if not is_constant(time := columns["time"]):
        time[winners] = np.fmin.reduceat(time[copies], starts)
    for name in _SHARED:
        values, default = columns[name], PART_COLUMNS[name][1]
        if is_constant(values):
            continue
        lacking = (values[winners] == default) | np.isnan(values[winners]) | (values[winners] == 0)
        if name in (*LABELS, "accepted"):
            lacking = values[winners] == default
        if lacking.any():
            values[winners[lacking]] = np.fmax.reduceat(values[copies], starts)[lacking]


def _covered_otherwise(columns: Columns, keep: Mask, tokens: NDArray[np.int64]) -> Mask:
    """Where exports cover a day both by the day and by the hour, the rows of the lesser."""
    covered = np.zeros(len(keep), np.bool_)
    rows = np.flatnonzero(keep & (columns["identity"] >= Identity.TABLE_ROW))
    if not len(rows):
        return covered
    # A period that is still open is short, so each file's longest stands for its periods.
    file, time = columns["file"][rows], columns["time"][rows]
    period = np.zeros(file.max() + 1)
    np.fmax.at(period, file, columns["period_end"][rows] - time)
    width = np.digitize(period[file], (60, 3600), right=True)
    _, day = np.unique(mixed(columns["id"][rows], time // DAY_SECONDS), return_inverse=True)
    totals = np.bincount(day * 3 + width, tokens[rows] + 1e-3, (day.max() + 1) * 3).reshape(-1, 3)
    covered[rows] = width != totals.argmax(axis=1)[day]
    return covered
