"""Builds a formula and its value together, so readers that do not calculate still show figures."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

type Term = Formula | float | str

_COMPARISON, _SUM, _PRODUCT, _WHOLE = range(4)


@dataclass(frozen=True, slots=True)
class Formula:
    """Arithmetic on formulas gives a larger formula, with brackets only where they are needed."""

    text: str
    value: Any
    binding: int = _WHOLE

    def __add__(self, other: Term) -> Formula:
        return _joined(self, "+", other, operator.add, _SUM)

    def __sub__(self, other: Term) -> Formula:
        return _joined(self, "-", other, operator.sub, _SUM)

    def __rsub__(self, other: float) -> Formula:
        return formula(other) - self

    def __mul__(self, other: Term) -> Formula:
        return self if other == 1 else _joined(self, "*", other, operator.mul, _PRODUCT)

    def __truediv__(self, other: Term) -> Formula:
        # Both branches of an IF are built here, though a spreadsheet works out only one.
        return _joined(self, "/", other, lambda top, by: top / by if by else 0.0, _PRODUCT)

    def __gt__(self, other: Term) -> Formula:
        return _joined(self, ">", other, operator.gt, _COMPARISON)

    def __ge__(self, other: Term) -> Formula:
        return _joined(self, ">=", other, operator.ge, _COMPARISON)

    def equals(self, other: Term) -> Formula:
        return _joined(self, "=", other, operator.eq, _COMPARISON)


def formula(term: Term) -> Formula:
    """Text in a formula is always our own. A user's text goes in a cell."""
    if isinstance(term, Formula):
        return term
    return Formula(f'"{term}"' if isinstance(term, str) else repr(term).upper(), term)


def _joined(
    left: Formula, sign: str, other: Term, work: Callable[[Any, Any], Any], binding: int
) -> Formula:
    right = formula(other)
    first = f"({left.text})" if left.binding < binding else left.text
    second = f"({right.text})" if right.binding <= binding else right.text
    return Formula(first + sign + second, work(left.value, right.value), binding)


def call(name: str, work: Callable[..., Any], *terms: Term) -> Formula:
    """`work` does in Python what the spreadsheet's function of that name does."""
    parts = [formula(term) for term in terms]
    text = f"{name}({','.join(part.text for part in parts)})"
    return Formula(text, work(*(part.value for part in parts)))


def when(condition: Formula, then: Term, otherwise: Term) -> Formula:
    return call("IF", lambda met, yes, no: yes if met else no, condition, then, otherwise)


def all_of(*conditions: Formula) -> Formula:
    return call("AND", lambda *met: all(met), *conditions)


def least(*terms: Term) -> Formula:
    return call("MIN", min, *terms)


def most(*terms: Term) -> Formula:
    return call("MAX", max, *terms)


def is_number(cell: Formula) -> Formula:
    return call("ISNUMBER", lambda value: not isinstance(value, str), cell)


def number_or_zero(cell: Formula) -> Formula:
    return call("N", lambda value: 0 if isinstance(value, str) else value, cell)


def span(cells: Sequence[Formula]) -> Formula:
    """The cells must run down one column. Its value lists the numbers among them."""
    numbers = [cell.value for cell in cells if not isinstance(cell.value, str)]
    return Formula(f"{cells[0].text}:{cells[-1].text.rpartition('!')[2]}", numbers)


def total(cells: Sequence[Formula]) -> Formula:
    if len(cells) < 2:
        return cells[0] if cells else formula(0)
    return call("SUM", sum, span(cells))
