"""These sections make the case: the request, the other options, the risks and the checks."""

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.grid import MAX_CELLS, cell_count, price_grid
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.export.memo.blocks import Block, Bullets, Paragraph, Section
from cacheworth.logs.ledger.alerts import Limits
from cacheworth.report.changes import changed_inputs
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.report.proposal import grid, tables, uncertainty, verdict
from cacheworth.report.proposal.summary import growth_sentence
from cacheworth.report.text import Span, Table, Words, quoted, spans

_MOST_CONTRACTS = 6


def _is_pursued(appraisal: Appraisal, option: Option) -> bool:
    decision = appraisal.plan.decision
    return appraisal.advises(option) or bool(decision and decision.choice == option.name)


def request(appraisal: Appraisal, option: Option | None, formats: Formats) -> Section:
    if option is None:
        return Section("", [])
    words = [Span(f"{option.name}. ", bold=True), Span(verdict.work_words(option, formats))]
    blocks: list[Block] = [Paragraph(words)]
    if not appraisal.advises(option):
        why = verdict.why_passed_over(appraisal, option, formats)
        blocks.append(Paragraph(f"It is not recommended. {why}"))
    if notes := option.scenario.notes.strip():
        blocks.append(Paragraph(notes))
    evaluation = Evaluation.of(appraisal.plan, Focus.of(appraisal.plan, option.name))
    rows: list[list[Words]] = [
        [changed.workload, changed.label, changed.today, changed.in_scenario]
        for changed in changed_inputs(evaluation, formats)
        if changed.workload in option.workload_names
    ]
    if rows:
        header = ["Workload", "What changes", appraisal.plan.today, "Afterwards"]
        blocks.append(Table(header, rows, text_columns=len(header)))
    title = "What is asked for" if _is_pursued(appraisal, option) else "The scenario looked at"
    return Section(title, blocks)


def also_do(appraisal: Appraisal, formats: Formats) -> Section:
    advice = verdict.advice(appraisal, formats)
    items = [each.words for each in advice if each.kind == "switch off"]
    others = (each for each in advice if each.kind == "also")
    for each, option in zip(others, appraisal.also_worth_doing, strict=True):
        items.append([*spans(each.words), Span(f" {verdict.work_words(option, formats)}")])
    title = "What else is worth doing" if appraisal.advised else "What to do now"
    return Section(title, [Bullets(items)] if items else [])


def options(appraisal: Appraisal, formats: Formats) -> Section:
    if not appraisal.options:
        return Section("", [])
    meanings = f"{verdict.GAIN_MEANS} {verdict.LOSS_MEANS} {growth_sentence(appraisal, formats)}"
    if appraisal.advised:
        meanings += f" {verdict.invoice_payback_sentence(appraisal.advised[0], formats)}"
    table = tables.options_table(appraisal, formats, split=False)
    return Section("The options side by side", [table, Paragraph(meanings, small_print=True)])


def invoice_causes(appraisal: Appraisal, formats: Formats) -> Section:
    """It is left out where caching is the only cause."""
    changes = [option.invoice_change for option in appraisal.options]
    if not any(change.usage or change.price for change in changes):
        return Section("", [])
    meanings = (
        "Usage is the change in the no-cache bill at Today’s prices, price is its further change "
        "at the scenario’s prices, and caching is the rest."
    )
    table = tables.invoice_table(appraisal, formats)
    return Section("Why the invoice changes", [table, Paragraph(meanings, small_print=True)])


def passed_over(appraisal: Appraisal, formats: Formats) -> Section:
    others = [option for option in appraisal.options if not appraisal.advises(option)]
    items: list[Words] = [
        [
            Span(f"{option.name}. ", bold=True),
            Span(verdict.why_passed_over(appraisal, option, formats)),
        ]
        for option in others
        if option.work
    ]
    if what_ifs := [option.name for option in others if not option.work]:
        kind = "is a what-if" if len(what_ifs) == 1 else "are what-ifs"
        items.append(f"{quoted(what_ifs, len(what_ifs))} {kind}, with no work to price.")
    return Section("Options that are not recommended", [Bullets(items)] if items else [])


def workloads(appraisal: Appraisal, option: Option | None, formats: Formats) -> list[Section]:
    sections = [
        Section(f"The workloads: {appraisal.plan.today}", [tables.today_table(appraisal, formats)])
    ]
    if option and option.gains:
        table = tables.workloads_table(appraisal, option, formats)
        sections.append(Section(f"The workloads: {option.name}", [table]))
    return sections


def risks(sensitivity: Sensitivity | None, formats: Formats) -> Section:
    if sensitivity is None or not sensitivity.swings:
        return Section("", [])
    flip = uncertainty.flip_sentence(sensitivity, formats)
    if not sensitivity.swings[0].driver.typed:
        flip += " That ranking rests on suggested ranges."
    words = [Span(f"{flip} "), *uncertainty.range_words(sensitivity, formats)]
    return Section("What could change the answer", [Paragraph(words)])


def checks(appraisal: Appraisal, option: Option | None, formats: Formats) -> Section:
    """Gives the figures that a log should show, and the alerts for the workload that gains most."""
    if option is None or not option.gains or not _is_pursued(appraisal, option):
        return Section("", [])
    header = ["Workload", "Hit rate", "Token hit rate", "Input, a million"]
    header += ["Against no cache", "Break-even hit rate", "Ceiling"]
    rows: list[list[Words]] = []
    for gain in option.gains:
        cost, break_even = gain.changed, gain.changed.break_even_hit_rate
        bounds = ["none" if break_even is None else formats.percent(break_even)]
        bounds.append(formats.percent(cost.ceiling))
        rows.append(
            [
                gain.name,
                tables.hit_rate_words(cost, formats),
                formats.percent(cost.token_hit_rate),
                formats.money(cost.effective_input_price),
                formats.change(-cost.saving),
                *(bounds if cost.resolved.ceiling_known else [UNKNOWN] * 2),
            ]
        )
    how = "After a week, open the usage log on Measure. It should show these figures."
    blocks: list[Block] = [Paragraph(how), Table(header, rows)]
    if caching := [gain for gain in option.gains if gain.changed.resolved.caching]:
        largest = max(caching, key=lambda gain: gain.gain)
        rules = watch_rules(Limits.of(appraisal.plan, largest.changed), formats)
        which = ", which gains the most" if len(caching) > 1 else ""
        blocks.append(Paragraph(f"Set these alerts for “{largest.name}”{which}."))
        blocks.append(Bullets([[Span(f"{name}. ", bold=True), Span(rule)] for name, rule in rules]))
    return Section("How to check it after shipping", blocks)


def contracts(appraisal: Appraisal, formats: Formats) -> Section:
    plan = appraisal.plan
    if len(plan.contracts) == 1 or cell_count(plan) > MAX_CELLS:
        return Section("", [])
    priced = price_grid(plan, grid.opening_scenario(appraisal))
    shown = list(priced.totals)[:_MOST_CONTRACTS]
    start = (
        f"The workloads run as in “{priced.scenario or plan.today}”, and a dot marks each one’s "
    )
    start += "contract there."
    if len(priced.totals) > len(shown):
        start += f" These are the {len(shown)} cheapest of {len(priced.totals)} contracts."
    notes = " ".join([start, *grid.grid_notes(priced, formats)])
    blocks: list[Block] = [
        grid.grid_table(priced, formats, contracts=shown),
        Paragraph(notes, True),
    ]
    if ranking := grid.ranking(priced, formats):
        blocks.insert(
            0, Paragraph(f"With every workload on one contract, and before any work: {ranking}")
        )
    return Section("Workloads by contracts", blocks)
