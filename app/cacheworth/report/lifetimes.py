"""Compares a contract's lifetimes, with pings and without, in a table and in words."""

from cacheworth.engine.set_ups import Candidate, Search
from cacheworth.report.formats import Formats
from cacheworth.report.set_ups import (
    bill_words,
    flip_words,
    lifetime_words,
    ping_advice,
    saving_words,
)
from cacheworth.report.text import Span, Table, Tone, Words, change_words


def _hit_rate(candidate: Candidate, formats: Formats) -> str:
    resolved = candidate.resolved
    return " to ".join(map(formats.percent, resolved.rate.bounds or (resolved.hit_rate,)))


def _against_no_cache(candidate: Candidate, formats: Formats) -> Words:
    worst = change_words(-candidate.cost.saving, formats)
    if not (bounds := candidate.resolved.rate.bounds):
        return worst
    best = change_words(-candidate.cost.saving_at(bounds[1]), formats)
    return [worst, Span(" to ", Tone.MUTED), best] if best.text != worst.text else worst


def lifetimes_table(search: Search, formats: Formats) -> Table:
    """The last column applies its row."""
    rows: list[list[Words]] = []
    for candidate in search.tried:
        resolved, caching = candidate.resolved, candidate.resolved.caching
        rows.append(
            [
                lifetime_words(resolved, formats),
                formats.multiplier(resolved.write_multiplier) if caching else "",
                _hit_rate(candidate, formats) if caching else "",
                bill_words(candidate, formats),
                _against_no_cache(candidate, formats) if caching else "",
                Span("Use", Tone.ACCENT) if candidate.fields else Span("In use", Tone.MUTED),
            ]
        )
    header = ["Lifetime", "Write", "Hit rate", f"Bill a {formats.period.word}", "Against no cache"]
    best = next(row for row, candidate in enumerate(search.tried) if candidate is search.best)
    return Table([*header, ""], rows, highlighted_row=best)


def lifetimes_headline(search: Search, formats: Formats) -> Words:
    best, now = search.best, search.now
    name = lifetime_words(best.resolved, formats)
    name = name[0].upper() + name[1:] + "," * ("," in name)
    if len(search.tried) == 1:
        return "This contract offers no other choice."
    lead = f"{name} is {'the safe choice' if search.contender else 'cheapest'}"
    if not best.fields or best.bill >= now.bill:
        return f"{lead}, and is in use." if not best.fields else f"{lead}."
    return [
        Span(f"{lead}: it saves "),
        Span(saving_words(best, now, formats), Tone.GOOD),
        Span("."),
    ]


def lifetimes_notes(search: Search, formats: Formats) -> list[str]:
    notes, now = [], search.now.resolved
    if now.only_retries_hit:
        notes.append("Only retries hit, so no lifetime helps until the prompt’s order is mended.")
    elif contender := search.contender:
        name = lifetime_words(contender.resolved, formats)
        notes.append(
            f"“{name}” is cheaper {flip_words(search, formats)}. It takes traffic or a log to tell."
        )
    if unknown := [each.name for each in now.contract.lifetimes if each.minutes is None]:
        notes.append(f"The length of “{unknown[0]}” is unknown, so the hit rate is kept for it.")
    pinged = [each for each in (search.best, search.now) if each.resolved.set_up.pings]
    if pinged and pinged[0].resolved.caching:
        notes.append(ping_advice(pinged[0].resolved, formats))
    elif now.workload.keep_alive_minutes and now.caching:
        notes.append("No ping is sent: the time must cover a whole lifetime that reads renew.")
    elif any(each.resolved.set_up.pings for each in search.tried):
        notes.append("A ping costs a read and renews the entry. Send it a little before expiry.")
    return notes
