"""How much of each request was meant to be cached, which no log states."""

from typing import NamedTuple

import numpy as np

from cacheworth.logs.ledger.chains import Chains
from cacheworth.logs.ledger.columns import Column, Groups, Mask, ratio
from cacheworth.logs.ledger.figures import Basis
from cacheworth.logs.ledger.priced import Priced
from cacheworth.model.workload import STRAY_SHARE

_MOSTLY = 0.8


class Prefixes(NamedTuple):
    tokens: Column
    """For each row. The other fields are for each group."""
    whole_prompt: Mask
    basis: list[Basis]


def estimate_prefixes(priced: Priced, chains: Chains, groups: Groups) -> Prefixes:
    """Where misses write just the prefix, a request's reads and writes are its prefix.
    Otherwise a hit shows its own, and a miss is taken to have what the hits of its group read;
    in a conversation, it is the prompt before."""
    log, rows = priced.log, priced.measurable
    hit = rows & (log.read > 0)
    written, hits = groups.sum(priced.written, rows), groups.sum(hit)
    whole = _writes_whole_prompt(priced, groups, hit, written)
    totals = groups.sum(log.aggregate, rows) > 0
    # Without a write counter, a missed prefix hides among the other input.
    hides_misses = (written == 0) | (groups.sum(log.unsplit, rows) > 0)
    inferred = (whole | hides_misses) & (hits > 0) & ~totals

    tokens = log.read + priced.written
    turns = np.zeros(groups.count, np.bool_)
    if inferred.any():
        guess = np.minimum(groups.spread(ratio(groups.sum(log.read, hit), hits)), priced.input)
        np.copyto(guess, log.read, where=hit)
        if log.conversation.max() >= 0:
            turns = _follow_turns(priced, chains, groups, hit, guess)
        tokens = np.where(groups.spread(inferred), guess, tokens)

    basis = np.select(
        [inferred & turns, inferred, whole | hides_misses, totals],
        [one.value for one in (Basis.TURNS, Basis.HITS, Basis.HIDDEN, Basis.TOTALS)],
        Basis.WRITES.value,
    )
    return Prefixes(tokens, whole, [Basis(one) for one in basis.tolist()])


def _writes_whole_prompt(priced: Priced, groups: Groups, hit: Mask, written: Column) -> Mask:
    """Either hits write what follows their reads, or misses leave nothing ordinary."""
    log, rows = priced.log, priced.measurable
    hit, totals = hit & ~log.aggregate, rows & log.aggregate
    tail = groups.sum(log.ordinary, hit)
    whole: Mask = groups.sum(priced.written, hit) > tail
    if (whole | (written == 0)).all():
        return whole
    miss = (rows & ~hit & (priced.written > 0)) | totals
    missed, hit_input = groups.sum(priced.input, miss), groups.sum(priced.input, hit)
    bare_misses = (missed > 0) & (groups.sum(log.ordinary, miss) <= STRAY_SHARE * missed)
    # A prefix that is nearly the whole prompt leaves as little after a hit as after a miss.
    whole |= bare_misses & (written > 0) & ((tail > 2 * STRAY_SHARE * hit_input) | (hit_input == 0))
    if totals.any():
        automatic = [
            bool(t.contract and t.contract.default_writes == "prompt") for t in priced.tariffs
        ]
        by_default = groups.sum(priced.by_tariff.spread(np.array(automatic)), totals) > 0
        whole |= by_default & (written > 0)
    return whole


def _follow_turns(priced: Priced, chains: Chains, groups: Groups, hit: Mask, guess: Column) -> Mask:
    """Amends `guess` in the groups whose conversations resend their history, and names them."""
    log, sizes = priced.log, priced.input
    before = chains.previous(sizes)
    within = priced.measurable & (log.conversation >= 0)
    later = within & (before > 0)
    grows = groups.sum(later & (sizes > before)) > _MOSTLY * groups.sum(later)
    rereads = groups.sum(later & (log.read >= _MOSTLY * before)) * 2 > groups.sum(later & hit)
    turns: Mask = grows | rereads
    if turns.any():
        within &= groups.spread(turns)
        carries_on = within & later & (sizes >= before)
        # A first turn, or one after a compaction, has only what conversations share.
        fresh = within & ~carries_on
        shared = ratio(groups.sum(log.read, fresh), groups.sum(fresh & hit))
        np.copyto(guess, np.minimum(groups.spread(shared), sizes), where=fresh & ~hit)
        np.copyto(guess, np.maximum(before, log.read), where=carries_on)
    return turns
