"""The named input cells: one column for each workload and each contract."""

from collections.abc import Mapping
from typing import NamedTuple

from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.model.contract import Contract, Factors
from cacheworth.model.inputs import Input
from cacheworth.model.prompt import Conversation
from cacheworth.report.proposal.workbook.sheet import Formula, Kind, Sheet

YES, NO, TRAFFIC = "yes", "no", "traffic"


class Entry(NamedTuple):
    name: str
    label: str
    kind: Kind
    value: float | str


Names = Mapping[str, str]
"""From an entry's name to the name of its cell in one column."""


def _yes_or_no(name: str, label: str, value: bool) -> Entry:
    return Entry(name, label, "word", YES if value else NO)


def _prompt_entries(resolved: ResolvedWorkload) -> list[Entry]:
    prompt = resolved.workload.prompt
    prefix = Entry("prefix_tokens", "Prefix tokens", "count", resolved.prefix_tokens)
    if not isinstance(prompt, Conversation):
        rest = max(resolved.input_tokens - resolved.prefix_tokens, 0)
        return [prefix, Entry("variable_tokens", "Other input tokens", "count", rest)]
    return [
        *([] if resolved.scenario.edits.prefix_tokens is None else [prefix]),
        Entry("first_turn_tokens", "First turn’s tokens", "count", prompt.first_turn_tokens),
        Entry("growth_tokens", "Tokens added each turn", "count", prompt.growth_tokens),
        Entry("common_share", "Share of the first turn in common", "share", prompt.common_share),
    ]


def workload_entries(resolved: ResolvedWorkload, *, stored: bool) -> list[Entry]:
    """`stored` says that some contract charges for storage, which needs the traffic's shape."""
    workload, traffic = resolved.workload, resolved.workload.traffic
    linked = resolved.origin(Input.HIT_RATE) is Origin.TRAFFIC
    entries = [
        Entry(
            "hit_rate", "Hit rate, of the prefix", "share", TRAFFIC if linked else resolved.hit_rate
        ),
        Entry("requests_per_day", "Requests a day", "count", resolved.requests_per_day),
        *_prompt_entries(resolved),
        Entry("output_tokens", "Output tokens", "count", resolved.output_tokens),
        Entry(
            "other_charges", "Other charges a request", "price", workload.other_charges_per_request
        ),
        _yes_or_no("caching", "Caching is on", resolved.caching),
        _yes_or_no("whole_prompt", "The whole prompt is written", resolved.writes == "prompt"),
    ]
    if linked or stored:
        entries += [
            Entry("distinct_prefixes", "Distinct prefixes", "count", traffic.distinct_prefixes),
            Entry("active_hours", "Active hours a day", "factor", traffic.active_hours),
        ]
    if linked:
        entries.append(Entry("routing_loss", "Hits lost to routing", "share", traffic.routing_loss))
    return entries


def _factor_entries(name: str, label: str, factors: Factors) -> list[Entry]:
    return [
        Entry(f"{name}_{bucket}", f"{label}: {bucket} factor", "factor", getattr(factors, bucket))
        for bucket in Factors.model_fields
    ]


def contract_entries(contract: Contract, *, batch: bool, traffic: bool) -> list[Entry]:
    """Batch factors and the lifetime's length are left out unless some workload uses them."""
    lifetime = contract.lifetime_in_use
    entries = [
        Entry("input_price", "Input, a million", "price", contract.input_price),
        Entry("output_price", "Output, a million", "price", contract.output_price),
        Entry("read_discount", "Read discount", "share", contract.read_discount),
        Entry("write_multiplier", "Write multiplier", "factor", contract.write_multiplier),
    ]
    if (minimum := contract.minimum_prefix_tokens) is not None:
        entries.append(Entry("minimum_prefix", "Minimum prefix, in tokens", "count", minimum))
    if hourly := lifetime.storage_price_per_hour:
        entries.append(Entry("storage_price", "Storage, a million an hour", "price", hourly))
    if traffic and lifetime.minutes is not None and lifetime.read_renews is not None:
        entries.append(
            Entry("lifetime_minutes", "Lifetime, in minutes", "factor", lifetime.minutes)
        )
        entries.append(_yes_or_no("read_renews", "A read renews it", lifetime.read_renews))
    if batch and contract.batch:
        entries += _factor_entries("batch", "Batch", contract.batch)
    for number, tier in enumerate(contract.long_context, 1):
        name, label = f"tier{number}", f"Long context {number}"
        entries.append(Entry(f"{name}_above", f"{label}: above", "count", tier.above_tokens))
        entries += _factor_entries(name, label, tier)
    return entries


class InputColumn(NamedTuple):
    title: str
    suffix: str
    entries: list[Entry]
    follows: InputColumn | None = None
    """Equal figures, the hit rate apart, are formulas that follow that column."""

    @property
    def names(self) -> Names:
        return {entry.name: entry.name + self.suffix for entry in self.entries}


def _require_valid(sheet: Sheet, row: int, column: int, entry: Entry) -> None:
    rule: dict[str, object] = {"validate": "decimal", "criteria": ">=", "value": 0}
    if entry.kind == "word":
        rule = {"validate": "list", "source": [YES, NO]}
    elif entry.kind == "share":
        least = -0.5 if entry.name == "monthly_growth" else 0
        rule = {"validate": "decimal", "criteria": "between", "minimum": least, "maximum": 1}
        rule["error_message"] = f"Type a share from {least:.0%} to 100%."
    if entry.value != TRAFFIC:
        sheet.cells.data_validation(row, column, row, column, rule)


def write_inputs(sheet: Sheet, top: int, title: str, columns: list[InputColumn]) -> int:
    """Returns the row after the block."""
    sheet.headings(top, [title, *(one.title for one in columns)])
    rows: dict[str, int] = {}
    for place, column in enumerate(columns, 1):
        followed = set(column.follows.entries) if column.follows else set()
        for entry in column.entries:
            if entry.name not in rows:
                rows[entry.name] = top + 1 + len(rows)
                sheet.put(rows[entry.name], 0, entry.label)
            row = rows[entry.name]
            if column.follows and entry in followed and entry.name not in ("hit_rate", "caching"):
                link = Formula(entry.name + column.follows.suffix, entry.value)
                sheet.put(row, place, link, entry.kind)
            else:
                sheet.put(row, place, entry.value, entry.kind, "input")
            _require_valid(sheet, row, place, entry)
            sheet.name_cell(entry.name + column.suffix, row, place)
    return top + 1 + len(rows)
