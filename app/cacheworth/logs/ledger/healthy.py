"""Learns how far a workload's token hit rate strays in hours when nothing is wrong."""

import math

import numpy as np

from cacheworth.logs.ledger.windows import Series
from cacheworth.model.logged import SIGMAS_FOR_AN_HOUR, HealthyHours

_LEAST_HOURS = 8
_LEAST_REQUESTS = 10


def learn(hours: Series, known: HealthyHours) -> HealthyHours:
    """Widens what is known by a log's hours, with a line through the rate by log requests.

    It starts from the hours near the typical one, fits them, and lets in the hours that the fit
    explains, until no more join. A fault or its mending lies far outside, so it widens nothing.
    """
    enough = hours.requests >= _LEAST_REQUESTS
    rates, requests = hours.values[enough], hours.requests[enough]
    if len(rates) < _LEAST_HOURS:
        return known
    typical = np.quantile(rates, 0.5, weights=requests, method="inverted_cdf")
    fitted, residuals, healthy = known, rates - typical, np.zeros(len(rates), np.bool_)
    while True:
        near = np.abs(residuals) * np.sqrt(requests) <= SIGMAS_FOR_AN_HOUR * fitted.spread
        if np.count_nonzero(near | healthy) < _LEAST_HOURS or not (near & ~healthy).any():
            return fitted
        healthy |= near
        weights = requests * healthy
        usual = np.average(np.log(requests), weights=weights)
        quietness, shortfalls = usual - np.log(requests), np.average(rates, weights=weights) - rates
        slope = max(float((weights * quietness) @ shortfalls / (weights @ quietness**2 + 1)), 0)
        residuals = shortfalls - slope * quietness
        fitted = HealthyHours(
            spread=max(math.sqrt(weights @ residuals**2 / (healthy.sum() - 2)), known.spread),
            # A quiet day is no reason to forget how busy the usual one is.
            usual_requests=max(math.exp(usual), known.usual_requests),
            quiet_slope=max(slope, known.quiet_slope),
        )
