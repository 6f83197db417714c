"""Reads numbers as people type them: 71%, 1.25x, 42k, $12,000, 28,7."""

import re
import unicodedata
from decimal import Decimal
from enum import Enum

from cacheworth.errors import InputError
from cacheworth.model.inputs import Input
from cacheworth.report.formats import CURRENCY_SIGNS, Formats

_MAX_CHARACTERS = 60
_POWERS = {"": 0, "k": 3, "m": 6, "b": 9, "bn": 9, "t": 12}
_NUMBER = re.compile(r"([+-]?)([0-9.,]*[0-9][.,]?)(?:e([+-]?[0-9]{1,2}))?(k|m|bn|b|t)?")


class Unit(Enum):
    """Each value is an example of what a field of that unit takes."""

    PERCENT = "71%"
    MULTIPLIER = "2x"
    COUNT = "42k"
    MONEY = "12k"
    NUMBER = "2"

    @classmethod
    def of(cls, which: Input) -> Unit:
        others = {Input.WRITE_MULTIPLIER: cls.MULTIPLIER, Input.REQUESTS_PER_DAY: cls.COUNT}
        return others.get(which, cls.PERCENT)

    def write(self, value: float, formats: Formats) -> str:
        if self is Unit.COUNT:
            return formats.number(value, 2 if value >= 1 else 6, at_least=0)
        if self is Unit.NUMBER:
            return formats.number(value, 6, at_least=0)
        if self is Unit.MULTIPLIER:
            return formats.multiplier(value)
        return formats.percent(value) if self is Unit.PERCENT else formats.exact_money(value)


def read_typed(text: str, unit: Unit, formats: Formats, *, bare_is_fraction: bool = False) -> float:
    """A percentage comes back as a share. Without its sign, 71 is 71% in a field, while the
    command line (`bare_is_fraction`) takes 0.71."""
    plain = unicodedata.normalize("NFKC", text[: _MAX_CHARACTERS + 1]).casefold()
    plain = re.sub(r"[\s'’_]", "", plain).replace("−", "-")
    signs = {
        Unit.PERCENT: ["%"],
        Unit.MULTIPLIER: ["x", "×", "*"],
        Unit.COUNT: [],
        Unit.NUMBER: ["$", "x", "×"],
        Unit.MONEY: [formats.currency.lower(), CURRENCY_SIGNS.get(formats.currency, "$")],
    }[unit]
    sign = next((mark for mark in signs if plain.count(mark) == 1), "")
    before, _, after = plain.partition(sign) if sign else (plain, "", "")
    match = _NUMBER.fullmatch(before + after) if before in ("", "-", "+") or not after else None
    if match is None or len(text) > _MAX_CHARACTERS:
        in_currency = f" in {formats.currency}" if unit is Unit.MONEY else ""
        raise InputError(f"Type a number{in_currency}, such as {unit.value}")
    minus, digits, exponent, suffix = match.groups("")
    value = Decimal(minus + _with_decimal_point(digits, formats))
    value = value.scaleb(int(exponent or 0) + _POWERS[suffix])
    if unit is Unit.PERCENT and (sign or not bare_is_fraction):
        if not sign and 0 < value < 1:
            small, large = (formats.number(float(n), 6, at_least=0) for n in (value, value * 100))
            raise InputError(f"Add the sign: {large}% or {small}%")
        value /= 100
    elif unit is Unit.PERCENT and 1 < value <= 100:
        raise InputError(f"Add the sign: {formats.number(float(value), 6, at_least=0)}%")
    return float(value) + 0.0


def _with_decimal_point(digits: str, formats: Formats) -> str:
    """The locale settles 1,250; any other use of the marks can be read only one way."""
    if digits.isdigit():
        return digits
    for group, point in (",.", ".,"):
        thousands = rf"[1-9][0-9]{{0,2}}(\{group}[0-9]{{3}})+(\{point}[0-9]*)?"
        if re.fullmatch(thousands, digits):
            if group == formats.group_mark or len(re.findall("[.,]", digits)) > 1:
                return digits.replace(group, "").replace(point, ".")
            if group != formats.decimal_mark:
                raise InputError(f"“{digits}” can be read two ways; leave the separator out")
    if len(re.findall("[.,]", digits)) > 1:
        raise InputError(f"“{digits}” has a separator in the wrong place")
    return digits.replace(",", ".")
