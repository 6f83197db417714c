"""Gives an appraisal as plain text, for the command line and the clipboard."""

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import provenance
from cacheworth.report.proposal import tables, uncertainty, verdict
from cacheworth.report.proposal.caveats import cautions, rests_on_estimates, workload_caveats
from cacheworth.report.text import plain


def rates_note(appraisal: Appraisal) -> str:
    """Says where the prices come from, for the contracts that Today or a scenario uses."""
    sources = list(dict.fromkeys(map(provenance, appraisal.contracts_used)))
    more = [f"{len(sources) - 2} more sources"] if len(sources) > 3 else []
    return "; ".join(sources[:2] + more if more else sources)


def proposal_doubts(appraisal: Appraisal) -> list[str]:
    provisional = "Provisional" * appraisal.provisional
    estimates = "Includes estimates" * any(map(rests_on_estimates, appraisal.options))
    return list(filter(None, (provisional, estimates)))


def proposal_caption(appraisal: Appraisal) -> str:
    parts = (appraisal.plan.name, *proposal_doubts(appraisal), rates_note(appraisal))
    return "  ·  ".join(filter(None, parts))


def growth_sentence(appraisal: Appraisal, formats: Formats) -> str:
    if not (growth := appraisal.plan.monthly_growth):
        return "Traffic is taken to be flat."
    moves = "grows" if growth > 0 else "shrinks"
    return f"Traffic {moves} {formats.percent(abs(growth), short=True)} a month."


def proposal_summary(appraisal: Appraisal, formats: Formats, option: Option | None = None) -> str:
    """It opens one scenario into its workloads: the one that is given, or the leading one."""
    option = option or appraisal.leading
    paragraphs = [
        [plain(verdict.headline(appraisal, formats)), verdict.detail(appraisal, formats)],
        [plain(advice.words) for advice in verdict.advice(appraisal, formats)],
        [tables.options_table(appraisal, formats).as_text()],
        [verdict.GAIN_MEANS, verdict.LOSS_MEANS, growth_sentence(appraisal, formats)],
        [f"{appraisal.plan.today}:", tables.today_table(appraisal, formats).as_text()],
    ]
    notes = cautions(appraisal, option, formats)
    if option:
        sensitivity = Sensitivity(appraisal, option)
        work = verdict.work_words(option, formats)
        workloads = tables.workloads_table(appraisal, option, formats).as_text()
        flip = uncertainty.flip_sentence(sensitivity, formats)
        paragraphs.append([f"{option.name}: {work}", workloads])
        by_invoice = verdict.invoice_payback_sentence(option, formats)
        paragraphs.append([by_invoice, flip, plain(uncertainty.range_words(sensitivity, formats))])
        notes += uncertainty.outside_ranges(sensitivity, formats)
    paragraphs.append([*notes, *workload_caveats(appraisal), rates_note(appraisal)])
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs)))
