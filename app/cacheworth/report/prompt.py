"""Describes the picture of a prompt, and says what is wrong with its order."""

from typing import NamedTuple

from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.prompt_advice import order_faults
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.engine.set_ups import Candidate, Search
from cacheworth.engine.turn_split import TurnSplit, first_and_later
from cacheworth.model.prompt import Part, SharedBy
from cacheworth.report.formats import Formats
from cacheworth.report.text import Tone, quoted

SHARED_WORDS: dict[SharedBy, str] = {
    "everyone": "Everyone",
    "tenant": "One tenant",
    "conversation": "One conversation",
    "request": "One request",
}
_DIFFERS_BY = {
    "everyone": "grows",
    "tenant": "differs for each tenant",
    "conversation": "differs for each conversation",
    "request": "differs in every request",
}
_BUCKETS = (("Read", Tone.GOOD), ("Written", Tone.BAD), ("Ordinary", Tone.MUTED))
_HAIR = 1e-6


class Block(NamedTuple):
    """One part of the prompt is drawn as a block."""

    name: str
    caption: str
    tokens: float
    shared: bool
    breakpoint: bool


class Stretch(NamedTuple):
    """One bucket's tokens end at this place. Place 1.5 is halfway through the second block."""

    end: float
    bucket: str
    tokens: str
    tone: Tone


class Strip(NamedTuple):
    """A strip shows how one request is billed."""

    title: str
    stretches: tuple[Stretch, ...]


class PromptPicture(NamedTuple):
    """The parts stand in a row, above a first request and a later one."""

    blocks: tuple[Block, ...] = ()
    strips: tuple[Strip, ...] = ()

    def spoken(self) -> str:
        blocks = (f"{b.name} ({b.caption}){', breakpoint' * b.breakpoint}" for b in self.blocks)
        strips = (
            f"{strip.title}: " + ", ".join(f"{s.bucket} {s.tokens}" for s in strip.stretches)
            for strip in self.strips
        )
        return "\n".join(["; ".join(blocks), *strips])


def _place_of(tokens: float, sizes: list[float]) -> float:
    for place, size in enumerate(sizes):
        if size and tokens <= size + _HAIR:
            return place + min(tokens / size, 1)
        tokens -= size
    return len(sizes)


def _strip(title: str, split: TurnSplit, parts: list[Part], formats: Formats) -> Strip:
    sizes = [part.tokens + part.growth_tokens * split.turn for part in parts]
    stretches, end = [], 0.0
    for (bucket, tone), tokens in zip(_BUCKETS, split[1:], strict=True):
        end += tokens
        if tokens > _HAIR:
            stretches.append(Stretch(_place_of(end, sizes), bucket, formats.count(tokens), tone))
    stretches[-1] = stretches[-1]._replace(end=len(parts))
    return Strip(title, tuple(stretches))


def prompt_picture(resolved: ResolvedWorkload, formats: Formats) -> PromptPicture:
    workload, (first, later) = resolved.workload, first_and_later(resolved)
    counted = {part.name: part for part in workload.counted_parts}
    parts = [counted[name] for name in workload.part_names]
    blocks = tuple(
        Block(
            name=part.name,
            caption=SHARED_WORDS[part.shared_by],
            tokens=part.tokens + part.growth_tokens * later.turn,
            shared=part.shared_by != "request",
            breakpoint=part.name in workload.breakpoints,
        )
        for part in parts
    )
    titles = ("First request", "A later one")
    if workload.turns > 1:
        titles = ("First turn", f"Turn {later.turn + 1} of {workload.turns}")
    strips = (_strip(t, s, parts, formats) for t, s in zip(titles, (first, later), strict=True))
    return PromptPicture(blocks, tuple(strips))


def _names(parts: tuple[Part, ...]) -> str:
    return quoted([part.name for part in parts])


def order_fault(resolved: ResolvedWorkload, formats: Formats) -> str:
    """Names the first thing that keeps shared text from being read. It is empty if nothing does."""
    workload, faults = resolved.workload, order_faults(resolved)
    if workload.prefix_tokens is not None:
        return "The Prefix share slider overrides these breakpoints until you link it again."
    if workload.turns == 1 and any(part.shared_by == "conversation" for part in workload.parts):
        return "A conversation of one turn shares nothing. Set Turns on the Traffic tab."
    if blocker := faults.blocker:
        why = _DIFFERS_BY[blocker.shared_by]
        if blocker.growth_tokens and blocker.shared_by == "conversation":
            why = "grows with each turn"
        result = "only retries hit" if resolved.only_retries_hit else "fewer requests can read it"
        return f"“{blocker.name}” {why} and comes before {_names(faults.blocked)}, so {result}."
    if faults.stranded and resolved.caching:
        return f"No breakpoint follows {_names(faults.stranded)}, so that text is never read."
    return ""


def better_order(search: Search) -> Candidate | None:
    """A mended prompt's hit rate is unknown, but its order is still the one to use."""
    contender = search.contender
    if contender and contender.resolved.rate.origin is Origin.UNKNOWN:
        return contender
    return search.best if search.best.fields else None


def order_advice(search: Search, formats: Formats) -> str:
    better, now = better_order(search), search.now
    if better is None:
        return ""
    lead = "The best order and breakpoints would save"
    if better.bill_at_best < better.bill:
        most = formats.a_period(now.bill - better.bill_at_best)
        return f"{lead} up to {most}, depending on the hit rate."
    return f"{lead} an estimated {formats.a_period(now.bill - better.bill)}."


def totals_note(resolved: ResolvedWorkload, formats: Formats) -> str:
    period = f"These are totals for a {formats.period.word}, as chosen at the top right."
    if not resolved.workload.pooled:
        return f"{period} Typing one replaces the prompt’s parts with a prefix and the rest."
    if resolved.ceiling_known:
        return f"{period} The prefix is taken as writes plus reads: a miss wrote only the prefix."
    return (
        f"{period} With no writes, or almost no ordinary input, they hide the prefix. "
        "The saving is exact, but no ceiling is claimed."
    )
