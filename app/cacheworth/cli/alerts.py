"""`cacheworth alerts` lists each workload's watches, and tests them on any logs that are given."""

import argparse
from pathlib import Path

from cacheworth.cli.log_arguments import (
    add_filters,
    add_reading,
    open_log,
    selection_of,
    watched_by,
)
from cacheworth.cli.shared import PLAN_HELP, add_focus, add_json, open_plan, print_json
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Backtest, Backtests, Limits, Watch
from cacheworth.logs.ledger.backtest import backtest
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.report.formats import Formats
from cacheworth.report.logs import alerts, records, times
from cacheworth.report.logs.prometheus import METRICS, OPENING, rules_text
from cacheworth.report.logs.watch_rules import watch_rules
from cacheworth.storage.files import write_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help=PLAN_HELP)
    parser.add_argument("paths", nargs="*", metavar="PATH", help="log files or folders")
    add_focus(parser)
    parser.add_argument("--prometheus", type=Path, metavar="FILE", help="write the rules to this")
    parser.add_argument(
        "--metrics", choices=METRICS, default="litellm", help="whose metrics the rules read"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="let --prometheus replace any file"
    )
    add_json(parser)
    add_filters(parser)
    add_reading(parser)


def _watches_json(limits: Limits, found: Backtests | None, formats: Formats) -> list[object]:
    name = limits.workload.name
    tests = found.of(name) if found else [Backtest(name, watch) for watch in Watch]
    return [
        {
            "name": test.watch.value,
            "workload": name,
            "threshold": limits.threshold(test.watch),
            "fired": [
                {"start": times.iso(start), "end": times.iso(end)} for start, end in test.fired
            ],
            "rule": rule,
            "cannot_fire": alerts.silence(test),
            "judged_windows": len(test.readings),
            "quiet_windows": test.quiet_windows,
        }
        for test, (_, rule) in zip(tests, watch_rules(limits, formats), strict=True)
    ]


def _write_rules(text: str, target: Path, *, overwrite: bool) -> None:
    """Replaces an earlier export, but no other file, such as a log named by mistake."""
    if target.is_file() and target.stat().st_size and not overwrite:
        with target.open("rb") as file:
            if file.read(len(OPENING)) != OPENING.encode():
                raise InputError(
                    f"{target} already exists. Choose another name, or add --overwrite"
                )
    write_whole(target, text.encode())


def run(arguments: argparse.Namespace) -> int:
    plan, selection = open_plan(arguments.plan), selection_of(arguments)
    watched, formats = watched_by(plan, arguments), Formats().opening(plan)
    found = summary = None
    if arguments.paths:
        log = open_log(arguments.paths, arguments)
        pricing = Pricing.of(plan)
        found, summary = backtest(log, pricing, selection, watched), log.summary(pricing, selection)
    if target := arguments.prometheus:
        text = rules_text(watched.limits(), METRICS[arguments.metrics])
        _write_rules(text, target, overwrite=arguments.overwrite)
    if arguments.json:
        watches = (_watches_json(limits, found, formats) for limits in watched.limits())
        print_json(
            {
                "alerts": [watch for own in watches for watch in own],
                "scenario": watched.name,
                "currency": plan.currency,
                "incomplete": summary and summary.incomplete,
                "rejected": summary and summary.rejected,
                "unmatched_records": found and found.unmatched_records,
            }
        )
    else:
        print(alerts.as_text(found, watched, formats))
        if summary and (summary.incomplete or summary.rejected):
            print(f"\n{records.count_table(summary, formats).as_text()}")
        if target:
            print(f"\nWrote the rules to {target}.")
    return 1 if found and found.paged else 0
