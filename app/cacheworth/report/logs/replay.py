"""A replay in words: the cheapest lifetime, and what the figures rest on."""

from cacheworth.engine.cost import change_between, saving_of
from cacheworth.logs.ledger.figures import Replay, Replayed
from cacheworth.report.formats import Formats
from cacheworth.report.logs.bill import percent_or_unknown
from cacheworth.report.text import Span, Table, Tone, Words, change_words, plain
from cacheworth.report.verdict import NO_CACHE

AS_LOGGED = "As logged"


def choices(replay: Replay) -> dict[str, Replayed]:
    """The log's own bill is listed apart only if it mixes lifetimes."""
    found = {NO_CACHE: Replayed(replay.cost_without_cache, 0), **replay.lifetimes}
    if all(change_between(replay.logged.cost, one.cost) != 0 for one in replay.lifetimes.values()):
        found[AS_LOGGED] = replay.logged
    return found


def headline(replay: Replay, formats: Formats) -> Words:
    name = replay.cheapest or NO_CACHE
    best, logged = choices(replay)[name], replay.logged.cost
    subject = f"The {name} lifetime" if replay.cheapest else NO_CACHE
    saving = saving_of(best.cost, logged) if logged else 0
    if saving < 0:
        return "The log’s own mix of lifetimes is cheapest."
    if not saving:
        return f"{subject} is cheapest, and it is what the log already pays."
    money = ("about " if best.estimate else "") + formats.money(logged - best.cost)
    return [
        Span(f"{subject} is cheapest: "),
        Span(f"{money} less", Tone.GOOD),
        Span(f", {formats.percent(saving)} of the bill."),
    ]


def detail(replay: Replay) -> str:
    within = "in its conversation" if replay.by_conversation else "to the same model"
    return f"Each request is priced again by the time since the last one {within}."


def table(replay: Replay, formats: Formats) -> Table:
    def against(cost: float, base: float) -> Words:
        return change_words(change_between(base, cost), formats)

    listed = choices(replay)
    rows: list[list[Words]] = [
        [
            f"{name} (estimate)" if one.estimate else name,
            percent_or_unknown(one.token_hit_rate, formats),
            formats.money(one.cost),
            "" if name == NO_CACHE else against(one.cost, replay.cost_without_cache),
            against(one.cost, replay.logged.cost),
        ]
        for name, one in listed.items()
    ]
    costs = [one.cost for one in listed.values()]
    header = ["Lifetime", "Token hit rate", "Bill", "Against no cache", "Against the log"]
    return Table(header, rows, highlighted_row=costs.index(min(costs)))


def notes(replay: Replay, formats: Formats) -> list[str]:
    found = []
    if any(one.estimate for one in replay.lifetimes.values()):
        found.append(
            "A longer lifetime is an estimate, since a log does not say which prefix a request "
            "had. A miss whose prompt shrank stays a miss."
        )
    if not replay.by_conversation:
        found.append("The log names no conversations, so many prefixes would look like one.")
    elif replay.shares_a_prefix and any(
        not one.estimate and one.cost > replay.logged.cost for one in replay.lifetimes.values()
    ):
        found.append(
            "Conversations share a prefix, which they may keep warm for each other. "
            "A shorter lifetime may cost less than shown."
        )
    if replay.unchanged_records:
        records = formats.plural(replay.unchanged_records, "record")
        found.append(f"{records} lack a time or one of these lifetimes, and then stay as logged.")
    return found


def as_text(replay: Replay, formats: Formats) -> str:
    first = f"{plain(headline(replay, formats))} {detail(replay)}"
    return "\n".join([first, table(replay, formats).as_text(), *notes(replay, formats)])
