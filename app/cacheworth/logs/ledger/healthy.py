"""Learns how far a workload's token hit rate strays in hours when nothing is wrong."""

import math

import numpy as np

from cacheworth.logs.ledger.columns import Amounts
from cacheworth.logs.ledger.windows import Series
from cacheworth.model.logged import SIGMAS_FOR_AN_HOUR, HealthyHours

_LEAST_HOURS = 8
_LEAST_REQUESTS = 10


def learn(hours: Series, token_hit_rate: float, known: HealthyHours) -> HealthyHours:
    """Widens what is known by the log's healthy hours.

    It starts from the hours that `known` explains, fits them, and lets in the hours that the fit
    explains, until no more join. A fault lies far outside, so it never widens the limits.
    """
    enough = hours.requests >= _LEAST_REQUESTS
    rates, requests = hours.values[enough], hours.requests[enough]
    fitted, healthy = known, np.zeros(len(rates), np.bool_)
    while True:
        allowed = [fitted.shortfall(count, SIGMAS_FOR_AN_HOUR) for count in requests.tolist()]
        explained = healthy | (token_hit_rate - rates <= allowed)
        if explained.sum() < max(_LEAST_HOURS, int(healthy.sum()) + 1):
            return fitted
        healthy = explained
        fitted = _fit(rates[healthy], requests[healthy], known)


def _fit(rates: Amounts, requests: Amounts, known: HealthyHours) -> HealthyHours:
    """Fits a line to the rate against the logarithm of the requests, weighted by requests."""
    busy = np.average(np.log(requests), weights=requests)
    quietness, shortfalls = busy - np.log(requests), np.average(rates, weights=requests) - rates
    slope = max((requests * quietness) @ shortfalls / (requests @ quietness**2 + 1), 0)
    spread = math.sqrt(requests @ (shortfalls - slope * quietness) ** 2 / (len(rates) - 2))
    return HealthyHours(
        # A quiet day is no reason to forget how busy the usual one is.
        usual_requests=max(math.exp(busy), known.usual_requests),
        quiet_slope=max(float(slope), known.quiet_slope),
        spread=max(spread, known.spread),
    )
