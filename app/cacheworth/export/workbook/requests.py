"""The Requests sheet prices each turn and size of request, where minimums and tiers apply."""

from math import prod
from typing import NamedTuple

from cacheworth.engine.layout import ROUNDING_TOKENS
from cacheworth.engine.requests import size_classes
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.export.workbook.contracts import Terms
from cacheworth.export.workbook.formula import Formula, Term, number_or_zero, span, total, when
from cacheworth.export.workbook.sheet import Columns, Row, Table
from cacheworth.model.buckets import MILLION

COLUMNS: Columns = {
    "scenario": ("Scenario", "text"),
    "workload": ("Workload", "text"),
    "turn": ("Turn", "count"),
    "share": ("Share of requests", "share"),
    "prefix": ("Prefix", "count"),
    "input": ("Input tokens", "count"),
    "output": ("Output tokens", "count"),
    "cached": ("Read or written", "count"),
    "cacheable": ("Prefix that meets the minimum", "count"),
    "always": ("Written even on a hit", "count"),
    "rate": ("Input, a million", "price"),
    "read_rate": ("Read, a million", "price"),
    "output_rate": ("Output, a million", "price"),
    "uncached": ("Its part of an average request, with no cache", "cost"),
    "miss": ("On a miss", "cost"),
    "hit": ("On a hit", "cost"),
    "old_prices": ("With no cache, at Today’s prices", "cost"),
}


class Line(NamedTuple):
    """A line is one workload, Today or in a scenario, with the cells that price it."""

    resolved: ResolvedWorkload
    row: Row
    terms: Terms


class RequestCosts(NamedTuple):
    """These formulas describe an average request."""

    uncached: Formula
    miss: Formula
    hit: Formula
    at_old_prices: Formula
    cacheable_tokens: Formula
    ping_rate: Formula
    output: Formula


def request_row_count(resolved: ResolvedWorkload) -> int:
    return len(resolved.turns.input) * max(len(resolved.workload.sizes), 1)


def _rate(line: Line, price: Formula, bucket: str, input_tokens: Formula) -> Formula:
    """Applies the long-context and batch factors to one bucket's price."""
    workload, contract, terms = line.resolved.workload, line.resolved.contract, line.terms
    factor: Term = 1
    for number in range(1, 1 + (0 if workload.pooled else len(contract.long_context))):
        over = input_tokens > terms[f"tier {number} above"]
        factor = when(over, terms[f"tier {number} {bucket}"], factor)
    return price * factor * (terms[f"batch {bucket}"] if workload.batch and contract.batch else 1)


def _scaled(mean: Formula, tokens: float) -> Formula:
    """A turn keeps its proportion to the average when the average is changed."""
    return mean * (tokens / mean.value if mean.value else 1)


def _write_sizes(row: Row, line: Line, prefix: float, cached: float, whole: float) -> None:
    inputs, pooled = line.row, line.resolved.workload.pooled
    row["prefix"] = _scaled(inputs["prefix_tokens"], prefix)
    row["input"] = row["prefix"] + _scaled(inputs["other_tokens"], whole - prefix)
    marked = row["prefix"]
    if cached != prefix and (line.resolved.writes == "prefix" or line.resolved.workload.turns > 1):
        marked += _scaled(inputs["other_tokens"], cached - prefix)
    # While caching is off, the ceiling is for the mode that switching it on would use.
    if line.resolved.writes == "prefix":
        row["cached"] = when(inputs["writes"].equals("prompt"), row["input"], marked)
    else:
        row["cached"] = when(inputs["writes"].equals("prefix"), marked, row["input"])
    minimum = 0 if pooled else number_or_zero(line.terms["minimum_prefix"]) - ROUNDING_TOKENS
    row["cacheable"] = when(row["prefix"] >= minimum, row["prefix"], 0)
    writes_more = when(row["cached"] > row["cacheable"], row["cached"] - row["cacheable"], 0)
    row["always"] = when(row["cached"] >= minimum, writes_more, 0)


def _write_costs(row: Row, line: Line, today: Line) -> None:
    price, tokens = line.terms["input_price"], row["input"]
    row["rate"] = _rate(line, price, "input", tokens)
    row["read_rate"] = _rate(line, price * (1 - line.row["read_discount"]), "read", tokens)
    row["output_rate"] = _rate(line, line.terms["output_price"], "output", tokens)
    write_rate = row["rate"] * line.row["write_multiplier"]

    def part(cost: Formula) -> Formula:
        return cost * row["share"] / MILLION

    output = row["output"] * row["output_rate"]
    ordinary = (tokens - row["cacheable"] - row["always"]) * row["rate"]
    either_way = ordinary + row["always"] * write_rate + output
    row["uncached"] = part(tokens * row["rate"] + output)
    row["miss"] = part(either_way + row["cacheable"] * write_rate)
    row["hit"] = part(either_way + row["cacheable"] * row["read_rate"])
    old_input = tokens * _rate(today, today.terms["input_price"], "input", tokens)
    old_output = row["output"] * _rate(today, today.terms["output_price"], "output", tokens)
    row["old_prices"] = part(old_input + old_output)


def _weighted(rows: list[Row], *keys: str) -> Formula:
    """Sums the product of some columns over the rows, each by its share of requests."""
    columns = [[row[key] for row in rows] for key in ("share", *keys)]
    products = (prod(cell.value for cell in cells) for cells in zip(*columns, strict=True))
    return Formula(f"SUMPRODUCT({','.join(span(cells).text for cells in columns)})", sum(products))


def write_requests(table: Table, line: Line, today: Line) -> RequestCosts:
    resolved, rows = line.resolved, []
    for share, output_share, sizes in size_classes(resolved.turns, resolved.workload):
        for turn, tokens in enumerate(zip(*sizes, strict=True), 1):
            rows.append(row := table.next_row())
            row["scenario"], row["workload"] = line.row["scenario"].value, resolved.workload.name
            row["turn"], row["share"] = turn, share / len(sizes.input)
            row["output"] = line.row["output_tokens"] * (output_share / share)
            _write_sizes(row, line, *tokens)
            _write_costs(row, line, today)
    kept = _weighted(rows, "cacheable") + _weighted(rows, "always")
    reads = _weighted(rows, "cacheable", "read_rate") + _weighted(rows, "always", "read_rate")
    uncached, miss, hit, old = (
        total([row[key] for row in rows]) for key in ("uncached", "miss", "hit", "old_prices")
    )
    ping_rate = when(kept > 0, reads / kept, 0)
    output = _weighted(rows, "output", "output_rate") / MILLION
    return RequestCosts(uncached, miss, hit, old, _weighted(rows, "cacheable"), ping_rate, output)
