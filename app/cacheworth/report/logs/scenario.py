"""The scenario that a log gives, with what it rests on."""

from cacheworth.logs.ledger.figures import Basis
from cacheworth.logs.ledger.measured import Measurement
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.text import (
    Span,
    Table,
    Tone,
    Words,
    change_words,
    plain,
    quoted,
    with_article,
)

_BASES = {
    Basis.WRITES: "Misses write just the prefix, so a request’s reads and writes are its prefix.",
    Basis.HITS: "The prefix is an estimate, from what the requests that hit have read.",
    Basis.TURNS: "In a conversation, each turn’s prefix is taken to be the prompt before it.",
    Basis.TOTALS: "These are totals: it is assumed that misses wrote just the prefix.",
    Basis.HIDDEN: (
        "The log does not reveal the prefix. It is assumed to be all that was read or written, "
        "so no ceiling or break-even is claimed."
    ),
    Basis.UNCACHED: "These calls neither read nor wrote, so they stand apart, with no prefix.",
}


def headline(measurement: Measurement, formats: Formats) -> Words:
    if not measurement.prefix_known:
        share = formats.percent(measurement.prefix_share * measurement.hit_rate)
        return f"The log reveals {with_article(share)} token hit rate, but not the prefix."
    prefix, hits = map(formats.percent, (measurement.prefix_share, measurement.hit_rate))
    verb = "shows" if measurement.parts[0].basis is Basis.WRITES else "suggests"
    return [
        Span(f"The log {verb} "),
        Span(f"{with_article(prefix)} prefix", Tone.ACCENT),
        Span(" and "),
        Span(f"{with_article(hits)} hit rate", Tone.ACCENT),
        Span("."),
    ]


def gap_sentence(measurement: Measurement, formats: Formats) -> str:
    gap = measurement.gap()
    if gap is None:
        return "There is no complete bill to check a scenario against."
    subject = "The scenario bills" if len(measurement.usable) == 1 else "The scenarios bill"
    if not gap:
        return f"{subject} exactly as the log does."
    return f"{subject} {formats.change(gap)} than the log."


def announcement(measurement: Measurement, formats: Formats) -> str:
    """What was just added to the plan."""
    said = f"{formats.plural(len(measurement.usable), 'scenario')} from the log."
    if unpriced := len(measurement.parts) - len(measurement.usable):
        said += f" {formats.plural(unpriced, 'unpriced workload')} left out."
    if measurement.days_assumed:
        said += " The log counts as one day’s traffic."
    return f"{said} {gap_sentence(measurement, formats)}"


def workload_table(measurement: Measurement, formats: Formats) -> Table:
    rows: list[list[Words]] = []
    for part in measurement.parts:
        workload, bill, gap = part.workload, part.bill_per_day(), measurement.gap(part)
        tone = Tone.MUTED if part.basis is Basis.HIDDEN else None
        mark = " assumed" if tone else ""
        requests = workload.requests_per_day
        rows.append(
            [
                workload.name,
                part.lifetime or "",
                "whole prompt" if workload.writes == "prompt" else "prefix",
                UNKNOWN if requests is None else formats.count(requests),
                Span(formats.percent(part.prefix_tokens / part.input_tokens) + mark, tone),
                Span(formats.percent(part.read_tokens / (part.prefix_tokens or 1)), tone),
                Span("unpriced", Tone.CAUTION) if bill is None else formats.money(bill),
                "" if gap is None else change_words(gap, formats)._replace(tone=None),
            ]
        )
    header = ["Workload", "Lifetime", "Writes", "Requests a day", "Prefix share", "Hit rate"]
    return Table([*header, "Bill a day", "Against the log"], rows, text_columns=3)


def assumptions(measurement: Measurement, formats: Formats) -> list[str]:
    found = []
    for basis, sentence in _BASES.items():
        names = [one.workload.name for one in measurement.parts if one.basis is basis]
        if names:
            some = len(names) < len(measurement.parts)
            found.append(f"{quoted(names, 2)}: {sentence}" if some else sentence)
    if measurement.days_assumed:
        found.append("The log covers under a day, or has no times. It counts as one day’s traffic.")
    else:
        found.append(f"Volume is the average of {formats.plural(measurement.days, 'day')}.")
    if abs(measurement.gap() or 0) > 0.005:
        found.append(
            "A scenario is one average request at the newest prices. Long-context tiers, price "
            "changes and writes that the log does not count can open a gap."
        )
    if unpriced := [one.workload.name for one in measurement.parts if one.contract is None]:
        found.append(f"Left out for want of a price: {quoted(unpriced)}.")
    return found


def as_text(measurement: Measurement, formats: Formats) -> str:
    lines = [
        f"{plain(headline(measurement, formats))} {gap_sentence(measurement, formats)}",
        workload_table(measurement, formats).as_text(),
        *assumptions(measurement, formats),
    ]
    return "\n".join(lines)
