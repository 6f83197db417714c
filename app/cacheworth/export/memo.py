"""The memo's content: what a finance lead needs in order to decide."""

import datetime

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.editing import UNTITLED
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.cash import cash_chart, months_shown
from cacheworth.report.charts.tornado import MOST_BARS, tornado_chart
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.report.proposal import grid, uncertainty, verdict
from cacheworth.report.proposal.assumptions import assumptions, not_modelled
from cacheworth.report.proposal.blocks import Bullets, Exhibit, Figure, Memo, Paragraph, Section
from cacheworth.report.text import Span, Table, Tone, Words, change_words, quoted


def compose_memo(resolved: BusinessCase, formats: Formats) -> Memo:
    names = [one.resolved.workload.name for one in resolved.outcomes]
    name = resolved.result.plan.name
    scope = quoted(names) if len(names) <= 3 else formats.plural(len(names), "workload")
    sentences = (verdict.detail(resolved, formats), verdict.costs_sentence(resolved, formats))
    bills = Section("The bills", [verdict.bills_table(resolved, formats)])
    payback = Section("Payback", [verdict.payback_table(resolved, formats)])
    return Memo(
        title="Prompt caching proposal" + ("" if name == UNTITLED else f": {name}"),
        byline=f"{scope} on “{resolved.column.name}”  ·  {datetime.date.today().isoformat()}",
        headline=verdict.headline(resolved, formats),
        recommendation=[verdict.recommendation(resolved), *(Span(f" {one}") for one in sentences)],
        figures=_figures(resolved, formats),
        exhibits=[_cash_exhibit(resolved, formats), _second_exhibit(resolved, formats)],
        bands=[
            [bills, payback],
            *_contracts(resolved, formats),
            [_risks(resolved, formats)],
            [assumptions(resolved, formats)],
            [not_modelled(resolved), _alerts(resolved, formats)],
        ],
    )


def _figures(resolved: BusinessCase, formats: Formats) -> list[Figure]:
    total, period = resolved.total, formats.period.word
    saving = Span(formats.for_period(total.saving_per_day), Tone.of_saving(total.saving))
    payback = verdict.duration(resolved.cash.payback_months, formats)
    figures = [
        Figure(f"Saving a {period}", saving, f"{formats.percent(total.saving)} of the bill"),
        Figure("Payback", payback, f"on {formats.money(resolved.proposal.one_off_cost)} of work"),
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
    note = "if all workloads hit alike" if len(resolved.outcomes) > 1 else "below it, caching loses"
    return [*figures, Figure("Break-even hit rate", formats.percent(hit_rate), note)]


def _cash_exhibit(resolved: BusinessCase, formats: Formats) -> Exhibit:
    last = months_shown(resolved.cash)
    months = range(0, last + 1, last // 4)
    curves = {
        verdict.AGAINST_NO_CACHE: resolved.cash,
        verdict.BY_THE_INVOICE: resolved.invoice.cash if resolved.invoice else None,
        "Worst in the ranges": resolved.spread.worst if resolved.spread else None,
        "Best in the ranges": resolved.spread.best if resolved.spread else None,
    }
    rows: list[list[Words]] = [
        [name, *(formats.money(cash.cumulative[month]) for month in months)]
        for name, cash in curves.items()
        if cash
    ]
    header = ["", *(f"Month {month}" if month else "Start" for month in months)]
    return Exhibit(cash_chart(resolved, formats), Table(header, rows))


def _second_exhibit(resolved: BusinessCase, formats: Formats) -> Exhibit:
    """Break-even is one scenario's chart, so any other case shows what matters."""
    result, cost = resolved.result, resolved.outcomes[0]
    pairing = (cost.resolved.workload.name, resolved.column.name)
    is_open = pairing == (result.resolved.workload.name, result.resolved.contract.name)
    if len(resolved.outcomes) > 1 or not is_open or not resolved.total.ceiling_known:
        table = uncertainty.swings_table(resolved, formats, MOST_BARS)
        return Exhibit(tornado_chart(resolved, formats), table)
    hit_rates = sorted({0.0, cost.break_even_hit_rate or 0.0, cost.resolved.hit_rate, 1.0})
    changes = (change_words(-round(cost.saving_at(one), 12), formats) for one in hit_rates)
    header = ["Hit rate", *(formats.percent(one, short=True) for one in hit_rates)]
    table = Table(header, [[verdict.AGAINST_NO_CACHE, *changes]])
    return Exhibit(break_even_chart(result, formats), table)


def _contracts(resolved: BusinessCase, formats: Formats) -> list[list[Section]]:
    priced, abreast = resolved.grid, grid.CONTRACTS_ABREAST
    edits = grid.edits_note(priced)
    if len(priced.rows) == len(priced.columns) == 1:
        return []
    section = Section("Workloads and contracts", [])
    for first in range(0, len(priced.columns), abreast):
        columns = priced.columns[first : first + abreast]
        section.blocks.append(grid.grid_table(priced, columns, resolved.column, formats))
    sentences = (
        grid.ranking(priced, formats),
        grid.overtaking_note(priced, formats),
        grid.mix_note(priced, resolved.column, formats),
    )
    if text := " ".join(filter(None, sentences)):
        section.blocks.append(Paragraph(text))
    notes = filter(None, (*grid.gap_notes(priced), edits))
    section.blocks.extend(Paragraph(note, small_print=True) for note in notes)
    return [[section]]


def _risks(resolved: BusinessCase, formats: Formats) -> Section:
    text, loss = uncertainty.range_words(resolved, formats)
    swings = resolved.sensitivity.swings
    flip = uncertainty.flip_sentence(resolved, formats)
    if swings and not swings[0].driver.typed:
        flip += " That ranking rests on suggested ranges."
    words = [Span(f"{flip} {text} "), loss] if text else flip
    return Section("What could change the answer", [Paragraph(words)])


def _alerts(resolved: BusinessCase, formats: Formats) -> Section:
    largest = max(resolved.outcomes, key=lambda one: one.saving_per_day)
    rules = watch_rules(Evaluation(resolved.result.plan, largest, None), formats)
    items: list[Words] = [[Span(f"{title}. ", bold=True), Span(rule)] for title, rule in rules]
    section = Section("Alerts to set afterwards", [Bullets(items)])
    if len(resolved.outcomes) > 1:
        text = f"These are for “{largest.resolved.workload.name}”, which saves the most."
        section.blocks.append(Paragraph(text, small_print=True))
    return section
