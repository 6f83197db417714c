"""What each input means in this case, and where the contract's figures come from."""

import datetime

from cacheworth.model.case import Case, Origin
from cacheworth.model.contract import Contract, Factors, Source
from cacheworth.model.outcome import Outcome
from cacheworth.model.result import Result
from cacheworth.model.scenario import SLIDERS, Input
from cacheworth.report.formats import Formats
from cacheworth.report.text import Table

CALENDAR = "30-day month, 12-month year"
WRITES_WORDS = {
    "prefix": "The prefix",
    "prompt": "The whole prompt",
    "nothing": "Nothing (cache off)",
}


def meaning(outcome: Outcome, which: Input, formats: Formats) -> str:
    """Says what the value is a share of."""
    case = outcome.case
    tokens = formats.count if case.input_tokens < 1e6 else formats.compact
    if which is Input.PREFIX_SHARE:
        return f"{tokens(case.prefix_tokens)} of {tokens(case.input_tokens)} input tokens"
    if which is Input.HIT_RATE:
        return f"of the prefix; {formats.percent(outcome.token_hit_rate)} of all input"
    if which is Input.OUTPUT_SHARE:
        output = formats.count if case.output_tokens < 1e5 else formats.compact
        return f"of the uncached bill: {output(case.output_tokens)} tokens"
    if which is Input.REQUESTS_PER_DAY:
        return (
            f"{formats.count(case.requests_per_day * formats.period.days)} a {formats.period.word}"
        )
    rates = case.groups[0].rates
    if which is Input.READ_DISCOUNT:
        return f"a read costs {formats.exact_money(rates.read)} a million"
    write = rates.write[case.contract.lifetime_in_use.name]
    return f"a write costs {formats.exact_money(write)} a million in all"


def inputs_table(outcome: Outcome, formats: Formats) -> Table:
    case = outcome.case
    counted = () if case.workload.requests_per_day is None else (Input.REQUESTS_PER_DAY,)
    return Table(
        [],
        [
            [
                which.label,
                formats.input(which, case.value(which)),
                meaning(outcome, which, formats),
                case.origin(which).value,
            ]
            for which in (*SLIDERS, *counted)
        ],
        text_columns=4,
    )


def average_request(outcome: Outcome, formats: Formats) -> str:
    case = outcome.case
    sentence = (
        f"An average request has {formats.count(case.input_tokens)} input tokens, of which "
        f"{formats.count(case.prefix_tokens)} ({formats.percent(case.prefix_share)}) are prefix."
    )
    if len(case.turns.input) > 1:
        sentence += (
            f" The last turn has {formats.count(case.turns.input[-1])}. If nothing expires "
            "between turns, the hit rate is 100%."
        )
    return sentence


def workload_edits(case: Case) -> str:
    """Says where a scenario has left the named workload, whose figures a form shows."""
    own = (Input.PREFIX_SHARE, Input.HIT_RATE, Input.OUTPUT_SHARE, Input.REQUESTS_PER_DAY)
    edited = [which.label.lower() for which in own if case.origin(which) is Origin.EDITED]
    edited += ["way of writing"] * (case.writes != case.workload.writes)
    return f"This scenario has its own {', '.join(edited)}" if edited else ""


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
    return [f"{one.covers}: {one.origin} ({age(one.as_of)})" for one in sources]


def provenance(contract: Contract) -> str:
    if contract.negotiated:
        return "Negotiated rates"
    if contract.model and contract.sources:
        return f"List prices for {contract.model} ({age(contract.sources[0].as_of)})"
    return contract.notes.partition("\n")[0] or "Typed rates"


def picture_caption(result: Result) -> str:
    case = result.case
    return "  ·  ".join(
        (result.plan.name, case.name, case.contract.name, rates_line(result.outcome))
    )


def rates_line(outcome: Outcome) -> str:
    case = outcome.case
    terms = (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER)
    edited = any(case.origin(which) is Origin.EDITED for which in terms)
    return provenance(case.contract) + (", edited" if edited else "")
