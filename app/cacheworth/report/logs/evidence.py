"""Puts the evidence for one cause into words."""

from cacheworth.logs.ledger.causes import Cause
from cacheworth.logs.ledger.diagnosis import Evidence, LostRequest
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.logs import times
from cacheworth.report.logs.amounts import Amounts, owner
from cacheworth.report.logs.records import place
from cacheworth.report.text import Span, Table, Tone, Words, plain

_LOST_TO = {
    Cause.CHANGED: "A changing prefix",
    Cause.EXPIRED: "Expiry",
    Cause.CONCURRENT: "Writing in parallel",
    Cause.MODEL_SWITCH: "Switching models",
    Cause.COMPACTION: "Compaction",
    Cause.UNDER_MINIMUM: "A prefix under the minimum",
    Cause.NOT_ENABLED: "Not caching",
    Cause.UNTIMED: "Missing the cache",
}
_MEANINGS = {
    Cause.CHANGED: "These requests missed text that was cached, so something in it had changed.",
    Cause.EXPIRED: "These requests came after the lifetime had run out.",
    Cause.CONCURRENT: "These requests started before the writer’s response had begun.",
    Cause.MODEL_SWITCH: "These turns went to another model than the turn before.",
    Cause.COMPACTION: "These prompts shrank and were written anew, which is often worth it.",
    Cause.UNDER_MINIMUM: "These prompts can share too little for the model to cache.",
    Cause.NOT_ENABLED: "These requests cached nothing, though they are long enough.",
    Cause.UNTIMED: "These requests have no times, so expiry cannot be told from change.",
}


def headline(evidence: Evidence, by: str, amounts: Amounts) -> Words:
    who = "" if evidence.group is None else f"{owner(by, evidence.group)} "
    return [
        Span(f"{_LOST_TO[evidence.cause]} costs {who}"),
        Span(f"{amounts.figure(evidence.lost).text} {amounts.period}", Tone.BAD),
        Span("."),
    ]


def title(evidence: Evidence, by: str) -> str:
    who = "in all" if evidence.group is None else f"in {owner(by, evidence.group)}"
    return f"{_LOST_TO[evidence.cause]}, {who}"


def detail(evidence: Evidence) -> str:
    return _MEANINGS[evidence.cause]


def extent(evidence: Evidence, formats: Formats) -> str:
    sent = formats.plural(evidence.group_requests, "request")
    said = f"{formats.count(evidence.requests)} of {sent}"
    if evidence.began and evidence.ended:
        return f"{said}, from {times.when(evidence.began)} to {times.when(evidence.ended)}"
    if evidence.began:
        return f"{said}, since {times.when(evidence.began)}"
    if evidence.ended:
        return f"{said}, until {times.when(evidence.ended)}"
    return f"{said}, first on {times.when(evidence.stretch[0])}" if evidence.stretch else said


def _pause(seconds: float | None, formats: Formats) -> Span:
    if seconds is None:
        return Span(UNKNOWN, Tone.MUTED)
    if seconds < 90:
        return Span(f"{formats.number(seconds, 1 if seconds < 10 else 0)} s", value=seconds)
    return Span(times.length(seconds, formats), value=seconds)


def table(evidence: Evidence, formats: Formats) -> Table:
    def line(request: LostRequest) -> list[Words]:
        return [
            Span(UNKNOWN if request.time is None else times.when(request.time), value=request.time),
            request.model,
            place(request.file, request.line),
            _pause(request.gap_seconds, formats),
            formats.count(request.read_tokens),
            formats.count(request.lost_tokens),
            formats.money(request.money),
        ]

    header = ["Started", "Model", "Record", "Since last sent", "Read", "Not read", "Lost"]
    return Table(header, [line(request) for request in evidence.examples], text_columns=3)


def as_text(evidence: Evidence, by: str, amounts: Amounts) -> str:
    formats = amounts.formats
    first = f"{plain(headline(evidence, by, amounts))} {detail(evidence)}"
    return "\n".join([first, f"{extent(evidence, formats)}.", table(evidence, formats).as_text()])
