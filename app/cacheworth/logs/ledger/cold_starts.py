"""Guesses which conversation a cold start continues, in a log that has no conversation ids.

A turn that read nothing of its history leaves no fingerprint. But the turn before it then looks
like the end of a conversation, so the two can be paired by their sizes and times.
"""

import numpy as np

from cacheworth.logs.ledger.columns import Column, Groups, Index, Mask, ratio
from cacheworth.logs.ledger.figures import DAY
from cacheworth.logs.ledger.requests import Requests
from cacheworth.logs.ledger.sorting import NONE, KeyedRows, run_starts
from cacheworth.logs.ledger.turns import Turns, continued

_LEAST_LINKS, _LEAST_LINKED_SHARE = 5, 0.05
_ROUNDS, _LATEST_ENDS, _SIZE_BANDS, _ENDS_A_BAND = 4, 6, 4, 3
_MOST_DEVIATIONS, _LEAST_SPREAD = 3.5, 0.3
# Long pauses are rarer than short ones by about this power of their length.
_PAUSE_POWER = 1.5
# A miss while warm needs a changed prompt, so it must fit this much better, as a log of odds.
_WARM_PENALTY = 5
# Agents compact near their context limit, which the longest prompts of a scope show.
_NEAR_LIMIT, _LEAST_LIMIT, _LONG_PAUSES = 0.7, 25_000, 4
_BATCH = 100_000


class _Habits:
    """Learns from the certain links how the conversations of each scope grow."""

    def __init__(self, requests: Requests, parent: Index) -> None:
        turns = np.flatnonzero(parent != NONE)
        before, scopes = parent[turns], Groups(requests.scope[turns], requests.by_scope.count)
        links = scopes.sum(np.ones(len(turns)))
        size = requests.by_scope.sum(requests.cached > 0)
        self.converses: Mask = (links >= _LEAST_LINKS) & (links >= _LEAST_LINKED_SHARE * size)
        growth = requests.input[turns] - requests.input[before]
        resends_answers = scopes.sum(growth >= requests.output[before]) >= 0.9 * links
        self.end_tokens = requests.input + requests.output * resends_answers[requests.scope]
        """Gives the size that each request's next turn starts from."""
        added = np.log1p(np.maximum(requests.input[turns] - self.end_tokens[before], 0))
        self.mean = ratio(scopes.sum(added), links)
        variance = ratio(scopes.sum(added**2), links) - self.mean**2
        self.spread = np.sqrt(np.maximum(variance, _LEAST_SPREAD**2))
        self.longest = scopes.quantile(requests.input[turns], 0.99)
        self.long_pause = scopes.quantile(requests.time[turns] - requests.time[before], 0.95)

    def added_tokens(self, deviations: float) -> Column:
        """Gives what a turn adds in each scope, this many deviations above the usual."""
        return np.exp(self.mean + deviations * self.spread)


def guess_cold_starts(requests: Requests, turns: Turns, explained: Mask) -> Turns:
    """Adds guessed links. `explained` marks the requests whose text is known to be shared."""
    has_ids = requests.by_scope.sum(turns.conversation != NONE) > 0
    anonymous = ~has_ids[requests.scope] | (requests.take(requests.priced.log.conversation) < 0)
    free = anonymous & ~explained & (requests.cached > 0) & ~np.isnan(requests.time)
    if not free.any():
        return turns
    habits, parent = _Habits(requests, turns.parent), turns.parent.copy()
    free &= habits.converses[requests.scope]
    for pair in (_compactions, *[_resumptions] * _ROUNDS):
        starts = np.flatnonzero(free & (parent == NONE) & (requests.cached > requests.read))
        ends = np.flatnonzero(free & ~continued(parent))
        if len(starts) and len(ends):
            starts, ends, scores = pair(requests, habits, starts, ends)
            # Where several starts choose one end, the best fit has it and the rest try again.
            order = np.lexsort((-scores, ends))
            winners = order[run_starts(ends[order]) & np.isfinite(scores[order])]
            parent[starts[winners]] = ends[winners]
    return turns._replace(parent=parent, guessed=turns.guessed | (parent != turns.parent))


def _compactions(
    requests: Requests, habits: _Habits, starts: Index, ends: Index
) -> tuple[Index, Index, Column]:
    """Pairs a large new write with a far longer conversation that has just stopped."""
    size, scope = requests.input, requests.scope
    ends = ends[size[ends] >= np.maximum(_NEAR_LIMIT * habits.longest[scope[ends]], _LEAST_LIMIT)]
    fresh = requests.cached[starts] - requests.read[starts]
    starts = starts[fresh > habits.added_tokens(1.5)[scope[starts]]]
    end = KeyedRows(scope[ends], ends, len(requests)).latest(scope[starts], starts)[:, 0]
    gap = requests.time[starts] - requests.time[end]
    fits = (end != NONE) & (2 * size[starts] < size[end])
    fits &= gap <= np.minimum(
        _LONG_PAUSES * habits.long_pause[scope[starts]], requests.seconds[end]
    )
    return starts, end, np.where(fits, -gap, -np.inf)


def _resumptions(
    requests: Requests, habits: _Habits, starts: Index, ends: Index
) -> tuple[Index, Index, Column]:
    """Pairs each start with the likeliest of the latest ends, and of those just below its size."""
    scope, width = requests.scope, habits.added_tokens(0.5)
    band_count = int((requests.input / width[scope]).max()) + _SIZE_BANDS + 1

    def band(tokens: Column, chosen: Index) -> Column:
        bands = np.minimum(tokens[chosen] // width[scope[chosen]], band_count - 1).astype(np.int64)
        return np.asarray(bands * requests.by_scope.count + scope[chosen])

    by_scope = KeyedRows(scope[ends], ends, len(requests))
    by_band = KeyedRows(band(habits.end_tokens, ends), ends, len(requests))
    clock = _scope_clock(requests)
    best, scores = [], []
    for batch in np.array_split(starts, len(starts) // _BATCH + 1):
        expired_before = np.searchsorted(clock, clock[batch] - requests.seconds[batch])
        candidates = [by_scope.latest(scope[batch], batch, _LATEST_ENDS)]
        for below in range(_SIZE_BANDS):
            keys = band(requests.input, batch) - below * requests.by_scope.count
            candidates += [
                by_band.latest(keys, expired_before, _ENDS_A_BAND),
                by_band.latest(keys, batch),
            ]
        choices = np.hstack(candidates)
        fit = _fit(requests, habits, batch[:, None], choices)
        place = np.arange(len(batch)), fit.argmax(axis=1)
        best.append(choices[place])
        scores.append(fit[place])
    return starts, np.concatenate(best), np.concatenate(scores)


def _scope_clock(requests: Requests) -> Column:
    """Gives a time that keeps rising from one scope to the next, so that one search serves all."""
    steps = np.nan_to_num(np.diff(requests.time, prepend=np.nan))
    return np.cumsum(np.where(run_starts(requests.scope), DAY, steps))


def _fit(requests: Requests, habits: _Habits, start: Index, end: Index) -> Column:
    """Scores how likely a start is to continue an end, as a log of odds."""
    scope = requests.scope[start]
    added = requests.input[start] - habits.end_tokens[end]
    size = np.log1p(np.maximum(added, 0))
    deviations = (size - habits.mean[scope]) / habits.spread[scope]
    gap, lifetime = requests.time[start] - requests.time[end], requests.seconds[end]
    warm = (gap <= lifetime) & (requests.model[start] == requests.model[end])
    # A scope that has no timed turns has no usual pause.
    pause = np.fmax(gap, 1 + warm * np.nan_to_num(habits.long_pause)[scope])
    score: Column = -(deviations**2) / 2 - size
    score -= _PAUSE_POWER * np.log(pause)
    score -= _WARM_PENALTY * warm
    possible = (end != NONE) & (added >= 0) & (deviations <= _MOST_DEVIATIONS) & (gap <= DAY)
    return np.where(possible & (requests.cached[end] > requests.read[start]), score, -np.inf)
