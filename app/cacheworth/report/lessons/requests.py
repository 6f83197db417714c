"""Sets up the steps on what a request finds stored: the prefix, expiry, order and conversations."""

from itertools import pairwise

from cacheworth.engine.cost import WorkloadCost, cost_of
from cacheworth.engine.resolved import resolve_change, resolve_today
from cacheworth.engine.timeline import replay
from cacheworth.engine.turn_split import every_turn
from cacheworth.model.prompt import Part
from cacheworth.model.scenario import Change
from cacheworth.report.charts.bills import Piece
from cacheworth.report.charts.break_even import saving_phrase
from cacheworth.report.lessons.charts import bills, request_chart, timeline_chart, turns_chart
from cacheworth.report.lessons.experiment import Dial, Exhibit, Experiment, spread
from cacheworth.report.lessons.prices import saving_words
from cacheworth.report.lessons.subject import Subject, require
from cacheworth.report.prompt import prompt_picture
from cacheworth.report.text import Span, Tone, shortened, spans
from cacheworth.report.verdict import NO_CACHE, is_estimate

# A quiet spell is measured in lifetimes, so it suits any contract. One gap is exactly a lifetime.
_QUIET_SPELL = (0, 0.6, 1.4, 2.4, 4, 4.4, 5.2, 7.6)
_LONGEST_IN_LIFETIMES = 3
_TIMESTAMP = Part(name="Timestamp", tokens=0, shared_by="request")
# The picture has room to name this many parts, and the chart to draw this many turns.
_MOST_PARTS, _MOST_TURNS = 6, 24
_NO_REUSE = "your prompt, as it is laid out, allows no reuse"
_ONLY_TOTALS = "your totals do not describe a single request"


def prefix(subject: Subject) -> Experiment:
    resolved, formats = subject.cached.resolved, subject.formats
    require(resolved.workload.requests_per_day, _ONLY_TOTALS)
    require(not resolved.only_retries_hit, _NO_REUSE)
    whole, reused = round(resolved.input_tokens), round(resolved.prefix_tokens)
    require(reused, "your plan marks no text to be reused")

    def draw(tokens: float) -> Exhibit:
        sent: list[Piece] = [
            ("Can be reused:", tokens, Tone.GOOD),
            ("Cannot:", whole - tokens, Tone.MUTED),
        ]
        reading = f"The cache can reuse {formats.count(tokens)} of {formats.count(whole)} tokens."
        return Exhibit(reading, request_chart(sent, resolved.output_tokens, formats))

    unsplit = request_chart([("Sent:", whole, Tone.MUTED)], resolved.output_tokens, formats)
    return Experiment(
        figures={
            "input_tokens": formats.count(whole),
            "prefix_tokens": formats.count(reused),
            "prefix_share": subject.share(resolved.prefix_share),
        },
        right=1,
        dial=Dial.over(
            [round(tokens) for tokens in spread(0, whole)],
            0,
            reused,
            lambda tokens: f"after {formats.plural(tokens, 'token')}",
        ),
        draw=draw,
        puzzle=Exhibit("One request, in tokens", unsplit),
    )


def expiry(subject: Subject) -> Experiment:
    contract, formats = subject.cached.resolved.contract, subject.formats
    used = contract.lifetime_in_use
    lifetime, renews = used.minutes or 0, bool(used.read_renews)
    require(lifetime and used.read_renews is not None, "your contract leaves expiry unknown")
    minutes = [lifetime * multiple for multiple in _QUIET_SPELL]
    longest = lifetime * _LONGEST_IN_LIFETIMES
    dearer = (each for each in contract.lifetimes if each.write_multiplier > used.write_multiplier)
    longer = next((each for each in dearer if (each.minutes or 0) > lifetime), used)

    def write(length: float) -> str:
        return formats.plural(round(length, 9), "minute")

    def hits(length: float, *, renews: bool) -> str:
        return str(sum(arrival.hit for arrival in replay(minutes, length, renews=renews)))

    def draw(length: float) -> Exhibit:
        count = Span(f"{hits(length, renews=renews)} of {len(minutes)} requests hit", Tone.GOOD)
        arrivals = replay(minutes, length, renews=renews)
        reading = [count, Span(". A bar shows how long the prefix stays stored.")]
        return Exhibit(reading, timeline_chart(arrivals, minutes[-1] + longest, formats))

    asked = replay(minutes, lifetime, renews=renews)
    return Experiment(
        figures={
            "lifetime": write(lifetime),
            "requests": str(len(minutes)),
            "all_but_first": str(len(minutes) - 1),
            "if_renewed": hits(lifetime, renews=True),
            "if_fixed": hits(lifetime, renews=False),
            "longest_gap": write(max(later - earlier for earlier, later in pairwise(minutes))),
            "multiplier": formats.multiplier(used.write_multiplier),
            "longer": write(longer.minutes or 0),
            "longer_multiplier": formats.multiplier(longer.write_multiplier),
        },
        applies={
            "renews": renews,
            "fixed": not renews,
            "dearer": longer is not used,
            "pings": bool(subject.cached.resolved.set_up.pings),
        },
        right=1 if renews else 2,
        dial=Dial.over(spread(lifetime / 5, longest, 14), lifetime / 5, lifetime, write),
        draw=draw,
        puzzle=Exhibit(
            f"Imagined requests, with a lifetime of {write(lifetime)}",
            timeline_chart(asked, minutes[-1] + longest, formats, solved=False),
        ),
    )


def _with_timestamp(cost: WorkloadCost, others: list[Part], place: int) -> WorkloadCost:
    """The engine carries the hit rate over to the new order, as it does on Explore."""
    resolved, contract = cost.resolved, cost.resolved.named_contract
    before = resolve_today(resolved.workload.but(hit_rate=resolved.hit_rate), contract)
    parts = (*others[:place], _TIMESTAMP, *others[place:])
    names = tuple(part.name for part in parts)
    change = Change.checked(workload=resolved.workload.name, parts=parts, order=names)
    return cost_of(resolve_change(before, change, contract))


def order(subject: Subject) -> Experiment:
    cost, formats = subject.paying, subject.formats
    workload, parts = cost.resolved.workload, cost.resolved.workload.ordered_parts
    others = [part for part in parts if part != _TIMESTAMP]
    described = not workload.pooled and workload.prefix_tokens is None
    require(described, "your plan does not say where the prefix ends among the prompt’s parts")
    require(len(others) <= _MOST_PARTS, "your prompt has too many parts to draw here")
    taken = any(part.name.casefold() == _TIMESTAMP.name.casefold() for part in others)
    require(not taken, "your prompt has a timestamp of its own")
    require(not cost.resolved.only_retries_hit, _NO_REUSE)
    costs = [_with_timestamp(cost, others, place) for place in range(len(others) + 1)]
    # A prompt with no timestamp starts at one more stop, past its end.
    start = parts.index(_TIMESTAMP) if _TIMESTAMP in parts else len(costs)
    costs[start : start + 1] = [cost]
    broken = costs[0]
    harmed = broken.resolved.only_retries_hit and broken.saving < cost.saving
    require(harmed, "the order of your prompt makes no difference")
    places = ["at the top", *(f"after {shortened(part.name)}" for part in others), "left out"]
    widest = max(cost.uncached.total, *(each.bill.total for each in costs))

    on_top = prompt_picture(broken.resolved, formats)

    def draw(place: float) -> Exhibit:
        tried = costs[int(place)]
        rows = [(NO_CACHE, tried.uncached), (f"Timestamp {places[int(place)]}", tried.bill)]
        reading = spans(saving_words(tried, formats))
        return Exhibit(
            [Span("Estimate: ", Tone.MUTED), *reading] if is_estimate(tried) else reading,
            bills(rows, widest, formats),
            prompt_picture(tried.resolved, formats),
        )

    return Experiment(
        figures={
            "saving": subject.money(cost.saving_per_day),
            "before": "still " + saving_phrase(cost.saving, formats),
            "after": saving_phrase(broken.saving, formats),
            "hit_rate": subject.share(cost.resolved.hit_rate),
            "broken_hit_rate": subject.share(broken.resolved.hit_rate),
            "rise": subject.money(broken.bill.total - cost.bill.total),
        },
        right=2,
        dial=Dial(range(len(costs)), start, 0, lambda place: places[int(place)]),
        draw=draw,
        puzzle=Exhibit(
            "The prompt, with the timestamp at the top",
            bills([("Before", cost.bill), (f"Timestamp {places[0]}", None)], widest, formats),
            on_top._replace(strips=on_top.strips[:1]),
        ),
        estimated=is_estimate(cost),
    )


def conversation(subject: Subject) -> Experiment:
    require(subject.evaluation.resolved.workload.turns > 1, "your workload has no conversations")
    resolved, formats = subject.cached.resolved, subject.formats
    turns = every_turn(resolved)[:_MOST_TURNS]
    grows = resolved.layout.entry_per_turn and turns[-1].read > turns[0].read
    require(grows, "your cache does not read a conversation’s history")

    def read_share(count: int) -> str:
        sent = sum(sum(turn[1:]) for turn in turns[:count])
        return subject.share(sum(turn.read for turn in turns[:count]) / sent)

    def draw(count: float) -> Exhibit:
        share = Span(f"{read_share(int(count))} of the input is read", Tone.GOOD)
        reading = [Span(f"Over {formats.plural(count, 'turn')}, "), share, Span(".")]
        return Exhibit(reading, turns_chart(turns, int(count), formats))

    return Experiment(
        figures={
            "first_tokens": formats.count(sum(turns[0][1:])),
            "last_tokens": formats.count(sum(turns[-1][1:])),
            "turns": str(len(turns)),
            "read_share": read_share(len(turns)),
        },
        right=1,
        dial=Dial(range(1, len(turns) + 1), 0, len(turns) - 1, formats.count),
        draw=draw,
        puzzle=Exhibit(
            "The input of each turn", turns_chart(turns, len(turns), formats, solved=False)
        ),
    )
