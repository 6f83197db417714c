"""`cacheworth propose` sets a plan's scenarios against Today, and says which to do."""

import argparse

from cacheworth.cli.shared import PLAN_HELP, add_json, focus_named, open_plan, print_json
from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.model.period import Period
from cacheworth.report.formats import Formats
from cacheworth.report.proposal import verdict
from cacheworth.report.proposal.caveats import cautions
from cacheworth.report.proposal.summary import proposal_summary
from cacheworth.report.text import plain

_DAYS = Period.MONTH.days


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help=PLAN_HELP)
    parser.add_argument(
        "--scenario", metavar="NAME", help="look closely at this one, not the recommended one"
    )
    add_json(parser)


def _scenario_figures(option: Option) -> dict[str, object]:
    change, unpriced_work = option.invoice_change, option.repays and not option.cost_known
    return {
        "name": option.name,
        "bill_per_month": option.total.bill * _DAYS,
        "invoice_change_per_month": change.total * _DAYS,
        "invoice_change_parts": {cause: n * _DAYS for cause, n in change._asdict().items()},
        "gain_per_month": option.gain * _DAYS,
        "loss_stopped_per_month": option.loss_stopped * _DAYS,
        "first_year_net": option.first_year_net,
        "payback_months": option.payback_months,
        "worth_doing_under": option.known_net if unpriced_work else None,
        "what_if": option.work is None,
        "provisional": option.provisional,
    }


def _figures(appraisal: Appraisal, option: Option | None, formats: Formats) -> dict[str, object]:
    losing = [
        {"workload": cost.resolved.workload.name, "loss_per_month": cost.loss_per_day * _DAYS}
        for cost in appraisal.losing
    ]
    return {
        "currency": appraisal.plan.currency,
        "today": {
            "name": appraisal.plan.today,
            "bill_per_month": appraisal.today.bill * _DAYS,
            "bill_without_cache_per_month": appraisal.today.uncached * _DAYS,
            "losing": losing,
        },
        "scenarios": [_scenario_figures(each) for each in appraisal.options],
        "recommended": appraisal.recommended and appraisal.recommended.name,
        "also_worth_doing": [each.name for each in appraisal.also_worth_doing],
        "provisional": appraisal.provisional,
        "headline": plain(verdict.headline(appraisal, formats)),
        "advice": [plain(advice.words) for advice in verdict.advice(appraisal, formats)],
        "cautions": cautions(appraisal, option, formats),
    }


def run(arguments: argparse.Namespace) -> int:
    plan = open_plan(arguments.plan)
    appraisal, formats = Appraisal.of(plan), Formats().opening(plan)
    named = arguments.scenario and focus_named(plan, arguments.scenario).scenario
    option = appraisal.option(named) if named else appraisal.leading
    if arguments.json:
        print_json(_figures(appraisal, option, formats))
    else:
        print(proposal_summary(appraisal, formats, option))
    return 0
