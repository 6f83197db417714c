"""Declares how the commands that take logs read, filter and price them."""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cacheworth.catalogue.price_list import providers
from cacheworth.catalogue.rate_files import rate_files
from cacheworth.cli.shared import PLAN_HELP, add_focus, focus_named, open_plan
from cacheworth.engine.evaluation import Evaluation
from cacheworth.errors import InputError
from cacheworth.logs.ledger.alerts import Watched
from cacheworth.logs.ledger.figures import Pricing, name_of, printable
from cacheworth.logs.ledger.selection import GROUP_LABELS, Selection
from cacheworth.logs.ledger.source import LogChoices, Source
from cacheworth.logs.read.mapping import FIELDS, ColumnMapping, NeedsMapping
from cacheworth.model.plan import Plan
from cacheworth.report.formats import Formats
from cacheworth.report.logs.filters import read_dates
from cacheworth.report.typed import Unit, read_typed

if TYPE_CHECKING:
    from cacheworth.logs.ledger.loaded import LoadedLog

_ANSWERS = {
    "columns": f"--column FIELD=HEADER, where FIELD is one of {', '.join(FIELDS)}",
    "input_includes_cache": "--input-includes-cache yes or no",
    "day_first": "--day-first yes or no",
    "decimal_mark": "--decimal-mark . or ,",
}


def add_reading(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading")
    group.add_argument("--route", metavar="NAME", help="read every record by this route")
    group.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="FIELD=HEADER",
        help="which column of a table holds a field, such as input_tokens=prompt",
    )
    group.add_argument(
        "--input-includes-cache",
        choices=("yes", "no"),
        help="whether a table’s input column contains its reads and writes",
    )
    group.add_argument("--day-first", choices=("yes", "no"), help="whether 01/02 is in February")
    group.add_argument("--decimal-mark", choices=(".", ","), metavar="MARK", help=". or ,")


def add_filters(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("filters", f"A LABEL is one of {', '.join(GROUP_LABELS)}.")
    group.add_argument(
        "--by",
        choices=GROUP_LABELS,
        type=str.lower,
        metavar="LABEL",
        help="group by this; by default, by the label that best divides the log",
    )
    group.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="LABEL=VALUE",
        help="keep only these records; repeat it for more values or labels",
    )
    group.add_argument("--since", metavar="DATE", help="the first day or moment to keep, in UTC")
    group.add_argument(
        "--until", metavar="DATE", help="the last day to keep, or a moment to stop at"
    )


def selection_of(arguments: argparse.Namespace) -> Selection:
    where = []
    for pair in arguments.where:
        label, equals, value = pair.partition("=")
        label = label.strip().lower()
        if not equals or label not in GROUP_LABELS:
            raise InputError(
                f"--where takes LABEL=VALUE, where LABEL is one of {', '.join(GROUP_LABELS)}"
            )
        where.append((label, value.strip()))
    dates = read_dates({"--since": arguments.since, "--until": arguments.until})
    return Selection(tuple(where), *dates)


def add_pricing(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plan", help=f"price by its contract, not by list prices: {PLAN_HELP}")
    add_focus(parser)


def pricing_of(arguments: argparse.Namespace) -> Pricing:
    if arguments.plan is None:
        if arguments.scenario or arguments.workload:
            raise InputError("--scenario and --workload need --plan")
        return Pricing()
    plan = open_plan(arguments.plan)
    focus = focus_named(plan, arguments.scenario, arguments.workload)
    return Pricing.of(plan, Evaluation.of(plan, focus).resolved.contract)


def watched_by(plan: Plan, arguments: argparse.Namespace) -> Watched:
    focus = focus_named(plan, arguments.scenario, arguments.workload)
    return Watched(plan, focus, only_the_focus=arguments.workload is not None)


def choices_of(names: Sequence[str], arguments: argparse.Namespace) -> LogChoices:
    source = Source(tuple(map(Path, names)), arguments.route, _mapping(arguments))
    return LogChoices(source, selection_of(arguments), arguments.by)


def typed_number(flag: str, text: str | None, unit: Unit, formats: Formats) -> float | None:
    try:
        number = None if text is None else read_typed(text, unit, formats)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
    if number is not None and number < 0:
        raise InputError(f"{flag} cannot be below 0")
    return number


def _mapping(arguments: argparse.Namespace) -> ColumnMapping:
    if any("=" not in pair for pair in arguments.column):
        raise InputError("--column takes FIELD=HEADER, such as input_tokens=prompt")
    said = {"yes": True, "no": False, None: None}
    return ColumnMapping(
        dict(pair.split("=", 1) for pair in arguments.column),
        said[arguments.input_includes_cache],
        said[arguments.day_first],
        arguments.decimal_mark,
    )


def open_log(names: Sequence[str], arguments: argparse.Namespace) -> LoadedLog:
    from cacheworth.logs.ledger.loaded import LoadedLog
    from cacheworth.logs.read.reading import read_logs

    paths = [Path(name) for name in names]
    # List prices are loaded between tasks. Afterwards, the other processors would stand idle.
    unloaded: list[Callable[[], object]] = [] if arguments.plan else [rate_files, providers]

    def load_prices(done_bytes: int, total_bytes: int) -> None:
        if unloaded and done_bytes < total_bytes:
            unloaded.pop()()

    try:
        log = read_logs(paths, arguments.route, _mapping(arguments), load_prices)
        return LoadedLog(log, name_of(paths))
    except NeedsMapping as question:
        answer = _ANSWERS[question.question]
        if question.question == "columns":
            answer += f"\nIt has: {printable(', '.join(question.headers[:40]))}"
        raise InputError(f"{printable(str(question))}\nAnswer with {answer}") from None
    except InputError as error:
        raise InputError(printable(str(error))) from None
