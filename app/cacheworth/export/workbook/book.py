"""Puts the sheets together. The first holds the answers and every input."""

import io
from pathlib import Path

from xlsxwriter import Workbook

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.grid import Column
from cacheworth.engine.payback import follows_traffic
from cacheworth.errors import InputError
from cacheworth.model.proposal import Work
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import rates_line
from cacheworth.report.proposal.workbook import summary
from cacheworth.report.proposal.workbook.bills import write_bills
from cacheworth.report.proposal.workbook.cash import write_cash
from cacheworth.report.proposal.workbook.inputs import (
    Entry,
    InputColumn,
    contract_entries,
    workload_entries,
    write_inputs,
)
from cacheworth.report.proposal.workbook.requests import Pairing, write_requests
from cacheworth.report.proposal.workbook.sheet import Book, Sheet
from cacheworth.report.text import quoted
from cacheworth.storage.files import write_whole

MAX_REQUEST_ROWS = 20_000
_MOST_RIVALS = 4
_ROWS_FOR_RIVALS = 2_000
_TOP = 3


def _rivals(resolved: BusinessCase) -> list[Column]:
    """The cheapest other contracts, as far as they keep the workbook light."""
    rows = sum(len(one.resolved.turns.input) for one in resolved.outcomes)
    if rows > MAX_REQUEST_ROWS:
        raise InputError(
            f"A workbook holds at most {MAX_REQUEST_ROWS:,} requests and turns; this has {rows:,}"
        )
    others = [one for one in resolved.grid.ranked if one is not resolved.column]
    return others[: min(_MOST_RIVALS, _ROWS_FOR_RIVALS // rows)]


def _suffix(index: int, count: int) -> str:
    return f"_{index + 1}" if count > 1 else ""


def _lay_out(
    resolved: BusinessCase, columns: list[Column]
) -> tuple[list[InputColumn], list[InputColumn], list[Pairing]]:
    """The workloads' and the contracts' input columns, and every pairing that is priced."""
    invoice = resolved.invoice
    priced = [one for column in columns for one in column.outcomes]
    priced += [invoice.reference] if invoice else []
    stored = any(one.resolved.contract.lifetime_in_use.storage_price_per_hour for one in priced)
    batch, traffic = (
        any(one.resolved.workload.batch for one in priced),
        any(map(follows_traffic, priced)),
    )

    def workload(title: str, suffix: str, cost: WorkloadCost) -> InputColumn:
        return InputColumn(title, suffix, workload_entries(cost.resolved, stored=stored))

    def contract(title: str, suffix: str, cost: WorkloadCost) -> InputColumn:
        entries = contract_entries(cost.resolved.contract, batch=batch, traffic=traffic)
        return InputColumn(title, suffix, entries)

    workloads = [
        workload(one.resolved.workload.name, _suffix(index, len(resolved.outcomes)), one)
        for index, one in enumerate(resolved.outcomes)
    ]
    contracts = [
        contract(one.name, _suffix(index, len(columns)), one.outcomes[0])
        for index, one in enumerate(columns)
    ]
    pairings = [
        Pairing(f"{work.title} on {terms.title}", cost, {**work.names, **terms.names})
        for column, terms in zip(columns, contracts, strict=True)
        for cost, work in zip(column.outcomes, workloads, strict=True)
    ]
    if invoice:
        reference, title = invoice.reference, f"{invoice.reference.resolved.name} (reference)"
        twin = workloads[resolved.outcomes.index(invoice.proposed)]
        work = workload(title, "_reference", reference)._replace(follows=twin)
        named = next(
            (one for one in contracts if one.title == reference.resolved.contract.name), None
        )
        terms = contract(title, "_reference", reference)._replace(follows=named)
        workloads.append(work)
        contracts.append(terms)
        pairings.append(Pairing(title, reference, {**work.names, **terms.names}))
    return workloads, contracts, pairings


def _work(resolved: BusinessCase) -> InputColumn:
    proposal = resolved.proposal
    entries = [
        Entry("one_off_cost", Work.ONE_OFF_COST.label, "money", proposal.one_off_cost),
        Entry("monthly_upkeep", Work.UPKEEP.label, "money", proposal.monthly_upkeep),
        Entry("monthly_growth", "Traffic growth a month", "share", proposal.monthly_growth),
    ]
    return InputColumn("", "", entries)


def _notes(resolved: BusinessCase, rivals: list[Column]) -> list[str]:
    notes = [
        f"{resolved.column.name}: {rates_line(resolved.outcomes[0])}. A year is twelve 30-day months.",
    ]
    if any(len(one.resolved.turns.input) > 1 for one in resolved.outcomes):
        notes.append("A conversation has one row for each turn on the Requests sheet.")
    if batch := [
        one.resolved.workload.name for one in resolved.outcomes if one.resolved.workload.batch
    ]:
        notes.append(f"The batch factors apply to {quoted(batch)}.")
    if any(one.resolved.workload.pooled for one in resolved.outcomes):
        notes.append("Minimums and long-context tiers are not applied to totals of real traffic.")
    if any(map(follows_traffic, resolved.outcomes)):
        notes.append("A hit rate of “traffic” is an estimate from the volume and the lifetime.")
    if left_out := len(resolved.grid.columns) - 1 - len(rivals):
        notes.append(f"Other contracts in the plan that are not priced here: {left_out}.")
    return notes


def workbook_bytes(resolved: BusinessCase, formats: Formats) -> bytes:
    rivals = _rivals(resolved)
    workloads, contracts, pairings = _lay_out(resolved, [resolved.column, *rivals])
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        book = Book(workbook, formats)
        first, bills = Sheet(book, "Proposal", 36, 22), Sheet(book, "Bills", 40)
        requests, months = Sheet(book, "Requests", 40, 12), Sheet(book, "Cash", 8, 18)
        write_bills(bills, pairings, write_requests(requests, pairings))
        accounts = write_cash(months, bills, resolved, pairings)

        first.put(0, 0, f"Prompt caching proposal: {resolved.result.plan.name}", look="title")
        first.put(1, 0, "Change any blue cell, and every figure follows.", look="note")
        first.headings(_TOP, ["The answer", resolved.column.name])
        answers = summary.answers(resolved, bills, months, accounts)
        answers += summary.rival_answers(resolved, bills, rivals)
        for row, (name, label, kind, formula) in enumerate(answers, _TOP + 1):
            first.put(row, 0, label)
            first.put(row, 1, formula, kind, "answer")
            first.name_cell(name, row, 1)
        summary.add_chart(first, _TOP, months, resolved, accounts)
        row = write_inputs(first, _TOP + len(answers) + 2, "The work", [_work(resolved)])
        row = write_inputs(first, max(row, _TOP + summary.CHART_ROWS) + 1, "Workloads", workloads)
        row = write_inputs(first, row + 1, "Contracts", contracts)
        for line, note in enumerate(_notes(resolved, rivals), row + 1):
            first.put(line, 0, note, look="note")
    return content.getvalue()


def save_workbook(resolved: BusinessCase, formats: Formats, path: Path) -> None:
    write_whole(path, workbook_bytes(resolved, formats))
