"""Finds the latest stretch of a log in which the hit rate keeps to one regime."""

import numpy as np

from cacheworth.logs.ledger.columns import Amounts, Column
from cacheworth.logs.ledger.figures import DAY, HOUR
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.windows import Series, Windows

_LEAST_STEP = 0.15
_LEAST_SIGMAS = 8
_LEAST_WINDOWS, _LEAST_REQUESTS = 2, 100
# No step is surer than if each request hit or missed on its own with this variance.
_LEAST_VARIANCE = 0.05
_SHORTEST_LIFETIME_SECONDS = 300


def steady_since(priced: Priced, prefix_tokens: Column) -> float | None:
    """Gives the time at which the last regime began, or None if there is only one."""
    if priced.span is None:
        return None
    windows = Windows(priced, HOUR)
    if priced.by_dates or not windows.rows.any():
        windows = Windows(priced, DAY)
    series, first = windows.series(priced.log.read, prefix_tokens, priced.measurable), 0
    while step := _largest_step(Series(*(column[first:] for column in series))):
        first += step
    if not first:
        return None
    # The change may have come part of the way through its first window.
    rest = series.requests[first + 1 :]
    if len(rest) > _LEAST_WINDOWS and rest.sum() >= _LEAST_REQUESTS:
        settled = np.average(series.values[first + 1 :], weights=rest)
        first += int(abs(series.values[first] - settled) > _LEAST_STEP / 2)
    return float(series.starts[first])


def _largest_step(series: Series) -> int | None:
    """Finds the window at which the rate steps, beyond what busier or quieter hours explain.

    A weekend hits less than a working day, and that is no change of regime.
    """
    rates, requests = series.values, series.requests
    if len(rates) < 2 * _LEAST_WINDOWS:
        return None
    root = np.sqrt(requests)
    # With random arrivals, this share of an hour's gaps outlasts the shortest usual lifetime.
    expiring = np.exp(-requests * _SHORTEST_LIFETIME_SECONDS / HOUR)
    explanations = np.column_stack(
        [root, root * np.log(requests), root * expiring, np.ones(len(root))]
    )
    directions, strengths, _ = np.linalg.svd(explanations, full_matrices=False)
    directions = directions[:, strengths > 1e-9 * strengths[0]]
    residuals = root * rates - directions @ (directions.T @ (root * rates))

    # Each place is tried at once, as a least-squares step from there to the end.
    later = _sums_from_each(requests)
    weight = later - (_sums_from_each(directions * root[:, None]) ** 2).sum(axis=1)
    steps = _sums_from_each(root * residuals) / np.maximum(weight, 1)
    explained = steps**2 * weight
    places = np.arange(len(rates))
    possible = (np.minimum(places, len(rates) - places) >= _LEAST_WINDOWS) & (
        np.minimum(later, later[0] - later) >= _LEAST_REQUESTS
    )
    best = int(np.where(possible, explained, 0).argmax())
    freedom = max(len(rates) - directions.shape[1] - 1, 1)
    variance = max((residuals @ residuals - explained[best]) / freedom, _LEAST_VARIANCE)
    sure = explained[best] > _LEAST_SIGMAS**2 * variance
    return best if possible[best] and sure and abs(steps[best]) >= _LEAST_STEP else None


def _sums_from_each(values: Amounts) -> Amounts:
    return np.cumsum(values[::-1], axis=0)[::-1]
