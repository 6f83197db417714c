"""Puts the sheets together. The first holds the answers, and the next two hold the inputs."""

import io
from pathlib import Path

from xlsxwriter import Workbook

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.errors import InputError
from cacheworth.export.workbook import gains, limits, summary
from cacheworth.export.workbook.cash import CashSheet
from cacheworth.export.workbook.contracts import write_contracts
from cacheworth.export.workbook.formula import total
from cacheworth.export.workbook.requests import Line, request_row_count
from cacheworth.export.workbook.sheet import Book, Row, Sheet, Table
from cacheworth.export.workbook.workloads import WorkloadsSheet
from cacheworth.model.plan import Plan
from cacheworth.report.charts.cash import charted_options, months_shown
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import CALENDAR
from cacheworth.report.proposal import verdict
from cacheworth.report.proposal.caveats import cautions, workload_caveats
from cacheworth.report.proposal.summary import rates_note
from cacheworth.report.text import plain
from cacheworth.storage.files import write_whole

MAX_REQUEST_ROWS = 50_000

_TABLE_TOP = 7
_HOW = (
    "Change any blue cell here, on Workloads or on Contracts, and every figure follows. "
    "A grey cell follows another until you type over it."
)
_VALUES = "A hit rate from traffic, a log or a conversion is a value, and so are keep-alive pings."
_NAMED_IN_A_LINE = (
    *("requests_per_day", "hit_rate", "writes", "prefix_tokens", "other_tokens", "output_tokens"),
    *("read_discount", "write_multiplier", "monthly_saving", "saving", "ceiling", "break_even"),
    *("token_hit_rate", "effective_price"),
)
_NAMED_IN_A_SCENARIO = (
    *("bill", "gain", "one_off_cost", "monthly_upkeep", "weeks_to_ship"),
    *("payback", "first_year_net"),
)


class _Writer:
    """The cells of Today and of one scenario, the subject, are also given names."""

    def __init__(self, book: Book, appraisal: Appraisal, subject: Option | None) -> None:
        self._appraisal, self._subject = appraisal, subject
        self._first, workloads = Sheet(book, "Proposal", 30, 16), Sheet(book, "Workloads", 26, 15)
        contracts, gain_sheet = Sheet(book, "Contracts", 34, 18), Sheet(book, "Gains", 26, 16)
        self._cash, requests = Sheet(book, "Cash", 8, 18), Sheet(book, "Requests", 26, 13)
        terms = write_contracts(contracts, appraisal.contracts_used)
        self._workloads = WorkloadsSheet(workloads, requests, terms)
        self._gains = Table(gain_sheet, gains.COLUMNS)
        self._today: dict[str, Line] = {}
        for cost in appraisal.today_costs:
            line = self._workloads.add(appraisal.plan.today, cost.resolved)
            self._today[cost.resolved.workload.name] = line
            self._name_line(line, "_today")

    def _name_line(self, line: Line, ending: str) -> None:
        number = list(self._today).index(line.resolved.workload.name) + 1
        suffix = f"_{number}" * (len(self._appraisal.today_costs) > 1) + ending
        for key in _NAMED_IN_A_LINE:
            self._first.name_cell(key + suffix, line.row[key])

    def _gain_rows(self, option: Option) -> list[Row]:
        rows, changes = [], {change.workload: change for change in option.scenario.changes}
        for gain in option.gains:
            today = baseline = self._today[gain.name]
            changed = self._workloads.add(
                option.name, gain.changed.resolved, today, changes[gain.name]
            )
            if gain.warms and gain.baseline.resolved is not gain.today.resolved:
                title = f"{self._appraisal.plan.today}, at the volume of {option.name}"
                baseline = self._workloads.add(title, gain.baseline.resolved, today)
            rows.append(
                gains.write_gain(self._gains, gain, changes[gain.name], today, baseline, changed)
            )
            if option is self._subject:
                self._name_line(changed, "")
        return rows

    def write_first_sheet(self, formats: Formats) -> None:
        first, appraisal, plan = self._first, self._appraisal, self._appraisal.plan
        first.put(0, 0, f"Prompt caching proposal: {plan.name}", look="title")
        first.put(1, 0, _HOW, look="note")
        if plan.decision:
            first.put(2, 0, " ".join(verdict.decision_sentences(plan)).strip())
        labels = ("Highest first-year net", "Loss to stop a month", "Traffic growth a month")
        for place, label in enumerate(labels, 3):
            first.put(place, 0, label)
        growth = first.put_input(5, 1, plan.monthly_growth, "share", limits.GROWTH)
        table = Table(first, summary.COLUMNS, _TABLE_TOP, _TABLE_TOP + 1 + len(appraisal.options))
        cash = CashSheet(self._cash, growth)
        today = table.next_row()
        today["scenario"] = plan.today
        today["bill"] = total([line.row["bill"] for line in self._today.values()])
        rows, columns = {}, {}
        for option in appraisal.options:
            row = rows[option.name] = table.next_row()
            gain_rows = self._gain_rows(option)
            columns[option.name] = summary.write_option(row, option, today["bill"], gain_rows, cash)

        best = first.put(3, 1, summary.best_scenario(list(rows.values())), look="answer")
        loss = total([line.row["loss"] for line in self._today.values()])
        named = {"recommended": best, "monthly_growth": growth, "bill_today": today["bill"]}
        named["loss_to_stop"] = first.put(4, 1, loss, "money", "answer")
        cells = rows[self._subject.name].cells if self._subject else {}
        named |= {key: cells[key] for key in _NAMED_IN_A_SCENARIO if key in cells}
        for name, cell in named.items():
            first.name_cell(name, cell)

        top, charted = table.row + 2, charted_options(appraisal, self._subject)
        if curves := [(rows[o.name], column) for o in charted if (column := columns[o.name])]:
            summary.add_chart(first, top, self._cash, curves, months_shown(self._subject))
            top += summary.CHART_ROWS
        for place, note in enumerate(_notes(appraisal, self._subject, formats), top):
            first.put(place, 0, note, look="note")


def _notes(appraisal: Appraisal, subject: Option | None, formats: Formats) -> list[str]:
    return [
        f"As exported: {plain(verdict.headline(appraisal, formats))}",
        *(plain(advice.words) for advice in verdict.advice(appraisal, formats)),
        *filter(None, [verdict.invoice_payback_sentence(subject, formats) if subject else ""]),
        *cautions(appraisal, subject, formats),
        *workload_caveats(appraisal),
        f"{verdict.GAIN_MEANS} {verdict.LOSS_MEANS}",
        _VALUES,
        f"{rates_note(appraisal)}  ·  {CALENDAR}",
    ]


def workbook_bytes(appraisal: Appraisal, formats: Formats, subject: Option | None = None) -> bytes:
    rows = sum(request_row_count(cost.resolved) for cost in appraisal.all_costs)
    if rows > MAX_REQUEST_ROWS:
        raise InputError(
            f"A workbook holds at most {MAX_REQUEST_ROWS:,} requests and turns; this has {rows:,}"
        )
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:
        writer = _Writer(Book(workbook, formats), appraisal, subject or appraisal.subject)
        writer.write_first_sheet(formats)
    return content.getvalue()


def save_workbook(plan: Plan, formats: Formats, path: Path, scenario: str | None = None) -> None:
    appraisal = Appraisal.of(plan)
    subject = appraisal.option(scenario) if scenario else None
    write_whole(path, workbook_bytes(appraisal, formats, subject))
