"""Writes one workload's answer as plain text, for the clipboard and the terminal."""

from cacheworth.engine.evaluation import Evaluation
from cacheworth.report import verdict
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import inputs_table, rates_line
from cacheworth.report.notices import notices
from cacheworth.report.text import plain


def summary(evaluation: Evaluation, formats: Formats) -> str:
    cost, resolved = evaluation.cost, evaluation.resolved
    subject = f"{resolved.workload.name} on {resolved.contract.name}"
    paragraphs = [
        [f"{evaluation.name}: {subject}, lifetime {resolved.lifetime.name}"],
        [plain(verdict.headline(cost, formats)), verdict.bounds(cost, formats)],
        [
            verdict.three_bills(evaluation, formats).as_text(),
            verdict.invoice_change(evaluation, formats),
        ],
        [inputs_table(cost, formats).as_text()],
        [*notices(cost, formats), rates_line(cost)],
    ]
    return "\n\n".join("\n".join(filter(None, lines)) for lines in paragraphs)
