"""Puts a set-up into words that an engineer can act on, and says how sure its saving is."""

from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.engine.set_ups import Candidate, Search
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Tone, Words, quoted, with_article

CACHING_OFF = "Caching off"
_ESTIMATES = (Origin.TRAFFIC, Origin.CONVERTED, Origin.UNKNOWN)
_MODE_STEPS = {
    "prefix": "Write only up to the last breakpoint.",
    "prompt": "Let the provider write each whole prompt.",
}


def is_estimated(candidate: Candidate) -> bool:
    resolved = candidate.resolved
    return resolved.caching and (resolved.rate.origin in _ESTIMATES or resolved.set_up.pings > 0)


def duration(minutes: float, formats: Formats) -> str:
    if minutes >= 60 and not minutes % 60:
        return formats.plural(minutes / 60, "hour")
    return formats.plural(minutes, "minute")


def lifetime_words(resolved: ResolvedWorkload, formats: Formats) -> str:
    """`5m, pinged for 10 minutes`"""
    if not resolved.caching:
        return CACHING_OFF
    pinged = f", pinged for {duration(resolved.workload.keep_alive_minutes, formats)}"
    return resolved.lifetime.name + (pinged if resolved.set_up.pings else "")


def bill_words(candidate: Candidate, formats: Formats) -> Span:
    """Gives a range where the hit rate has bounds, and marks an estimate."""
    least, most = (formats.for_period(bill) for bill in (candidate.bill_at_best, candidate.bill))
    text = f"{least} to {most}" if least != most else "≈ " * is_estimated(candidate) + most
    return Span(text, value=candidate.bill)


def saving_words(candidate: Candidate, now: Candidate, formats: Formats) -> str:
    """Continues a sentence after "saves"."""
    least, most = now.bill - candidate.bill, now.bill - candidate.bill_at_best
    if least <= 0:
        return f"up to {formats.a_period(most)}"
    if most > least:
        return f"{formats.for_period(least)} to {formats.a_period(most)}"
    estimated = is_estimated(candidate) or is_estimated(now)
    return "an estimated " * estimated + formats.a_period(least)


def ping_advice(resolved: ResolvedWorkload, formats: Formats) -> str:
    minutes = resolved.lifetime.minutes or 0
    early = formats.plural(minutes - min(minutes / 10, 2), "minute")
    pings = resolved.set_up.pings
    when = f"once, after {early}" if pings == 1 else f"every {early}, up to {pings:,} times"
    return f"Ping an idle entry a little before it expires: {when}."


def scenario_name(candidate: Candidate) -> str:
    fields, resolved = candidate.fields, candidate.resolved
    if not resolved.caching:
        return CACHING_OFF
    mode = "automatic caching" if resolved.writes == "prompt" else "cache the prefix"
    layout = "reorder" if "order" in fields else "new breakpoints" * ("breakpoints" in fields)
    pings = "keep alive" if resolved.set_up.pings else "no pings"
    words = (
        layout,
        mode * ("writes" in fields),
        fields.get("lifetime"),
        pings * ("keep_alive_minutes" in fields),
    )
    name = ", ".join(filter(None, words))[:70] or "as it is"
    return name[0].upper() + name[1:]


def steps(candidate: Candidate, now: Candidate, formats: Formats) -> list[str]:
    """Lists what to change, in the order in which an engineer would do it."""
    fields, resolved = candidate.fields, candidate.resolved
    workload, listed = resolved.workload, []
    if not resolved.caching:
        return ["Switch caching off."] if fields else []
    if "order" in fields:
        listed.append(f"Send the parts in this order: {', '.join(workload.part_names)}.")
    if "writes" in fields:
        lead = "" if now.resolved.caching else "Switch caching on. "
        listed.append(lead + _MODE_STEPS[resolved.writes])
    if workload.breakpoints and fields.keys() & {"order", "breakpoints", "writes"}:
        names = [name for name in workload.part_names if name in workload.breakpoints]
        each = "each of " * (len(names) > 1)
        listed.append(f"Place a breakpoint after {each}{quoted(names, most=4)}.")
    elif "breakpoints" in fields:
        listed.append("Remove every breakpoint.")
    if "lifetime" in fields:
        price = formats.multiplier(resolved.write_multiplier)
        listed.append(f"Use the {resolved.lifetime.name} lifetime, whose writes cost {price}.")
    if resolved.set_up.pings and fields.keys() & {"keep_alive_minutes", "lifetime"}:
        listed.append(ping_advice(resolved, formats))
    elif "keep_alive_minutes" in fields:
        listed.append("Stop the keep-alive pings.")
    return listed


def flip_words(search: Search, formats: Formats) -> str:
    """`above a 21.7% hit rate`"""
    return f"above {with_article(formats.percent(search.flip_hit_rate or 0))} hit rate"


def rests_on(candidate: Candidate, formats: Formats) -> str:
    """Says where the hit rate behind a set-up's bill comes from."""
    resolved = candidate.resolved
    if not resolved.caching:
        return "With no cache, the bill does not depend on a hit rate."
    rate, origin = formats.percent(resolved.hit_rate), resolved.rate.origin
    if origin is Origin.UNKNOWN:
        return "Its hit rate is unknown, because the present one says nothing of a working cache."
    if bounds := resolved.rate.bounds:
        return (
            f"No traffic is described, so its hit rate lies between {rate} and "
            f"{formats.percent(bounds[1])}. The lower end is priced."
        )
    if origin is Origin.TRAFFIC:
        return f"Its {rate} hit rate is estimated from traffic."
    if origin is Origin.REPLAYED:
        return f"Its {rate} hit rate comes from replaying the log."
    if origin is Origin.RETRIES:
        return "Only retries hit."
    if resolved.workload.traffic is None:
        return f"No traffic is described, so this rests on keeping the hit rate at {rate}."
    if origin is Origin.CONVERTED:
        return f"Its {rate} hit rate is converted from the one that you gave, by the traffic."
    return f"This rests on keeping the hit rate at {rate}."


def search_headline(search: Search, formats: Formats) -> Words:
    best, now, contender = search.best, search.now, search.contender
    if contender and not (best.fields and best.resolved.caching):
        mends = contender.resolved.rate.origin is Origin.UNKNOWN
        subject = "A working cache" if mends else "Another set-up"
        flip = Span(flip_words(search, formats), Tone.CAUTION)
        return [Span(f"{subject} would be cheapest "), flip, Span(".")]
    if not best.fields:
        return "No other set-up is cheaper."
    if best.bill_at_best >= now.bill:
        allowed = formats.a_period(best.bill)
        return f"The contract does not allow the present set-up. Its best costs {allowed}."
    saved = Span(saving_words(best, now, formats), Tone.GOOD)
    subject = "The best set-up" if best.resolved.caching else "Switching the cache off"
    return [Span(f"{subject} saves "), saved, Span(" more." if now.cost.saving > 0 else ".")]


def search_detail(search: Search, tried: int, formats: Formats) -> str:
    workload = search.now.resolved.workload
    sentences = [f"The search priced {formats.plural(tried, 'allowed set-up')}."]
    if workload.pooled or workload.prefix_tokens is not None or not workload.prefix_known:
        sentences.append("Orders were not tried, as the prefix does not come from parts.")
    if search.contender:
        sentences.append("To tell, describe the traffic, or add it and type a hit rate.")
    return " ".join(sentences)
