"""A scenario's answer in words: the verdict, the three bills and goal seek."""

from cacheworth.engine.cost import Prospect, WorkloadCost, change_between, saving_of
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.goal_seek import seek
from cacheworth.engine.prompt_advice import under_minimum
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words, change_words, with_article

NO_CACHE = "No cache"
AGAINST_OWN = "Against own no-cache bill"


def headline(cost: WorkloadCost, formats: Formats) -> Words:
    bill = formats.a_period(cost.bill.total)
    money = formats.a_period(abs(cost.saving_per_day))
    share = formats.percent(abs(cost.saving))
    if not cost.resolved.caching:
        return f"Caching is off: the bill is {bill}."
    if cost.saving > 0:
        return [Span("Caching saves "), Span(money, Tone.GOOD), Span(f", {share} of the bill.")]
    if cost.saving < 0:
        return [
            Span("Caching loses "),
            Span(money, Tone.BAD),
            Span(f", adding {share} to the bill."),
        ]
    if cost.prospect is Prospect.NOTHING_TO_CACHE:
        return f"There is nothing to cache: the bill stays {bill}."
    return f"Caching breaks even: the bill stays {bill}."


def bounds(cost: WorkloadCost, formats: Formats) -> str:
    """Break-even and the ceiling, with each edge case in words."""
    resolved, prospect = cost.resolved, cost.prospect
    if not resolved.ceiling_known:
        return "These totals do not reveal the prefix, so no ceiling or break-even is claimed."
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


def three_bills(result: Evaluation, formats: Formats) -> Table:
    """Each scenario is set against its own no-cache bill, which need not be the first row's."""
    this, reference = result.cost, result.other_reference
    header = ["", f"Bill a {formats.period.word}", "Against no cache"]
    if reference:
        if saving_of(this.uncached.total, reference.uncached.total):
            header[-1] = AGAINST_OWN
        header.append(f"Against {reference.resolved.name}")

    def against_reference(total: float) -> list[Words]:
        if reference is None:
            return []
        return [change_words(change_between(reference.bill.total, total), formats)]

    uncached, price = this.uncached.total, formats.money(this.uncached_input_price)
    rows: list[list[Words]] = [
        [NO_CACHE, formats.for_period(uncached), "", *against_reference(uncached), price]
    ]
    for one in filter(None, (reference, this)):
        rows.append(
            [
                one.resolved.name,
                formats.for_period(one.bill.total),
                change_words(-one.saving, formats) if one.resolved.caching else "",
                *([""] if one is reference else against_reference(one.bill.total)),
                formats.money(one.effective_input_price),
            ]
        )
    return Table([*header, "Input, a million"], rows, highlighted_row=len(rows) - 1)


def invoice_change(result: Evaluation, formats: Formats) -> str:
    """Takes the gap to the reference apart, so that it is not quoted as the saving."""
    this, reference = result.cost, result.other_reference
    if reference is None:
        return ""
    fall = reference.bill.total - this.bill.total
    if result.change_from_reference == 0:
        return f"The invoice is the same as {reference.resolved.name}."
    moved = f"The invoice {'falls' if fall > 0 else 'rises'} {formats.a_period(abs(fall))}"
    if saving_of(this.uncached.total, reference.uncached.total):
        return f"{moved}, not all by caching: the workload or prices differ."
    if reference.saving < 0 < this.saving:
        saved, stopped = (formats.for_period(abs(one.saving_per_day)) for one in (this, reference))
        return f"{moved}: {saved} is saving, {stopped} a loss stopped."
    return f"{moved}."


def goal_answer(cost: WorkloadCost, saving: float, formats: Formats) -> str:
    """Continues "To save 15%"."""
    if not cost.resolved.ceiling_known:
        return "you first need the prefix share, which these totals do not reveal."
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
