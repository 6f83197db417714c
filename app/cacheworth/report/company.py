"""Puts all of a plan's workloads side by side, with the company's total."""

from cacheworth.engine.cost import WorkloadCost, change_between, remembered_cost
from cacheworth.engine.evaluation import Evaluation, resolve
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.text import Span, Table, Tone, Words, change_words, shortened, spans
from cacheworth.report.verdict import is_estimate, missing_input


def about_the_workload(evaluation: Evaluation, words: Words) -> Words:
    """Names the open workload first, so that its bill is not taken for the company's."""
    if len(evaluation.plan.workloads) == 1:
        return words
    return [Span(f"{shortened(evaluation.focus.workload)}: "), *spans(words)]


def company_words(evaluation: Evaluation, formats: Formats) -> Words:
    plan, scenario = evaluation.plan, evaluation.scenario
    costs = evaluation.costs
    if not costs:
        return "Every workload is left out, so the company has no total."
    count = f"{len(costs)} of {len(plan.workloads)}" if len(costs) < len(plan.workloads) else ""
    lead = Span(f"The company, {count or len(costs)} workloads: ")
    compared = costs + evaluation.costs_today if scenario else costs
    if waiting := next(filter(missing_input, compared), None):
        name = shortened(waiting.resolved.workload.name)
        return [lead, Span(f"unknown until “{name}” has {missing_input(waiting)}.", Tone.CAUTION)]
    total = evaluation.company
    bill = ("an estimated " if any(map(is_estimate, costs)) else "") + formats.a_period(total.bill)
    other, name = (
        (evaluation.company_today.bill, plan.today) if scenario else (total.uncached, "no cache")
    )
    words = [lead, Span(bill, Tone.INK, bold=True)]
    if change_between(other, total.bill) == 0:
        return [*words, Span(f", the same as {name}.")]
    fall = other - total.bill
    gap = f"{formats.for_period(abs(fall))} {'less' if fall > 0 else 'more'}"
    return [*words, Span(", "), Span(gap, Tone.of_saving(fall)), Span(f" than {name}.")]


def _bill(costs: list[WorkloadCost], formats: Formats) -> Span:
    if any(map(missing_input, costs)):
        return Span(UNKNOWN, Tone.CAUTION)
    bill = sum(cost.bill.total for cost in costs)
    about = "about " if any(map(is_estimate, costs)) else ""
    return Span(about + formats.for_period(bill), value=bill)


def _hit_rate(cost: WorkloadCost, formats: Formats) -> str:
    if not cost.resolved.caching:
        return "off"
    return UNKNOWN if missing_input(cost) else formats.percent(cost.resolved.hit_rate)


def workloads_table(evaluation: Evaluation, formats: Formats) -> Table:
    """It has a row for each of the plan's workloads, in the plan's order, and then the total."""
    plan, scenario = evaluation.plan, evaluation.scenario
    changes = {change.workload: change for change in scenario.changes} if scenario else {}

    def bills(today: list[WorkloadCost], shown: list[WorkloadCost]) -> list[Words]:
        uncached = sum(cost.uncached.total for cost in shown)
        change = change_between(uncached, sum(cost.bill.total for cost in shown))
        claimed = any(cost.resolved.caching for cost in shown) and not any(
            map(missing_input, shown)
        )
        return [
            *([_bill(today, formats)] if scenario else []),
            _bill(shown, formats),
            change_words(change, formats) if claimed else "",
        ]

    rows: list[list[Words]] = []
    for workload in plan.workloads:
        today, cost = (
            remembered_cost(resolve(plan, workload.name, change))
            for change in (None, changes.get(workload.name))
        )
        requests = cost.resolved.workload.requests_per_day
        rows.append(
            [
                workload.name
                if workload.included
                else Span(f"{workload.name} (left out)", Tone.MUTED),
                cost.resolved.contract.name,
                UNKNOWN if requests is None else formats.count(requests),
                _hit_rate(cost, formats),
                *bills([today], [cost]),
            ]
        )
    totals = bills(evaluation.costs_today, evaluation.costs)
    rows.append(["The company", "", "", "", *totals])
    names = [plan.today, *([scenario.name] if scenario else [])]
    header = [
        *("Workload", "Contract", "Requests a day", "Hit rate"),
        *(f"{shortened(name, 16)}, a {formats.period.word}" for name in names),
        "Against no cache",
    ]
    total = len(rows) - 1
    return Table(header, rows, highlighted_row=total, text_columns=2, total_rows=(total,))
