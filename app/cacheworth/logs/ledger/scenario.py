"""A log as workloads: one for each model, tier and lifetime."""

import math

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.chains import LOGGED, Chains
from cacheworth.logs.ledger.columns import Groups, Mask
from cacheworth.logs.ledger.figures import DAY, Basis, printable
from cacheworth.logs.ledger.measured import Measured, Measurement
from cacheworth.logs.ledger.prefixes import estimate_prefixes
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.tariffs import Tariff
from cacheworth.model.base import MAX_NAME_CHARACTERS
from cacheworth.model.prompt import Counts
from cacheworth.model.workload import STRAY_SHARE, Workload

Key = tuple[str, str, str | None]

_SAME_PREFIX_SPREAD = 0.05


def by_workload(priced: Priced, chains: Chains) -> tuple[Groups, list[Key]]:
    """Rows by model and tier, contract and lifetime."""
    keys: dict[Key, int] = {}
    table = np.zeros((len(priced.tariffs), len(LOGGED)), np.intp)
    for code, tariff in enumerate(priced.tariffs):
        for place, logged in enumerate(LOGGED):
            if logged in priced.writes or not logged:
                lifetime = tariff.lifetime(logged)
                contract = tariff.contract.name if tariff.contract else ""
                key = tariff.name, contract, lifetime.name if lifetime else logged or None
                table[code, place] = keys.setdefault(key, len(keys))
    return Groups(table[priced.by_tariff.codes, chains.lifetime], len(keys)), list(keys)


def _days(priced: Priced) -> float:
    """The time that the log covers. Its last request stands for one more average gap."""
    if priced.span is None:
        return 0
    (first, end), log = priced.span, priced.log
    last = np.fmax.reduce(log.time)
    if np.isnan(log.period_end).all():
        moments = np.unique(log.time[~np.isnan(log.time)]) if log.aggregate.any() else log.time
        if len(moments) > 1:
            last += (
                np.diff(moments).min() if log.aggregate.any() else (last - first) / (len(log) - 1)
            )
    return float(max(last, end) - first) / DAY


def _latest_tariffs(priced: Priced) -> dict[tuple[str, str], Tariff]:
    """Where prices changed during the log, a scenario takes the newest."""
    keys = [(one.name, one.contract.name if one.contract else "") for one in priced.tariffs]
    order = range(len(keys))
    if len(set(keys)) < len(keys):
        latest = np.full(len(keys), -np.inf)
        np.maximum.at(latest, priced.by_tariff.codes, np.nan_to_num(priced.log.time, nan=np.inf))
        order = np.argsort(latest).tolist()
    return {keys[code]: priced.tariffs[code] for code in order}


def _uncached_calls(priced: Priced, groups: Groups, whole_prompt: Mask) -> Mask:
    """Calls that neither read nor wrote, among others that write their whole prompt. One average
    request would charge them for writes."""
    log, rows = priced.log, priced.measurable
    bare = rows & ~log.aggregate & (log.read + priced.written + log.unsplit == 0)
    many = groups.sum(priced.input, bare) > STRAY_SHARE * groups.sum(priced.input, rows)
    calls: Mask = bare & groups.spread(whole_prompt & many)
    return calls


def measure(priced: Priced, chains: Chains, source: str) -> Measurement:
    log, rows = priced.log, priced.measurable
    groups, keys = by_workload(priced, chains)
    prefixes = estimate_prefixes(priced, chains, groups)
    cached_groups = groups.count
    if (bare := _uncached_calls(priced, groups, prefixes.whole_prompt)).any():
        groups, keys = Groups(groups.codes + bare * cached_groups, 2 * cached_groups), 2 * keys
        prefixes = estimate_prefixes(priced, chains, groups)
    columns = priced.input, prefixes.tokens, log.read, log.output, log.requests, priced.other
    sums = np.array([groups.sum(one, rows) for one in (*columns, priced.bill.total)])
    # The spread of the prefixes, by which one prompt is told from a mix of them.
    squares = groups.sum(np.square(prefixes.tokens, dtype=np.float64), rows)
    left_out = groups.sum(rows & ~priced.covered)
    covers = _days(priced)
    days, tariffs = max(covers, 1), _latest_tariffs(priced)
    used = np.flatnonzero(sums[0]).tolist()
    names = [keys[code][0] for code in used if code < cached_groups]
    parts = []
    for code in used:
        name, contract_name, lifetime = keys[code]
        tariff = tariffs[name, contract_name]
        size, prefix, read, output, requests, other, cost = sums[:, code].tolist()
        counted = not math.isnan(requests) and 0 < requests <= size
        per = requests if counted else min(days, size)
        ending = f", {lifetime}" if names.count(name) > 1 and lifetime else ""
        basis = prefixes.basis[code]
        if code >= cached_groups:
            basis, ending = Basis.UNCACHED, f"{ending}, uncached"
        minimum = tariff.contract.minimum_prefix_tokens if tariff.contract else None
        # Where every request has the same prefix, another model's minimum applies to it as it is.
        one_prefix = (
            counted
            and basis in (Basis.WRITES, Basis.HITS)
            and squares[code] * requests <= prefix**2 * (1 + _SAME_PREFIX_SPREAD**2)
            and prefix / requests >= (minimum or 0)
        )
        workload = Workload.checked(
            name=name[: MAX_NAME_CHARACTERS - len(ending)] + ending,
            requests_per_day=requests / days if counted else None,
            output_tokens=output / per,
            hit_rate=min(read / prefix, 1) if prefix else 0,
            writes="prompt" if prefixes.whole_prompt[code] else "prefix",
            batch=tariff.batch or "batch" in tariff.tier.split(", "),
            other_charges_per_request=other / per,
            measured_from=printable(source) or "a log",
            prompt=Counts.checked(
                prefix_tokens=prefix / per,
                variable_tokens=max(size / per - prefix / per, 1 - prefix / per, 0),
                pooled=not one_prefix,
                prefix_known=basis not in (Basis.HIDDEN, Basis.UNCACHED),
            ),
        )
        if basis is Basis.HIDDEN and size - prefix > STRAY_SHARE * size:
            # All that was read or written stands in for the prefix, so the rest stays ordinary.
            workload = workload.but(writes="prefix")
        offered = tariff.contract is not None and lifetime in tariff.rates.write
        parts.append(
            Measured(
                workload,
                tariff.contract if tariff.complete and offered else None,
                lifetime,
                basis,
                size,
                prefix,
                read,
                None if left_out[code] else cost,
            )
        )
    if not parts:
        raise InputError("No record in this log reveals both its input and its cache reads")
    parts.sort(key=lambda one: (-(one.cost or 0), -one.input_tokens))
    return Measurement(priced.pricing, tuple(parts), days, covers < 0.99)
