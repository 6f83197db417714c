"""The Contracts sheet has a column of prices and terms for each contract that is used."""

from collections.abc import Iterator
from typing import NamedTuple

from cacheworth.export.workbook import limits
from cacheworth.export.workbook.formula import Formula
from cacheworth.export.workbook.sheet import Kind, Limits, Sheet
from cacheworth.model.contract import Contract, Factors
from cacheworth.model.inputs import Input
from cacheworth.report.formats import UNKNOWN

Terms = dict[str, Formula]
"""Each key leads to one of a contract's cells."""

_NAMED = ("input_price", "output_price", "minimum_prefix")


class _Entry(NamedTuple):
    """An entry is one input cell, with the label of its row."""

    key: str
    label: str
    kind: Kind
    value: float | str
    rule: Limits


def _factors(key: str, label: str, factors: Factors) -> Iterator[_Entry]:
    for bucket in Factors.model_fields:
        value = getattr(factors, bucket)
        yield _Entry(f"{key} {bucket}", f"{label}: {bucket} factor", "factor", value, limits.FACTOR)


def _entries(contract: Contract) -> Iterator[_Entry]:
    discount, multiplier = map(limits.of_input, (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER))
    minimum = UNKNOWN if contract.minimum_prefix_tokens is None else contract.minimum_prefix_tokens
    prices = contract.input_price, contract.output_price
    yield _Entry("input_price", "Input, a million", "price", prices[0], limits.INPUT_PRICE)
    yield _Entry("output_price", "Output, a million", "price", prices[1], limits.MONEY)
    yield _Entry("read_discount", "Read discount", "share", contract.read_discount, discount)
    yield _Entry("minimum_prefix", "Minimum prefix, in tokens", "count", minimum, limits.TOKENS)
    for lifetime in contract.lifetimes:
        name, write = lifetime.name, lifetime.write_multiplier
        yield _Entry(f"write {name}", f"Write multiplier, {name}", "factor", write, multiplier)
        if hourly := lifetime.storage_price_per_hour:
            label = f"Storage, a million an hour, {name}"
            yield _Entry(f"storage {name}", label, "price", hourly, limits.MONEY)
    if contract.batch:
        yield from _factors("batch", "Batch", contract.batch)
    for number, tier in enumerate(contract.long_context, 1):
        key, label = f"tier {number}", f"Long context {number}"
        yield _Entry(f"{key} above", f"{label}: above", "count", tier.above_tokens, limits.TOKENS)
        yield from _factors(key, label, tier)


def write_contracts(sheet: Sheet, contracts: list[Contract]) -> dict[str, Terms]:
    sheet.headings(0, ["Contract", *(contract.name for contract in contracts)])
    rows: dict[str, int] = {}
    found: dict[str, Terms] = {}
    for column, contract in enumerate(contracts, 1):
        terms = found[contract.name] = {}
        for key, label, kind, value, rule in _entries(contract):
            row = rows.setdefault(key, len(rows) + 1)
            sheet.put(row, 0, label)
            terms[key] = sheet.put_input(row, column, value, kind, rule)
        for key in _NAMED:
            sheet.name_cell(key + f"_{column}" * (len(contracts) > 1), terms[key])
    return found
