"""Sets Today and the scenarios side by side, and opens each into its workloads."""

import math

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.cost import WorkloadCost
from cacheworth.engine.gain import InvoiceChange, WorkloadGain
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.proposal.caveats import rests_on_estimates
from cacheworth.report.proposal.verdict import duration, net_words, up_to
from cacheworth.report.text import Span, Table, Tone, Words

MOST_IN_PLAN_ORDER = 5

_INVOICE_CAUSES = ("Usage", "Price", "Caching")


def _signed(amount_per_day: float, formats: Formats, tone: Tone | None = None) -> Span:
    """Writes a change in a bill, where a rise has a plus sign."""
    text = formats.for_period(amount_per_day)
    rises = amount_per_day > 0 and text != formats.money(0)
    return Span("+" * rises + text, tone, value=amount_per_day)


def _invoice_cells(change: InvoiceChange, formats: Formats, *, split: bool) -> list[Words]:
    causes = [_signed(cause, formats, Tone.MUTED) for cause in change] if split else []
    return [_signed(change.total, formats), *causes]


def _gain(amount_per_day: float, formats: Formats, start: str = "") -> Span:
    text = start + formats.for_period(amount_per_day)
    return Span(text, Tone.of_saving(amount_per_day), value=amount_per_day)


def _qualifier(option: Option) -> str:
    """Says before a gain that it is a bound or an estimate."""
    unsure = rests_on_estimates(option) or option.rests_on_unknowns
    return up_to(option) or ("at least " if option.bounded else "about " if unsure else "")


def _work_cells(option: Option, formats: Formats) -> list[Words]:
    """Gives the work, the payback and the first-year net."""
    if (work := option.work) is None:
        return [Span("a what-if", Tone.MUTED), "", ""]
    upkeep = f" + {formats.exact_money(work.monthly_upkeep)} a month" * bool(work.monthly_upkeep)
    net = net_words(option.known_net, formats)
    net = net._replace(text=up_to(option) + net.text)
    if work.one_off_cost is None:
        less = net._replace(text=f"{net.text} less its cost")
        return [Span(UNKNOWN + upkeep, Tone.CAUTION), Span(UNKNOWN, Tone.MUTED), less]
    cost = formats.exact_money(work.one_off_cost) if work.one_off_cost else formats.money(0)
    months = option.payback_months
    payback = "none" if months is None else duration(months, formats)
    return [
        Span(cost + upkeep, value=work.one_off_cost),
        Span(payback, value=math.inf if months is None else months),
        net,
    ]


def listed_options(appraisal: Appraisal) -> list[Option]:
    """A few keep the plan's order. Of many, the best come first, where they stay in sight."""
    if len(appraisal.options) <= MOST_IN_PLAN_ORDER:
        return appraisal.options
    return sorted(
        appraisal.options,
        key=lambda option: (
            option is not appraisal.recommended,
            not option.work,
            -option.known_net,
        ),
    )


def options_table(appraisal: Appraisal, formats: Formats, *, split: bool = True) -> Table:
    """Today is the first row, and the scenarios follow as `listed_options` orders them.

    With `split`, the invoice change is also given as usage, price and caching.
    """
    period, recommended = formats.period.word, appraisal.recommended
    header = ["Scenario", f"Bill a {period}", "Invoice change", *_INVOICE_CAUSES * split]
    header += [f"Gain a {period}", "Work", "Payback", "First-year net"]
    today_bill = appraisal.today.bill
    today: list[Words] = [appraisal.plan.today, formats.for_period(today_bill)]
    rows, highlighted = [today + [""] * (len(header) - len(today))], None
    for option in listed_options(appraisal):
        if option is recommended:
            highlighted = len(rows)
        # Splitting the change prices each workload again, which a frame of Present cannot spare.
        change = option.invoice_change if split else InvoiceChange(option.total.bill - today_bill)
        rows.append(
            [
                option.name,
                formats.for_period(option.total.bill),
                *_invoice_cells(change, formats, split=split),
                _gain(option.gain, formats, _qualifier(option)),
                *_work_cells(option, formats),
            ]
        )
    return Table(header, rows, highlighted, total_rows=(0,))


def invoice_table(appraisal: Appraisal, formats: Formats) -> Table:
    """Splits each invoice change, for a page that is too narrow to do so in the options table."""
    rows: list[list[Words]] = [
        [option.name, *_invoice_cells(option.invoice_change, formats, split=True)]
        for option in listed_options(appraisal)
    ]
    return Table(["Scenario", f"Invoice change a {formats.period.word}", *_INVOICE_CAUSES], rows)


def hit_rate_words(cost: WorkloadCost, formats: Formats) -> str:
    resolved = cost.resolved
    if not resolved.caching:
        return "off"
    return " to ".join(map(formats.percent, resolved.rate.bounds or (resolved.hit_rate,)))


def _from_to(before: str, after: str) -> Span:
    return Span(after, Tone.MUTED) if before == after else Span(f"{before} → {after}")


def _loss(amount_per_day: float, formats: Formats) -> Span:
    return Span(formats.for_period(amount_per_day) if amount_per_day else "", Tone.BAD)


def _with_total(header: list[str], rows: list[list[Words]], total: list[Words]) -> Table:
    """The total comes first, because at the foot of a long list it would be out of sight."""
    if len(rows) == 1:
        return Table(header, rows, text_columns=2)
    return Table(header, [total, *rows], 0, text_columns=2, total_rows=(0,))


def today_table(appraisal: Appraisal, formats: Formats) -> Table:
    header = ["Workload", "Contract", "Hit rate", f"Bill a {formats.period.word}"]
    header += ["With no cache", "Saving", "Loss to stop"]

    def figures(bill: float, uncached: float, saving: float, loss: float) -> list[Words]:
        share = Span(formats.percent(saving), Tone.of_saving(saving))
        return [formats.for_period(bill), formats.for_period(uncached), share, _loss(loss, formats)]

    rows: list[list[Words]] = [
        [
            cost.resolved.workload.name,
            cost.resolved.contract.name,
            hit_rate_words(cost, formats),
            *figures(cost.bill.total, cost.uncached.total, cost.saving, cost.loss_per_day),
        ]
        for cost in appraisal.today_costs
    ]
    today = appraisal.today
    total = figures(today.bill, today.uncached, today.saving, appraisal.loss_to_stop)
    return _with_total(header, rows, ["Total", "", "", *total])


def workloads_table(appraisal: Appraisal, option: Option, formats: Formats) -> Table:
    """The workloads that the scenario changes come first."""
    header = ["Workload", "Contract", "Hit rate", f"Today, a {formats.period.word}", "Afterwards"]
    header += ["Invoice change", "Gain", "Loss stopped"]

    def figures(of: Option | WorkloadGain, before: float, after: float) -> list[Words]:
        return [
            formats.for_period(before),
            formats.for_period(after),
            *_invoice_cells(of.invoice_change, formats, split=False),
            _gain(of.gain, formats),
            formats.for_period(of.loss_stopped) if of.loss_stopped else "",
        ]

    rows: list[list[Words]] = [
        [
            gain.name,
            _from_to(gain.today.resolved.contract.name, gain.changed.resolved.contract.name),
            _from_to(hit_rate_words(gain.today, formats), hit_rate_words(gain.changed, formats)),
            *figures(gain, gain.today.bill.total, gain.changed.bill.total),
        ]
        for gain in option.gains
    ]
    for cost in appraisal.today_costs:
        if (name := cost.resolved.workload.name) not in option.workload_names:
            bill, contract = formats.for_period(cost.bill.total), cost.resolved.contract.name
            texts = (name, contract, hit_rate_words(cost, formats), bill, bill, "", "", "")
            rows.append([Span(text, Tone.MUTED) for text in texts])
    total = figures(option, appraisal.today.bill, option.total.bill)
    return _with_total(header, rows, ["Total", "", "", *total])
