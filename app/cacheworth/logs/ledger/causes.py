"""Names why cached tokens are lost, and what can be done about it."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum, auto


class Cause(IntEnum):
    """Says why tokens were not read. Tokens that are lost in two ways go to the earlier cause."""

    UNDER_MINIMUM = 1
    NOT_ENABLED = 2
    CONCURRENT = 3
    MODEL_SWITCH = 4
    EXPIRED = 5
    CHANGED = 6
    COMPACTION = 7
    UNTIMED = 8
    """The request has no time, so an expired entry cannot be told from a changed prompt."""

    @property
    def key(self) -> str:
        return self.name.lower()


class Fix(StrEnum):
    """Names a change that a replay can put a price on."""

    STABLE_PREFIX = auto()
    LIFETIME = auto()
    WARM_UP = auto()
    ONE_MODEL = auto()
    LENGTHEN_PREFIX = auto()
    SWITCH_ON = auto()
    SWITCH_OFF = auto()


MENDS: Mapping[Fix, Cause] = {
    Fix.STABLE_PREFIX: Cause.CHANGED,
    Fix.LIFETIME: Cause.EXPIRED,
    Fix.WARM_UP: Cause.CONCURRENT,
    Fix.ONE_MODEL: Cause.MODEL_SWITCH,
    Fix.LENGTHEN_PREFIX: Cause.UNDER_MINIMUM,
    Fix.SWITCH_ON: Cause.NOT_ENABLED,
}
