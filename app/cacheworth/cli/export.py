"""`cacheworth export`: a plan as a memo, a workbook or a chart. The file's suffix chooses."""

import argparse
from collections.abc import Callable
from pathlib import Path

from cacheworth.cli.shared import PLAN_HELP, open_plan, scenario_named
from cacheworth.cli.system_libraries import require_qt
from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.report.charts import cash, tornado
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import picture_caption
from cacheworth.report.proposal.summary import proposal_caption

_SUFFIXES = (".pdf", ".md", ".xlsx", ".png")
_CHARTS: dict[str, Callable[[Evaluation, Formats], Chart]] = {
    **SCENARIO_CHARTS,
    cash.TITLE: lambda result, formats: cash.cash_chart(BusinessCase.of(result), formats),
    tornado.TITLE: lambda result, formats: tornado.tornado_chart(BusinessCase.of(result), formats),
}


def _key(name: str) -> str:
    return "-".join(name.casefold().split())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help=PLAN_HELP)
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a memo (.pdf, .md), workbook (.xlsx) or chart (.png)",
    )
    parser.add_argument("--scenario", metavar="NAME", help="in place of the one that opens first")
    parser.add_argument(
        "--chart", metavar="NAME", help=f"for a .png: {', '.join(map(_key, _CHARTS))}"
    )


def _chart_named(name: str | None) -> Callable[[Evaluation, Formats], Chart]:
    for title, draw in _CHARTS.items():
        if name is None or _key(title) == _key(name):
            return draw
    raise InputError(f"there is no chart named “{name}”; there are {', '.join(map(_key, _CHARTS))}")


def _start_qt() -> None:
    require_qt(window=False)
    from cacheworth.ui.start import application

    application(offscreen=True)


def _proposal_writer(suffix: str) -> Callable[[BusinessCase, Formats, Path], None]:
    """Each kind of file loads only its own library."""
    if suffix == ".xlsx":
        from cacheworth.report.proposal.workbook.book import save_workbook

        return save_workbook
    if suffix == ".md":
        from cacheworth.report.proposal.markdown import save_markdown

        return save_markdown
    _start_qt()
    from cacheworth.ui.memo.pdf import save_pdf

    return save_pdf


def run(arguments: argparse.Namespace) -> int:
    path: Path = arguments.file
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"the name “{path.name}” must end in one of {', '.join(_SUFFIXES)}")
    if arguments.chart is not None and suffix != ".png":
        raise InputError("--chart is for a .png file")
    plan = open_plan(arguments.plan)
    result = Evaluation.of(plan, scenario_named(plan, arguments.scenario))
    formats = Formats().opening(plan)
    if suffix == ".png":
        chart = _chart_named(arguments.chart)(result, formats)
        _start_qt()
        from cacheworth.ui.charts.picture import save_picture

        of_scenario = chart.title in SCENARIO_CHARTS
        caption = (
            picture_caption(result) if of_scenario else proposal_caption(BusinessCase.of(result))
        )
        save_picture(chart, caption, path)
    else:
        _proposal_writer(suffix)(BusinessCase.of(result), formats, path)
    print(f"Wrote {path}")
    return 0
