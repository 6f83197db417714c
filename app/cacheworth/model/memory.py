"""An edit replaces a few frozen values and keeps the rest, so work on the rest can be kept too."""

from collections.abc import Callable
from functools import wraps

_MOST_KEPT = 30_000


def remembered[*Values, Answer](work: Callable[[*Values], Answer]) -> Callable[[*Values], Answer]:
    """Caches by identity, because hashing a workload would cost as much as pricing it."""
    kept: dict[tuple[int, ...], tuple[Answer, object]] = {}

    @wraps(work)
    def recall(*values: *Values) -> Answer:
        key = tuple(map(id, values))
        if (found := kept.get(key)) is None:
            if len(kept) >= _MOST_KEPT:
                kept.clear()
            # The cache holds the values, so that no other object can take their ids.
            found = kept[key] = work(*values), values
        return found[0]

    return recall
