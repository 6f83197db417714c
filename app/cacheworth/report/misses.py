"""Says where a workload's misses come from, in words and as bars."""

from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.misses import Cause, Miss, MissEstimate
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.report.charts.marks import Area, Axis, Chart, Label, box, fitted_axis
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Tone, Words, with_article

_CAUSES = {
    Cause.NEW_TEXT: ("New text", "It is written once before it can be read, whatever the traffic."),
    Cause.UNSHARED: ("Unshared text", "Put shared parts first, and end the prefix where they end."),
    Cause.QUIET_TENANTS: (
        "Quiet tenants",
        "Entries expire unused. Try a longer lifetime, or pings.",
    ),
    Cause.LONG_PAUSES: (
        "Long pauses",
        "Entries expire between turns. Try a longer lifetime, or pings.",
    ),
    Cause.COLD_MORNINGS: ("Cold mornings", "The night outlasts the lifetime."),
    Cause.ROUTING: ("Routing", "Send requests with the same prefix to the same place."),
    Cause.UNEXPLAINED: (
        "Not explained",
        "This traffic should hit more often. A log can show why it does not.",
    ),
}
_ALWAYS_SHOWN = (Cause.NEW_TEXT, Cause.QUIET_TENANTS, Cause.LONG_PAUSES, Cause.COLD_MORNINGS)
# A cause that takes less than this share of the input is rounding noise.
_NOISE = 1e-6


def why_no_estimate(cost: WorkloadCost) -> str:
    resolved = cost.resolved
    if resolved.workload.requests_per_day is None:
        return "An estimate needs a request count. Add one to the bucket totals."
    if not cost.cacheable_share:
        return "An estimate needs a prefix that can be cached. See the Prompt tab."
    if resolved.only_retries_hit and resolved.lifetime.minutes:
        return "Only retries hit, whatever the traffic. Mend the order on the Prompt tab."
    return (
        f"An estimate needs the length and renewal of the “{resolved.lifetime.name}” lifetime. "
        "Add them on the Contract tab."
    )


def estimate_headline(estimate: MissEstimate, formats: Formats) -> Words:
    article, rate = with_article(formats.percent(estimate.hit_rate)).split(" ", 1)
    return [Span(f"Estimate: {article} "), Span(f"{rate} hit rate", Tone.ACCENT), Span(".")]


def follows_traffic(resolved: ResolvedWorkload) -> bool:
    return resolved.workload.hit_rate == "traffic" and resolved.rate.origin is not Origin.ASSUMED


def estimate_standing(resolved: ResolvedWorkload, formats: Formats) -> str:
    if not resolved.caching:
        return "Caching is off, so this is what switching it on would give."
    if follows_traffic(resolved):
        return "The Hit rate slider follows this estimate."
    used = f"The bill uses {formats.percent(resolved.hit_rate)} ({resolved.rate.origin.value})."
    return used + " No traffic is described yet." * (resolved.workload.traffic is None)


def _real(estimate: MissEstimate, cost: WorkloadCost) -> list[Miss]:
    least_tokens = cost.resolved.input_tokens * _NOISE
    return [miss for miss in estimate.misses if miss.tokens_per_request > least_tokens]


def _name(cause: Cause, resolved: ResolvedWorkload) -> str:
    traffic = resolved.workload.traffic
    alone = cause is Cause.QUIET_TENANTS and (traffic is None or traffic.tenants == 1)
    return "Quiet spells" if alone else _CAUSES[cause][0]


def dearest_miss(estimate: MissEstimate, cost: WorkloadCost, formats: Formats) -> str:
    misses = _real(estimate, cost)
    if not misses:
        return "At this traffic, almost nothing expires."
    dearest = max(misses, key=lambda miss: miss.cost_per_day)
    name, money = _name(dearest.cause, cost.resolved), formats.a_period(dearest.cost_per_day)
    return f"{name}: {money}. {_CAUSES[dearest.cause][1]}"


def misses_chart(estimate: MissEstimate, cost: WorkloadCost, formats: Formats) -> Chart:
    real, days = _real(estimate, cost), formats.period.days
    shown = [miss for miss in estimate.misses if miss in real or miss.cause in _ALWAYS_SHOWN]
    amounts = [miss.cost_per_day * days for miss in real]
    title = f"Estimated cost a {formats.period.word}"
    span = max(amounts, default=0) or 1
    x = fitted_axis(amounts, formats.compact_money, title, least_span=span, headroom=0.2)
    names = tuple((-row, _name(miss.cause, cost.resolved)) for row, miss in enumerate(shown))
    chart = Chart("Misses", "Where the misses come from", x, Axis(0.5 - len(shown), 0.5, names))
    for (row, name), miss in zip(names, shown, strict=True):
        if miss not in real:
            chart.labels.append(Label("none", [(0, row)], Tone.MUTED, ("e",)))
            continue
        amount = miss.cost_per_day * days
        tone = Tone.MUTED if miss.cause in (Cause.NEW_TEXT, Cause.UNEXPLAINED) else Tone.BAD
        tokens = f"{formats.count(miss.tokens_per_request)} tokens a request"
        note = f"{name}\n{formats.a_period(miss.cost_per_day)}\n{tokens}"
        chart.areas.append(Area(box(0, amount, row - 0.26, row + 0.26), tone, "solid", note))
        chart.labels.append(Label(formats.money(amount), [(amount, row)], tone, ("e",), bold=True))
    return chart
