"""Money is quoted for a day, a month or a year."""

from enum import Enum


class Period(Enum):
    """Values are days. A year is twelve of these months, so the three always agree."""

    DAY = 1
    MONTH = 30
    YEAR = 360

    @property
    def days(self) -> int:
        return self.value

    @property
    def word(self) -> str:
        return self.name.lower()
