"""Says what each input means for this workload, and where its contract's figures come from."""

import datetime

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.evaluation import Evaluation
from cacheworth.engine.hit_rates import Origin
from cacheworth.model.contract import Contract, Factors, Source, WriteMode
from cacheworth.model.inputs import SLIDERS, Input
from cacheworth.report.formats import Formats
from cacheworth.report.text import Table

CALENDAR = "30-day month, 12-month year"
WRITES_WORDS: dict[WriteMode, str] = {
    "prefix": "The prefix",
    "prompt": "The whole prompt",
    "nothing": "Nothing (cache off)",
}


def meaning(cost: WorkloadCost, which: Input, formats: Formats) -> str:
    """Says what the value is a share of."""
    resolved = cost.resolved
    tokens = formats.count if resolved.input_tokens < 1e6 else formats.compact
    if which is Input.PREFIX_SHARE:
        return f"{tokens(resolved.prefix_tokens)} of {tokens(resolved.input_tokens)} input tokens"
    if which is Input.HIT_RATE:
        if not resolved.caching:
            return "of the prefix, if caching were on"
        if resolved.rate.origin is Origin.UNKNOWN:
            return "of the prefix; type it, or describe the traffic"
        if resolved.rate.bounds:
            return f"of the prefix; it could be up to {formats.percent(resolved.rate.bounds[1])}"
        return f"of the prefix; {formats.percent(cost.token_hit_rate)} of all input"
    if which is Input.OUTPUT_SHARE:
        output = formats.count if resolved.output_tokens < 1e5 else formats.compact
        return f"of the uncached bill: {output(resolved.output_tokens)} tokens"
    if which is Input.REQUESTS_PER_DAY:
        period = formats.period
        return f"{formats.count(resolved.requests_per_day * period.days)} a {period.word}"
    rates = resolved.groups[0].rates
    if which is Input.READ_DISCOUNT:
        return f"a read costs {formats.exact_money(rates.read)} a million"
    write = rates.write[resolved.contract.lifetime_in_use.name]
    return f"a write costs {formats.exact_money(write)} a million in all"


def inputs_table(cost: WorkloadCost, formats: Formats) -> Table:
    resolved = cost.resolved
    counted = () if resolved.workload.requests_per_day is None else (Input.REQUESTS_PER_DAY,)
    return Table(
        [],
        [
            [
                which.label,
                formats.input(which, resolved.value(which)),
                meaning(cost, which, formats),
                resolved.origin(which).value,
            ]
            for which in (*SLIDERS, *counted)
        ],
        text_columns=4,
    )


def average_request(cost: WorkloadCost, formats: Formats) -> str:
    resolved = cost.resolved
    prefix = f"{formats.count(resolved.prefix_tokens)} ({formats.percent(resolved.prefix_share)})"
    sentence = (
        f"An average request has {formats.count(resolved.input_tokens)} input tokens, of which "
        f"{prefix} are prefix."
    )
    if len(resolved.turns.input) > 1:
        sentence += f" The last turn has {formats.count(resolved.turns.input[-1])}."
    return sentence


def factor_words(factors: Factors, formats: Formats) -> str:
    return ", ".join(
        f"{name} {formats.multiplier(getattr(factors, name))}"
        for name in ("input", "read", "output")
    )


def age(as_of: datetime.date) -> str:
    days = (datetime.date.today() - as_of).days
    if days < 0:
        return as_of.isoformat()
    ago = {0: "today", 1: "1 day old"}.get(days, f"{days} days old")
    return f"{as_of.isoformat()}, {ago}"


def source_lines(sources: tuple[Source, ...]) -> list[str]:
    return [f"{source.covers}: {source.origin} ({age(source.as_of)})" for source in sources]


def provenance(contract: Contract) -> str:
    if contract.negotiated:
        return "Negotiated rates"
    if contract.model and contract.sources:
        return f"List prices for {contract.model} ({age(contract.sources[0].as_of)})"
    return contract.notes.partition("\n")[0] or "Typed rates"


def picture_caption(evaluation: Evaluation) -> str:
    resolved = evaluation.resolved
    names = (evaluation.plan.name, resolved.workload.name, evaluation.name, resolved.contract.name)
    return "  ·  ".join((*dict.fromkeys(names), rates_line(evaluation.cost)))


def rates_line(cost: WorkloadCost) -> str:
    resolved = cost.resolved
    terms = (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER)
    edited = any(resolved.origin(which) is Origin.EDITED for which in terms)
    return provenance(resolved.contract) + (", edited" if edited else "")
