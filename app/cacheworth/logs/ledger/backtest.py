"""Runs each workload's four watches over a log's hours and weeks."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from statistics import median

import numpy as np

from cacheworth.engine.evaluation import Focus
from cacheworth.logs.ledger.alerts import (
    HOURS_RUNNING,
    LEAST_HISTORY_HOURS,
    MEDIAN_DAYS,
    Backtest,
    Backtests,
    Limits,
    Reading,
    Silence,
    Watch,
    Watched,
)
from cacheworth.logs.ledger.columns import Amounts, Column, Mask
from cacheworth.logs.ledger.figures import DAY, HOUR, WEEK, Pricing
from cacheworth.logs.ledger.healthy import learn
from cacheworth.logs.ledger.loaded import LoadedLog
from cacheworth.logs.ledger.matching import match_rows
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.selection import Selection
from cacheworth.logs.ledger.windows import Windows
from cacheworth.logs.read.log import Unknown
from cacheworth.model.buckets import MILLION
from cacheworth.model.logged import SIGMAS_FOR_AN_HOUR, SIGMAS_FOR_HOURS_RUNNING, HealthyHours
from cacheworth.model.plan import Plan

_NOISE = 1e-9


def backtest(log: LoadedLog, pricing: Pricing, selection: Selection, watched: Watched) -> Backtests:
    """Prices each workload's records by its own contract, from which its limits come."""
    links, plan = log.diagnoser(pricing).links, watched.plan
    chosen, grouping = log.diagnoser(pricing).choose(selection, None)
    matched = match_rows(links, chosen, watched)
    tests: list[Backtest] = []
    for limits in watched.limits():
        rows = matched[limits.workload.name]
        own_log = links.priced.log.select(rows)
        if np.isnan(own_log.time).all():
            silence = Silence.NO_TIMES if len(rows) else Silence.NO_RECORDS
            tests += [Backtest(limits.workload.name, watch, silence=silence) for watch in Watch]
        else:
            priced = Priced(own_log, Pricing.of(plan, limits.cost.resolved.contract))
            revealed = ~links.unproven[rows] | (priced.written > 0)
            revealed &= ~own_log.aggregate | (priced.written > 0).any()
            tests += _Judge(priced, limits).tests(links.prefix_tokens[rows], revealed)
    records, focus = int(chosen.sum()), plan.workload(watched.focus.workload)
    took_all = len(matched[focus.name]) == records and not focus.logged_as
    groups = np.count_nonzero(grouping.groups.sum(chosen)) if grouping.label != "model" else 1
    mixed = took_all and groups > 1 and not watched.only_the_focus
    return Backtests(tuple(tests), records - sum(map(len, matched.values())), bool(mixed))


def backtest_all(log: LoadedLog, pricing: Pricing, selection: Selection, plan: Plan) -> Backtests:
    """Tests all of a plan's workloads as they run Today."""
    return backtest(log, pricing, selection, Watched(plan, Focus.of(plan, None)))


class _Judge:
    """Sets one workload's records against its limits."""

    def __init__(self, priced: Priced, limits: Limits) -> None:
        self._priced, self._limits = priced, limits
        self._hours = Windows(priced, HOUR, limits.request_tokens)
        rates = self._hours.series(priced.log.read, priced.input, priced.measurable)
        self._healthy: HealthyHours = learn(rates, limits.healthy)

    def tests(self, prefix_tokens: Column, prefix_revealed: Mask) -> list[Backtest]:
        return [
            self._cached_share(),
            self._break_even(),
            self._effective_price(),
            self._prefix_share(prefix_tokens, prefix_revealed),
        ]

    def _read(
        self, watch: Watch, windows: Windows, above: Column, below: Column, rows: Mask
    ) -> Backtest:
        """Takes readings of one sum over another, in the windows that hold enough requests."""
        test = Backtest(self._limits.workload.name, watch)
        if not windows.rows.any():
            return replace(test, silence=Silence.COARSE_ROWS)
        series = windows.series(above, below, rows)
        readings = tuple(
            Reading(start, start + windows.seconds, value, requests)
            for start, value, requests in zip(*(part.tolist() for part in series), strict=True)
            if requests >= self._limits.typed.least_requests
        )
        silence = Silence.TOO_QUIET if len(series.starts) else Silence.NO_COUNTERS
        return replace(
            test,
            readings=readings,
            silence=None if readings else silence,
            quiet_windows=len(series.starts) - len(readings),
        )

    def _cached_share(self) -> Backtest:
        """Hours that fired stay out of the median, so that a long fault never becomes the norm."""
        priced, drop = self._priced, self._limits.typed.cached_share_drop
        columns = priced.log.read, priced.input, priced.measurable
        test = self._read(Watch.CACHED_SHARE, self._hours, *columns)
        history: deque[Reading] = deque()
        readings, usual = [], None
        low: list[Reading] = []
        for hour in test.readings:
            while history and history[0].start < hour.start - MEDIAN_DAYS * DAY:
                history.popleft()
            if len(history) >= LEAST_HISTORY_HOURS:
                usual = median([earlier.value for earlier in history])
            allowed = max(drop, self._healthy.shortfall(hour.requests, SIGMAS_FOR_AN_HOUR))
            limit = None if usual is None else usual - allowed
            readings.append(hour._replace(limit=limit))
            (low if limit is not None and hour.value < limit - _NOISE else history).append(hour)
        silence = test.silence
        if silence is None and not any((hour.limit or 0) > 0 for hour in readings):
            silence = Silence.TOO_SHORT if usual is None else Silence.LOW_MEDIAN
        return replace(test, readings=tuple(readings), fired=_runs(low), silence=silence)

    def _break_even(self) -> Backtest:
        priced, limits = self._priced, self._limits
        share = limits.cost.cacheable_share or 1
        prefix: Column = priced.input * share
        # Where prompts grow or differ, an hour of short ones is no fault, so the share is used.
        if limits.request_tokens and limits.has_one_prefix:
            prefix = np.minimum(self._hours.requests * limits.request_tokens * share, priced.input)

        def for_hour(limit: float, requests: float) -> float:
            shortfall = self._healthy.shortfall(requests, SIGMAS_FOR_AN_HOUR) / share
            return min(limit, limits.usual_hit_rate - shortfall)

        test = self._read(Watch.BREAK_EVEN, self._hours, priced.log.read, prefix, priced.measurable)
        return _against(test, limits.break_even or None, for_hour)

    def _effective_price(self) -> Backtest:
        """A billed amount needs no split of the input, only its total and the output."""
        priced, limits = self._priced, self._limits
        log, bill = priced.log, priced.bill
        knows_input = priced.measurable | (log.unsplit > 0)
        billed = ~np.isnan(log.billed) & knows_input & (log.unknown & int(Unknown.OUTPUT) == 0)
        cost: Amounts = np.where(billed, priced.billed - bill.output - bill.other, bill.input)

        def for_hour(limit: float, requests: float) -> float:
            shortfall = self._healthy.shortfall(requests, SIGMAS_FOR_HOURS_RUNNING)
            return max(limit, limits.usual_price + shortfall * limits.price_of_a_miss)

        columns = cost * MILLION, priced.input, billed | priced.covered
        test = self._read(Watch.EFFECTIVE_PRICE, self._hours, *columns)
        test = replace(test, from_billed=bool(billed.any()))
        return _against(test, limits.effective_price, for_hour)

    def _prefix_share(self, prefix_tokens: Column, revealed: Mask) -> Backtest:
        priced = self._priced
        if self._limits.cost.resolved.writes == "prefix" and priced.written.any():
            prefix_tokens = np.maximum(prefix_tokens, priced.log.read + priced.written)
        weeks = Windows(priced, WEEK, self._limits.request_tokens)
        rows = priced.measurable & revealed
        test = self._read(Watch.PREFIX_SHARE, weeks, prefix_tokens, priced.input, rows)
        if test.silence is Silence.NO_COUNTERS:
            return replace(test, silence=Silence.NO_PREFIX)
        return _against(test, self._limits.prefix_share or None, lambda limit, _: limit)


def _runs(readings: list[Reading], least_seconds: float = 0) -> tuple[tuple[float, float], ...]:
    runs: list[tuple[float, float]] = []
    for reading in readings:
        joins = runs and runs[-1][1] == reading.start
        runs.append((runs.pop()[0] if joins else reading.start, reading.end))
    return tuple(run for run in runs if run[1] - run[0] >= least_seconds)


def _against(
    test: Backtest, limit: float | None, for_window: Callable[[float, float], float]
) -> Backtest:
    """`for_window` widens the limit by what chance allows in so many requests."""
    if limit is None:
        return replace(test, silence=test.silence or Silence.NO_LIMIT)
    sign, least_seconds = (
        (1, HOURS_RUNNING * HOUR) if test.watch is Watch.EFFECTIVE_PRICE else (-1, 0)
    )
    readings, past = [], []
    for reading in test.readings:
        own = for_window(limit, reading.requests)
        readings.append(reading._replace(limit=own))
        if sign * (reading.value - own) > _NOISE * limit:
            past.append(reading)
    return replace(
        test,
        readings=tuple(readings),
        fired=_runs(past, least_seconds),
        silence=test.silence or (None if _runs(readings, least_seconds) else Silence.TOO_SHORT),
    )
