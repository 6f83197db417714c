"""One scenario as plain text, for the clipboard and the terminal."""

from cacheworth.model.result import Result
from cacheworth.report import verdict
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import inputs_table, rates_line
from cacheworth.report.notices import notices
from cacheworth.report.text import plain


def summary(result: Result, formats: Formats) -> str:
    outcome, case = result.outcome, result.case
    lifetime = case.contract.lifetime_in_use.name
    paragraphs = [
        [f"{case.name}: {case.workload.name} on {case.contract.name}, lifetime {lifetime}"],
        [plain(verdict.headline(outcome, formats)), verdict.bounds(outcome, formats)],
        [verdict.three_bills(result, formats).as_text(), verdict.invoice_change(result, formats)],
        [inputs_table(outcome, formats).as_text()],
        [*notices(outcome, formats), rates_line(outcome)],
    ]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in paragraphs)
