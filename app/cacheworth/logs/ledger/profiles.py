"""Describes a log, or some of its tasks, as one side of a before-and-after comparison."""

from collections.abc import Sequence

import numpy as np

from cacheworth.logs.ledger.columns import Column, Groups, Mask, known_sum
from cacheworth.logs.ledger.comparison import Mix, Profile
from cacheworth.logs.ledger.figures import printable
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.summary import totals_of
from cacheworth.logs.ledger.tariffs import NO_MODEL
from cacheworth.logs.ledger.tasks import Tasks
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.findings import Checklist, Side

IDLE_SECONDS = 300


def profile(priced: Priced, tasks: Tasks, name: str, chosen: Mask) -> Profile:
    """Describes the chosen tasks. Each request is one attempt."""
    log, rows = priced.log, chosen[tasks.of_row]
    weights = np.nan_to_num(log.requests, nan=1)
    by_service = Groups(log.service.astype(np.intp), len(log.services)).sum(weights, rows)
    models = _mix([tariff.model for tariff in priced.tariffs], priced.by_tariff.sum(weights, rows))
    kind, kind_names = log.label("kind")
    dated, requests = chosen & (tasks.weekday >= 0), log.requests[rows].sum()
    return Profile(
        side=_side(priced, tasks, name, chosen),
        currency=priced.pricing.currency,
        models={} if NO_MODEL in models else models,
        tiers=_mix([f"{service.tier} {service.speed}" for service in log.services], by_service),
        kinds=_mix(kind_names, np.bincount(kind[rows & (kind >= 0)])),
        prompt_tokens=float(priced.input[rows].sum() / requests) if requests > 0 else None,
        tasks_by_weekday=tuple(np.bincount(tasks.weekday[dated], tasks.count[dated], 7).tolist()),
        sample=_like_production(priced, rows),
    )


def _side(priced: Priced, tasks: Tasks, name: str, chosen: Mask) -> Side:
    log, rows = priced.log, chosen[tasks.of_row]
    totals, costed = totals_of(priced, rows), totals_of(priced, rows & priced.covered).tokens
    counted = not np.isnan(log.requests[rows & (log.task < 0)]).any()
    # A task whose every call failed has no usage, and was still attempted.
    unanswered = tasks.count[chosen & (tasks.sum(np.nan_to_num(log.requests, nan=1)) == 0)].sum()
    says_accepted = counted and (log.accepted[rows] >= 0).any()
    billed = priced.billed[rows]
    return Side.checked(
        name=printable(name)[:MAX_NAME_CHARACTERS] or "Log",
        tasks=float(tasks.count[chosen].sum()) if counted else None,
        attempts=None if totals.requests is None else totals.requests + int(unanswered),
        accepted=float(tasks.accepted[chosen].sum()) if says_accepted else None,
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
        left_out_share=1 - totals.priced / (totals.records + _unplaced(priced, tasks, rows)),
        first_token_seconds=_median(log.first_token_seconds[rows]),
        task_seconds=_task_seconds(priced, tasks, chosen),
        margins=tasks.margins(chosen),
    )


def _unplaced(priced: Priced, tasks: Tasks, rows: Mask) -> float:
    """Gives these rows their share of the rejected and undated records, which could be anywhere."""
    undated = int((np.isnan(tasks.began)[tasks.of_row] & ~rows).sum())
    return (priced.log.rejected + undated) * int(rows.sum()) / (len(rows) - undated)


def _median(values: Column) -> float | None:
    known = values[np.isfinite(values)]
    return float(np.median(known)) if len(known) else None


def _mix(names: Sequence[str], counts: Column) -> Mix:
    mix: dict[str, float] = {}
    for code in np.flatnonzero(counts).tolist():
        mix[names[code]] = mix.get(names[code], 0) + float(counts[code] / counts.sum())
    return mix


def _task_seconds(priced: Priced, tasks: Tasks, chosen: Mask) -> float | None:
    """Takes the time that the log states, or else from a task's first request to its last reply."""
    log = priced.log
    if (stated := _median(tasks.latest(log.task_seconds)[chosen])) is not None:
        return stated
    start = np.where(log.task < 0, 0, log.time)  # A lone request needs no time of day.
    return _median((tasks.latest(start + log.request_seconds) - tasks.earliest(start))[chosen])


def _like_production(priced: Priced, rows: Mask) -> Checklist:
    """Answers yes to what shows in the log. An edited prompt never shows."""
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
