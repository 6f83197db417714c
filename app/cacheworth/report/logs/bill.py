"""A log's bill in words: the answer, the buckets, the models and what was left out."""

import math
from dataclasses import replace
from pathlib import PurePath

from cacheworth.engine.cost import change_between
from cacheworth.logs.ledger.figures import Specimen, Summary, Totals, printable
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs import times
from cacheworth.report.text import Span, Table, Tone, Words, change_words, plain, quoted
from cacheworth.report.verdict import NO_CACHE

BUCKETS = {"ordinary": "Ordinary", "write": "Write", "read": "Read", "output": "Output"}
_NOTICEABLE = 0.005


def in_currency(formats: Formats, currency: str) -> Formats:
    return replace(formats, currency=currency)


def percent_or_unknown(share: float | None, formats: Formats) -> str:
    return UNKNOWN if share is None else formats.percent(share)


def _between(least: float, most: float, formats: Formats) -> Words:
    def money(amount: float) -> Span:
        return Span(formats.money(abs(amount)), Tone.of_saving(amount))

    if least == -math.inf:
        return "Whether caching paid is unknown: the cost of the writes is not known."
    verb = "saved" if most > 0 else "lost"
    if math.isclose(least, most):
        return [Span(f"Caching {verb} about "), money(most), Span(", by the amounts billed.")]
    why = Span(": writes are not counted.")
    if least < 0 < most:
        return [
            Span("Caching saved up to "),
            money(most),
            Span(" or lost up to "),
            money(least),
            why,
        ]
    small, large = sorted((least, most), key=abs)
    if abs(small) < _NOTICEABLE * abs(large):
        return [Span(f"Caching {verb} up to "), money(large), why]
    return [Span(f"Caching {verb} "), money(small), Span(" to "), money(large), why]


def headline(summary: Summary, formats: Formats) -> Words:
    totals, doubt = summary.totals, summary.guesses.lifetime_doubt
    if totals.saved_between:
        return _between(totals.saved_between[0] - doubt, totals.saved_between[1], formats)
    if not totals.priced:
        cause = "has a known price" if summary.unpriced else "is complete"
        return f"The bill is unknown: no record in this log {cause}."
    span = summary.span
    over = f" in {times.length(span[1] - span[0], formats)}" if span and span[1] > span[0] else ""
    whole = "the bill"
    if totals.priced < totals.records:
        part = formats.percent(totals.priced / totals.records, short=True)
        over, whole = "", f"the bill for {part} of the records"
    doubt = doubt if doubt > _NOTICEABLE * abs(totals.saved) else 0
    money, share = formats.money(abs(totals.saved)), formats.percent(abs(totals.saving or 0))
    if totals.saved > 0 and doubt >= totals.saved:
        loss = formats.money(doubt - totals.saved)
        return f"Caching saved {money} or lost up to {loss}: the writes’ lifetime is not known."
    if totals.saved > 0:
        start = "Caching saved at most " if doubt else "Caching saved "
        return [Span(start), Span(money, Tone.GOOD), Span(f"{over}, {share} of {whole}.")]
    if totals.saved < 0:
        start = "Caching lost at least " if doubt else "Caching lost "
        return [Span(start), Span(money, Tone.BAD), Span(f"{over}, adding {share} to {whole}.")]
    used = totals.tokens.read or totals.tokens.write
    bill = formats.money(totals.bill.total)
    return f"{'Caching broke even' if used else 'Nothing was cached'}: {whole} is {bill}{over}."


def detail(totals: Totals, formats: Formats) -> str:
    said = []
    if totals.saved_between:
        said.append("The whole bill is unknown.")
    elif totals.priced:
        bill, uncached = formats.money(totals.bill.total), formats.money(totals.uncached.total)
        said.append(f"The bill is {bill}, against {uncached} with no cache.")
    said.append(f"Token hit rate: {percent_or_unknown(totals.token_hit_rate, formats)}.")
    if totals.request_hit_rate is not None:
        said.append(f"Requests with any cached token: {formats.percent(totals.request_hit_rate)}.")
    return " ".join(said)


def bucket_table(totals: Totals, formats: Formats) -> Table:
    all_tokens = totals.tokens.input + totals.tokens.output
    unknown = Span(UNKNOWN, Tone.MUTED)

    def line(name: str, tokens: int | None, cost: float | None) -> list[Words]:
        cells = ["", ""]
        if tokens is not None:
            cells = [formats.compact(tokens), formats.percent(tokens / (all_tokens or 1))]
        if cost is None or not totals.priced or totals.saved_between:
            return [name, *cells, unknown, ""]
        return [name, *cells, formats.money(cost), formats.percent(cost / (totals.bill.total or 1))]

    rows: list[list[Words]] = [
        [name, unknown, "", unknown, ""]
        if key in totals.unknown_buckets
        else line(name, getattr(totals.tokens, key), getattr(totals.bill, key))
        for key, name in BUCKETS.items()
    ]
    if totals.tokens.unsplit:
        rows.append(line("Unsplit", totals.tokens.unsplit, None))
    if totals.bill.other:
        rows.append(line("Other", None, totals.bill.other))
    whole = line("In all", all_tokens, totals.bill.total)
    rows.append([whole[0], whole[1], "", whole[3], ""])
    uncached = line(NO_CACHE, None, totals.uncached.total)
    header = ["", "Tokens", "Share", "Cost", "Share"]
    return Table(
        header,
        [*rows, [*uncached[:4], ""]],
        highlighted_row=len(rows) - 1,
        total_rows=(len(rows) - 1, len(rows)),
    )


def hit_rate_table(totals: Totals, formats: Formats) -> Table:
    rates = {
        "Token hit rate: reads over all input": totals.token_hit_rate,
        "Requests with any cached token": totals.request_hit_rate,
    }
    return Table([], [[name, percent_or_unknown(one, formats)] for name, one in rates.items()])


def model_table(summary: Summary, formats: Formats, chosen: str | None = None) -> Table:
    rows: list[list[Words]] = []
    for name, one in summary.models.items():
        bill: Words = formats.money(one.bill.total)
        if one.priced < one.records:
            none = "unpriced" if name in summary.unpriced_models else "incomplete"
            bill = Span(f"{bill} in part" if one.priced else none, Tone.CAUTION)
        change: Words = "" if one.saving is None else change_words(-one.saving, formats)
        rows.append(
            [
                name,
                UNKNOWN if one.requests is None else formats.count(one.requests),
                *(
                    UNKNOWN
                    if key in one.unknown_buckets
                    else formats.compact(getattr(one.tokens, key))
                    for key in BUCKETS
                ),
                percent_or_unknown(one.token_hit_rate, formats),
                bill,
                UNKNOWN if one.saved_between else change,
            ]
        )
    header = ["Model", "Requests", *BUCKETS.values(), "Token hit rate", "Bill", "Against no cache"]
    return Table(header, rows, list(summary.models).index(chosen) if chosen else None)


def record_table(summary: Summary, formats: Formats) -> Table:
    def doubtful(count: int) -> Words:
        return Span(formats.count(count), Tone.CAUTION, True) if count else "0"

    return Table(
        [],
        [
            ["Records", formats.count(summary.totals.records)],
            ["Repeats, counted once", formats.count(summary.duplicates)],
            ["Incomplete", doubtful(summary.incomplete)],
            ["Unpriced", doubtful(summary.unpriced)],
            ["Rejected", doubtful(summary.rejected)],
        ],
    )


def against_billed(summary: Summary, formats: Formats, invoice: float | None = None) -> str:
    """Sets our figure against a typed invoice, or else against the log's own amounts."""
    totals, billed, in_all = summary.totals, summary.billed, summary.billed_in_all
    if invoice is not None and totals.priced:
        subject, theirs, ours = "The invoice is", invoice, totals.bill.total
    elif in_all is not None and (billed is None or totals.saved_between):
        return f"The log bills {formats.money(in_all)} in all."
    elif billed:
        some = formats.plural(billed.records, "record") if billed.records < totals.records else ""
        subject = f"The log bills {f'{some} at ' if some else ''}{formats.money(billed.amount)},"
        theirs, ours = billed.amount, billed.ours
    else:
        return ""
    gap = change_between(ours, theirs)
    if theirs == ours or (gap is not None and abs(gap) < 5e-5):
        return f"{subject} the same as our figure."
    share = "" if gap is None else f" ({formats.percent(abs(gap))})"
    side = "above" if theirs > ours else "below"
    return f"{subject} {formats.money(abs(theirs - ours))}{share} {side} our {formats.money(ours)}."


def cautions(summary: Summary, formats: Formats) -> list[str]:
    """What the figures leave out or assume, the most pressing first."""
    totals, guesses, found = summary.totals, summary.guesses, []
    if summary.pages_missing:
        found.append("Every page says that more follow, so the last ones may be missing.")
    if left_out := totals.records - totals.priced:
        found.append(
            f"Both bills leave out {formats.count(left_out)} of "
            f"{formats.plural(totals.records, 'record')}, as incomplete or unpriced."
        )
    if summary.rejected:
        found.append(f"Rejected, and in no figure: {formats.plural(summary.rejected, 'record')}.")
    if summary.unpriced_models:
        found.append(f"Unpriced: {quoted(list(summary.unpriced_models))}.")
    if guesses.lifetime_records and guesses.lifetime_doubt:
        found.append(
            f"The writes of {formats.plural(guesses.lifetime_records, 'record')} are priced at the "
            f"default lifetime, for want of their own; the dearest would add "
            f"{formats.money(guesses.lifetime_doubt)}."
        )
    elif guesses.lifetime_records:
        records = formats.plural(guesses.lifetime_records, "record")
        found.append(f"The writes of {records} are priced at the contract’s own lifetime.")
    if guesses.tier_records:
        records = formats.plural(guesses.tier_records, "record")
        found.append(f"The contract has no price for the tier of {records}; standard is used.")
    if guesses.unpriced_searches:
        searches = formats.count(guesses.unpriced_searches)
        found.append(f"Web searches with no listed price are left out: {searches}.")
    if guesses.undated_records:
        records = formats.plural(guesses.undated_records, "record")
        if not summary.pricing.contract:
            found.append(f"Today’s prices are used for {records} with no time.")
        if summary.span:
            found.append(f"Charts over time and alerts leave out {records} with no time.")
    return found


def priced_by(summary: Summary) -> str:
    contract = summary.pricing.contract
    if contract:
        return f"Priced by the contract “{contract.name}”"
    return f"List prices in {summary.pricing.currency}, at each request’s model, date and tier"


def rules(summary: Summary) -> list[str]:
    return [f"{title}: {rule}" for title, rule in summary.routes]


def rule_in_short(routes: tuple[tuple[str, str], ...], *, chosen: bool) -> str:
    if len(routes) != 1:
        return "Each has its own rule, listed under Records." if routes else ""
    return f"{'Chosen by you' if chosen else 'Recognised'}. {routes[0][1]}"


def record_headline(summary: Summary, formats: Formats) -> Words:
    counts = {
        "incomplete": summary.incomplete,
        "unpriced": summary.unpriced,
        "rejected": summary.rejected,
    }
    faults = [f"{formats.count(count)} {kind}" for kind, count in counts.items() if count]
    read = formats.plural(summary.totals.records + summary.rejected, "record")
    if not faults:
        return f"{read} read, and none is incomplete, unpriced or rejected."
    return [Span(f"{read} read: "), Span(", ".join(faults), Tone.CAUTION), Span(".")]


def _place(file: str, line: int) -> str:
    name = printable(PurePath(file).name)
    return f"{name}, line {line}" if line else name


def specimen_name(specimen: Specimen) -> str:
    incomplete = " (incomplete)" if specimen.incomplete else ""
    return f"{_place(specimen.file, specimen.line)}: {specimen.model}{incomplete}"


def problem_table(summary: Summary, formats: Formats, most: int) -> Table:
    rows: list[list[Words]] = [[name, lack] for name, lack in summary.unpriced_models.items()]
    for file, line, cause in summary.problems[:most]:
        rows.append([_place(file, line), printable(cause)])
    if (more := summary.rejected - min(len(summary.problems), most)) > 0:
        rows.append([f"{formats.count(more)} more", "rejected"])
    return Table([], rows, text_columns=2)


def specimen_tables(specimen: Specimen, formats: Formats) -> tuple[Table, Table]:
    """The record's own counters, and the buckets made of them."""
    counters: list[list[Words]] = [
        [printable(name), formats.count(count)] for name, count in specimen.counters.items()
    ]
    buckets: list[list[Words]] = [
        [name, Span(UNKNOWN, Tone.CAUTION) if count is None else formats.count(count)]
        for name, count in specimen.buckets.items()
    ]
    cost = UNKNOWN if specimen.cost is None else formats.exact_money(specimen.cost)
    return (
        Table(["Original counter", ""], counters),
        Table(
            ["Bucket", ""],
            [*buckets, ["Cost", cost]],
            highlighted_row=len(buckets),
            total_rows=(len(buckets),),
        ),
    )


def as_text(summary: Summary, formats: Formats, invoice: float | None = None) -> str:
    paragraphs = [
        [plain(headline(summary, formats)), detail(summary.totals, formats)],
        [against_billed(summary, formats, invoice), *cautions(summary, formats)],
        [bucket_table(summary.totals, formats).as_text()],
        [model_table(summary, formats).as_text()],
        [record_table(summary, formats).as_text()],
        [problem_table(summary, formats, 10).as_text()],
        [
            *rules(summary),
            f"{priced_by(summary)}. {times.dates(summary.span)}.",
        ],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs)))
