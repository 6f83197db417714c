"""Puts the sheets together. The first holds the answers and every input."""

import io
from pathlib import Path

from xlsxwriter import Workbook

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.grid import Column
from cacheworth.engine.payback import follows_traffic
from cacheworth.errors import InputError
from cacheworth.model.outcome import Outcome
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


def _rivals(case: BusinessCase) -> list[Column]:
    """The cheapest other contracts, as far as they keep the workbook light."""
    rows = sum(len(one.case.turns.input) for one in case.outcomes)
    if rows > MAX_REQUEST_ROWS:
        raise InputError(
            f"A workbook holds at most {MAX_REQUEST_ROWS:,} requests and turns; this has {rows:,}"
        )
    others = [one for one in case.grid.ranked if one is not case.column]
    return others[: min(_MOST_RIVALS, _ROWS_FOR_RIVALS // rows)]


def _suffix(index: int, count: int) -> str:
    return f"_{index + 1}" if count > 1 else ""


def _lay_out(
    case: BusinessCase, columns: list[Column]
) -> tuple[list[InputColumn], list[InputColumn], list[Pairing]]:
    """The workloads' and the contracts' input columns, and every pairing that is priced."""
    invoice = case.invoice
    priced = [one for column in columns for one in column.outcomes]
    priced += [invoice.reference] if invoice else []
    stored = any(one.case.contract.lifetime_in_use.storage_price_per_hour for one in priced)
    batch, traffic = (
        any(one.case.workload.batch for one in priced),
        any(map(follows_traffic, priced)),
    )

    def workload(title: str, suffix: str, outcome: Outcome) -> InputColumn:
        return InputColumn(title, suffix, workload_entries(outcome.case, stored=stored))

    def contract(title: str, suffix: str, outcome: Outcome) -> InputColumn:
        entries = contract_entries(outcome.case.contract, batch=batch, traffic=traffic)
        return InputColumn(title, suffix, entries)

    workloads = [
        workload(one.case.workload.name, _suffix(index, len(case.outcomes)), one)
        for index, one in enumerate(case.outcomes)
    ]
    contracts = [
        contract(one.name, _suffix(index, len(columns)), one.outcomes[0])
        for index, one in enumerate(columns)
    ]
    pairings = [
        Pairing(f"{work.title} on {terms.title}", outcome, {**work.names, **terms.names})
        for column, terms in zip(columns, contracts, strict=True)
        for outcome, work in zip(column.outcomes, workloads, strict=True)
    ]
    if invoice:
        reference, title = invoice.reference, f"{invoice.reference.case.name} (reference)"
        twin = workloads[case.outcomes.index(invoice.proposed)]
        work = workload(title, "_reference", reference)._replace(follows=twin)
        named = next((one for one in contracts if one.title == reference.case.contract.name), None)
        terms = contract(title, "_reference", reference)._replace(follows=named)
        workloads.append(work)
        contracts.append(terms)
        pairings.append(Pairing(title, reference, {**work.names, **terms.names}))
    return workloads, contracts, pairings


def _work(case: BusinessCase) -> InputColumn:
    proposal = case.proposal
    entries = [
        Entry("one_off_cost", Work.ONE_OFF_COST.label, "money", proposal.one_off_cost),
        Entry("monthly_upkeep", Work.UPKEEP.label, "money", proposal.monthly_upkeep),
        Entry("monthly_growth", "Traffic growth a month", "share", proposal.monthly_growth),
    ]
    return InputColumn("", "", entries)


def _notes(case: BusinessCase, rivals: list[Column]) -> list[str]:
    notes = [
        f"{case.column.name}: {rates_line(case.outcomes[0])}. A year is twelve 30-day months.",
    ]
    if any(len(one.case.turns.input) > 1 for one in case.outcomes):
        notes.append("A conversation has one row for each turn on the Requests sheet.")
    if batch := [one.case.workload.name for one in case.outcomes if one.case.workload.batch]:
        notes.append(f"The batch factors apply to {quoted(batch)}.")
    if any(one.case.workload.pooled for one in case.outcomes):
        notes.append("Minimums and long-context tiers are not applied to totals of real traffic.")
    if any(map(follows_traffic, case.outcomes)):
        notes.append("A hit rate of “traffic” is an estimate from the volume and the lifetime.")
    if left_out := len(case.grid.columns) - 1 - len(rivals):
        notes.append(f"Other contracts in the plan that are not priced here: {left_out}.")
    return notes


def workbook_bytes(case: BusinessCase, formats: Formats) -> bytes:
    rivals = _rivals(case)
    workloads, contracts, pairings = _lay_out(case, [case.column, *rivals])
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        book = Book(workbook, formats)
        first, bills = Sheet(book, "Proposal", 36, 22), Sheet(book, "Bills", 40)
        requests, months = Sheet(book, "Requests", 40, 12), Sheet(book, "Cash", 8, 18)
        write_bills(bills, pairings, write_requests(requests, pairings))
        accounts = write_cash(months, bills, case, pairings)

        first.put(0, 0, f"Prompt caching proposal: {case.result.plan.name}", look="title")
        first.put(1, 0, "Change any blue cell, and every figure follows.", look="note")
        first.headings(_TOP, ["The answer", case.column.name])
        answers = summary.answers(case, bills, months, accounts)
        answers += summary.rival_answers(case, bills, rivals)
        for row, (name, label, kind, formula) in enumerate(answers, _TOP + 1):
            first.put(row, 0, label)
            first.put(row, 1, formula, kind, "answer")
            first.name_cell(name, row, 1)
        summary.add_chart(first, _TOP, months, case, accounts)
        row = write_inputs(first, _TOP + len(answers) + 2, "The work", [_work(case)])
        row = write_inputs(first, max(row, _TOP + summary.CHART_ROWS) + 1, "Workloads", workloads)
        row = write_inputs(first, row + 1, "Contracts", contracts)
        for line, note in enumerate(_notes(case, rivals), row + 1):
            first.put(line, 0, note, look="note")
    return content.getvalue()


def save_workbook(case: BusinessCase, formats: Formats, path: Path) -> None:
    write_whole(path, workbook_bytes(case, formats))
