"""Each step of the meeting is one sentence and one exhibit, on the screen and in the PDF."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.evaluation import Evaluation
from cacheworth.report import verdict
from cacheworth.report.charts.bills import bills_chart
from cacheworth.report.charts.cash import cash_chart
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.overlay import with_other_scenarios
from cacheworth.report.charts.risks import Risks, find_risks
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.company import about_the_workload
from cacheworth.report.formats import Formats
from cacheworth.report.notices import small_print
from cacheworth.report.proposal import tables
from cacheworth.report.proposal import verdict as proposal
from cacheworth.report.proposal.summary import proposal_doubts, rates_note
from cacheworth.report.text import Span, Table, Tone, Words, plain, quoted, shortened, spans

ABOUT_ONE_WORKLOAD = ("Discount", "Break-even", "Ceiling")


class Slide(NamedTuple):
    """A list of sentences is an exhibit too."""

    headline: Words
    detail: Words
    exhibit: Chart | Table | list[Words]


@dataclass(frozen=True)
class Meeting:
    """The room looks at one workload of one scenario, within the whole company's case."""

    evaluation: Evaluation
    formats: Formats
    overlaid: bool = False
    """Break-even and Ceiling also show the other scenarios."""
    risks: Callable[[Appraisal, Option, Formats], Risks] = find_risks

    @cached_property
    def appraisal(self) -> Appraisal:
        return Appraisal.of(self.evaluation.plan)

    @property
    def option(self) -> Option | None:
        """The case is about the open scenario or, on Today, about the one that leads."""
        scenario = self.evaluation.focus.scenario
        return self.appraisal.option(scenario) if scenario else self.appraisal.subject

    def small_print(self, step: str) -> Words:
        """A step about the company rests on the prices of every workload."""
        if step in ABOUT_ONE_WORKLOAD:
            return small_print(self.evaluation.cost, self.formats)
        doubts = [Span(f"{doubt}  ·  ", Tone.CAUTION) for doubt in proposal_doubts(self.appraisal)]
        return [*doubts, Span(rates_note(self.appraisal))]

    def chart(self, title: str) -> Chart:
        chart = SCENARIO_CHARTS[title](self.evaluation, self.formats)
        return (
            with_other_scenarios(chart, self.evaluation, self.formats) if self.overlaid else chart
        )


def _columns(table: Table, *kept: int, text_columns: int = 1) -> Table:
    """The back of a room can read five or six columns."""
    return replace(
        table,
        header=[table.header[column] for column in kept],
        rows=[[row[column] for column in kept] for row in table.rows],
        text_columns=text_columns,
    )


def _today(meeting: Meeting) -> Slide:
    appraisal, formats, plan = meeting.appraisal, meeting.formats, meeting.evaluation.plan
    total, costs = appraisal.today, appraisal.today_costs
    table = _columns(tables.today_table(appraisal, formats), 0, 2, 3, 5, 6)
    if missing := next(filter(None, map(verdict.missing_input, costs)), ""):
        return Slide(f"Today’s bill is unknown until you give {missing}.", "", table)
    estimated = "an estimated " if any(map(verdict.is_estimate, costs)) else ""
    bill = Span(formats.a_period(total.bill), Tone.ACCENT)
    detail = "Nothing is cached."
    if any(cost.resolved.caching for cost in costs):
        detail = f"With no cache it would be {formats.for_period(total.uncached)}."
    if len(costs) > 1 and (losing := len(appraisal.losing)):
        caches = "One cache loses" if losing == 1 else f"{formats.count(losing)} caches lose"
        detail += f" {caches} {formats.a_period(appraisal.loss_to_stop)}."
    elif appraisal.losing:
        detail += f" The cache loses {formats.a_period(appraisal.loss_to_stop)}."
    headline = [Span(f"Today’s bill is {estimated}"), bill, Span(".")]
    if len(costs) != 1:
        return Slide(headline, detail, table)
    focus = meeting.evaluation.focus._replace(
        scenario=None, workload=costs[0].resolved.workload.name
    )
    return Slide(headline, detail, bills_chart(Evaluation.of(plan, focus), formats))


def _discount(meeting: Meeting) -> Slide:
    cost, formats = meeting.evaluation.cost, meeting.formats
    chart = SCENARIO_CHARTS["Discount to bill"](meeting.evaluation, formats)
    detail = "The discount is only on the prefix, and only when it hits."
    detail += " A miss pays extra." if cost.resolved.write_multiplier > 1 else ""
    if not cost.resolved.caching or verdict.missing_input(cost):
        return Slide(
            about_the_workload(meeting.evaluation, verdict.headline(cost, formats)), detail, chart
        )
    advertised = formats.percent(cost.resolved.read_discount, short=True)
    real = f"{formats.percent(abs(cost.saving))} {'off' if cost.saving >= 0 else 'added to'}"
    about = "about " if verdict.is_estimate(cost) else ""
    words = [Span(f"{advertised} off a read is {about}"), Span(real, Tone.of_saving(cost.saving))]
    return Slide(
        about_the_workload(meeting.evaluation, [*words, Span(" the bill.")]), detail, chart
    )


def _break_even(meeting: Meeting) -> Slide:
    cost, formats = meeting.evaluation.cost, meeting.formats
    headline = about_the_workload(meeting.evaluation, verdict.headline(cost, formats))
    return Slide(headline, verdict.bounds(cost, formats), meeting.chart("Break-even"))


def _ceiling(meeting: Meeting) -> Slide:
    cost, formats, chart = meeting.evaluation.cost, meeting.formats, meeting.chart("Ceiling")
    resolved = cost.resolved
    if not resolved.ceiling_known or resolved.needs_minimum or cost.ceiling <= 0:
        headline = about_the_workload(meeting.evaluation, verdict.headline(cost, formats))
        return Slide(headline, verdict.bounds(cost, formats), chart)
    most = Span(formats.a_period(cost.ceiling * cost.uncached.total), Tone.GOOD)
    words = [Span("A perfect cache would save "), most, Span(f", {formats.percent(cost.ceiling)}.")]
    share = formats.percent(resolved.prefix_share)
    detail = f"The prefix is {share} of the input. On this contract, no hit rate saves more."
    return Slide(about_the_workload(meeting.evaluation, words), detail, chart)


def _options(meeting: Meeting) -> Slide:
    appraisal, formats = meeting.appraisal, meeting.formats
    table = tables.options_table(appraisal, formats, split=False)
    for row in table.rows:
        # A what-if has no payback, and its cell for the work says why.
        row[5] = row[5] or row[4]
    table = _columns(table, 0, 1, 3, 5, 6)
    return Slide(proposal.headline(appraisal, formats), proposal.GAIN_MEANS, table)


def _no_option(meeting: Meeting) -> Slide:
    detail = "Move a slider and keep it as a scenario, or add one on Explore."
    return Slide("There is no scenario to weigh yet.", detail, _options(meeting).exhibit)


def _payback(meeting: Meeting) -> Slide:
    appraisal, formats = meeting.appraisal, meeting.formats
    if (option := meeting.option) is None:
        return _no_option(meeting)
    name, months = f"“{shortened(option.name, 32)}”", option.payback_months
    net = proposal.net_words(option.known_net, formats)
    headline: Words = f"{name} does not pay back."
    if option.work is None:
        gain = Span(formats.a_period(abs(option.gain)), Tone.of_saving(option.gain))
        headline = [
            Span(f"{name} would {'gain' if option.gain >= 0 else 'lose'} "),
            gain,
            Span("."),
        ]
    elif not option.cost_known and option.repays:
        headline = [Span(f"{name} repays in a year if it costs under "), net, Span(".")]
    elif months is not None:
        when = proposal.duration(months, formats)
        start = f"{name} pays back {'' if when == 'at once' else 'in '}"
        headline = [Span(start), Span(when, Tone.GOOD if option.repays else Tone.BAD), Span(".")]
    if option.work and option.provisional:
        headline = [Span("Provisionally, ", Tone.CAUTION), *spans(headline)]
    detail = proposal.work_sentence(option, formats)
    if option.cost_known:
        verb = "nets" if option.known_net >= 0 else "loses"
        detail += f" The first year {verb} {formats.money(abs(option.known_net))}."
    return Slide(headline, detail, cash_chart(appraisal, formats, option))


def _risks(meeting: Meeting) -> Slide:
    if (option := meeting.option) is None:
        return _no_option(meeting)
    chart, sentence = meeting.risks(meeting.appraisal, option, meeting.formats)
    most, flips, rest = sentence.partition(" The decision flips")
    # A slide has no subtitle, so the axis says whose money this is.
    chart = replace(chart, x=chart.x._replace(title=chart.subtitle))
    return Slide(most, (flips + rest).strip(), chart)


def _decision(meeting: Meeting) -> Slide:
    appraisal, formats = meeting.appraisal, meeting.formats
    advised = proposal.headline(appraisal, formats)
    lines = [advice.words for advice in proposal.advice(appraisal, formats)]
    if not appraisal.advised:
        # The room should see why it is told to do none of the work.
        lines += [
            f"“{each.name}”: {proposal.why_passed_over(appraisal, each, formats)}"
            for each in appraisal.options
            if each.work and not appraisal.advises(each)
        ]
    option = appraisal.subject
    if option and option.work and (appraisal.advises(option) or appraisal.plan.decision):
        work = proposal.work_words(option, formats)
        if option.gains and not option.work.summary.strip():
            work = f"It changes {quoted([gain.name for gain in option.gains])}. {work}"
        stays = appraisal.plan.decision and appraisal.plan.decision.choice != option.name
        lines[:0] = [] if stays else [work]
    if (decision := appraisal.plan.decision) is None:
        return Slide(advised, proposal.detail(appraisal, formats), lines)
    decided, owner = proposal.decision_sentences(appraisal.plan)
    notes = [decision.notes.strip()] if decision.notes.strip() else []
    return Slide(decided, owner, [*notes, *lines, f"The advice: {plain(advised)}"])


STEPS: dict[str, Callable[[Meeting], Slide]] = {
    "Today": _today,
    "Discount": _discount,
    "Break-even": _break_even,
    "Ceiling": _ceiling,
    "Options": _options,
    "Payback": _payback,
    "Risks": _risks,
    "Decision": _decision,
}
