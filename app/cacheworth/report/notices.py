"""A notice tells the reader something to know before trusting a workload's figures."""

from collections.abc import Iterator
from itertools import accumulate

from cacheworth.engine.cost import NO_SAVING, WorkloadCost, stored_copies
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.prompt_advice import advise_padding, cost_of_default_writes
from cacheworth.model.traffic import Traffic
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import WRITES_WORDS, factor_words, rates_line
from cacheworth.report.text import Span, Tone, Words
from cacheworth.report.verdict import under_minimum

_SAME_RATE = 1e-9
_LINE_CHARACTERS = 140


def notices(cost: WorkloadCost, formats: Formats) -> list[str]:
    """The most pressing notice comes first."""
    kinds = (_minimum_notices, _hit_rate_notices, _advice, _price_notices, _volume_notices)
    return [notice for kind in kinds for notice in kind(cost, formats)]


def small_print(cost: WorkloadCost, formats: Formats) -> Words:
    """One line has room for only the first notices, so it counts the rest."""
    found = notices(cost, formats)
    fitting = sum(length <= _LINE_CHARACTERS for length in accumulate(map(len, found)))
    shown = found[: max(fitting, 1)]
    if len(found) > len(shown):
        shown.append(f"{len(found) - len(shown)} more under Explore’s charts")
    cautions = [Span(f"{notice}  ·  ", Tone.CAUTION) for notice in shown]
    return [*cautions, Span(rates_line(cost))]


def _minimum_notices(cost: WorkloadCost, formats: Formats) -> Iterator[str]:
    resolved = cost.resolved
    minimum = resolved.contract.minimum_prefix_tokens or 0
    if resolved.needs_minimum:
        yield "The minimum prefix is unknown, and this prefix may be under it."
    elif under_minimum(cost):
        yield f"The prefix is under the {formats.count(minimum)}-token minimum, so none is read."
    elif resolved.workload.pooled and 0 < resolved.prefix_tokens < minimum:
        yield "The average prefix is under this contract’s minimum."


def _hit_rate_notices(cost: WorkloadCost, formats: Formats) -> Iterator[str]:
    resolved = cost.resolved
    if not (resolved.caching and cost.cacheable_share):
        return
    rate, most = resolved.rate, resolved.most_hit_rate
    if rate.rate > most + _SAME_RATE:
        needs = (
            "no two prefixes are alike. The shared parts must come first, then a breakpoint"
            if resolved.only_retries_hit
            else "the prefix holds text that is not shared. It must end where sharing ends"
        )
        yield f"A what-if: this layout allows {formats.percent(most, short=True)} hits, as {needs}."
    elif resolved.only_retries_hit:
        yield "No two prefixes are alike, so only retries hit."
    if rate.origin is Origin.UNKNOWN:
        yield "The old hit rate says nothing of a working cache. Type one, or describe the traffic."
    elif rate.bounds:
        low, high = rate.bounds
        span = f"The converted hit rate is {formats.percent(low)} to {formats.percent(high)}"
        if cost.saving_at(low) < 0 < cost.saving_at(high):
            flip = formats.percent(cost.break_even_hit_rate or 0)
            yield f"{span}, and caching pays above {flip}. It takes traffic or a log to tell."
        else:
            yield f"{span}. The lower end is priced."
    elif rate.origin is Origin.TRAFFIC:
        yield "The hit rate is an estimate from traffic."
    elif rate.origin is Origin.CONVERTED:
        yield "The hit rate is an estimate, converted from another lifetime or layout."
    elif rate.origin is Origin.ASSUMED and resolved.workload.hit_rate == "traffic":
        yield "This lifetime’s length is unknown, so the estimate assumes Today’s."


def padding_advice(cost: WorkloadCost, formats: Formats) -> str:
    """It is empty unless the prefix is under the minimum, and padding could mend that."""
    if (padding := advise_padding(cost)) is None:
        return ""
    lead = f"Padding the prefix by {formats.plural(padding.tokens, 'token')}"
    lead += "" if cost.resolved.caching else ", with caching on,"
    money = formats.a_period(abs(padding.saving_per_day))
    effect = f"save {money}" if padding.saving_per_day > 0 else f"cost {money} more"
    rate = padding.pays_from_hit_rate
    pays = "never pays" if rate is None else f"pays above {formats.percent(rate)} hits"
    return f"{lead} would {effect}; it {pays}."


def _advice(cost: WorkloadCost, formats: Formats) -> Iterator[str]:
    if padding := padding_advice(cost, formats):
        yield padding
    default = cost_of_default_writes(cost)
    if default and max(default) > NO_SAVING * cost.bill.total:
        kept, dropped = default
        added = f"adds {formats.a_period(kept)}" if kept > 0 else "costs no more"
        if dropped > max(kept, 0):
            added += f". With no breakpoint it adds {formats.a_period(dropped)}"
        yield f"This model writes the whole prompt by default. Leaving that on {added}."


def _price_notices(cost: WorkloadCost, formats: Formats) -> Iterator[str]:
    resolved = cost.resolved
    contract, workload = resolved.contract, resolved.workload
    if workload.writes not in contract.write_modes:
        offered = " or ".join(WRITES_WORDS[mode].lower() for mode in contract.write_modes)
        yield f"A what-if: on this contract a request can only write {offered}."
    if workload.batch and contract.batch is None:
        yield "The batch price is unknown, so this is at full price."
    if resolved.lifetime.storage_price_per_hour and resolved.caching:
        if workload.requests_per_day is None:
            yield "Storage is unknown and left out: it needs a request count."
        elif cost.bill.storage:
            copies, hours = stored_copies(resolved), (workload.traffic or Traffic()).active_hours
            yield (
                f"Storage adds {formats.a_period(cost.bill.storage)}, to keep "
                f"{formats.count(copies)} {'prefix' if copies == 1 else 'prefixes'} for "
                f"{formats.plural(hours, 'hour')} a day."
            )
    if cost.bill.keep_alive:
        yield f"Keep-alive pings add {formats.a_period(cost.bill.keep_alive)}."
    for tier in () if workload.pooled else contract.long_context:
        if resolved.turns.input[-1] > tier.above_tokens:
            yield (
                f"Requests over {formats.count(tier.above_tokens)} tokens pay long-context "
                f"prices: {factor_words(tier, formats)}."
            )


def _volume_notices(cost: WorkloadCost, formats: Formats) -> Iterator[str]:
    workload = cost.resolved.workload
    if workload.token_factor != 1:
        factor = formats.multiplier(workload.token_factor)
        yield f"This model counts the same text as an estimated {factor} as many tokens."
    if workload.provisional:
        yield "The volume is an estimate until you confirm it."
    if not workload.included:
        yield "This workload is left out of every total."
