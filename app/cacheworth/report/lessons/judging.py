"""Sets up the steps on judging a cache: by its invoice, its dashboard, or a bill that has grown."""

from dataclasses import replace

from cacheworth.engine.cost import WorkloadCost, change_between, cost_of, saving_of
from cacheworth.engine.evaluation import Evaluation
from cacheworth.model.inputs import Input
from cacheworth.report.lessons.charts import bills, fall_chart
from cacheworth.report.lessons.experiment import Dial, Exhibit, Experiment, spread
from cacheworth.report.lessons.prices import against_no_cache, bill_puzzle
from cacheworth.report.lessons.subject import Subject, UnsuitedError, moved, require
from cacheworth.report.text import Span, Tone, change_words, shortened
from cacheworth.report.verdict import NO_CACHE, is_estimate, missing_input

_ANSWERS_GROW_BY, _ANSWERS_GROW_AT_MOST = 2, 3


def _mended(subject: Subject) -> Evaluation:
    """Finds work that makes Today's losing cache pay. The open scenario is tried first."""
    plan, focus, today = subject.evaluation.plan, subject.evaluation.focus, subject.evaluation.today
    require(today.loss_per_day and not missing_input(today), "your cache has no known loss to stop")
    for scenario in sorted(plan.scenarios, key=lambda scenario: scenario.name != focus.scenario):
        if scenario.work and scenario.change_to(focus.workload):
            evaluation = Evaluation.of(plan, focus._replace(scenario=scenario.name))
            cost = evaluation.cost
            same_usage = not saving_of(cost.uncached.total, today.uncached.total)
            known = cost.resolved.ceiling_known and not missing_input(cost)
            if cost.saving > 0 and same_usage and known:
                return evaluation
    raise UnsuitedError("none of your scenarios mends this cache and leaves the rest alone")


def invoice(subject: Subject) -> Experiment:
    mended, formats = _mended(subject), subject.formats
    today, cost = mended.today, mended.cost
    before, after = shortened(mended.plan.today), shortened(mended.name)
    old_bill, hit_rate = today.bill.total, cost.resolved.hit_rate
    # The dial starts where the invoice is Today's, so the last bar is never a rise.
    lowest = cost.hit_rate_for(today.saving) or 0

    def draw(rate: float) -> Exhibit:
        tried = moved(cost, Input.HIT_RATE, rate)
        fall = max(saving_of(tried.bill.total, old_bill), 0) * old_bill
        gain = max(tried.saving_per_day, 0)
        name = after if rate == hit_rate else f"At a hit rate of {subject.share(rate)}"
        totals = [(before, old_bill), (NO_CACHE, cost.uncached.total), (name, tried.bill.total)]
        reading = [
            Span(f"The invoice falls {subject.share(fall / old_bill)}. "),
            Span(f"The work is worth {subject.share(gain / cost.uncached.total)}.", Tone.ACCENT),
        ]
        return Exhibit(reading, fall_chart(totals, formats))

    known = [(before, today.bill), (after, cost.bill)]
    return Experiment(
        figures={
            "before": before,
            "after": after,
            "old_hit_rate": subject.share(today.resolved.hit_rate),
            "hit_rate": subject.share(hit_rate),
            "fall": subject.money(old_bill - cost.bill.total),
            "fall_share": subject.share(saving_of(cost.bill.total, old_bill)),
            "gain": subject.money(cost.saving_per_day),
            "gain_share": subject.share(cost.saving),
            "ceiling": subject.money(cost.ceiling * cost.uncached.total),
            "ceiling_share": subject.share(cost.ceiling),
            "loss": formats.for_period(today.loss_per_day),
        },
        right=0,
        dial=Dial.over([r for r in spread(0, 1) if r > lowest], lowest, hit_rate, subject.share),
        draw=draw,
        puzzle=Exhibit(
            f"The invoice for a {formats.period.word}",
            bills([*known, ("The worth of the work", None)], old_bill, formats),
        ),
        estimated=is_estimate(cost) or is_estimate(today),
    )


def dashboard(subject: Subject) -> Experiment:
    cost, formats = subject.paying, subject.formats
    widest = max(moved(cost, Input.HIT_RATE, 0).bill.total, cost.uncached.total)

    def write(hit_rate: float) -> str:
        return subject.share(hit_rate * cost.cacheable_share)

    def name(hit_rate: float) -> str:
        return f"{write(hit_rate)} of input read"

    round_rates = [share / cost.cacheable_share for share in spread(0, 1, 100)]
    return Experiment(
        figures={
            "uncached": subject.money(cost.uncached.total),
            "token_hit_rate": subject.share(cost.token_hit_rate),
            "input_saving": subject.share(cost.input_saving),
            "input_of_bill": subject.share(cost.uncached.input / cost.uncached.total),
            "saving": subject.share(cost.saving),
        },
        right=2,
        dial=Dial.over([r for r in round_rates if r <= 1], 0, cost.resolved.hit_rate, write),
        draw=lambda rate: against_no_cache(
            name(rate), moved(cost, Input.HIT_RATE, rate), widest, formats
        ),
        puzzle=bill_puzzle(name(cost.resolved.hit_rate), cost, widest, formats),
        estimated=is_estimate(cost),
    )


def _with_answers(cost: WorkloadCost, factor: float) -> WorkloadCost:
    workload = cost.resolved.workload
    longer = workload.but(output_tokens=workload.output_tokens * factor)
    return cost_of(replace(cost.resolved, workload=longer))


def longer_answers(subject: Subject) -> Experiment:
    cost, formats = subject.paying, subject.formats
    require(cost.bill.output, "your workload pays nothing for answers")
    old_bill, grown = cost.uncached.total, _with_answers(cost, _ANSWERS_GROW_BY)
    widest = _with_answers(cost, _ANSWERS_GROW_AT_MOST).uncached.total
    old = ("The old bill, with no cache", cost.uncached)

    def name(factor: float) -> str:
        return f"Answers {formats.multiplier(factor)} as long"

    def draw(factor: float) -> Exhibit:
        tried = _with_answers(cost, factor)
        rows = [
            old,
            (f"{name(factor)}, with the cache", tried.bill),
            (f"{name(factor)}, with no cache", tried.uncached),
        ]
        change = change_words(change_between(old_bill, tried.bill.total), formats)
        reading = [Span("Against the old bill, it is "), change, Span(".")]
        return Exhibit(reading, bills(rows, widest, formats))

    return Experiment(
        figures={
            "uncached": formats.for_period(old_bill),
            "bill": subject.money(cost.bill.total),
            "factor": formats.multiplier(_ANSWERS_GROW_BY),
            "change": formats.change(-saving_of(grown.bill.total, old_bill)),
            "old_change": formats.change(-cost.saving),
            "own_change": formats.change(-grown.saving),
            "new_bill": subject.money(grown.bill.total),
            "new_uncached": formats.for_period(grown.uncached.total),
            "saving": formats.for_period(grown.saving_per_day),
        },
        right=0,
        dial=Dial.over(
            spread(1, _ANSWERS_GROW_AT_MOST, 20), 1, _ANSWERS_GROW_BY, formats.multiplier
        ),
        draw=draw,
        puzzle=Exhibit(
            f"The bill for a {formats.period.word}",
            bills(
                [old, ("Then, with the cache", cost.bill), (name(_ANSWERS_GROW_BY), None)],
                widest,
                formats,
            ),
        ),
        estimated=is_estimate(cost),
    )
