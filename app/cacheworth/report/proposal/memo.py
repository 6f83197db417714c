"""The memo's content: what a finance lead needs in order to decide."""

import datetime

from cacheworth.engine.business_case import BusinessCase
from cacheworth.model.editing import UNTITLED
from cacheworth.model.result import Result
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.cash import cash_chart, months_shown
from cacheworth.report.charts.tornado import MOST_BARS, tornado_chart
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.report.proposal import grid, uncertainty, verdict
from cacheworth.report.proposal.assumptions import assumptions, not_modelled
from cacheworth.report.proposal.blocks import Bullets, Exhibit, Figure, Memo, Paragraph, Section
from cacheworth.report.text import Span, Table, Tone, Words, change_words, quoted


def compose_memo(case: BusinessCase, formats: Formats) -> Memo:
    names = [one.case.workload.name for one in case.outcomes]
    name = case.result.plan.name
    scope = quoted(names) if len(names) <= 3 else formats.plural(len(names), "workload")
    sentences = (verdict.detail(case, formats), verdict.costs_sentence(case, formats))
    bills = Section("The bills", [verdict.bills_table(case, formats)])
    payback = Section("Payback", [verdict.payback_table(case, formats)])
    return Memo(
        title="Prompt caching proposal" + ("" if name == UNTITLED else f": {name}"),
        byline=f"{scope} on “{case.column.name}”  ·  {datetime.date.today().isoformat()}",
        headline=verdict.headline(case, formats),
        recommendation=[verdict.recommendation(case), *(Span(f" {one}") for one in sentences)],
        figures=_figures(case, formats),
        exhibits=[_cash_exhibit(case, formats), _second_exhibit(case, formats)],
        bands=[
            [bills, payback],
            *_contracts(case, formats),
            [_risks(case, formats)],
            [assumptions(case, formats)],
            [not_modelled(case), _alerts(case, formats)],
        ],
    )


def _figures(case: BusinessCase, formats: Formats) -> list[Figure]:
    total, period = case.total, formats.period.word
    saving = Span(formats.for_period(total.saving_per_day), Tone.of_saving(total.saving))
    payback = verdict.duration(case.cash.payback_months, formats)
    figures = [
        Figure(f"Saving a {period}", saving, f"{formats.percent(total.saving)} of the bill"),
        Figure("Payback", payback, f"on {formats.money(case.proposal.one_off_cost)} of work"),
    ]
    if not total.ceiling_known:
        hidden = "the totals do not reveal the prefix"
        return [*figures, Figure("Ceiling", UNKNOWN, hidden), Figure("Break-even", UNKNOWN, hidden)]
    perfect = f"{formats.a_period(total.ceiling_per_day)} at 100% hits"
    figures.append(Figure("Ceiling", formats.percent(total.ceiling), perfect))
    hit_rate = total.break_even_hit_rate
    if not hit_rate:
        words = ("none", "no hit rate pays") if hit_rate is None else ("0%", "no hit rate loses")
        return [*figures, Figure("Break-even hit rate", *words)]
    note = "if all workloads hit alike" if len(case.outcomes) > 1 else "below it, caching loses"
    return [*figures, Figure("Break-even hit rate", formats.percent(hit_rate), note)]


def _cash_exhibit(case: BusinessCase, formats: Formats) -> Exhibit:
    last = months_shown(case.cash)
    months = range(0, last + 1, last // 4)
    curves = {
        verdict.AGAINST_NO_CACHE: case.cash,
        verdict.BY_THE_INVOICE: case.invoice.cash if case.invoice else None,
        "Worst in the ranges": case.spread.worst if case.spread else None,
        "Best in the ranges": case.spread.best if case.spread else None,
    }
    rows: list[list[Words]] = [
        [name, *(formats.money(cash.cumulative[month]) for month in months)]
        for name, cash in curves.items()
        if cash
    ]
    header = ["", *(f"Month {month}" if month else "Start" for month in months)]
    return Exhibit(cash_chart(case, formats), Table(header, rows))


def _second_exhibit(case: BusinessCase, formats: Formats) -> Exhibit:
    """Break-even is one scenario's chart, so any other case shows what matters."""
    result, outcome = case.result, case.outcomes[0]
    pairing = (outcome.case.workload.name, case.column.name)
    is_open = pairing == (result.case.workload.name, result.case.contract.name)
    if len(case.outcomes) > 1 or not is_open or not case.total.ceiling_known:
        table = uncertainty.swings_table(case, formats, MOST_BARS)
        return Exhibit(tornado_chart(case, formats), table)
    hit_rates = sorted({0.0, outcome.break_even_hit_rate or 0.0, outcome.case.hit_rate, 1.0})
    changes = (change_words(-round(outcome.saving_at(one), 12), formats) for one in hit_rates)
    header = ["Hit rate", *(formats.percent(one, short=True) for one in hit_rates)]
    table = Table(header, [[verdict.AGAINST_NO_CACHE, *changes]])
    return Exhibit(break_even_chart(result, formats), table)


def _contracts(case: BusinessCase, formats: Formats) -> list[list[Section]]:
    priced, abreast = case.grid, grid.CONTRACTS_ABREAST
    edits = grid.edits_note(priced)
    if len(priced.rows) == len(priced.columns) == 1:
        return []
    section = Section("Workloads and contracts", [])
    for first in range(0, len(priced.columns), abreast):
        columns = priced.columns[first : first + abreast]
        section.blocks.append(grid.grid_table(priced, columns, case.column, formats))
    sentences = (
        grid.ranking(priced, formats),
        grid.overtaking_note(priced, formats),
        grid.mix_note(priced, case.column, formats),
    )
    if text := " ".join(filter(None, sentences)):
        section.blocks.append(Paragraph(text))
    notes = filter(None, (*grid.gap_notes(priced), edits))
    section.blocks.extend(Paragraph(note, small_print=True) for note in notes)
    return [[section]]


def _risks(case: BusinessCase, formats: Formats) -> Section:
    text, loss = uncertainty.range_words(case, formats)
    swings = case.sensitivity.swings
    flip = uncertainty.flip_sentence(case, formats)
    if swings and not swings[0].driver.typed:
        flip += " That ranking rests on suggested ranges."
    words = [Span(f"{flip} {text} "), loss] if text else flip
    return Section("What could change the answer", [Paragraph(words)])


def _alerts(case: BusinessCase, formats: Formats) -> Section:
    largest = max(case.outcomes, key=lambda one: one.saving_per_day)
    rules = watch_rules(Result(case.result.plan, largest, None), formats)
    items: list[Words] = [[Span(f"{title}. ", bold=True), Span(rule)] for title, rule in rules]
    section = Section("Alerts to set afterwards", [Bullets(items)])
    if len(case.outcomes) > 1:
        text = f"These are for “{largest.case.workload.name}”, which saves the most."
        section.blocks.append(Paragraph(text, small_print=True))
    return section
