"""Writes out each formula with the live numbers in it."""

from typing import NamedTuple

from cacheworth.engine.cost import Prospect, WorkloadCost, day_bill
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words
from cacheworth.report.verdict import missing_input


class Working(NamedTuple):
    """A working is one step of the arithmetic, which a reader can check by hand."""

    name: str
    formula: str
    numbers: str
    answer: str


def closed_forms_hold(cost: WorkloadCost) -> bool:
    """They need one set of rates, a prefix that can be read, and nothing on the bill but tokens."""
    resolved = cost.resolved
    rates = resolved.groups[0].rates
    unwritten = resolved.input_tokens - sum(
        group.cacheable + group.always_written for group in resolved.groups
    )
    gaps = (
        cost.cacheable_share - resolved.prefix_share,
        rates.read / rates.ordinary - (1 - resolved.read_discount),
        unwritten / resolved.input_tokens if resolved.writes == "prompt" else 0,
    )
    return (
        resolved.caching
        and cost.cacheable_share > 0
        and not (cost.bill.other or cost.bill.storage or cost.bill.keep_alive)
        and all(group.rates == rates for group in resolved.groups)
        and all(abs(gap) < 1e-9 for gap in gaps)
    )


def workings(cost: WorkloadCost, formats: Formats) -> list[Working]:
    resolved, uncached = cost.resolved, cost.uncached
    money, percent = formats.for_period, formats.percent
    shares = [
        Working(
            "Prefix share",
            "p = prefix ÷ input",
            f"{formats.count(resolved.prefix_tokens)} ÷ {formats.count(resolved.input_tokens)}",
            percent(resolved.prefix_share),
        ),
        Working(
            "Output share",
            "o = output ÷ uncached token bill",
            f"{money(uncached.output)} ÷ {money(uncached.input + uncached.output)}",
            percent(resolved.output_share),
        ),
    ]
    if resolved.needs_minimum or missing_input(cost):
        return shares
    steps = _closed_forms if closed_forms_hold(cost) else _from_bills
    *rest, break_even, ceiling = steps(cost, formats)
    if not resolved.ceiling_known:
        return [*shares, *rest]
    if cost.break_even_hit_rate is None:
        nothing = cost.prospect is Prospect.NOTHING_TO_CACHE
        words = "nothing to cache" if nothing else "no hit rate pays"
        break_even = break_even._replace(numbers="", answer=words)
    return [*shares, *rest, break_even, ceiling]


def _closed_forms(cost: WorkloadCost, formats: Formats) -> list[Working]:
    resolved = cost.resolved
    p, h, o, d, w, r, miss, m = (
        formats.number(value, formats.decimals + 2, at_least=0)
        for value in (
            resolved.prefix_share,
            resolved.hit_rate,
            resolved.output_share,
            resolved.read_discount,
            resolved.write_multiplier,
            1 - resolved.read_discount,
            1 - resolved.hit_rate,
            1 - cost.input_saving,
        )
    )
    prefix = f"{p} × ({h} × {r} + {miss} × {w})"
    if resolved.writes == "prefix":
        input_cost = "m = (1 − p) + p(h·r + (1 − h)w)", f"(1 − {p}) + {prefix}"
        break_even = "(w − 1) ÷ (w − r)", f"({w} − 1) ÷ ({w} − {r})"
        ceiling = "p·d·(1 − o)", f"{p} × {d} × (1 − {o})"
    else:
        input_cost = "m = (1 − p)w + p(h·r + (1 − h)w)", f"(1 − {p}) × {w} + {prefix}"
        break_even = "(w − 1) ÷ (p(w − r))", f"({w} − 1) ÷ ({p} × ({w} − {r}))"
        ceiling = "(1 − o)(p·d − (1 − p)(w − 1))", f"(1 − {o})({p} × {d} − (1 − {p})({w} − 1))"
    return [
        Working("A read", "r = 1 − d", f"1 − {d}", r),
        Working("Input cost", *input_cost, m),
        Working("Saving", "(1 − o)(1 − m)", f"(1 − {o}) × (1 − {m})", formats.percent(cost.saving)),
        Working("Break-even", *break_even, formats.percent(cost.break_even_hit_rate or 0)),
        Working("Ceiling", *ceiling, formats.percent(cost.ceiling)),
    ]


def _from_bills(cost: WorkloadCost, formats: Formats) -> list[Working]:
    bill, money, percent = cost.bill, formats.for_period, formats.percent
    uncached = money(cost.uncached.total)
    never, always = (money(day_bill(cost.resolved, rate).total) for rate in (0, 1))
    parts = {
        "input": bill.input,
        "output": bill.output,
        "storage": bill.storage,
        "pings": bill.keep_alive,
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
            percent(cost.saving),
        ),
        Working(
            "Break-even",
            "(no hits − uncached) ÷ (no hits − all hits)",
            f"({never} − {uncached}) ÷ ({never} − {always})",
            percent(cost.break_even_hit_rate or 0),
        ),
        Working(
            "Ceiling",
            "1 − bill when all hit ÷ uncached bill",
            f"1 − {always} ÷ {uncached}",
            percent(cost.ceiling),
        ),
    ]


def workings_table(cost: WorkloadCost, formats: Formats) -> Table:
    rows: list[list[Words]] = []
    for step in workings(cost, formats):
        rows.append([[Span(step.name, bold=True), Span(f"   {step.formula}", Tone.MUTED)]])
        sum_ = Span(f"{step.numbers} = " if step.numbers else "")
        rows.append([[sum_, Span(step.answer, Tone.ACCENT, bold=True)]])
    return Table([], rows)
