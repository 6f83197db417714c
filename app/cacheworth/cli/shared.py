"""Several commands share these arguments and this output."""

import argparse
import json
import sys
from collections.abc import Iterable

from cacheworth.engine.evaluation import Focus
from cacheworth.model.plan import Plan
from cacheworth.storage.plans import EXAMPLES, locate, parse_plan
from cacheworth.storage.toml_file import read_bytes

PLAN_HELP = f"a plan file, or an example: {', '.join(EXAMPLES)}"


def add_optional_plan(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", nargs="?", default=EXAMPLES[0], metavar="PLAN", help=PLAN_HELP)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="unrounded figures, for scripts")


def open_plan(name: str) -> Plan:
    path = locate(name)
    plan, note = parse_plan(read_bytes(path), path.name)
    if note:
        print(note, file=sys.stderr)
    return plan


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False, default=str))


def add_focus(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scenario", metavar="NAME", help="a scenario, or Today by its name")
    parser.add_argument("--workload", metavar="NAME", help="one of the plan's workloads")


def _spelled(wanted: str, names: Iterable[str]) -> str:
    """Gives the plan's own spelling of a typed name."""
    return next((name for name in names if name.casefold() == wanted.strip().casefold()), wanted)


def focus_named(plan: Plan, scenario: str | None, workload: str | None = None) -> Focus:
    """With no scenario named, it takes the one that opens first."""
    names = [plan.today, *(each.name for each in plan.scenarios)]
    name = plan.opens_first if scenario is None else _spelled(scenario, names)
    if name and name not in names and name.strip().casefold() == "today":
        name = None
    if workload is not None:
        workload = _spelled(workload, (each.name for each in plan.workloads))
    return Focus.of(plan, name, workload)
