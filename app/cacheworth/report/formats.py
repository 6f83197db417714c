"""Every page, file and command writes its numbers through `Formats`."""

from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan

CURRENCY_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹", "KRW": "₩"}
UNKNOWN = "unknown"

_WIDE = Context(prec=400)
_SCALES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def _rounded(value: float, places: int) -> Decimal:
    """Rounds halves up, as on paper, once binary noise is gone."""
    exact = Decimal(f"{value:.14g}")
    return exact.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP, _WIDE)


@lru_cache(maxsize=1024)
def _written(
    value: float, places: int, at_least: int | None, group_mark: str, decimal_mark: str
) -> str:
    rounded = _rounded(value, places)
    whole, _, fraction = f"{rounded.copy_abs():,f}".partition(".")
    if at_least is not None:
        fraction = fraction.rstrip("0").ljust(at_least, "0")
    text = whole.replace(",", group_mark)
    text += decimal_mark + fraction if fraction else ""
    return "−" + text if rounded < 0 else text


@lru_cache(maxsize=256)
def _places_for_digits(value: float, digits: int) -> int:
    return max(digits - 1 - Decimal(f"{value:.12g}").adjusted(), 0) if value else 0


@dataclass(frozen=True)
class Formats:
    """It holds the plan's currency and decimals, and the reader's period and marks."""

    currency: str = "USD"
    decimals: int = 1
    period: Period = Period.MONTH
    decimal_mark: str = "."
    group_mark: str = ","

    def for_plan(self, plan: Plan) -> Formats:
        return replace(self, currency=plan.currency, decimals=plan.decimals)

    def opening(self, plan: Plan) -> Formats:
        """A plan opens by the month, unless it holds only a day's totals."""
        counted = any(workload.requests_per_day is not None for workload in plan.workloads)
        return replace(self.for_plan(plan), period=Period.MONTH if counted else Period.DAY)

    def number(self, value: float, places: int = 0, *, at_least: int | None = None) -> str:
        """With `at_least`, trailing zeros are dropped down to that many places."""
        return _written(value, places, at_least, self.group_mark, self.decimal_mark)

    def count(self, value: float) -> str:
        """Writes tokens and requests whole, unless the fraction matters."""
        return self.number(value, min(_places_for_digits(value, 3), 6), at_least=0)

    def compact(self, value: float) -> str:
        """Writes 42k or 1.5M, for axes and tight places."""
        for size, suffix in _SCALES:
            if abs(value) >= size * 0.9995:
                return self.count(value / size) + suffix
        return self.count(value)

    def factor(self, value: float) -> str:
        return self.number(value, 3, at_least=0)

    def multiplier(self, value: float) -> str:
        return self.factor(value) + "×"

    def percent(self, share: float, *, short: bool = False) -> str:
        """Never shows 0% or 100% for a share that is not. `short` writes 71% for 71.0%."""
        if abs(share) >= 100:
            return self.compact(share * 100) + "%"
        places = self.decimals
        gap = min(abs(share), abs(1 - share)) * 100
        while 5e-5 < gap < 0.5 * 10**-places:
            places += 1
        return self.number(share * 100, places, at_least=0 if short else None) + "%"

    def change(self, change: float) -> str:
        """A positive change is dearer."""
        if not change:
            return "the same"
        return f"{self.percent(abs(change))} {'higher' if change > 0 else 'lower'}"

    def _with_currency(self, amount: float, digits: str) -> str:
        sign = CURRENCY_SIGNS.get(self.currency, self.currency + "\N{NO-BREAK SPACE}")
        return ("−" if amount < 0 else "") + sign + digits

    def money(self, amount: float) -> str:
        """Writes whole units from 100 up, cents below, and two digits of a fraction of a cent."""
        size = abs(amount)
        if size >= 1e10:
            return self._with_currency(amount, self.compact(size))
        if size < 5e-10:
            return self._with_currency(0, "0")
        if size >= 99.995:
            # Half a unit goes to the even figure, so that totals are not biased upwards.
            return self._with_currency(amount, self.number(round(float(f"{size:.14g}"))))
        places = 2 if size >= 0.1 else _places_for_digits(size, 2)
        return self._with_currency(amount, self.number(size, places, at_least=2))

    def exact_money(self, amount: float) -> str:
        """Writes a rate or a typed amount with the digits that it has: $0.075, $3.00, $12,000."""
        size = abs(amount)
        places = max(min(_places_for_digits(size, 5), 12), 2)
        whole = not size or (size >= 100 and size == round(size))
        return self._with_currency(amount, self.number(size, places, at_least=0 if whole else 2))

    def compact_money(self, amount: float) -> str:
        return self._with_currency(amount, self.compact(abs(amount)))

    def for_period(self, amount_per_day: float) -> str:
        return self.money(amount_per_day * self.period.days)

    def a_period(self, amount_per_day: float) -> str:
        """Writes an amount with its period, as in `$4,069 a month`."""
        return f"{self.for_period(amount_per_day)} a {self.period.word}"

    def input(self, which: Input, value: float) -> str:
        if which is Input.WRITE_MULTIPLIER:
            return self.multiplier(value)
        return self.count(value) if which is Input.REQUESTS_PER_DAY else self.percent(value)

    def plural(self, count: float, noun: str) -> str:
        return f"{self.count(count)} {noun}{'' if count == 1 else 's'}"
