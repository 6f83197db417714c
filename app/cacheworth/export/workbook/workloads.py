"""The Workloads sheet has a line for each workload Today, and for each change of a scenario."""

from math import isclose

from cacheworth.engine.cost import NO_SAVING, stored_copies
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.export.workbook import limits, requests
from cacheworth.export.workbook.contracts import Terms
from cacheworth.export.workbook.formula import Formula, Term, most, when
from cacheworth.export.workbook.requests import Line, RequestCosts
from cacheworth.export.workbook.sheet import Columns, Sheet, Table
from cacheworth.model.buckets import MILLION
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.scenario import Change
from cacheworth.model.traffic import Traffic
from cacheworth.report.formats import UNKNOWN

NEVER_PAYS = "none pays"
WRITE_MODES = ["prefix", "prompt", "nothing"]

_DAYS = Period.MONTH.days
_COLUMNS: Columns = {
    "scenario": ("Scenario", "text"),
    "workload": ("Workload", "text"),
    "contract": ("Contract and lifetime", "text"),
    "requests_per_day": ("Requests a day", "count"),
    "hit_rate": ("Hit rate, of the prefix", "share"),
    "writes": ("A request writes", "word"),
    "prefix_tokens": ("Prefix tokens", "count"),
    "other_tokens": ("Other input tokens", "count"),
    "output_tokens": ("Output tokens", "count"),
    "read_discount": ("Read discount", "share"),
    "write_multiplier": ("Write multiplier", "factor"),
    "other_charges": ("Other charges a request", "price"),
    "bill": ("Bill a month", "money"),
    "no_cache": ("With no cache", "money"),
    "monthly_saving": ("Saving a month", "money"),
    "saving": ("Saving", "share"),
    "ceiling": ("Ceiling", "share"),
    "break_even": ("Break-even hit rate", "share"),
    "token_hit_rate": ("Token hit rate", "share"),
    "effective_price": ("Input, a million", "price"),
    "loss": ("Loss to stop", "money"),
    "all_miss": ("If nothing hits", "money"),
    "all_hit": ("If every prefix hits", "money"),
    "old_prices": ("With no cache, at Today’s prices", "money"),
    "storage": ("Storage a month", "money"),
    "copy_hours": ("Hours of storage a day, over all copies", "count"),
    "pinged_tokens": ("Tokens that pings read, a request", "count"),
}


class WorkloadsSheet:
    """A scenario's input follows Today's cell, unless the scenario changes it."""

    def __init__(self, sheet: Sheet, requests_sheet: Sheet, contracts: dict[str, Terms]) -> None:
        self._table, self._contracts = Table(sheet, _COLUMNS), contracts
        self._requests = Table(requests_sheet, requests.COLUMNS)

    def add(
        self,
        scenario_name: str,
        resolved: ResolvedWorkload,
        today: Line | None = None,
        change: Change | None = None,
    ) -> Line:
        row = self._table.next_row()
        row["scenario"], row["workload"] = scenario_name, resolved.workload.name
        batch = ", batch" * resolved.workload.batch
        row["contract"] = f"{resolved.contract.name}, {resolved.lifetime.name}{batch}"
        line = Line(resolved, row, self._contracts[resolved.contract.name])
        _write_inputs(line, today, set(change.fields) if change else set())
        _write_bills(line, requests.write_requests(self._requests, line, today or line))
        return line


def _following(value: float | str, *leaders: Formula | None) -> Term:
    """Links a value to the first cell that gives it."""
    for leader in filter(None, leaders):
        if value == leader.value if isinstance(value, str) else isclose(value, leader.value):
            return leader
    return value


def _write_inputs(line: Line, today: Line | None, changed: set[str]) -> None:
    resolved, row, workload = line.resolved, line.row, line.resolved.workload
    recount = workload.token_factor / today.resolved.workload.token_factor if today else 1

    def inherited(key: str, *fields: str, factor: float = 1) -> Formula | None:
        return today.row[key] * factor if today and not changed & {key, *fields} else None

    for which in (Input.REQUESTS_PER_DAY, Input.HIT_RATE):
        value = _following(resolved.value(which), inherited(which))
        row.ask(which, value, limits.of_input(which))
    row.ask("writes", _following(workload.writes, inherited("writes")), WRITE_MODES)
    prefix = inherited("prefix_tokens", "parts", factor=recount)
    row.ask("prefix_tokens", _following(resolved.prefix_tokens, prefix), limits.TOKENS)
    others = [inherited("other_tokens", "parts", "prefix_tokens", factor=recount)]
    if today and "parts" not in changed:
        # A scenario that moves the end of the prefix keeps Today's total input.
        whole = (today.row["prefix_tokens"] + today.row["other_tokens"]) * recount
        others.append(most(whole - row["prefix_tokens"], 0))
    other_tokens = max(resolved.input_tokens - resolved.prefix_tokens, 0)
    row.ask("other_tokens", _following(other_tokens, *others), limits.TOKENS)
    output = _following(resolved.output_tokens, inherited("output_tokens", factor=recount))
    row.ask("output_tokens", output, limits.TOKENS)
    charges = inherited("other_charges", "other_charges_per_request")
    row.ask("other_charges", _following(workload.other_charges_per_request, charges), limits.MONEY)

    for which, listed, unlinked_by in (
        (Input.READ_DISCOUNT, "read_discount", ["contract"]),
        (Input.WRITE_MULTIPLIER, f"write {resolved.lifetime.name}", ["contract", "lifetime"]),
    ):
        term = line.terms[listed] if getattr(workload, which) is None else None
        value = _following(resolved.value(which), inherited(which, *unlinked_by), term)
        row.ask(which, value, limits.of_input(which))


def _write_cache_charges(line: Line, costs: RequestCosts) -> Formula:
    """Gives a month's storage and keep-alive pings, which are paid at any hit rate."""
    resolved, row = line.resolved, line.row
    hourly = line.terms.get(f"storage {resolved.lifetime.name}")
    # A day's totals do not say how long one prefix is.
    if hourly and resolved.workload.requests_per_day is not None:
        hours = stored_copies(resolved) * (resolved.workload.traffic or Traffic()).active_hours
        row.ask("copy_hours", hours, limits.HOURS)
        row["storage"] = costs.cacheable_tokens / MILLION * row["copy_hours"] * hourly * _DAYS
    else:
        row["storage"] = 0
    if not resolved.pinged_tokens:
        return row["storage"]
    row.ask("pinged_tokens", resolved.pinged_tokens, limits.TOKENS)
    pings = row["pinged_tokens"] * costs.ping_rate / MILLION
    return row["storage"] + pings * row["requests_per_day"] * _DAYS


def _write_bills(line: Line, costs: RequestCosts) -> None:
    row = line.row

    def month(request_cost: Formula) -> Formula:
        return (request_cost + row["other_charges"]) * row["requests_per_day"] * _DAYS

    charges = _write_cache_charges(line, costs)
    row["no_cache"], row["old_prices"] = month(costs.uncached), month(costs.at_old_prices)
    row["all_miss"], row["all_hit"] = month(costs.miss) + charges, month(costs.hit) + charges
    no_cache, miss, hit = row["no_cache"], row["all_miss"], row["all_hit"]
    off = row["writes"].equals("nothing")
    row["bill"] = when(off, no_cache, miss + row["hit_rate"] * (hit - miss))
    row["monthly_saving"] = no_cache - row["bill"]
    row["saving"] = row["monthly_saving"] / no_cache
    row["loss"] = most(row["bill"] - no_cache, 0)
    input_tokens = row["prefix_tokens"] + row["other_tokens"]
    row["token_hit_rate"] = when(off, 0, row["hit_rate"] * costs.cacheable_tokens / input_tokens)
    request = when(off, costs.uncached, costs.miss + row["hit_rate"] * (costs.hit - costs.miss))
    row["effective_price"] = (request - costs.output) / input_tokens * MILLION
    crossing = when(no_cache >= miss, 0, (miss - no_cache) / (miss - hit))
    break_even = when(hit >= no_cache * (1 - NO_SAVING), NEVER_PAYS, crossing)
    known = line.resolved.ceiling_known
    row["ceiling"] = 1 - hit / no_cache if known else UNKNOWN
    row["break_even"] = break_even if known else UNKNOWN
