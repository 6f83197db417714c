"""Says why advice is provisional, and what else a reader should know before trusting it."""

from collections.abc import Iterable

from cacheworth.engine.appraisal import Appraisal, Option, rate_is_open
from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.edits.workloads import PLACEHOLDER_RATES
from cacheworth.engine.hit_rates import Origin
from cacheworth.report.formats import Formats
from cacheworth.report.text import quoted
from cacheworth.report.verdict import is_estimate


def _names(costs: Iterable[WorkloadCost]) -> list[str]:
    return list(dict.fromkeys(cost.resolved.workload.name for cost in costs))


def _about(sentences: dict[str, Iterable[WorkloadCost]]) -> list[str]:
    """Fills each sentence with the names of its workloads, and drops those that have none."""
    named = ((sentence, _names(costs)) for sentence, costs in sentences.items())
    return [sentence.format(quoted(names)) for sentence, names in named if names]


def rests_on_estimates(option: Option) -> bool:
    return any(is_estimate(cost) for gain in option.gains for cost in (gain.today, gain.changed))


def _unknowns(today: list[WorkloadCost], changed: list[WorkloadCost]) -> list[str]:
    both = [*today, *changed]
    return _about(
        {
            "The volume of {} is an estimate that nobody has confirmed.": (
                cost for cost in both if cost.resolved.workload.provisional
            ),
            "The minimum prefix is unknown for {}, so its cache may save nothing.": (
                cost for cost in both if cost.resolved.caching and cost.resolved.needs_minimum
            ),
            "The batch price is unknown for {}, so it is counted at full price.": (
                cost
                for cost in both
                if cost.resolved.workload.batch and cost.resolved.contract.batch is None
            ),
            "Today’s hit rate for {} is not known, so its lowest value is used.": (
                filter(rate_is_open, today)
            ),
        }
    )


def contest_sentence(appraisal: Appraisal, formats: Formats) -> str:
    """Gives the hit rate at which the advice flips, where bounds alone cannot settle it."""
    if (option := appraisal.contender) is None:
        return ""
    # A scenario that shares no workload with the advised ones has nothing to beat.
    contested = any(each.workload_names & option.workload_names for each in appraisal.advised)
    claim, verb = ("the better choice", "wins") if contested else ("worth doing", "repays")
    text = f"It takes traffic or a log to tell whether “{option.name}” is {claim}"
    bounds = [(gain.name, gain.changed.resolved.rate.bounds or (0, 0)) for gain in option.bounded]
    share = appraisal.contender_wins_from
    flips = [
        f"{formats.percent(low + share * (high - low))} hits on “{name}”, whose rate lies between "
        f"{formats.percent(low)} and {formats.percent(high)}"
        for name, (low, high) in bounds[:3]
    ]
    return f"{text}: it {verb} above {', and '.join(flips)}." if flips else f"{text}."


def _unknown_cost(appraisal: Appraisal, option: Option, formats: Formats) -> str:
    text = f"The cost of “{option.name}” is not yet known."
    behind = (rival for rival in appraisal.rivals(option) if rival.repays and rival.cost_known)
    rival = max(behind, key=lambda rival: rival.known_net, default=None)
    if rival and rival.known_net < option.known_net:
        lead = formats.money(option.known_net - rival.known_net)
        text += f" Above {lead}, “{rival.name}” nets more."
    return text


def option_unknowns(appraisal: Appraisal, option: Option, formats: Formats) -> list[str]:
    """Says why one option's figures are provisional."""
    reasons = []
    if option.work and not option.cost_known:
        reasons.append(_unknown_cost(appraisal, option, formats))
    if option.work and option.work.up_to:
        reasons.append(
            f"The log cannot show that the prompts repeat, so “{option.name}” may gain far less."
        )
    gains = option.gains
    return reasons + _unknowns([gain.today for gain in gains], [gain.changed for gain in gains])


def provisional_reasons(appraisal: Appraisal, formats: Formats) -> list[str]:
    if not appraisal.provisional:
        return []
    if appraisal.advised:
        reasons = option_unknowns(appraisal, appraisal.advised[0], formats)
    else:
        reasons = _unknowns(appraisal.losing, [])
    return [*filter(None, [contest_sentence(appraisal, formats)]), *reasons]


def _option_cautions(option: Option, formats: Formats) -> list[str]:
    changed = [gain.changed for gain in option.gains]
    found = _about(
        {
            "The hit rate of {} has only bounds, and the lower one is priced.": (
                gain.changed for gain in option.bounded
            ),
            "The cache of {} loses money, so leave it switched off.": (
                cost for cost in changed if cost.loss_per_day and not cost.resolved.rate.bounds
            ),
            "The hit rate typed for {} is more than its prompt’s layout allows.": (
                cost
                for cost in changed
                if cost.resolved.caching
                and cost.resolved.hit_rate > cost.resolved.most_hit_rate + 1e-9
            ),
            "The hit rate of {} counts only expiry. Routing and eviction may lose more.": (
                cost
                for cost in changed
                if cost.resolved.caching and cost.resolved.rate.origin is Origin.TRAFFIC
            ),
            "The volume of {} changes, so its gain is against Today at the new volume.": (
                gain.changed
                for gain in option.gains
                if gain.today.resolved.requests_per_day != gain.changed.resolved.requests_per_day
            ),
        }
    )
    if option.repays and (month := option.cash.falls_from_month) is not None:
        found.append(f"It loses more than it gains after month {formats.count(month)}.")
    return [f"In “{option.name}”: {text[0].lower()}{text[1:]}" for text in found]


def cautions(appraisal: Appraisal, option: Option | None, formats: Formats) -> list[str]:
    """Lists what bears on Today and on one option, apart from the provisional reasons."""
    changed = [gain.changed for gain in option.gains] if option else []
    costs = [*appraisal.today_costs, *changed]
    found = option_unknowns(appraisal, option, formats) if option else []
    found += _unknowns(appraisal.today_costs, [])
    found += _option_cautions(option, formats) if option else []
    placeholders = (cost for cost in costs if cost.resolved.contract.notes == PLACEHOLDER_RATES)
    found += _about({"The prices of {} are made up: no model has been picked.": placeholders})
    found += _about({"The figures for {} are estimates.": filter(is_estimate, costs)})
    if left_out := [each.name for each in appraisal.plan.workloads if not each.included]:
        found.append(f"No total includes {quoted(left_out)}.")
    said = provisional_reasons(appraisal, formats)
    return [text for text in dict.fromkeys(found) if text not in said]


def said_once(appraisal: Appraisal, remarks: Iterable[tuple[str, str]]) -> list[str]:
    """Takes pairs of a workload and a remark. A remark that several share is said once."""
    holders: dict[str, dict[str, None]] = {}
    for name, remark in remarks:
        holders.setdefault(remark, {})[name] = None
    everyone = {cost.resolved.workload.name for cost in appraisal.today_costs}

    def who(names: dict[str, None]) -> str:
        return "Every workload" if len(names) > 1 and set(names) == everyone else "; ".join(names)

    return [f"{who(names)}: {remark}" for remark, names in holders.items()]


def workload_caveats(appraisal: Appraisal) -> list[str]:
    """Repeats what each workload brought from its log."""
    workloads = (cost.resolved.workload for cost in appraisal.today_costs)
    return said_once(appraisal, ((each.name, text) for each in workloads for text in each.caveats))
