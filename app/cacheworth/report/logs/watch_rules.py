"""Says each alert to set for a workload in one sentence."""

from cacheworth.logs.ledger.alerts import HOURS_RUNNING, MEDIAN_DAYS, Limits, Watch
from cacheworth.report.formats import Formats

TITLES = {
    Watch.CACHED_SHARE: "Cached share",
    Watch.BREAK_EVEN: "Break-even",
    Watch.EFFECTIVE_PRICE: "Effective input price",
    Watch.PREFIX_SHARE: "Prefix share",
}


def watch_rules(limits: Limits, formats: Formats) -> list[tuple[str, str]]:
    """Gives each watch's title and rule."""
    rules = (
        _cached_share(limits, formats),
        _break_even(limits, formats),
        f"Input costs over {formats.money(limits.effective_price)} a million tokens "
        f"for {HOURS_RUNNING} hours running.",
        _prefix_share(limits, formats),
    )
    return list(zip(TITLES.values(), rules, strict=True))


def _cached_share(limits: Limits, formats: Formats) -> str:
    points = formats.plural(limits.typed.cached_share_drop * 100, "point")
    rule = f"An hour’s token hit rate is over {points} under its {MEDIAN_DAYS}-day median"
    if limits.cached_share is None:
        return f"{rule}. The plan’s own rate is too low to fall that far."
    return f"{rule}: below about {formats.percent(limits.cached_share)}."


def _break_even(limits: Limits, formats: Formats) -> str:
    if limits.break_even:
        limit = formats.percent(limits.break_even)
        return f"An hour’s hit rate, measured against the plan’s prefix, is under {limit}."
    if not limits.has_prefix:
        caches = limits.cost.resolved.caching and limits.cost.cacheable_share
        return "No limit: the prefix is not known." if caches else "No limit: nothing is cached."
    if limits.break_even is None:
        return "No limit: this cache does not pay at any hit rate."
    if limits.typed.break_even == 0:
        return "No limit: it is set to 0%."
    return "No limit: this cache loses no money at any hit rate."


def _prefix_share(limits: Limits, formats: Formats) -> str:
    if not limits.prefix_share:
        return "Follow it weekly, since the ceiling falls with it. It is a trend, not an alarm."
    limit = formats.percent(limits.prefix_share)
    return f"A week’s prefix share is under {limit}, which lowers the ceiling: a trend only."
