"""`cacheworth compare` sets one log against another, or against a scenario of a plan."""

import argparse

from cacheworth.cli.log_arguments import (
    add_filters,
    add_pricing,
    add_reading,
    open_log,
    pricing_of,
    selection_of,
    typed_number,
    watched_by,
)
from cacheworth.cli.shared import add_json, open_plan, print_json
from cacheworth.errors import InputError
from cacheworth.logs.ledger.comparison import of_logs, shared_weekdays, split
from cacheworth.logs.ledger.figures import Pricing
from cacheworth.logs.ledger.periods import on_weekdays, whole_log
from cacheworth.logs.ledger.promise import delivery
from cacheworth.logs.ledger.verdict import change, change_interval
from cacheworth.model.findings import Checklist, Comparison, Side
from cacheworth.model.period import Period
from cacheworth.report.formats import Formats
from cacheworth.report.logs import promise
from cacheworth.report.logs.comparison import WEEKDAYS, as_text, judged
from cacheworth.report.typed import Unit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", metavar="BEFORE", help="a log file or folder")
    parser.add_argument(
        "after",
        nargs="?",
        metavar="AFTER",
        help="another; without it, the one log is set against a scenario of --plan",
    )
    parser.add_argument(
        "--accepted", nargs=2, metavar=("N", "M"), help="accepted tasks, before and after"
    )
    parser.add_argument(
        "--least-accepted", metavar="N", help="with fewer, the verdict is provisional (100)"
    )
    add_pricing(parser)
    add_json(parser)
    add_filters(parser)
    add_reading(parser)


def _count(flag: str, text: str | None) -> float | None:
    count = typed_number(flag, text, Unit.COUNT, Formats())
    if count is not None and not count.is_integer():
        raise InputError(f"{flag} takes whole numbers of tasks")
    return count


def _side_json(side: Side) -> dict[str, object]:
    counts = {name: getattr(side, name) for name in ("accepted", "tasks", "attempts")}
    return {
        "cost": side.cost,
        **{name: None if count is None else int(count) for name, count in counts.items()},
        "cost_per_accepted_task": side.cost_per_accepted_task,
        "acceptance_rate": side.acceptance_rate,
        "left_out_share": side.left_out_share,
        "first_token_seconds": side.first_token_seconds,
        "task_seconds": side.task_seconds,
    }


def _as_json(comparison: Comparison) -> dict[str, object]:
    return {
        "before": _side_json(comparison.before),
        "after": _side_json(comparison.after),
        "change": change(comparison),
        "change_interval": change_interval(comparison),
        "weekdays": [WEEKDAYS[day] for day in comparison.weekdays] or None,
        "verdict": comparison.verdict,
        "reason": comparison.reason,
        "currency": comparison.currency,
        "parts": split(comparison),
        "checklist": {name: comparison.answer(name) for name in Checklist.model_fields},
    }


def _against_scenario(arguments: argparse.Namespace) -> None:
    if arguments.plan is None:
        raise InputError("Give a second log, or a --plan with the scenario to set this one against")
    plan, selection, days = open_plan(arguments.plan), selection_of(arguments), Period.MONTH.days
    watched = watched_by(plan, arguments)
    found = delivery(open_log([arguments.before], arguments), Pricing.of(plan), selection, watched)
    if not arguments.json:
        print(promise.as_text(found, Formats().opening(plan)))
        return
    workloads = [
        {
            "workload": each.workload,
            "today_per_month": each.today_bill * days,
            "promised_per_month": each.promised_bill * days,
            "came_per_month": each.bill * days,
            "promised_token_hit_rate": each.promised_token_hit_rate,
            "token_hit_rate": each.token_hit_rate,
        }
        for each in found.workloads
    ]
    print_json(
        {
            "scenario": found.scenario,
            "outcome": found.outcome,
            "promised_fall_per_month": found.promised_fall * days,
            "fall_per_month": found.fall * days,
            "fall_interval": [end * days for end in found.fall_interval],
            "currency": plan.currency,
            "workloads": workloads,
            "missing": found.missing,
        }
    )


def run(arguments: argparse.Namespace) -> int:
    if arguments.after is None:
        _against_scenario(arguments)
        return 0
    pricing, selection = pricing_of(arguments), selection_of(arguments)
    accepted = [_count("--accepted", text) for text in arguments.accepted or ()]
    least = _count("--least-accepted", arguments.least_accepted)
    logs = [open_log([path], arguments) for path in (arguments.before, arguments.after)]
    before, after = (whole_log(log, pricing, selection) for log in logs)
    # Typed counts are of the whole logs, so those stay whole.
    if weekdays := () if accepted else shared_weekdays(before, after):
        before, after = (on_weekdays(log, pricing, selection, weekdays) for log in logs)
    comparison = of_logs(before, after, weekdays)
    for which, count in zip(("before", "after"), accepted, strict=False):
        comparison = comparison.but(**{which: getattr(comparison, which).with_accepted(count)})
    if least is not None:
        comparison = comparison.but(least_accepted=least)
    if arguments.json:
        print_json(_as_json(judged(comparison)))
    else:
        print(as_text(comparison, Formats(currency=pricing.currency)))
    return 0
