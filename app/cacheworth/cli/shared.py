"""Arguments and output that several commands have in common."""

import argparse
import json

from cacheworth.model.plan import Plan
from cacheworth.storage.plans import EXAMPLES, load_plan, locate

PLAN_HELP = f"a plan file, or an example: {', '.join(EXAMPLES)}"


def add_optional_plan(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", nargs="?", default=EXAMPLES[0], metavar="PLAN", help=PLAN_HELP)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="unrounded figures, for scripts")


def open_plan(name: str) -> Plan:
    return load_plan(locate(name))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False, default=str))


def scenario_named(plan: Plan, wanted: str | None) -> str:
    """The plan's own spelling of a typed name; with none, the scenario that opens first."""
    if wanted is None:
        return plan.first_scenario
    names = (one.name for one in plan.scenarios)
    return next((one for one in names if one.casefold() == wanted.strip().casefold()), wanted)
