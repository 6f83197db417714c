"""Says which files make a log, and how to read them."""

from pathlib import Path
from typing import NamedTuple

from cacheworth.bundled import bundled
from cacheworth.logs.ledger.figures import name_of
from cacheworth.logs.read.mapping import ColumnMapping

SAMPLE = bundled("resources") / "samples" / "invented-sample.csv.gz"


class Source(NamedTuple):
    """Holds all that is needed to read the same log again."""

    paths: tuple[Path, ...]
    route: str | None = None
    mapping: ColumnMapping | None = None

    @property
    def name(self) -> str:
        return name_of(self.paths)
