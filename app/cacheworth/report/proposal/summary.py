"""A business case as plain text, and what its reader should know before trusting it."""

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.payback import follows_traffic
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import rates_line
from cacheworth.report.proposal import grid, uncertainty, verdict
from cacheworth.report.text import plain, quoted


def cautions(case: BusinessCase, formats: Formats) -> list[str]:
    found = []
    if estimated := [one.case.workload.name for one in case.outcomes if follows_traffic(one)]:
        found.append(f"The hit rate of {quoted(estimated)} is an estimate from traffic.")
    if not case.total.ceiling_known:
        found.append("Some totals do not reveal the prefix, so no ceiling is claimed.")
    reference = case.invoice.reference.case if case.invoice else None
    if reference and reference.workload.batch and reference.contract.batch is None:
        found.append(f"{quoted([reference.name])} is at full price: its batch price is unknown.")
    for driver in case.sensitivity.drivers:
        if not driver.low - 1e-9 <= driver.value <= driver.high + 1e-9:
            now = uncertainty.driver_value(driver, driver.value, formats)
            found.append(f"{uncertainty.driver_name(case, driver)} is {now}, outside its range.")
    return found


def proposal_caption(case: BusinessCase) -> str:
    workloads = quoted([one.case.workload.name for one in case.outcomes])
    return f"{workloads} on “{case.column.name}”  ·  {rates_line(case.outcomes[0])}"


def proposal_summary(case: BusinessCase, formats: Formats) -> str:
    columns = case.grid.columns
    spread, loss = uncertainty.range_words(case, formats)
    paragraphs = [
        [plain(verdict.headline(case, formats)), verdict.detail(case, formats)],
        [verdict.costs_sentence(case, formats), verdict.payback_table(case, formats).as_text()],
        [grid.grid_table(case.grid, columns, case.column, formats).as_text()],
        [
            grid.ranking(case.grid, formats),
            grid.overtaking_note(case.grid, formats),
            grid.mix_note(case.grid, case.column, formats),
            *grid.gap_notes(case.grid),
            grid.edits_note(case.grid),
        ],
        [uncertainty.flip_sentence(case, formats), spread, loss.text, *cautions(case, formats)],
    ]
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs)))
