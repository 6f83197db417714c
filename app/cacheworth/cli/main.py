"""Chooses the command. Exit 0 is a result, 1 an alert that fired, 2 unusable input."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence

from cacheworth import __version__
from cacheworth.errors import InputError

# Each is a module here with `add_arguments(parser)` and `run(arguments) -> int`. Only the one
# that is asked for is imported, so no command pays for another's libraries.
COMMANDS = {
    "calc": "break-even, ceiling and bills of a plan's scenarios",
    "rates": "list prices and caching terms of matching models",
    "usage": "what usage logs cost, with and without the cache",
    "compare": "two logs by cost per accepted task",
    "alerts": "a plan's alert thresholds, back-tested over logs",
    "export": "a plan as a memo, a workbook or a chart",
}


def _parser_for(command: str | None) -> argparse.ArgumentParser:
    if command:
        return argparse.ArgumentParser(f"cacheworth {command}", description=COMMANDS[command])
    listing = "\n".join(f"  {name:<9}{purpose}" for name, purpose in COMMANDS.items())
    parser = argparse.ArgumentParser(
        "cacheworth",
        usage="cacheworth [PLAN]\n       cacheworth COMMAND [--help]",
        description="What an LLM prompt cache is really worth. With no command, opens the window.",
        epilog=f"commands:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"Cacheworth {__version__}")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    command = words.pop(0) if words and words[0] in COMMANDS else None
    module = importlib.import_module(f"cacheworth.cli.{command or 'window'}")
    parser = _parser_for(command)
    module.add_arguments(parser)
    try:
        return int(module.run(parser.parse_args(words)))
    except InputError as error:
        print(f"cacheworth: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        # The reader, such as `head`, has what it wanted.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
