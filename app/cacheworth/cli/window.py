"""`cacheworth [PLAN] [--logs PATH...]` opens the window."""

import argparse
from pathlib import Path

from cacheworth.cli.shared import add_optional_plan
from cacheworth.cli.system_libraries import require_qt
from cacheworth.storage import toml_file
from cacheworth.storage.plans import locate, parse_plan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_optional_plan(parser)
    parser.add_argument(
        "--logs",
        nargs="+",
        type=Path,
        default=[],
        metavar="PATH",
        help="log files or folders to open on the Measure page",
    )


def run(arguments: argparse.Namespace) -> int:
    path = locate(arguments.plan)
    content = toml_file.read_bytes(path)
    opened = parse_plan(content, path.name)
    require_qt(window=True)
    # Qt must load after that check. A bundle frozen with Python 3.14 ignores `__lazy_modules__`.
    from cacheworth.ui.start import run_window

    return run_window(opened, path, content, arguments.logs)
