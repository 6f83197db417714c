"""Times every feature, and prints the tables of docs/performance.md. It needs a display."""

import argparse
import compileall
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmarks import logs


def main():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--bundle", help="a built bundle's program, to time beside the source")
    parser.add_argument("--ccusage", help="the ccusage program, if it is not on PATH")
    parser.add_argument("--largest", type=int, default=1_000_000, help="the most records in a log")
    asked = parser.parse_args()
    compileall.compile_dir(Path(__file__).parents[2] / "app", quiet=1)
    with tempfile.TemporaryDirectory() as home:
        scratch = dict.fromkeys(("HOME", "USERPROFILE", "XDG_DATA_HOME"), home)
        log, _ = logs.claude_code(Path(home, "log"), min(asked.largest, 1_000_000))
        # Each part has a process of its own, so that a first visit is really the first.
        for part, *options in (
            ["frames"],
            ["lesson"],
            ["set_ups"],
            ["clicks"],
            ["proposals"],
            ["commands", *filter(None, [asked.bundle])],
            ["measure", log],
            ["diagnosis", f"--largest={asked.largest}"],
            [
                "reading",
                f"--largest={asked.largest}",
                *([f"--ccusage={asked.ccusage}"] * bool(asked.ccusage)),
            ],
        ):
            command = [sys.executable, "-m", f"tests.benchmarks.{part}", *options]
            subprocess.run(command, check=True, env=os.environ | scratch)


if __name__ == "__main__":
    main()
