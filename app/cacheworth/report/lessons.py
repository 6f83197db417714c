"""A lesson's step with its figures computed from the real model."""

from dataclasses import dataclass, replace
from functools import partial
from types import SimpleNamespace

from cacheworth.engine.edits.inputs import move
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.model.inputs import Input
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.report.charts.bills import bills_chart, request_chart
from cacheworth.report.charts.break_even import break_even_chart
from cacheworth.report.charts.ghost import with_ghost
from cacheworth.report.charts.marks import Chart
from cacheworth.report.formats import Formats
from cacheworth.storage.lessons import State, Step
from cacheworth.storage.plans import example_path, load_plan


@dataclass(frozen=True)
class Lesson:
    step: Step
    """With every figure filled in."""
    start: Plan
    end: Plan

    def chart(self, result: Evaluation, formats: Formats, *, guessing: bool) -> Chart:
        if self.step.chart == "One request":
            return request_chart(result, formats)
        if self.step.chart == "Bills":
            # Until the control is moved, its bar would not be the one that the question asks about.
            return bills_chart(
                result, formats, without_this=guessing, with_today=self.step.compared
            )
        # One axis for the whole step, and the first curve left behind, show what changed.
        draw = partial(break_even_chart, with_today=self.step.compared)
        now, first, last = (
            draw(one, formats)
            for one in (result, Evaluation.of(self.start), Evaluation.of(self.end))
        )
        tallest = max(now.y, first.y, last.y, key=lambda axis: axis.high)
        return with_ghost(replace(now, y=tallest), first, formats)


def _plan_in(state: State, step: Step) -> Plan:
    plan = load_plan(example_path(step.plan)).but(opens_first=state.scenario)
    focus = Focus.opening(plan)
    for which, value in state.inputs.items():
        plan = move(plan, focus, which, value)
    if step.uncached_bill:
        cost = Evaluation.of(plan).cost
        scale = step.uncached_bill / (cost.uncached.total * Period.MONTH.days)
        plan = move(plan, focus, Input.REQUESTS_PER_DAY, cost.resolved.requests_per_day * scale)
    return plan


def _figures(result: Evaluation, formats: Formats) -> SimpleNamespace:
    """Sizes only: the sentence around a figure says whether it is a gain or a loss."""
    cost, resolved, uncached = result.cost, result.resolved, result.cost.uncached
    before = result.today.bill.total
    shares = {
        "prefix_share": resolved.prefix_share,
        "hit_rate": resolved.hit_rate,
        "token_hit_rate": cost.token_hit_rate,
        "output_share": resolved.output_share,
        "read_discount": resolved.read_discount,
        "write_premium": resolved.write_multiplier - 1,
        "break_even": cost.break_even_hit_rate or 0,
        "ceiling": cost.ceiling,
        "saving": cost.saving,
        "input_saving": cost.input_saving,
        "invoice_change": result.change_from_today or 0,
    }
    amounts = {
        "bill": cost.bill.total,
        "uncached_bill": uncached.total,
        "saving_money": cost.saving_per_day,
        "invoice_money": cost.bill.total - before,
        "prefix_money": uncached.input * resolved.prefix_share,
        "output_money": uncached.output,
        # What people tend to guess.
        "advertised_money": uncached.total * resolved.read_discount,
        "advertised_input_money": uncached.input * resolved.read_discount,
        "multiplied_bill": uncached.total * resolved.write_multiplier,
    }
    return SimpleNamespace(
        **{name: formats.percent(abs(share), short=True) for name, share in shares.items()},
        **{name: formats.for_period(abs(amount)) for name, amount in amounts.items()},
        write_multiplier=formats.multiplier(resolved.write_multiplier),
        prefix_tokens=formats.count(resolved.prefix_tokens),
        input_tokens=formats.count(resolved.input_tokens),
    )


def prepare(step: Step, formats: Formats) -> Lesson:
    plans = {name: _plan_in(state, step) for name, state in step.states.items()}
    figures = {
        name: _figures(Evaluation.of(plan), formats.opening(plan)) for name, plan in plans.items()
    }
    texts = ("title", "introduction", "question", "task", "answer")
    filled = step.but(
        **{name: getattr(step, name).format(**figures) for name in texts},
        choices=[choice.format(**figures) for choice in step.choices],
    )
    return Lesson(filled, plans["start"], plans["end"])
