"""Puts a workload's answer into words: the verdict, the bills and goal seek."""

from cacheworth.engine.cost import Prospect, WorkloadCost, change_between, saving_of
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.goal_seek import seek
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.plan import Plan
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.text import Span, Table, Tone, Words, change_words, with_article

NO_CACHE = "No cache"
AGAINST_OWN = "Against own no-cache bill"


def today_name(plan: Plan) -> str:
    """A Today that has been renamed still says that it is Today."""
    return plan.today if "today" in plan.today.casefold() else f"{plan.today} (Today)"


def under_minimum(cost: WorkloadCost) -> bool:
    """A prefix exists, but in no request is it long enough to be read."""
    return cost.resolved.prefix_tokens > 0 and not cost.cacheable_share


def missing_input(cost: WorkloadCost) -> str:
    """Names what must be given before a saving can be claimed. It is empty when nothing is."""
    resolved = cost.resolved
    if resolved.caching and resolved.needs_minimum:
        return "the model’s minimum prefix"
    unknown = resolved.rate.origin is Origin.UNKNOWN and cost.cacheable_share
    return "a hit rate" if resolved.caching and unknown else ""


def is_estimate(cost: WorkloadCost) -> bool:
    resolved = cost.resolved
    estimated_rate = resolved.rate.origin in (Origin.TRAFFIC, Origin.CONVERTED)
    estimated_rate |= (
        resolved.rate.origin is Origin.ASSUMED and resolved.workload.hit_rate == "traffic"
    )
    matters = resolved.caching and cost.cacheable_share > 0
    estimated_size = resolved.workload.provisional or resolved.workload.token_factor != 1
    return estimated_size or (estimated_rate and matters)


def headline(cost: WorkloadCost, formats: Formats) -> Words:
    estimated = "an estimated " if is_estimate(cost) else ""
    bill = estimated + formats.a_period(cost.bill.total)
    money = formats.a_period(abs(cost.saving_per_day))
    share = formats.percent(abs(cost.saving))
    if not cost.resolved.caching:
        return f"Caching is off: the bill is {bill}."
    if missing := missing_input(cost):
        return [Span("The saving is unknown until you give "), Span(missing + ".", Tone.CAUTION)]
    if (rates := cost.resolved.rate.bounds) and cost.saving_at(rates[1]) > cost.saving:
        return _between_bounds(cost, cost.saving_at(rates[1]), formats)
    if cost.saving > 0:
        return [
            Span(f"Caching saves {estimated}"),
            Span(money, Tone.GOOD),
            Span(f", {share} of the bill."),
        ]
    if cost.saving < 0:
        return [
            Span(f"Caching loses {estimated}"),
            Span(money, Tone.BAD),
            Span(f", adding {share} to the bill."),
        ]
    if cost.prospect is Prospect.NOTHING_TO_CACHE:
        return f"There is nothing to cache: the bill stays {bill}."
    return f"Caching breaks even: the bill stays {bill}."


def _between_bounds(cost: WorkloadCost, best: float, formats: Formats) -> Words:
    """A converted hit rate may lie anywhere between two ends, and so may the saving."""
    at_worst, at_best = (abs(share) * cost.uncached.total for share in (cost.saving, best))
    if cost.saving < 0 < best:
        return [
            Span("Caching may lose "),
            Span(formats.for_period(at_worst), Tone.BAD),
            Span(" or save "),
            Span(formats.a_period(at_best), Tone.GOOD),
            Span("."),
        ]
    verb, tone = ("saves", Tone.GOOD) if best > 0 else ("loses", Tone.BAD)
    least, most = sorted((at_worst, at_best))
    money = f"{formats.for_period(least)} to {formats.a_period(most)}"
    return [Span(f"Caching {verb} an estimated "), Span(money, tone), Span(".")]


def bounds(cost: WorkloadCost, formats: Formats) -> str:
    """Gives break-even and the ceiling, with each edge case in words."""
    resolved, prospect = cost.resolved, cost.prospect
    if not resolved.ceiling_known:
        return "The prefix is not known, so no ceiling or break-even is claimed."
    if resolved.needs_minimum:
        prefix = formats.count(resolved.prefix_tokens)
        return f"A {prefix}-token prefix may be under the minimum, and then nothing is cached."
    if prospect is Prospect.NOTHING_TO_CACHE:
        reason = "No part of the prompt is a prefix"
        if under_minimum(cost):
            minimum = formats.count(resolved.contract.minimum_prefix_tokens or 0)
            reason = f"The prefix is under the {minimum}-token minimum"
        wasted = ", yet the whole prompt is written" if cost.floor < 0 else ""
        return f"{reason}, so nothing is ever read{wasted}."
    share = formats.percent(abs(cost.ceiling))
    money = formats.for_period(abs(cost.ceiling) * cost.uncached.total)
    subject = "It" if resolved.caching else "Switched on, it"
    if prospect is Prospect.NEVER_PAYS:
        best = f"add {share} ({money})" if cost.ceiling else "only break even"
        return f"{subject} never pays, at any hit rate. Even a perfect cache would {best}."
    ceiling = f"A perfect cache would save {share} ({money})."
    if prospect is Prospect.NEVER_LOSES:
        return f"{subject} never loses money, at any hit rate. {ceiling}"
    break_even = formats.percent(cost.break_even_hit_rate or 0)
    return f"{subject} loses money below {with_article(break_even)} hit rate. {ceiling}"


def three_bills(evaluation: Evaluation, formats: Formats) -> Table:
    """Each row is set against its own no-cache bill, which need not be the first row's."""
    cost, today = evaluation.cost, evaluation.today
    compared = evaluation.focus.scenario is not None
    header = ["", f"Bill a {formats.period.word}", "Against no cache"]
    if compared:
        if saving_of(cost.uncached.total, today.uncached.total):
            header[-1] = AGAINST_OWN
        header.append(f"Against {evaluation.plan.today}")

    def against_today(total: float) -> list[Words]:
        if missing_input(today):
            return [UNKNOWN] * compared
        return [change_words(change_between(today.bill.total, total), formats)] * compared

    def bill_row(name: str, priced: WorkloadCost, change: list[Words]) -> list[Words]:
        if missing_input(priced):
            return [name, *[UNKNOWN] * len(header)]
        return [
            name,
            ("about " if is_estimate(priced) else "") + formats.for_period(priced.bill.total),
            change_words(-priced.saving, formats) if priced.resolved.caching else "",
            *change,
            formats.money(priced.effective_input_price),
        ]

    uncached, price = cost.uncached.total, formats.money(cost.uncached_input_price)
    rows: list[list[Words]] = [
        [NO_CACHE, formats.for_period(uncached), "", *against_today(uncached), price],
        bill_row(evaluation.plan.today, today, [""] * compared),
    ]
    if compared:
        rows.append(bill_row(evaluation.name, cost, against_today(cost.bill.total)))
    return Table([*header, "Input, a million"], rows, highlighted_row=len(rows) - 1)


def invoice_change(evaluation: Evaluation, formats: Formats) -> str:
    """Gives the gap to Today in money, and says when caching is not its only cause."""
    cost, today = evaluation.cost, evaluation.today
    if evaluation.focus.scenario is None or missing_input(cost) or missing_input(today):
        return ""
    invoice = "The invoice" if len(evaluation.plan.workloads) == 1 else "This workload’s invoice"
    if evaluation.change_from_today == 0:
        return f"{invoice} is the same as {evaluation.plan.today}."
    fall = today.bill.total - cost.bill.total
    estimated = "an estimated " if is_estimate(cost) or is_estimate(today) else ""
    moved = f"{invoice} {'falls' if fall > 0 else 'rises'} {estimated}"
    moved += formats.a_period(abs(fall))
    if saving_of(cost.uncached.total, today.uncached.total):
        return f"{moved}, not all by caching: the workload or prices differ."
    return f"{moved}."


def goal_answer(cost: WorkloadCost, saving: float, formats: Formats) -> str:
    """Continues the sentence "To save 15%"."""
    if not cost.resolved.ceiling_known:
        return "you first need the prefix share, which is not known."
    if cost.resolved.needs_minimum:
        return "you first need the model’s minimum prefix."
    goal = seek(cost, saving)
    if goal.hit_rate == 0:
        return "any hit rate will do."
    if goal.hit_rate is not None:
        return f"you need {with_article(formats.percent(goal.hit_rate))} hit rate."
    perfect, at_rate = goal.prefix_share_with_perfect_cache, goal.prefix_share_at_this_hit_rate
    if perfect is None:
        return "is above the ceiling, and no prefix share reaches it on these terms."
    if at_rate is None:
        share = with_article(formats.percent(perfect))
        return f"is above the ceiling: it takes {share} prefix and a perfect cache."
    share = with_article(formats.percent(at_rate))
    return (
        f"is above the ceiling: it takes {share} prefix at this hit rate, "
        f"or {formats.percent(perfect)} with a perfect cache."
    )
