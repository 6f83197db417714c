"""Things about a scenario that its reader should know before trusting or acting on it."""

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.prompt_advice import (
    OrderAdvice,
    advise_padding,
    cost_of_default_writes,
    under_minimum,
)
from cacheworth.model.inputs import Input
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import factor_words, rates_line
from cacheworth.report.text import Span, Tone, Words, quoted


def notices(cost: WorkloadCost, formats: Formats) -> list[str]:
    """The most pressing first."""
    resolved, contract, workload = cost.resolved, cost.resolved.contract, cost.resolved.workload
    found = []
    if workload.batch and contract.batch is None:
        found.append("The batch price is unknown, so this is at full price.")
    if resolved.layout and resolved.layout.only_retries_hit(resolved.writes):
        edited = resolved.origin(Input.HIT_RATE) is Origin.EDITED
        ending = "so only retries could give this hit rate" if edited else "so only retries hit"
        found.append(f"No two prefixes are alike, {ending}.")
    if under_minimum(cost):
        found.append(padding_answer(cost, formats))
    elif workload.pooled and 0 < resolved.prefix_tokens < (contract.minimum_prefix_tokens or 0):
        found.append("The average prefix is under this contract’s minimum.")
    if (default := cost_of_default_writes(resolved)) and default.with_breakpoint > 0:
        text = "This model writes the whole prompt by default. Left on, that adds "
        text += formats.a_period(default.with_breakpoint)
        if (default.without_breakpoint or 0) > default.with_breakpoint:
            text += f" ({formats.for_period(default.without_breakpoint or 0)} with no breakpoint)"
        found.append(text + ".")
    if contract.lifetime_in_use.storage_price_per_hour and resolved.caching:
        traffic = workload.traffic
        kept = "prefix" if traffic.distinct_prefixes == 1 else "prefixes"
        if workload.requests_per_day is None:
            found.append("Storage is unknown and left out: it needs a request count.")
        elif cost.bill.storage:
            found.append(
                f"Storage adds {formats.a_period(cost.bill.storage)}, to keep "
                f"{formats.count(traffic.distinct_prefixes)} {kept} for "
                f"{formats.plural(traffic.active_hours, 'hour')} a day."
            )
    for tier in () if workload.pooled else contract.long_context:
        if resolved.turns.input[-1] > tier.above_tokens:
            found.append(
                f"Requests over {formats.count(tier.above_tokens)} tokens pay long-context "
                f"prices: {factor_words(tier, formats)}."
            )
    if contract.minimum_prefix_tokens is None and not workload.pooled:
        found.append("The minimum prefix is unknown, so none is applied.")
    return found


def small_print(cost: WorkloadCost, formats: Formats) -> Words:
    cautions = [Span(f"{notice}  ·  ", Tone.CAUTION) for notice in notices(cost, formats)]
    return [*cautions, Span(rates_line(cost))]


def padding_answer(cost: WorkloadCost, formats: Formats) -> str:
    minimum = formats.count(cost.resolved.contract.minimum_prefix_tokens or 0)
    padding = advise_padding(cost)
    if padding is None:
        return f"No turn’s prefix reaches the {minimum}-token minimum, so it earns nothing."
    start = (
        f"Under the {minimum}-token minimum. Padding it by {formats.count(padding.tokens)} would"
    )
    money = formats.a_period(abs(padding.saving))
    if padding.pays_from_hit_rate is None:
        return f"{start} cost {money} more, and never pays."
    pays = f"it pays above {formats.percent(padding.pays_from_hit_rate)} hits"
    return f"{start} {f'save {money}' if padding.saving > 0 else f'cost {money} more'}; {pays}."


def order_faults(advice: OrderAdvice, formats: Formats) -> list[str]:
    def costs(amount_per_day: float) -> str:
        if amount_per_day <= 0:
            return "Mending that alone would save nothing here."
        return f"That costs {formats.a_period(amount_per_day)}."

    faults = []
    if advice.varying_in_prefix:
        names = [part.name for part in advice.varying_in_prefix]
        faults.append(
            f"{quoted(names)} {'varies' if len(names) == 1 else 'vary'} before the breakpoint, "
            f"so only retries hit. {costs(advice.retries_cost)}"
        )
    if advice.lacks_breakpoint:
        faults.append(
            f"No breakpoint ends the stable part, so only retries hit. {costs(advice.retries_cost)}"
        )
    if advice.stranded:
        tokens = formats.count(sum(part.tokens for part in advice.stranded))
        faults.append(
            f"{tokens} stable tokens in {quoted([part.name for part in advice.stranded])} are "
            f"stranded outside the prefix. {costs(advice.stranded_cost)}"
        )
    return faults


def order_proposal(advice: OrderAdvice, formats: Formats) -> str:
    if advice.recovered <= 0:
        return "No other order is cheaper."
    how = "Stable parts first, then the breakpoint," if advice.best.before else "No breakpoint"
    return f"{how} recovers {formats.a_period(advice.recovered)}."
