"""Sets a log's bill under each lifetime side by side, in all and for each group."""

import numpy as np

from cacheworth.errors import InputError
from cacheworth.logs.ledger.columns import Groups, Mask, share
from cacheworth.logs.ledger.diagnoser import Diagnoser
from cacheworth.logs.ledger.diagnosis import Figure, Lifetimes, Replay, Replayed
from cacheworth.logs.ledger.left_out import flattered
from cacheworth.logs.ledger.priced import Priced
from cacheworth.logs.ledger.replay import can_choose
from cacheworth.logs.ledger.selection import Selection


def compare_lifetimes(
    diagnoser: Diagnoser, selection: Selection, by: str | None, most_groups: int | None
) -> Replay:
    priced, links = diagnoser.priced, diagnoser.links
    chosen, grouping = diagnoser.choose(selection, by)
    _require_replayable(priced, chosen)
    rows, groups = chosen & priced.covered, grouping.groups
    cost, read, size, written = (
        groups.sum(column, rows)
        for column in (priced.bill.total, priced.log.read, priced.input, priced.written)
    )
    uncached = groups.sum(priced.uncached_input + priced.bill.output + priced.other, rows)
    offers, always = {}, rows.copy()
    for name in diagnoser.savings.lifetimes:
        applies = rows & links.requests.in_log_order(can_choose(links, name), False)
        if applies.any():
            always &= applies
            saving = diagnoser.savings.of(name)
            own, kept = Groups(groups.codes[saving.rows], groups.count), rows[saving.rows]
            gained = own.sum(saving.tokens_gained, kept)
            offers[name] = groups.sum(applies), saving.by_group(groups, rows), gained
    if not offers:
        raise InputError("There is nothing to replay: these models offer no lifetime to choose")

    def bills(codes: int | slice) -> Lifetimes:
        logged, tokens, reads = (float(column[codes].sum()) for column in (cost, size, read))
        replayed = {
            name: Replayed(
                logged - saved.at(codes).likely,
                share(reads + gained[codes].sum(), tokens),
                bool(gained[codes].sum() > 0),
                logged - saved.at(codes).without_guesses,
            )
            for name, (applies, saved, gained) in offers.items()
            if applies[codes].any()
        }
        caches = bool(reads or written[codes].any())
        as_logged = Replayed(logged, share(reads, tokens))
        return Lifetimes(as_logged, float(uncached[codes].sum()), replayed, caches)

    # Each group may also stay as it is, or cache nothing.
    plain = [np.zeros(groups.count), cost - uncached]
    likely = np.array([*plain, *(saved.likely for _, saved, _ in offers.values())])
    certain = np.array([*plain, *(saved.without_guesses for _, saved, _ in offers.values())])
    best = likely.argmax(axis=0), np.arange(groups.count)
    used = np.flatnonzero(groups.sum(rows))
    dearest = used[np.argsort(-cost[used], kind="stable")[:most_groups]]
    return Replay(
        grouping.label,
        bills(slice(None)),
        {grouping.name(code): bills(code) for code in dearest.tolist()},
        Figure(float(likely[best].sum()), float(certain[best].sum())),
        diagnoser.rate(selection, chosen),
        int((rows & ~always).sum()),
    )


def _require_replayable(priced: Priced, chosen: Mask) -> None:
    log = priced.log
    requests = chosen & ~log.aggregate
    if not requests.any():
        raise InputError("Totals cannot be replayed: it takes one record for each request")
    if (chosen & flattered(priced)).any() and priced.covered[chosen].any():
        raise InputError("This log cannot be replayed: the cost of its writes is not known")
    timed = requests & ~np.isnan(log.time)
    if not timed.any() or priced.by_dates:
        raise InputError("This log cannot be replayed: its requests have no times of day")
    if not (timed & priced.covered).any():
        raise InputError("This log cannot be replayed: no timed request is complete and priced")
