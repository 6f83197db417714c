"""Holds the options of `usage` that write a plan from the log."""

import argparse
from pathlib import Path

from cacheworth.cli.log_arguments import typed_number
from cacheworth.errors import InputError
from cacheworth.logs.ledger.joining import adding, new_plan, overlapping, unrecognised
from cacheworth.logs.ledger.measurement import Measurement, gap_to_log
from cacheworth.model.findings import RememberedLog
from cacheworth.report.formats import Formats
from cacheworth.report.logs import today
from cacheworth.report.text import quoted
from cacheworth.report.typed import Unit
from cacheworth.storage.plans import parse_plan, save_plan
from cacheworth.storage.toml_file import read_bytes


def add_saving(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("making a plan")
    group.add_argument(
        "--save", type=Path, metavar="FILE", help="write the log as Today, with its fixes"
    )
    existing = group.add_mutually_exclusive_group()
    existing.add_argument("--overwrite", action="store_true", help="let --save replace a file")
    existing.add_argument(
        "--add", action="store_true", help="add to the plan in FILE, counting no traffic twice"
    )
    group.add_argument(
        "--apart",
        action="append",
        default=[],
        metavar="WORKLOAD",
        help="with --add, keep counting this typed workload, which the log does not cover",
    )
    group.add_argument(
        "--requests-per-day", metavar="N", help="confirm the volume in all, or correct it"
    )


def check_target(arguments: argparse.Namespace) -> None:
    """Refuses before a long read, and not after it."""
    target = arguments.save
    if arguments.add and not (target and target.exists()):
        raise InputError("--add needs --save with a plan that already exists")
    if arguments.apart and not arguments.add:
        raise InputError("--apart needs --add")
    if target and target.exists() and not (arguments.overwrite or arguments.add):
        raise InputError(
            f"{target} already exists. Choose another name, or use --overwrite or --add"
        )


def confirmed(measurement: Measurement, arguments: argparse.Namespace) -> Measurement:
    typed = typed_number("--requests-per-day", arguments.requests_per_day, Unit.COUNT, Formats())
    return measurement if typed is None else measurement.with_volume(typed)


def save(
    measurement: Measurement,
    read_by: RememberedLog | None,
    arguments: argparse.Namespace,
    formats: Formats,
) -> str:
    """Writes the plan, and says what it holds."""
    found, target = today.for_plan(measurement, formats, read_by), arguments.save
    said = [f"Saved the plan as {target}. {today.announcement(measurement, formats)}"]
    plan, original = new_plan(found), b""
    if plan.scenarios:
        said.append(today.scenario_table(plan, formats).as_text())
    if arguments.add:
        original = read_bytes(target)
        earlier = parse_plan(original, target.name).plan
        apart = {earlier.workload(name).name for name in arguments.apart}
        typed = [name for name, may_cover in unrecognised(earlier, found).items() if may_cover]
        covered = [name for name in typed if name not in apart]
        plan = adding(earlier, found, covered)
        if repeated := overlapping(earlier, found):
            said.append(f"It took the place of {quoted(repeated)}, which had the same traffic.")
        if covered:
            said.append(
                f"The totals now leave out {quoted(covered)}, which the log may cover. "
                "--apart keeps a typed workload counted."
            )
    save_plan(plan, target, original)
    return "\n".join(said)


def as_json(measurement: Measurement, formats: Formats) -> dict[str, object]:
    return {
        "prefix_share": measurement.prefix_share,
        "hit_rate": measurement.hit_rate,
        "writes": measurement.writes,
        "prefix_known": measurement.prefix_known,
        "provisional": measurement.provisional,
        "gap_to_log": gap_to_log(*measurement.workloads),
        "assumptions": today.assumptions(measurement, formats),
        "workloads": [
            {
                "name": measured.workload.name,
                "lifetime": measured.workload.lifetime,
                "requests_per_day": measured.workload.requests_per_day,
                "prefix_share": measured.prefix_per_day / measured.input_per_day,
                "hit_rate": measured.hit_rate,
                "writes": measured.workload.writes,
                "bill_per_day": measured.cost and measured.cost.bill.total,
            }
            for measured in measurement.workloads
        ],
    }
