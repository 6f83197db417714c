"""Times `cacheworth usage --json`: beside ccusage, and on every kind and size of file.

    python -m tests.benchmarks.reading [--ccusage PATH] [--largest 1000000]

Both programs see only generated files and a scratch home folder. Memory is the peak of the whole
process tree. Each figure is from the fastest of a few runs.
"""

import argparse
import json
import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from tests.benchmarks import logs

MILLION = 1_000_000
SIZES = (1_000, 10_000, 100_000, MILLION, 10 * MILLION)
# The most requests of each kind, where that is not a million: the bulky ones fill gigabytes.
MOST = {
    "Claude Code folder": 10 * MILLION,
    "Claude Code sessions": 100_000,
    "Long message text": 100_000,
}


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: dict


def measure(command, home, claude_folder=""):
    scratch = {"HOME": home, "USERPROFILE": home, "CLAUDE_CONFIG_DIR": claude_folder or home}
    environment = os.environ | {name: str(path) for name, path in scratch.items()}
    peak_bytes = 0
    with tempfile.TemporaryFile() as output:
        before, started = os.times(), time.perf_counter()
        process = psutil.Popen(command, stdout=output, env=environment)
        while process.poll() is None:
            with suppress(psutil.Error):
                tree = [process, *process.children(recursive=True)]
                peak_bytes = max(peak_bytes, sum(each.memory_info().rss for each in tree))
                process.wait(0.04)
        seconds, after = time.perf_counter() - started, os.times()
        if process.returncode:
            raise SystemExit(f"{command[0]} exited with {process.returncode}")
        output.seek(0)
        cpu_seconds = sum(after[2:4]) - sum(before[2:4])  # Children's; Windows does not say.
        return Run(seconds, cpu_seconds, peak_bytes / 2**20, json.load(output))


def cacheworth(path, totals, home):
    run = measure([sys.executable, "-m", "cacheworth", "usage", str(path), "--json"], home)
    found = {bucket: run.output["tokens"][bucket] for bucket in totals}
    assert found == totals, f"{path.name}: read {found}, but wrote {totals}"
    return run


def fastest(runs):
    return min(runs, key=lambda run: run.seconds)


def beside_ccusage(ccusage, kind, count, folder):
    path, totals = logs.KINDS[kind][1](folder / "claude", count)
    command = [ccusage, "claude", "monthly", "--offline", "--mode", "calculate", "--json"]
    # In turns, so that other load on the machine falls on both alike.
    pairs = [(cacheworth(path, totals, folder), measure(command, folder, path)) for _ in range(3)]
    ours, theirs = map(fastest, zip(*pairs, strict=True))
    assert theirs.output["totals"]["cacheReadTokens"] == totals["read"]
    shutil.rmtree(path)
    print(f"| {kind}, {count:,} requests | Time | CPU time | Peak memory |\n|---|--:|--:|--:|")
    for name, run in ("cacheworth", ours), ("ccusage", theirs):
        print(
            f"| {name} | {run.seconds:.2f} s | {run.cpu_seconds:.2f} s | {run.megabytes:,.0f} MB |"
        )
    ratios = (f"{b / a:.2f}×" if a else "" for a, b in zip(ours[:3], theirs[:3], strict=True))
    print(f"| ccusage ÷ cacheworth | {' | '.join(ratios)} |\n")


def every_kind(sizes, folder):
    print(f"| Requests | {' | '.join(f'{size:,}' for size in sizes)} |\n|---|{'--:|' * len(sizes)}")
    for kind, (name, write) in logs.KINDS.items():
        cells = []
        for size in sizes:
            if size > MOST.get(kind, MILLION):
                cells.append("")
                continue
            with tempfile.TemporaryDirectory(dir=folder) as own:
                path, totals = write(Path(own, name), size)
                run = fastest(cacheworth(path, totals, folder) for _ in range(1 + (size < 10**6)))
            cells.append(f"{run.seconds:.2f} s, {run.megabytes:,.0f} MB")
        print(f"| {kind} | {' | '.join(cells)} |", flush=True)


def run(ccusage=None, largest=MILLION, kinds=True):
    ccusage = ccusage or shutil.which("ccusage")
    with tempfile.TemporaryDirectory() as folder:
        if ccusage:
            for kind in ("Claude Code folder", "Claude Code sessions"):
                count = min(largest, MOST[kind], MILLION)
                beside_ccusage(str(ccusage), kind, count, Path(folder))
        else:
            print("ccusage is not on PATH, so it is left out. Use --ccusage.\n")
        if kinds:
            every_kind([size for size in SIZES if size <= largest], Path(folder))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--ccusage", help="the ccusage program, if it is not on PATH")
    parser.add_argument("--largest", type=int, default=MILLION, help="the most requests in a log")
    parser.add_argument(
        "--no-kinds", dest="kinds", action="store_false", help="only the comparison"
    )
    run(**vars(parser.parse_args()))
