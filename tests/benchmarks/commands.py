"""Whole commands, and the time to the first window, from source and from a bundle."""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from cacheworth.storage.plans import save_plan
from tests.benchmarks import timing
from tests.proposal_plans import large_plan

RUNS = 5
SOURCE = [sys.executable, "-m", "cacheworth"]


def command_seconds(words):
    start = time.perf_counter()
    subprocess.run(words, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def first_window(program):
    """Seconds until the window is on screen and the program has gone idle, and its megabytes."""
    start, process = time.perf_counter(), psutil.Popen(program)
    find = ["xdotool", "search", "--onlyvisible", "--name", "Cacheworth"]
    while subprocess.run(find, capture_output=True).returncode:
        assert process.poll() is None, "the window did not open"
        time.sleep(0.02)
    while process.status() == psutil.STATUS_RUNNING:
        time.sleep(0.002)
    seconds = time.perf_counter() - start
    time.sleep(0.3)
    megabytes = process.memory_info().rss / 2**20
    process.kill()
    process.wait()
    time.sleep(0.1)
    return seconds, megabytes


def run(bundle=None):
    programs = {"From source": SOURCE} | ({"From the bundle": [bundle]} if bundle else {})
    rows = []
    if shutil.which("xdotool"):
        runs = ([first_window(one) for _ in range(RUNS)] for one in programs.values())
        medians = (map(statistics.median, zip(*each, strict=True)) for each in runs)
        rows.append(
            ["The first window", *(f"{took:.2f} s, {size:.0f} MB" for took, size in medians)]
        )
    with tempfile.TemporaryDirectory() as folder:
        many, grid = Path(folder, "many.toml"), Path(folder, "grid.toml")
        save_plan(timing.with_scenarios(timing.example("document-qa"), 100), many)
        save_plan(large_plan(10, 3, 5), grid)
        commands = {
            "`calc`": ["calc"],
            "`calc`, 100 scenarios": ["calc", many],
            "`calc --model`": ["calc", "--model", "claude-sonnet-5-5"],
            "`rates`": ["rates", "sonnet"],
            "`propose`": ["propose", "five-features"],
            "`rank`": ["rank", "support-chat"],
        }
        for suffix in (".md", ".xlsx", ".pdf", ".png"):
            commands[f"`export` {suffix}, 10 workloads"] = [
                "export",
                grid,
                Path(folder, f"a{suffix}"),
            ]
        for name, words in commands.items():
            runs = (
                [command_seconds(one + words) for _ in range(RUNS)] for one in programs.values()
            )
            rows.append([name, *(f"{statistics.median(each):.2f} s" for each in runs)])
    timing.print_table("Start-up and commands", ["", *programs], rows)


if __name__ == "__main__":
    run(*sys.argv[1:])
