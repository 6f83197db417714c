"""A log, or a period of one, as a side of a comparison."""

import math

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.columns import Column, Groups, Mask, known_sum
from cacheworth.logs.ledger.comparison import Mix, Profile
from cacheworth.logs.ledger.figures import Timeline, printable
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.summary import totals_of
from cacheworth.logs.ledger.tariffs import NO_MODEL
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.findings import Checklist, Side

IDLE_SECONDS = 300


def _median(values: Column) -> float | None:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else None


def _mix(names: list[str], counts: Column) -> Mix:
    mix: dict[str, float] = {}
    for code in np.flatnonzero(counts):
        mix[names[code]] = mix.get(names[code], 0) + float(counts[code] / counts.sum())
    return mix


def _by_task(extreme: np.ufunc, tasks: Column, values: Column) -> Column:
    found = np.full(int(tasks.max(initial=-1)) + 1, np.nan)
    if not np.isnan(values).all():
        extreme.at(found, tasks, values)
    return found


def _began(priced: Priced) -> Column:
    """When each row's task began."""
    log = priced.log
    began, named = log.time.copy(), log.task >= 0
    began[named] = _by_task(np.fmin, log.task[named], log.time[named])[log.task[named]]
    return began


def _task_seconds(priced: Priced, rows: Mask) -> float | None:
    """As the log states it; or else from a task's first request to the end of its last."""
    log = priced.log
    named, alone = rows & (log.task >= 0), rows & (log.task < 0)
    tasks, start = log.task[named], log.time[named]
    stated = _by_task(np.fmax, tasks, log.task_seconds[named])
    if (seconds := _median(np.concatenate([stated, log.task_seconds[alone]]))) is not None:
        return seconds
    end = _by_task(np.fmax, tasks, start + log.request_seconds[named])
    return _median(
        np.concatenate([end - _by_task(np.fmin, tasks, start), log.request_seconds[alone]])
    )


def _sample(priced: Priced, rows: Mask) -> Checklist:
    """What shows in the log is a yes. An edited prompt never shows."""
    log = priced.log
    rows = rows & ~log.aggregate
    timed = np.flatnonzero(rows & ~np.isnan(log.time) & (log.requests > 0))
    timed = timed[np.argsort(log.time[timed], kind="stable")]
    gaps, lasts = np.diff(log.time[timed]), log.request_seconds[timed][:-1]
    reads = log.read[rows & priced.measurable]
    return Checklist(
        parallel_load=None if np.isnan(lasts).all() else bool((gaps < lasts).any()),
        idle_gaps=bool((gaps > IDLE_SECONDS).any()) if len(gaps) else None,
        cold_caches=bool((reads == 0).any()) if len(reads) else None,
    )


def profile(priced: Priced, name: str, rows: Mask | None = None) -> Profile:
    """Each request is an attempt. One that names no task is a task of its own."""
    log = priced.log
    lost: float = log.rejected
    if rows is not None:
        # A record with no time could belong to either period, so each lacks its share of them.
        undated = np.isnan(_began(priced))
        lost = (lost + float(undated.sum())) * float(rows.sum() / (~undated).sum())
    rows = np.ones(len(log), np.bool_) if rows is None else rows
    named, alone = rows & (log.task >= 0), rows & (log.task < 0)

    def count_tasks(chosen: Mask) -> float | None:
        loose = log.requests[alone & chosen].sum()
        count = np.count_nonzero(np.bincount(log.task[named & chosen])) + loose
        return None if math.isnan(count) else float(count)

    totals, costed = totals_of(priced, rows), totals_of(priced, rows & priced.covered).tokens
    # A task whose every call failed has no usage, and was still attempted.
    answered = np.bincount(log.task[named], np.nan_to_num(log.requests[named], nan=1))
    unanswered = np.count_nonzero(np.bincount(log.task[named])) - np.count_nonzero(answered)
    billed = priced.billed[rows]
    side = Side.checked(
        name=printable(name)[:MAX_NAME_CHARACTERS] or "Log",
        tasks=count_tasks(rows),
        attempts=None if totals.requests is None else totals.requests + int(unanswered),
        accepted=count_tasks(log.accepted == 1) if (log.accepted[rows] >= 0).any() else None,
        ordinary_tokens=costed.ordinary,
        written_tokens=costed.write,
        read_tokens=costed.read,
        output_tokens=costed.output,
        input_cost=totals.bill.input,
        input_cost_without_cache=totals.uncached.input,
        output_cost=totals.bill.output,
        # A failed attempt may report no tokens, and still have paid for its tools.
        other_charges=float(priced.other[rows].sum()),
        billed=None if np.isnan(billed[log.requests[rows] != 0]).any() else known_sum(billed),
        left_out_share=1 - totals.priced / (totals.records + lost),
        first_token_seconds=_median(log.first_token_seconds[rows]),
        task_seconds=_task_seconds(priced, rows),
    )
    weights = np.nan_to_num(log.requests, nan=1)
    by_service = Groups(log.service.astype(np.intp), len(log.services)).sum(weights, rows)
    models = _mix([one.model for one in priced.tariffs], priced.by_tariff.sum(weights, rows))
    kinds = np.bincount(log.kind[rows & (log.kind >= 0)], minlength=len(log.label("kind")[1]))
    return Profile(
        side,
        priced.pricing.currency,
        {} if NO_MODEL in models else models,
        _mix([f"{one.tier} {one.speed}" for one in log.services], by_service),
        _mix(list(log.label("kind")[1]), kinds),
        totals.tokens.input / totals.requests if totals.requests else None,
        _sample(priced, rows),
    )


def periods(priced: Priced, cut: float) -> tuple[Mask, Mask]:
    """The rows before and after a time. A task goes whole to the period in which it began."""
    began = _began(priced)
    before, after = began < cut, began >= cut
    if not before.any() or not after.any():
        raise InputError("The log has no tasks on one side of that time")
    return before, after


def likeliest_cut(timeline: Timeline) -> float | None:
    """The start of the period at which the token hit rate shifts most."""
    sums = np.cumsum([[t.tokens.read, t.tokens.input + 1e-9] for t in timeline.periods.values()], 0)
    if len(sums) < 2:
        return None
    (read, size), (all_read, all_size) = sums[:-1].T, sums[-1]
    shift = np.abs(read - size * all_read / all_size) / np.sqrt(size * (all_size - size) + 1)
    return list(timeline.periods)[1 + int(shift.argmax() if shift.any() else len(shift) // 2)]
