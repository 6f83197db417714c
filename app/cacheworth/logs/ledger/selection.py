"""Says which part of a log is wanted, and how much time it stands for. It loads no numpy."""

from typing import NamedTuple

GROUP_LABELS = ("team", "project", "key", "tag", "kind", "user", "model", "conversation")
"""Lists the labels to group and filter by. A log starts on the first that divides it well."""
NO_VALUE = "(none)"
DAYS_A_MONTH = 30


class Selection(NamedTuple):
    """Keeps the rows that have one of the given values for each label, between two times."""

    where: tuple[tuple[str, str], ...] = ()
    """Holds pairs of a label and a value."""
    since: float | None = None
    until: float | None = None
    """Holds the first moment that is left out, in Unix seconds."""


EVERYTHING = Selection()


class Volume(NamedTuple):
    """Turns the sums of a log into rates."""

    days: float
    """Holds the days of traffic that the log stands for, whichever labels are chosen."""
    first: float
    last: float
    """A record outside `first` to `last` is a stray, and is not counted in a rate."""
    strays: int = 0
    under_a_day: bool = False
    gap_days: float = 0
    """Holds the silent days that are taken to be missing from the log."""
    working_week: bool = False
    """Says that five working days were counted as a week."""

    @property
    def estimated(self) -> bool:
        return self.under_a_day or self.gap_days > 0

    @property
    def origin(self) -> str:
        return "estimated" if self.estimated else "measured"
