"""Tells which token counts repeat too often for chance, and so name one piece of text."""

import numpy as np

from cacheworth.logs.ledger.columns import Column, Groups, Index, Mask
from cacheworth.logs.ledger.requests import LENGTH_BITS, Requests
from cacheworth.logs.ledger.sorting import run_starts, sorted_by

MOST_DECOYS = 0.25
"""Matches are distrusted once decoys exceed this share of them."""
DECOY_TOKENS = 30

# From this many requests on, a length is judged alone and not with the rest of its scope.
_COMMON = 5
_OFTEN_READ = 1 / 3
# A timestamp or an id changes a prefix's length by about this much.
_JITTER_TOKENS = 16


class Tally:
    """Counts some requests by scope and length."""

    def __init__(self, requests: Requests, tokens: Column, chosen: Mask) -> None:
        members = np.flatnonzero(chosen)
        keys = requests.scope << LENGTH_BITS | tokens
        self.members: Index = sorted_by(keys[members], members)
        self.starts = run_starts(keys[self.members])
        first = self.members[self.starts]
        self.keys, self.scope, self.tokens = keys[first], requests.scope[first], tokens[first]
        self.by_length = Groups(np.cumsum(self.starts) - 1, len(first))
        self.counts = np.bincount(self.by_length.codes, minlength=len(first))
        self._block, self._request_count = requests.block[first], len(requests)

    def count_of(self, keys: Column) -> Column:
        if not len(self.keys):
            return np.zeros(len(keys), np.int64)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def decoys(self) -> Column:
        """Counts, for each length, the requests at lengths nearby that only chance would give."""
        near = [
            self.count_of(self.keys + side * np.where(self._block > 1, self._block, distance))
            for side in (-1, 1)
            for distance in (DECOY_TOKENS - 1, DECOY_TOKENS + 1)
        ]
        # The highest and lowest are dropped, since another real prefix may happen to lie there.
        middle: Column = (np.sum(near, 0) - np.max(near, 0) - np.min(near, 0)) / 2
        return middle

    def per_request(self, values: Column) -> Column:
        """Gives each counted request the value of its length, and other requests 0."""
        column = np.zeros(self._request_count, values.dtype)
        column[self.members] = values[self.by_length.codes]
        return column


def shared_reads(requests: Requests) -> Mask:
    """Finds the reads of a shared prefix: a length that many build on, and that few wrote."""
    builders = Tally(
        requests, requests.read, (requests.read > 0) & (requests.cached > requests.read)
    )
    writers = Tally(requests, requests.cached, requests.cached > requests.read)
    counts = builders.counts
    shared = (counts > 1) & (counts > 2 * writers.count_of(builders.keys))
    return builders.per_request(shared & (builders.decoys() <= MOST_DECOYS * counts))


def repeated_lengths(requests: Requests, growing: Mask) -> tuple[Column, Mask]:
    """Names the text that each request cached, where others cached the very same, or gives 0.

    The name is a length. The mask marks the requests whose text is never read. `growing` marks
    the requests that are known to add to a conversation, whose lengths can repeat only by chance.
    """
    tally = Tally(requests, requests.cached, (requests.cached > 0) & ~growing)
    members, counts, decoys = tally.members, tally.counts, tally.decoys()
    whole_reads = tally.by_length.sum(requests.read[members] >= requests.cached[members])
    was_read = whole_reads > 0

    rare = counts < _COMMON
    scopes = Groups(tally.scope, requests.by_scope.count)
    matches = scopes.sum(counts * (counts - 1), rare)
    # Single decoys are too scarce to survive trimming, so a scope's are counted in full.
    step = np.maximum(requests.block[members[tally.starts]], DECOY_TOKENS)
    near = np.minimum(tally.count_of(tally.keys + step), _COMMON)
    credible = scopes.spread(scopes.sum(counts * near, rare) <= MOST_DECOYS * matches)
    trusted = (counts > 1) & (decoys <= MOST_DECOYS * counts) & (~rare | credible | was_read)
    # A request that reads a length and writes nothing proves it, however crowded its neighbours
    # are. But where whole prompts count as cached, equal sizes prove nothing without such a read.
    often_read = (counts > 1) & (whole_reads >= _OFTEN_READ * counts)
    hidden = requests.hides_writes[members[tally.starts]]
    trusted = np.where(hidden, trusted & was_read, trusted | often_read)

    gaps = np.diff(requests.time[members], prepend=np.nan)
    rewritten = tally.by_length.sum(~tally.starts & (gaps <= requests.seconds[members])) > 0
    names = _join_jittered(tally, trusted & ~was_read, rewritten)
    return tally.per_request(np.where(trusted, names, 0)), tally.per_request(~was_read)


def _join_jittered(tally: Tally, unread: Mask, rewritten: Mask) -> Column:
    """Gives one name to neighbouring lengths that are rewritten while warm and never read."""
    names = tally.tokens.copy()
    lengths = np.flatnonzero(unread)
    starts = np.diff(tally.keys[lengths], prepend=-_JITTER_TOKENS - 1) > _JITTER_TOKENS
    families = Groups(np.cumsum(starts) - 1, int(starts.sum()))
    joined = (families.sum(rewritten[lengths]) > 0)[families.codes]
    names[lengths[joined]] = tally.tokens[lengths[starts]][families.codes[joined]]
    return names
