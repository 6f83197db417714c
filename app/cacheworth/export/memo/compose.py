"""Composes the memo: what a finance lead needs in order to decide."""

import datetime

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.edits.workloads import UNTITLED
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.export.memo import assumptions, case
from cacheworth.export.memo.blocks import Exhibit, Figure, Memo, Paragraph, Section
from cacheworth.model.plan import Plan
from cacheworth.report.charts import cash, tornado
from cacheworth.report.charts.marks import height_on
from cacheworth.report.formats import Formats
from cacheworth.report.proposal import uncertainty, verdict
from cacheworth.report.text import Span, Table, Tone, Words, plain

# Longer notes on a decision would push the charts off the first page, so they get a section.
_SHORT_NOTES_CHARACTERS = 400


def compose_memo(plan: Plan, formats: Formats, scenario: str | None = None) -> Memo:
    """It is about the named scenario, or else the one that was decided on or that leads."""
    appraisal = Appraisal.of(plan)
    option = appraisal.option(scenario) if scenario else appraisal.subject
    sensitivity = Sensitivity(appraisal, option) if option else None
    notes = plan.decision.notes.strip() if plan.decision else ""
    long_notes = len(notes) > _SHORT_NOTES_CHARACTERS
    sections = [
        Section("Notes on the decision", [Paragraph(notes)] if long_notes else []),
        case.request(appraisal, option, formats),
        case.also_do(appraisal, formats),
        case.options(appraisal, formats),
        case.passed_over(appraisal, formats),
        case.risks(sensitivity, formats),
        assumptions.caveats(appraisal, sensitivity, formats),
        case.checks(appraisal, option, formats),
        *case.workloads(appraisal, option, formats),
        case.invoice_causes(appraisal, formats),
        case.contracts(appraisal, formats),
        assumptions.inputs(appraisal, sensitivity, formats),
        assumptions.not_modelled(appraisal),
    ]
    scope = [formats.plural(len(appraisal.today_costs), "workload")]
    scope.append(formats.plural(len(appraisal.options), "scenario"))
    return Memo(
        title="Prompt caching proposal" + ("" if plan.name == UNTITLED else f": {plan.name}"),
        byline="  ·  ".join((datetime.date.today().isoformat(), *scope)),
        decision=_decision(plan, "" if long_notes else notes),
        headline=verdict.headline(appraisal, formats),
        lead=_lead(appraisal, option, formats),
        figures=_figures(appraisal, option, formats),
        exhibits=_exhibits(sensitivity, formats) if sensitivity else [],
        sections=[section for section in sections if section.blocks],
    )


def _decision(plan: Plan, notes: str) -> Words:
    if plan.decision is None:
        return ""
    text, owner = verdict.decision_sentences(plan)
    rest = " ".join(filter(None, (owner, notes)))
    return [Span(text, bold=True), Span(f" {rest}" if rest else "")]


def _lead(appraisal: Appraisal, option: Option | None, formats: Formats) -> Words:
    words = [Span(verdict.detail(appraisal, formats))]
    for advice in verdict.advice(appraisal, formats):
        if advice.kind == "provisional":
            words.append(Span(f" {plain(advice.words)}", Tone.CAUTION))
    if option and option is not appraisal.leading:
        words.append(Span(f" The figures below are for “{option.name}”.", bold=True))
    return words


def _figures(appraisal: Appraisal, option: Option | None, formats: Formats) -> list[Figure]:
    period, today = formats.period.word, appraisal.today
    bill = formats.for_period(today.bill)
    if option is None or (option is appraisal.leading and not option.repays):
        loss = Span(
            formats.for_period(appraisal.loss_to_stop), Tone.of_saving(-appraisal.loss_to_stop)
        )
        saving = f"{formats.change(-today.saving)} with the cache"
        return [
            Figure(f"Bill a {period}", bill, appraisal.plan.today),
            Figure("With no cache", formats.for_period(today.uncached), saving),
            Figure(f"Loss to stop a {period}", loss, "by switching off caches that lose"),
        ]
    gain = Span(formats.for_period(option.gain), Tone.of_saving(option.gain))
    certainty = "at most" if option.work and option.work.up_to else "before the work"
    certainty += "; provisional" if option.rests_on_unknowns else ""
    figures = [
        Figure(f"Bill a {period}", formats.for_period(option.total.bill), f"from {bill}"),
        Figure(f"Gain a {period}", gain, certainty),
    ]
    net = verdict.net_words(option.known_net, formats)
    if option.work is None:
        return figures
    if option.work.one_off_cost is None:
        label = "Worth doing under" if option.repays else "First-year net"
        return [*figures, Figure(label, net, "the cost is not yet known")]
    payback = verdict.duration(option.payback_months, formats)
    return [
        *figures,
        Figure("Payback", payback, f"on {formats.money(option.work.one_off_cost)} of work"),
        Figure("First-year net", net, "after the work and upkeep"),
    ]


def _exhibits(sensitivity: Sensitivity, formats: Formats) -> list[Exhibit]:
    appraisal, option, spread = sensitivity.appraisal, sensitivity.option, sensitivity.spread
    last = cash.months_shown(option)
    months = range(0, last + 1, last // 4)
    named = [(cash.curve_name(each), each) for each in cash.charted_options(appraisal, option)]
    if spread:
        named[1:1] = [("Its worst in the ranges", spread.worst), ("Its best", spread.best)]
    rows: list[list[Words]] = []
    for name, each in named:
        curve = cash.cash_curve(each, last)
        rows.append([name, *(formats.money(height_on(curve, month) or 0) for month in months)])
    header = ["Scenario", *(f"Month {month}" if month else "Start" for month in months)]
    exhibits = [Exhibit(cash.cash_chart(appraisal, formats, option, spread), Table(header, rows))]
    if sensitivity.swings:
        swings = uncertainty.swings_table(sensitivity, formats, tornado.MOST_BARS)
        exhibits.append(Exhibit(tornado.tornado_chart(sensitivity, formats), swings))
    return exhibits
