"""Each formula with the live numbers in it."""

from typing import NamedTuple

from cacheworth.model.outcome import Outcome, Prospect, day_bill
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words


class Working(NamedTuple):
    name: str
    formula: str
    numbers: str
    answer: str


def closed_forms_hold(outcome: Outcome) -> bool:
    """They need one set of rates, a prefix that can be read, and nothing on the bill but tokens."""
    case = outcome.case
    rates = case.groups[0].rates
    unwritten = case.input_tokens - sum(one.cacheable + one.always_written for one in case.groups)
    gaps = (
        outcome.cacheable_share - case.prefix_share,
        rates.read / rates.ordinary - (1 - case.read_discount),
        unwritten / case.input_tokens if case.writes == "prompt" else 0,
    )
    return (
        case.caching
        and outcome.cacheable_share > 0
        and not (outcome.bill.other or outcome.bill.storage)
        and all(one.rates == rates for one in case.groups)
        and all(abs(gap) < 1e-9 for gap in gaps)
    )


def workings(outcome: Outcome, formats: Formats) -> list[Working]:
    case, uncached = outcome.case, outcome.uncached
    money, percent = formats.for_period, formats.percent
    shares = [
        Working(
            "Prefix share",
            "p = prefix ÷ input",
            f"{formats.count(case.prefix_tokens)} ÷ {formats.count(case.input_tokens)}",
            percent(case.prefix_share),
        ),
        Working(
            "Output share",
            "o = output ÷ uncached token bill",
            f"{money(uncached.output)} ÷ {money(uncached.input + uncached.output)}",
            percent(case.output_share),
        ),
    ]
    steps = _closed_forms if closed_forms_hold(outcome) else _from_bills
    *rest, break_even, ceiling = steps(outcome, formats)
    if not case.ceiling_known:
        return [*shares, *rest]
    if outcome.break_even_hit_rate is None:
        nothing = outcome.prospect is Prospect.NOTHING_TO_CACHE
        words = "nothing to cache" if nothing else "no hit rate pays"
        break_even = break_even._replace(numbers="", answer=words)
    return [*shares, *rest, break_even, ceiling]


def _closed_forms(outcome: Outcome, formats: Formats) -> list[Working]:
    case = outcome.case
    p, h, o, d, w, r, miss, m = (
        formats.number(value, formats.decimals + 2, at_least=0)
        for value in (
            case.prefix_share,
            case.hit_rate,
            case.output_share,
            case.read_discount,
            case.write_multiplier,
            1 - case.read_discount,
            1 - case.hit_rate,
            1 - outcome.input_saving,
        )
    )
    prefix = f"{p} × ({h} × {r} + {miss} × {w})"
    if case.writes == "prefix":
        cost = "m = (1 − p) + p(h·r + (1 − h)w)", f"(1 − {p}) + {prefix}"
        break_even = "(w − 1) ÷ (w − r)", f"({w} − 1) ÷ ({w} − {r})"
        ceiling = "p·d·(1 − o)", f"{p} × {d} × (1 − {o})"
    else:
        cost = "m = (1 − p)w + p(h·r + (1 − h)w)", f"(1 − {p}) × {w} + {prefix}"
        break_even = "(w − 1) ÷ (p(w − r))", f"({w} − 1) ÷ ({p} × ({w} − {r}))"
        ceiling = "(1 − o)(p·d − (1 − p)(w − 1))", f"(1 − {o})({p} × {d} − (1 − {p})({w} − 1))"
    return [
        Working("A read", "r = 1 − d", f"1 − {d}", r),
        Working("Input cost", *cost, m),
        Working(
            "Saving", "(1 − o)(1 − m)", f"(1 − {o}) × (1 − {m})", formats.percent(outcome.saving)
        ),
        Working("Break-even", *break_even, formats.percent(outcome.break_even_hit_rate or 0)),
        Working("Ceiling", *ceiling, formats.percent(outcome.ceiling)),
    ]


def _from_bills(outcome: Outcome, formats: Formats) -> list[Working]:
    bill, money, percent = outcome.bill, formats.for_period, formats.percent
    uncached = money(outcome.uncached.total)
    never, always = (money(day_bill(outcome.case, rate).total) for rate in (0, 1))
    parts = {
        "input": bill.input,
        "output": bill.output,
        "storage": bill.storage,
        "other": bill.other,
    }
    parts = {name: amount for name, amount in parts.items() if amount}
    return [
        Working(
            "Bill", " + ".join(parts), " + ".join(map(money, parts.values())), money(bill.total)
        ),
        Working(
            "Saving",
            "1 − bill ÷ uncached bill",
            f"1 − {money(bill.total)} ÷ {uncached}",
            percent(outcome.saving),
        ),
        Working(
            "Break-even",
            "(no hits − uncached) ÷ (no hits − all hits)",
            f"({never} − {uncached}) ÷ ({never} − {always})",
            percent(outcome.break_even_hit_rate or 0),
        ),
        Working(
            "Ceiling",
            "1 − bill when all hit ÷ uncached bill",
            f"1 − {always} ÷ {uncached}",
            percent(outcome.ceiling),
        ),
    ]


def workings_table(outcome: Outcome, formats: Formats) -> Table:
    rows: list[list[Words]] = []
    for one in workings(outcome, formats):
        rows.append([[Span(one.name, bold=True), Span(f"   {one.formula}", Tone.MUTED)]])
        sum_ = Span(f"{one.numbers} = " if one.numbers else "")
        rows.append([[sum_, Span(one.answer, Tone.ACCENT, bold=True)]])
    return Table([], rows)
