"""A business case's answer in words: the headline, the recommendation, payback and the bills."""

from cacheworth.engine.business_case import BusinessCase, Verdict
from cacheworth.engine.cost import change_between, saving_of
from cacheworth.engine.grid import same_money
from cacheworth.engine.payback import HORIZON_YEARS, Cash
from cacheworth.report.formats import Formats
from cacheworth.report.text import Span, Table, Tone, Words, change_words, shortened
from cacheworth.report.verdict import AGAINST_OWN, NO_CACHE

AGAINST_NO_CACHE = "Against no cache"
BY_THE_INVOICE = "By the invoice"
PERFECT_CACHE = "Perfect cache"
NOT_REPAID = f"not in {HORIZON_YEARS} years"


def duration(months: float | None, formats: Formats) -> str:
    if months is None:
        return NOT_REPAID
    if months < 0.05:
        return "at once"
    return f"{formats.number(months, 1)} months"


def net_words(amount: float, formats: Formats) -> Span:
    return Span(formats.money(amount), Tone.of_saving(amount))


def _on_contract(resolved: BusinessCase) -> str:
    return f" on {shortened(resolved.column.name, 30)}" if len(resolved.grid.columns) > 1 else ""


def headline(resolved: BusinessCase, formats: Formats) -> Words:
    subject, total, verdict = f"Caching{_on_contract(resolved)}", resolved.total, resolved.verdict
    months, net = resolved.cash.payback_months, resolved.cash.first_year_net
    payback = duration(months, formats)
    if verdict is Verdict.PAYS_IN_A_YEAR:
        gain = [net_words(net, formats), Span(" in the first year.")]
        if not months:
            return [Span(f"{subject} nets "), *gain]
        start = f"{subject} pays back {'' if payback == 'at once' else 'in '}"
        return [Span(start), Span(payback, Tone.GOOD), Span(" and nets "), *gain]
    if verdict is Verdict.PAYS_LATER:
        end = f" to pay back; the first year nets {formats.money(net)}."
        return [Span(f"{subject} takes "), Span(payback, Tone.CAUTION), Span(end)]
    if verdict is Verdict.CANNOT_PAY:
        start = f"Even a perfect cache{_on_contract(resolved)} "
        if total.ceiling < 0:
            loss = Span(f"loses {formats.a_period(-total.ceiling_per_day)}", Tone.BAD)
            return [Span(start), loss, Span(".")]
        if total.ceiling == 0:
            return [Span(start), Span("saves nothing", Tone.BAD), Span(".")]
        end = f" in {HORIZON_YEARS} years: it saves {formats.a_period(total.ceiling_per_day)}."
        return [Span(start), Span("cannot repay the work", Tone.BAD), Span(end)]
    if not any(one.resolved.caching for one in resolved.outcomes):
        return "Caching is off here, so there is no saving to propose."
    if total.saving < 0:
        loss = Span(formats.a_period(-total.saving_per_day), Tone.BAD)
        return [Span(f"{subject} loses "), loss, Span(", so it repays nothing.")]
    overtaken = (
        months is not None or resolved.proposal.monthly_upkeep >= resolved.cash.gains[-1] > 0
    )
    end = ": upkeep overtakes the saving." if overtaken else f" in {HORIZON_YEARS} years."
    return [Span(f"{subject} "), Span("does not repay the work", Tone.BAD), Span(end)]


def saving_sentence(resolved: BusinessCase, formats: Formats) -> str:
    total = resolved.total
    money, share = formats.a_period(abs(total.saving_per_day)), formats.percent(abs(total.saving))
    if not total.saving:
        return f"The bill stays {formats.a_period(total.bill)}, the same as with no cache."
    if total.saving < 0:
        return f"Against no cache it adds {money}, {share} of the bill."
    return f"Against no cache it saves {money}, {share} of the bill."


def invoice_sentence(resolved: BusinessCase, formats: Formats) -> str:
    invoice, reference = resolved.invoice, resolved.result.reference
    assert reference is not None
    name = shortened(reference.resolved.name, 40)
    if invoice is None:
        return f"The workload of {name} is left out, so there is no invoice change."
    if same_money(resolved.total.bill, invoice.before.bill):
        return f"The invoice is the same as {name}."
    fall = invoice.cash.gain_per_day
    text = f"From {name}, the invoice {'falls' if fall > 0 else 'rises'} "
    text += formats.a_period(abs(fall))
    if change := change_between(invoice.before.bill, resolved.total.bill):
        text += f" ({formats.percent(abs(change))})"
    if len(resolved.outcomes) > 1:
        return f"{text}, if the other workloads have no cache today."
    if saving_of(invoice.proposed.uncached.total, reference.uncached.total):
        return f"{text}, not all by caching: the workload or prices differ."
    return f"{text}."


def detail(resolved: BusinessCase, formats: Formats) -> str:
    included, listed = len(resolved.outcomes), len(resolved.grid.rows)
    scope = f"This covers {included} of {listed} workloads." if included < listed else ""
    invoice = invoice_sentence(resolved, formats) if resolved.result.reference else ""
    return " ".join(filter(None, (scope, saving_sentence(resolved, formats), invoice)))


def costs_sentence(resolved: BusinessCase, formats: Formats) -> str:
    proposal = resolved.proposal
    costs = [
        f"{formats.exact_money(amount)} {words}"
        for amount, words in (
            (proposal.one_off_cost, "once"),
            (proposal.monthly_upkeep, "a month to keep up"),
        )
        if amount
    ]
    text = f"The work costs {' and '.join(costs)}" if costs else "No cost is entered for the work"
    if growth := proposal.monthly_growth:
        moves = "grows" if growth > 0 else "shrinks"
        return f"{text}; traffic {moves} {formats.percent(abs(growth), short=True)} a month."
    return f"{text}; traffic is flat."


def recommendation(resolved: BusinessCase) -> Span:
    verdict, spread = resolved.verdict, resolved.spread
    if verdict is Verdict.PAYS_IN_A_YEAR:
        if resolved.invoice and resolved.invoice.cash.first_year_net < 0:
            text = "Caching pays on these terms, but moving to them loses money in the first year."
        elif spread and spread.worst.first_year_net < 0:
            text = "Go ahead once the ranges are narrowed."
        elif all(one is not resolved.column for one in resolved.grid.winners):
            text = "Go ahead, but another contract is cheaper."
        else:
            return Span("Go ahead.", Tone.GOOD, bold=True)
        return Span(text, Tone.CAUTION, bold=True)
    if verdict is Verdict.PAYS_LATER:
        text = "Go ahead only if these prices and this traffic will last."
        return Span(text, Tone.CAUTION, bold=True)
    text = "Do not go ahead" + ("." if verdict is Verdict.CANNOT_PAY else " as planned.")
    return Span(text, Tone.BAD, bold=True)


def payback_table(resolved: BusinessCase, formats: Formats) -> Table:
    """The case is the first row; the others stand beside it."""

    def line(name: str, cash: Cash) -> list[Words]:
        gain, months = formats.for_period(cash.gain_per_day), cash.payback_months
        return [name, gain, duration(months, formats), net_words(cash.first_year_net, formats)]

    rows = [line(AGAINST_NO_CACHE, resolved.cash)]
    if resolved.invoice:
        rows.append(line(BY_THE_INVOICE, resolved.invoice.cash))
    if resolved.perfect_cash:
        rows.append(line(PERFECT_CACHE, resolved.perfect_cash))
    header = ["", f"Saved a {formats.period.word}", "Payback", "First-year net"]
    return Table(header, rows, highlighted_row=0)


def bills_table(resolved: BusinessCase, formats: Formats) -> Table:
    total, invoice = resolved.total, resolved.invoice
    rows: list[list[Words]] = [[NO_CACHE, formats.for_period(total.uncached), ""]]
    if invoice:
        # Like every scenario, the reference is set against its own no-cache bill.
        change = change_words(-invoice.before.saving, formats)
        name = invoice.reference.resolved.name + (
            ", others uncached" if len(resolved.outcomes) > 1 else ""
        )
        rows.append([name, formats.for_period(invoice.before.bill), change])
    rows.append(["Proposed", formats.for_period(total.bill), change_words(-total.saving, formats)])
    apart = invoice and not same_money(invoice.before.uncached, total.uncached)
    header = ["", f"Bill a {formats.period.word}", AGAINST_OWN if apart else AGAINST_NO_CACHE]
    return Table(header, rows, highlighted_row=len(rows) - 1)
