"""`cacheworth alerts`: a plan's four watches, back-tested over any logs that are given."""

import argparse

from cacheworth.cli.log_arguments import add_reading, add_scenario, open_log
from cacheworth.cli.shared import PLAN_HELP, add_json, open_plan, print_json, scenario_named
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.watches import Backtest, Limits, Watch
from cacheworth.model.result import Result
from cacheworth.report.formats import Formats
from cacheworth.report.logs import alerts, records, times
from cacheworth.report.logs.watch_rules import watch_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help=PLAN_HELP)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="log files or folders")
    add_scenario(parser)
    add_json(parser)
    add_reading(parser)


def _watch_json(test: Backtest, limits: Limits, rule: str) -> dict[str, object]:
    return {
        "name": test.watch.value,
        "threshold": limits.threshold(test.watch),
        "fired": [{"start": times.iso(start), "end": times.iso(end)} for start, end in test.fired],
        "rule": rule,
        "cannot_fire": alerts.silence(test),
        "judged_windows": len(test.readings),
        "quiet_windows": test.quiet_windows,
    }


def run(arguments: argparse.Namespace) -> int:
    plan = open_plan(arguments.plan)
    result = Result.of(plan, scenario_named(plan, arguments.scenario))
    limits, formats = Limits.of(result), Formats().opening(plan)
    tests = summary = None
    if arguments.paths:
        desk, pricing = open_log(arguments.paths, arguments), Pricing.of(plan, result.case.contract)
        tests, summary = desk.backtest(pricing, limits), desk.summary(pricing)
    if arguments.json:
        ruled = zip(tests or map(Backtest, Watch), watch_rules(result, formats), strict=True)
        print_json(
            {
                "alerts": [_watch_json(test, limits, rule) for test, (_, rule) in ruled],
                "scenario": result.case.name,
                "currency": plan.currency,
                "incomplete": summary and summary.incomplete,
                "rejected": summary and summary.rejected,
            }
        )
    else:
        print(alerts.as_text(tests, result, formats))
        if summary and (summary.incomplete or summary.rejected):
            print(f"\n{records.count_table(summary, formats).as_text()}")
    return 1 if alerts.paged(tests or ()) else 0
