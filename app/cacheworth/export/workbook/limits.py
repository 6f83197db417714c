"""The workbook accepts the same values as the window, and says so in the same words."""

from cacheworth.export.workbook.sheet import Limits
from cacheworth.model.base import MAX_MONEY, MAX_TOKENS
from cacheworth.model.inputs import INPUT_LIMITS, Input
from cacheworth.model.plan import GROWTH_LIMITS

TOKENS = Limits(0, MAX_TOKENS, "Type a number of tokens, from 0 up.")
MONEY = Limits(0, MAX_MONEY, "Type an amount, from 0 up.")
INPUT_PRICE = Limits(1e-9, 1e9, "Type a price above 0.")
FACTOR = Limits(0.001, 1000, "Type a factor from 0.001 to 1,000.")
HOURS = Limits(0, MAX_TOKENS, "Type a number of hours, from 0 up.")
WEEKS = Limits(0, 260, "Type from 0 to 260 weeks.")
GROWTH = Limits(*GROWTH_LIMITS, "Traffic growth must be from −50% to 100% a month.")


def of_input(which: Input) -> Limits:
    low, high, words = INPUT_LIMITS[which]
    return Limits(low, high, f"{which.label} must be {words}.")
