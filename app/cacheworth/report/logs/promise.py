"""Says what a scenario promised, and what a log shows came of it."""

from cacheworth.logs.ledger.promise import LEAST_REQUESTS, Delivery
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.text import Span, Table, Tone, Words, plain, quoted

OUTCOMES = {
    "kept": Span("Promise kept", Tone.GOOD),
    "short": Span("Short of the promise", Tone.BAD),
    "unclear": Span("Too early to tell", Tone.CAUTION),
}


def headline(delivery: Delivery, formats: Formats) -> Words:
    went = "fell" if delivery.fall >= 0 else "rose"
    promised = "up to " * delivery.up_to + formats.for_period(abs(delivery.promised_fall))
    promised = f"{'' if delivery.promised_fall >= 0 else 'a rise of '}{promised} promised"
    came = f"{went} {formats.a_period(abs(delivery.fall))}"
    if abs(delivery.fall) < 1e-6 * abs(delivery.promised_fall):
        came = "did not move"
    return [OUTCOMES[delivery.outcome], Span(f": the bill {came}, against {promised}.")]


def detail(delivery: Delivery, formats: Formats) -> str:
    low, high = map(formats.for_period, delivery.fall_interval)
    return (
        f"This sets the log against “{delivery.scenario}”, at the plan’s volume and prices. "
        f"The 95% interval of the fall is {low} to {high} a {formats.period.word}."
    )


def notes(delivery: Delivery, formats: Formats) -> list[str]:
    said = []
    if delivery.missing:
        said.append(f"The log has no priced record of {quoted([*delivery.missing])}.")
    for each in delivery.workloads:
        if each.steady_since is not None:
            since = times.when(each.steady_since)
            said.append(f"The hit rate of “{each.workload}” changed, so it is taken from {since}.")
        if each.requests < LEAST_REQUESTS:
            count = formats.plural(each.requests, "request")
            said.append(f"“{each.workload}” has {count}, and a verdict takes {LEAST_REQUESTS}.")
    return said


def table(delivery: Delivery, formats: Formats) -> Table:
    rows: list[list[Words]] = [
        [
            each.workload,
            *map(formats.for_period, (each.today_bill, each.promised_bill, each.bill)),
            *map(formats.percent, (each.promised_token_hit_rate, each.token_hit_rate)),
        ]
        for each in delivery.workloads
    ]
    bills = [f"Today, a {formats.period.word}", "Promised", "Came"]
    return Table(["Workload", *bills, "Cached share promised", "Cached share seen"], rows)


def as_text(delivery: Delivery, formats: Formats) -> str:
    opening = f"{plain(headline(delivery, formats))}\n{detail(delivery, formats)}"
    return "\n\n".join([opening, table(delivery, formats).as_text(), *notes(delivery, formats)])
