"""`cacheworth export` writes a plan as a memo, a workbook or a chart, by the file's suffix."""

import argparse
from collections.abc import Callable
from pathlib import Path

from cacheworth.cli.shared import PLAN_HELP, add_focus, focus_named, open_plan
from cacheworth.cli.system_libraries import require_qt
from cacheworth.engine.appraisal import Appraisal
from cacheworth.engine.evaluation import Evaluation, Focus
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.errors import InputError
from cacheworth.model.plan import Plan
from cacheworth.report.charts import cash, tornado
from cacheworth.report.charts.marks import Chart
from cacheworth.report.charts.scenario import SCENARIO_CHARTS
from cacheworth.report.formats import Formats
from cacheworth.report.inputs import picture_caption
from cacheworth.report.proposal.summary import proposal_caption

_SUFFIXES = (".pdf", ".md", ".xlsx", ".png")
_CHARTS = {"-".join(t.casefold().split()): t for t in (*SCENARIO_CHARTS, cash.TITLE, tornado.TITLE)}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help=PLAN_HELP)
    parser.add_argument(
        "file",
        metavar="FILE",
        type=Path,
        help="a memo (.pdf, .md), workbook (.xlsx) or chart (.png)",
    )
    add_focus(parser)
    parser.add_argument("--slides", action="store_true", help="for a .pdf: the meeting, at 16:9")
    parser.add_argument("--chart", metavar="NAME", help=f"for a .png: {', '.join(_CHARTS)}")


def _chart_title(name: str | None) -> str:
    key = next(iter(_CHARTS)) if name is None else "-".join(name.casefold().split())
    if key not in _CHARTS:
        raise InputError(f"there is no chart named “{name}”; there are {', '.join(_CHARTS)}")
    return _CHARTS[key]


def _captioned_chart(
    title: str, plan: Plan, focus: Focus, scenario: str | None, formats: Formats
) -> tuple[Chart, str]:
    if title in SCENARIO_CHARTS:
        evaluation = Evaluation.of(plan, focus)
        return SCENARIO_CHARTS[title](evaluation, formats), picture_caption(evaluation)
    appraisal = Appraisal.of(plan)
    option = appraisal.option(scenario) if scenario else appraisal.subject
    if option is None:
        raise InputError(f"the chart “{title}” needs a scenario, and this plan has none")
    sensitivity = Sensitivity(appraisal, option)
    if title == cash.TITLE:
        chart = cash.cash_chart(appraisal, formats, option, sensitivity.spread)
    else:
        chart = tornado.tornado_chart(sensitivity, formats)
    return chart, proposal_caption(appraisal)


def _save_chart(chart: Chart, caption: str, path: Path) -> None:
    require_qt(window=False)
    from cacheworth.ui.application import application
    from cacheworth.ui.charts.picture import save_picture

    application(offscreen=True)
    save_picture(chart, caption, path)


def _proposal_writer(
    suffix: str, slides: bool
) -> Callable[[Plan, Formats, Path, str | None], None]:
    """Each kind of file loads only its own library."""
    if suffix == ".xlsx":
        from cacheworth.export.workbook.book import save_workbook

        return save_workbook
    if suffix == ".md":
        from cacheworth.export.memo.markdown import save_markdown

        return save_markdown
    require_qt(window=False)
    from cacheworth.ui.application import application
    from cacheworth.ui.memo.pdf import save_pdf
    from cacheworth.ui.present.slides_pdf import save_slides

    application(offscreen=True)
    return save_slides if slides else save_pdf


def run(arguments: argparse.Namespace) -> int:
    path: Path = arguments.file
    suffix = path.suffix.lower()
    if suffix not in _SUFFIXES:
        raise InputError(f"the name “{path.name}” must end in one of {', '.join(_SUFFIXES)}")
    for option in ("chart", "workload"):
        if getattr(arguments, option) is not None and suffix != ".png":
            raise InputError(f"--{option} is for a .png file")
    if arguments.slides and suffix != ".pdf":
        raise InputError("--slides is for a .pdf file")
    plan = open_plan(arguments.plan)
    focus, formats = (
        focus_named(plan, arguments.scenario, arguments.workload),
        Formats().opening(plan),
    )
    # A proposal is about the leading scenario, and not the one that opens first.
    scenario = None if arguments.scenario is None else focus.scenario
    if suffix == ".png":
        title = _chart_title(arguments.chart)
        _save_chart(*_captioned_chart(title, plan, focus, scenario, formats), path)
    else:
        _proposal_writer(suffix, arguments.slides)(plan, formats, path, scenario)
    print(f"Wrote {path}")
    return 0
