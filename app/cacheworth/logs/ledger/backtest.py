"""The four watches, run over a log's hours and weeks."""

from collections import deque
from dataclasses import replace
from statistics import median

import numpy as np

from cacheworth.logs.ledger.chains import Chains
from cacheworth.logs.ledger.columns import Amounts, Column, Groups, Mask, ratio
from cacheworth.logs.ledger.figures import DAY, HOUR, WEEK, Basis
from cacheworth.logs.ledger.prefixes import estimate_prefixes
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.watches import (
    HOURS_RUNNING,
    MEDIAN_DAYS,
    Backtest,
    Limits,
    Reading,
    Silence,
    Watch,
)
from cacheworth.logs.read.log import Unknown
from cacheworth.model.buckets import MILLION

LEAST_HISTORY_HOURS = 3
# Stands in for a request's size when neither the log nor the scenario counts requests.
_USUAL_REQUEST_TOKENS = 4000
_NOISE = 1e-9


class _Windows:
    """The hours or weeks in which a log has records."""

    def __init__(self, priced: Priced, limits: Limits, seconds: int) -> None:
        assert priced.span
        log, first = priced.log, priced.span[0]
        self.seconds, self._least = seconds, limits.least_requests
        origin = first - first % min(seconds, DAY)
        numbers = (np.nan_to_num(log.time - origin) // seconds).astype(np.intp)
        used = np.bincount(numbers) > 0
        self.groups = Groups((np.cumsum(used) - 1)[numbers], int(used.sum()))
        self.starts = origin + np.flatnonzero(used) * seconds
        lengths = log.period_end - log.time
        if log.aggregate.any() and not np.nan_to_num(log.time[log.aggregate] % DAY).any():
            lengths = np.where(log.aggregate & np.isnan(lengths), DAY, lengths)
        self.rows: Mask = ~np.isnan(log.time) & ~(lengths > seconds)
        typical = limits.request_tokens or _USUAL_REQUEST_TOKENS
        self.requests = np.where(np.isnan(log.requests), priced.input / typical, log.requests)

    def test(self, watch: Watch, above: Column, below: Column, rows: Mask) -> Backtest:
        """Readings of one sum over another, in the windows that hold enough requests."""
        if not self.rows.any():
            return Backtest(watch, silence=Silence.COARSE_ROWS)
        rows = rows & self.rows
        requests, whole = self.groups.sum(self.requests, rows), self.groups.sum(below, rows)
        values = ratio(self.groups.sum(above, rows), whole)
        judged = (requests >= self._least) & (whole > 0)
        readings = zip(self.starts[judged].tolist(), values[judged].tolist(), strict=True)
        silence = Silence.TOO_QUIET if rows.any() else Silence.NO_COUNTERS
        return Backtest(
            watch,
            tuple(Reading(start, start + self.seconds, value, None) for start, value in readings),
            silence=None if judged.any() else silence,
            quiet_windows=int(((requests > 0) & ~judged).sum()),
        )


def _runs(readings: list[Reading], least_seconds: float = 0) -> tuple[tuple[float, float], ...]:
    runs: list[tuple[float, float]] = []
    for one in readings:
        joins = runs and runs[-1][1] == one.start
        runs.append((runs.pop()[0] if joins else one.start, one.end))
    return tuple(run for run in runs if run[1] - run[0] >= least_seconds)


def _against(test: Backtest, limit: float | None) -> Backtest:
    rises = test.watch is Watch.EFFECTIVE_PRICE
    if limit is None or not (limit or rises):
        return replace(test, silence=test.silence or Silence.NO_LIMIT)
    readings = [one._replace(limit=limit) for one in test.readings]
    least_seconds = HOURS_RUNNING * HOUR if rises else 0
    sign = 1 if rises else -1
    past = [one for one in readings if sign * (one.value - limit) > _NOISE * limit]
    return replace(
        test,
        readings=tuple(readings),
        fired=_runs(past, least_seconds),
        silence=test.silence or (None if _runs(readings, least_seconds) else Silence.TOO_SHORT),
    )


def _against_median(test: Backtest, drop: float) -> Backtest:
    """Hours that fired stay out of the median, so that a long fault never becomes the norm."""
    history: deque[Reading] = deque()
    past: list[Reading] = []
    readings, limit = [], None
    for one in test.readings:
        while history and history[0].start < one.start - MEDIAN_DAYS * DAY:
            history.popleft()
        if len(history) >= LEAST_HISTORY_HOURS:
            limit = median([earlier.value for earlier in history]) - drop
        readings.append(one._replace(limit=limit))
        (past if limit is not None and one.value < limit - _NOISE else history).append(one)
    silence = test.silence
    if silence is None and not any((one.limit or 0) > 0 for one in readings):
        silence = Silence.TOO_SHORT if limit is None else Silence.LOW_MEDIAN
    return replace(test, readings=tuple(readings), fired=_runs(past), silence=silence)


def _planned_prefix(priced: Priced, hours: _Windows, limits: Limits) -> Column:
    """So many tokens a request, or a share of the input where whole prompts are written: an hour
    of short conversations is no fault."""
    share = limits.scenario_prefix_share or 1
    if limits.writes_prompt or not limits.request_tokens:
        return priced.input * share
    prefix: Column = np.minimum(hours.requests * limits.request_tokens * share, priced.input)
    return prefix


def _effective_price(priced: Priced, hours: _Windows) -> Backtest:
    """A billed amount needs no split of the input, only its total and the output."""
    log, bill = priced.log, priced.bill
    knows_input = priced.measurable | (log.unsplit > 0)
    billed = ~np.isnan(log.billed) & knows_input & (log.unknown & int(Unknown.OUTPUT) == 0)
    cost: Amounts = np.where(billed, priced.billed - bill.output - bill.other, bill.input)
    test = hours.test(Watch.EFFECTIVE_PRICE, cost * MILLION, priced.input, billed | priced.covered)
    return replace(test, from_billed=bool(billed.any()))


def _prefix_share(priced: Priced, chains: Chains, weeks: _Windows) -> Backtest:
    models = priced.by_model
    codes = weeks.groups.codes * models.count + models.codes
    groups = Groups(codes, weeks.groups.count * models.count)
    prefixes = estimate_prefixes(priced, chains, groups)
    known = groups.spread(np.array([one is not Basis.HIDDEN for one in prefixes.basis]))
    test = weeks.test(Watch.PREFIX_SHARE, prefixes.tokens, priced.input, priced.measurable & known)
    return replace(test, silence=Silence.NO_PREFIX) if test.silence is Silence.NO_COUNTERS else test


def backtest(priced: Priced, chains: Chains, limits: Limits) -> list[Backtest]:
    """`priced` is by the scenario's own contract, from which the limits come."""
    if priced.span is None:
        return [Backtest(watch, silence=Silence.NO_TIMES) for watch in Watch]
    read, rows, hours = priced.log.read, priced.measurable, _Windows(priced, limits, HOUR)
    hit_rate = hours.test(Watch.BREAK_EVEN, read, _planned_prefix(priced, hours, limits), rows)
    cached_share = hours.test(Watch.CACHED_SHARE, read, priced.input, rows)
    return [
        _against_median(cached_share, limits.cached_share_drop),
        _against(hit_rate, limits.break_even),
        _against(_effective_price(priced, hours), limits.effective_price),
        _against(
            _prefix_share(priced, chains, _Windows(priced, limits, WEEK)), limits.prefix_share
        ),
    ]
