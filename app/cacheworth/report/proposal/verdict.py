"""Says what to do: the recommendation in one sentence, and the advice that goes with it."""

from typing import Literal, NamedTuple

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.cost import WorkloadCost, change_between
from cacheworth.engine.payback import HORIZON_YEARS
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.proposal.caveats import provisional_reasons, rests_on_estimates
from cacheworth.report.text import Span, Tone, Words, quoted, shortened

GAIN_MEANS = "Gain is what a scenario takes off Today’s bill once any losing cache is off."
LOSS_MEANS = "A loss to stop is what a cache costs over having none; stopping it is free."
NOT_REPAID = f"not in {HORIZON_YEARS} years"

_NAME_CHARACTERS = 36


class Advice(NamedTuple):
    """One more thing to do or to know, beside the recommendation."""

    kind: Literal["switch off", "also", "provisional"]
    words: Words
    names: tuple[str, ...] = ()
    """These are the workloads to switch off, or the scenarios to combine."""


def duration(months: float | None, formats: Formats) -> str:
    if months is None:
        return NOT_REPAID
    return "at once" if months < 0.05 else f"{formats.number(months, 1)} months"


def net_words(amount: float, formats: Formats) -> Span:
    return Span(formats.money(amount), Tone.of_saving(amount), value=amount)


def _named(name: str) -> str:
    return f"“{shortened(name, _NAME_CHARACTERS)}”"


def up_to(option: Option) -> str:
    """Goes before a figure that is only the most that the option could gain."""
    return "up to " if option.work and option.work.up_to else ""


def _repayment(option: Option, formats: Formats) -> list[Span]:
    """Ends a sentence about an option that repays: `pays back in … and nets …`."""
    net = [Span(f"nets {up_to(option)}"), net_words(option.known_net, formats)]
    net.append(Span(" in the first year."))
    if not (option.work and option.work.one_off_cost) or up_to(option):
        return net
    payback = duration(option.payback_months, formats)
    start = "pays back " if payback == "at once" else "pays back in "
    return [Span(start), Span(payback, Tone.GOOD), Span(" and "), *net]


def _cost_limit(option: Option, formats: Formats) -> list[Span]:
    end = ", at best." if up_to(option) else "."
    return [Span(" if it costs under "), net_words(option.known_net, formats), Span(end)]


def _switch_off_headline(appraisal: Appraisal, formats: Formats) -> list[Span]:
    losing, loss = appraisal.losing, Span(formats.a_period(appraisal.loss_to_stop), Tone.BAD)
    if len(losing) > 1:
        start = f"switch off {formats.count(len(losing))} caches: they lose "
    else:
        start = f"switch off the cache of {_named(losing[0].resolved.workload.name)}: it loses "
    return [Span(start), loss, Span(".")]


def headline(appraisal: Appraisal, formats: Formats) -> Words:
    """Gives the recommendation in one sentence."""
    if appraisal.advised:
        best = appraisal.advised[0]
        if best.cost_known:
            words = [Span(f"do {_named(best.name)}: it "), *_repayment(best, formats)]
        else:
            words = [Span(f"{_named(best.name)} is worth doing"), *_cost_limit(best, formats)]
    elif appraisal.losing:
        words = _switch_off_headline(appraisal, formats)
    elif contender := appraisal.contender:
        return f"It takes traffic or a log to tell whether {_named(contender.name)} is worth doing."
    elif any(option.work for option in appraisal.options):
        return "Stay as it is: no scenario repays its work in the first year."
    elif any(option.gain > 0 for option in appraisal.options):
        best = max(appraisal.options, key=lambda option: option.gain)
        gain = Span(formats.a_period(best.gain), Tone.GOOD)
        return [Span(f"{_named(best.name)} would gain "), gain, Span(", but it has no work yet.")]
    elif not appraisal.options:
        return "No cache loses money, and there is no scenario to weigh yet."
    else:
        return "Stay as it is: no cache loses money, and no scenario gains."
    first = words[0].text
    if appraisal.provisional:
        return [Span("Provisionally, ", Tone.CAUTION), *words]
    return [Span(first[0].upper() + first[1:]), *words[1:]]


def invoice_sentence(appraisal: Appraisal, option: Option, formats: Formats) -> str:
    before, after = appraisal.today.bill, option.total.bill
    change = change_between(before, after)
    if change == 0:
        return f"The invoice stays at {formats.a_period(before)}."
    text = "The invoice " + (f"falls {up_to(option)}" if after < before else "rises ")
    text += formats.a_period(abs(after - before))
    text += f" ({formats.percent(abs(change))})" if change else ""
    stopped = option.loss_stopped
    if stopped and option.gain > 0 and change_between(before - after, option.gain + stopped) == 0:
        gain, loss = formats.for_period(option.gain), formats.for_period(stopped)
        return f"{text}: {gain} is gain, and {loss} is a loss stopped."
    if after < before and change_between(before - after, option.gain) == 0:
        return f"{text}, all of it gain."
    return f"{text}; the gain is {formats.for_period(option.gain)}."


def detail(appraisal: Appraisal, formats: Formats) -> str:
    """Gives the line under the headline."""
    if appraisal.advised:
        best = appraisal.advised[0]
        estimated = " These are estimates." if rests_on_estimates(best) else ""
        return invoice_sentence(appraisal, best, formats) + estimated
    text, nearest = f"The bill is {formats.a_period(appraisal.today.bill)}.", appraisal.leading
    if stopper := appraisal.recommended:
        return f"{text} No scenario nets a gain; {_named(stopper.name)} only stops the loss."
    if nearest is None:
        return f"{text} Add a scenario to weigh a change."
    if nearest.work is None:
        return f"{text} A scenario with no work is a what-if, and is never recommended."
    if not nearest.gains:
        return f"{text} {_named(nearest.name)} has work, but it changes nothing that is counted."
    net = f"nets {formats.money(nearest.known_net)} in the first year"
    if (months := nearest.payback_months) is not None:
        net += f" and takes {duration(months, formats)} to pay back"
    return f"{text} The nearest scenario, {_named(nearest.name)}, {net}."


def invoice_payback_sentence(option: Option, formats: Formats) -> str:
    """Explains why the work takes longer to repay than the fall in the invoice suggests."""
    months = option.invoice_payback_months
    if not (option.repays and option.loss_stopped and months):
        return ""
    return (
        f"By the invoice, {_named(option.name)} would seem to pay back in "
        f"{formats.number(months, 1)} months. That counts a loss that is free to stop."
    )


def decision_sentences(plan: Plan) -> tuple[str, str]:
    """Says what a meeting decided, and who owns it. Each is empty if it is not known."""
    if (decision := plan.decision) is None:
        return "", ""
    stays, owner = decision.choice == plan.today, decision.owner.strip().rstrip(".")
    action = "stay as it is" if stays else f"go ahead with “{decision.choice}”"
    return f"Decided on {decision.date.isoformat()}: {action}.", owner and f"The owner is {owner}."


def work_sentence(option: Option, formats: Formats) -> str:
    """Says what the work costs, who owns it and when it ships, as far as that is known."""
    if (work := option.work) is None:
        return "This is a what-if: it has no work."
    cost = work.one_off_cost
    text = "Its one-off cost is not yet known"
    if cost is not None:
        text = f"It costs {formats.exact_money(cost)} once" if cost else "It has no one-off cost"
    if work.monthly_upkeep:
        text += f", and upkeep is {formats.exact_money(work.monthly_upkeep)} a month"
    sentences = [f"{text}."]
    if work.weeks_to_ship:
        weeks = formats.plural(work.weeks_to_ship, "week")
        sentences.append(f"It ships in {weeks}, and gains start then.")
    if work.owner.strip():
        sentences.append(f"The owner is {work.owner.strip().rstrip('.')}.")
    return " ".join(sentences)


def work_words(option: Option, formats: Formats) -> str:
    """Says what the work is, and then what it costs."""
    summary = option.work.summary.strip() if option.work else ""
    ending = "." if summary and summary[-1] not in ".!?" else ""
    return f"{summary}{ending} {work_sentence(option, formats)}".strip()


def _switch_off_advice(appraisal: Appraisal, cost: WorkloadCost, formats: Formats) -> Advice:
    name = cost.resolved.workload.name
    until = f" until {_named(mender.name)} ships" if (mender := appraisal.mender(name)) else ""
    loss = Span(formats.a_period(cost.loss_per_day), Tone.BAD)
    words = [Span(f"Switch off the cache of {_named(name)}{until}: it loses "), loss, Span(".")]
    return Advice("switch off", words, (name,))


def _also_advice(appraisal: Appraisal, option: Option, formats: Formats) -> Advice:
    start = f"{_named(option.name)} is also worth doing"
    if option.cost_known:
        start += ", provisionally" if option.provisional else ""
        words = [Span(f"{start}: it "), *_repayment(option, formats)]
    else:
        words = [Span(start), *_cost_limit(option, formats)]
    return Advice("also", words, tuple(each.name for each in appraisal.advised))


def advice(appraisal: Appraisal, formats: Formats) -> list[Advice]:
    """Lists why the answer is provisional, the caches to switch off, and what else repays."""
    reasons = provisional_reasons(appraisal, formats)
    return [
        *(Advice("provisional", Span(reason, Tone.CAUTION)) for reason in reasons),
        *(_switch_off_advice(appraisal, cost, formats) for cost in appraisal.losing),
        *(_also_advice(appraisal, option, formats) for option in appraisal.also_worth_doing),
    ]


def why_passed_over(appraisal: Appraisal, option: Option, formats: Formats) -> str:
    """Gives the reason that an option is not advised, as a sentence."""
    net = formats.money(abs(option.known_net))
    if option.work is None:
        return "It is a what-if, with no work to price."
    if not option.gains:
        return "It changes nothing that is counted."
    if option.repays:
        better = [each for each in appraisal.advised if each.workload_names & option.workload_names]
        shared = quoted(sorted(better[0].workload_names & option.workload_names), 2)
        less = better[0].known_net - option.known_net
        gap = f"{formats.money(less)} less than" if less >= 0.005 else "the same as"
        nets = f"It nets {net}" + ("" if option.cost_known else " before its cost")
        return f"{nets}, which is {gap} {_named(better[0].name)}. Both change {shared}."
    low_end = " That is at the low end of its hit rate’s bounds." if option.bounded else ""
    if option.gain < 0:
        more = formats.a_period(-option.gain)
        off = " with losing caches off" if any(g.today.loss_per_day for g in option.gains) else ""
        return f"It costs {more} more than Today{off}, before any work.{low_end}"
    if not option.gain:
        return f"It gains nothing.{low_end}"
    if (months := option.payback_months) is not None:
        return f"It takes {duration(months, formats)} to pay back; the first year loses {net}."
    if option.cash.falls_from_month is not None:
        return f"Upkeep overtakes its gain, and the first year loses {net}."
    return f"Its gain does not cover its work: the first year loses {net}.{low_end}"
