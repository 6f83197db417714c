"""What a memo rests on, where each figure comes from, and what it leaves out."""

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.cost import WorkloadCost
from cacheworth.model.contract import Contract
from cacheworth.model.inputs import Input
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.inputs import WRITES_WORDS, factor_words, inputs_table, rates_line
from cacheworth.report.notices import notices
from cacheworth.report.proposal.blocks import Bullets, Paragraph, Section
from cacheworth.report.proposal.summary import cautions
from cacheworth.report.proposal.uncertainty import driver_name, driver_value
from cacheworth.report.text import Span, Table, Tone, Words

_WORKLOAD_INPUTS = (Input.REQUESTS_PER_DAY, Input.PREFIX_SHARE, Input.HIT_RATE, Input.OUTPUT_SHARE)


def _writes(cost: WorkloadCost) -> str:
    return WRITES_WORDS[cost.resolved.writes if cost.resolved.caching else "nothing"]


def _workload_line(cost: WorkloadCost, formats: Formats) -> list[Words]:
    resolved = cost.resolved
    cells: list[Words] = [resolved.workload.name, _writes(cost)]
    for which in _WORKLOAD_INPUTS:
        value = formats.input(which, resolved.value(which))
        cells.append([Span(value), Span(f" {resolved.origin(which).value}", Tone.MUTED)])
    if resolved.workload.requests_per_day is None:
        cells[2] = "not counted"
    if not resolved.ceiling_known:
        return [*cells, UNKNOWN, UNKNOWN]
    hit_rate = cost.break_even_hit_rate
    break_even = "none" if hit_rate is None else formats.percent(hit_rate)
    return [*cells, break_even, formats.percent(cost.ceiling)]


def _terms(contract: Contract, formats: Formats) -> str:
    prices = (formats.exact_money(one) for one in (contract.input_price, contract.output_price))
    minimum, fee = contract.minimum_prefix_tokens, contract.lifetime_in_use.storage_price_per_hour
    return ", ".join(
        (
            "{} input and {} output a million".format(*prices),
            f"{formats.percent(contract.read_discount, short=True)} off a read",
            f"{formats.multiplier(contract.write_multiplier)} for a write",
            f"lifetime {contract.lifetime_in_use.name}",
            *([f"storage at {formats.exact_money(fee)} a million an hour"] if fee else []),
            *([f"a minimum of {formats.count(minimum)} tokens"] if minimum else []),
        )
    )


def _tokens(cost: WorkloadCost, formats: Formats) -> str:
    resolved, turns = cost.resolved, len(cost.resolved.turns.input)
    unit = "a day" if resolved.workload.requests_per_day is None else "a request"
    return (
        f"{formats.count(resolved.input_tokens)} input and {formats.count(resolved.output_tokens)} output "
        f"tokens {unit}{f', averaged over {turns} turns' if turns > 1 else ''}."
    )


def _sources(resolved: BusinessCase, formats: Formats) -> list[str]:
    lines = []
    for column in resolved.grid.ranked:
        cost = column.outcomes[0]
        contract = cost.resolved.contract
        lines.append(f"{column.name}: {_terms(contract, formats)}. {rates_line(cost)}.")
        if column is resolved.column:
            lines += [f"{one.covers}: {one.origin} ({one.as_of})." for one in contract.sources]
    plan = resolved.result.plan
    if plan.currency_per_usd and any(one.contract.model for one in resolved.grid.ranked):
        rate = formats.exact_money(plan.currency_per_usd)
        lines.append(f"List prices are converted from US dollars at {rate} to the dollar.")
    for row, cost in zip(resolved.grid.proposed, resolved.outcomes, strict=True):
        workload, found = cost.resolved.workload, notices(cost, formats)
        if workload.measured_from:
            found.insert(0, f"Measured from {workload.measured_from}.")
        name = workload.name
        if len(resolved.outcomes) == 1:
            found.insert(0, f"A request writes {_writes(cost).lower()}.")
            name += f", as in the scenario “{row.scenario.name}”" if row.scenario else ""
        else:
            found.insert(0, _tokens(cost, formats))
        if workload.batch and (batch := cost.resolved.contract.batch):
            found.insert(1, f"Batch prices: {factor_words(batch, formats)}.")
        if workload.other_charges_per_request:
            found.append(f"Other charges are {formats.a_period(cost.bill.other)}.")
        if found:
            lines.append(f"{name}: {' '.join(found)}")
    ranges = [
        f"{driver_name(resolved, one)}, {driver_value(one, one.low, formats)} to "
        f"{driver_value(one, one.high, formats)}"
        for one in resolved.sensitivity.drivers
        if one.typed
    ]
    return [
        *lines,
        *([f"Ranges: {'; '.join(ranges)}."] if ranges else []),
        *cautions(resolved, formats),
    ]


def assumptions(resolved: BusinessCase, formats: Formats) -> Section:
    if len(resolved.outcomes) == 1:
        rows = inputs_table(resolved.outcomes[0], formats).rows
        table = Table(["Input", "Value", "Meaning", "Source"], rows, text_columns=4)
    else:
        labels = (which.label for which in _WORKLOAD_INPUTS)
        header = ["Workload", "A request writes", *labels, "Break-even", "Ceiling"]
        lines = [_workload_line(one, formats) for one in resolved.outcomes]
        table = Table(header, lines, text_columns=2 + len(_WORKLOAD_INPUTS))
    notes = (Paragraph(line, small_print=True) for line in _sources(resolved, formats))
    return Section("Assumptions and their sources", [table, *notes])


def not_modelled(resolved: BusinessCase) -> Section:
    items: list[Words] = [
        "Latency, rate limits and the quality of answers.",
        "Price changes, taxes, volume discounts and the time value of money.",
        "The time to do the work: savings start on the first day. A year is twelve 30-day months.",
    ]
    if len(resolved.grid.columns) > 1:
        items.append("The cost of changing provider, and that models count tokens differently.")
    return Section("Not modelled", [Bullets(items)])
