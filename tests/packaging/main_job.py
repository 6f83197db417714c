"""What every way of installing Cacheworth must do away from the sources.

Figures are compared with those of the sources, which the other tests hold to the worked examples.
"""

import gzip
import json
import re
import shutil
import subprocess
from compression import zstd

import openpyxl
import pytest
from PySide6.QtGui import QImage

from cacheworth import __version__
from cacheworth.cli.main import COMMANDS
from cacheworth.storage.plans import EXAMPLES, example_path
from tests.packaging.programs import finish, wait_for

MODEL = "claude-sonnet-4-6"
COST_PER_REQUEST = (10 * 3 + 200 * 3.75 + 3000 * 0.3 + 40 * 15) / 1e6
# These are the titles of the main window, of the same with unsaved work, and of any dialog.
MAIN, UNSAVED, DIALOG = ".* – Cacheworth", ".* • – Cacheworth", "Cacheworth"


def rounded(figures):
    """Two systems' libraries may differ in a figure's last bits."""
    return json.loads(json.dumps(figures), parse_float=lambda text: float(f"{float(text):.9g}"))


def percentages(text):
    return set(re.findall(r"[\d.]+%", text))


def pdf_text(path):
    return subprocess.check_output(["pdftotext", path, "-"], encoding="utf-8")


def cells(path):
    sheets = openpyxl.load_workbook(path)
    return rounded(json.loads(json.dumps([list(sheet.values) for sheet in sheets], default=str)))


class MainJob:
    """A subclass is given a `program` fixture."""

    def test_version(self, program):
        assert program.run("--version") == f"Cacheworth {__version__}\n"

    @pytest.mark.parametrize("name", COMMANDS)
    def test_each_command_loads(self, program, name):
        assert f"usage: cacheworth {name}" in program.run(name, "--help")

    @pytest.mark.parametrize("example", EXAMPLES)
    def test_calc_agrees_with_the_sources(self, program, command, example):
        expected = command("calc", example, "--json")[1]
        assert rounded(program.run("calc", example, "--json")) == rounded(expected)

    def test_piped_text_keeps_its_symbols(self, program, command):
        assert program.run("calc") == command("calc")[1]

    def test_rates_and_models_are_listed(self, program):
        assert MODEL in program.run("rates", MODEL)
        priced = program.run("calc", "--model", MODEL, "--lifetime", "1h", "--json")
        assert priced["scenarios"][0]["write_multiplier"] == pytest.approx(2)

    @pytest.fixture
    def logs(self, program, write_log):
        """A folder of 731 requests, in three files."""
        folder = program.folder / "März logs"
        write_log(folder / "plain.jsonl", 700, MODEL)
        write_log(folder / "old/rotated.jsonl.gz", 30, MODEL, gzip.open)
        write_log(folder / "old/rotated.jsonl.zst", 1, MODEL, zstd.open)
        return folder.name

    def test_a_folder_of_logs_is_read(self, program, logs):
        found = program.run("usage", logs, "--json")
        assert (found["requests"], found["cost"]) == (731, pytest.approx(731 * COST_PER_REQUEST))

    def test_a_large_log_is_read_in_workers(self, program, write_log):
        requests = 100_000
        write_log(program.folder / "usage.jsonl", requests, MODEL)
        process = program.start("usage", "usage.jsonl", "--json")
        wait_for(program.workers, process)
        found = json.loads(finish(process))
        (program.folder / "usage.jsonl").unlink()
        assert (found["requests"], found["tokens"]["read"]) == (requests, requests * 3000)
        assert found["cost"] == pytest.approx(requests * COST_PER_REQUEST)

    @pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
    def test_tables_are_read(self, program, suffix):
        rows = [
            ["timestamp", "model", "ordinary_tokens", "cache_read_tokens", "output_tokens"],
            ["5 March 2026 10:00", MODEL, 10, 3000, 40],
        ]
        path = program.folder / f"usage{suffix}"
        if suffix == ".csv":
            path.write_text("\n".join(";".join(map(str, row)) for row in rows), encoding="utf-16")
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        assert program.run("usage", path.name, "--json")["tokens"]["read"] == 3000

    @pytest.mark.parametrize(
        ("suffix", "read"),
        [
            ("md", lambda path: path.read_text(encoding="utf-8")),
            ("pdf", lambda path: percentages(pdf_text(path))),
            ("xlsx", cells),
            ("png", lambda path: QImage(str(path)).width()),
        ],
        ids=["md", "pdf", "xlsx", "png"],
    )
    def test_each_export_agrees_with_the_sources(self, program, command, qapp, suffix, read):
        expected, made = (program.folder / f"{name}.{suffix}" for name in ("expected", "made"))
        assert command("export", EXAMPLES[0], expected)[0] == 0
        program.run("export", EXAMPLES[0], made.name)
        assert read(expected)
        assert read(made) == read(expected)

    @pytest.mark.parametrize("example", EXAMPLES)
    def test_the_window_opens_each_page_and_the_manual(self, program, display, example):
        screen = program.open_window(display, example)
        screen.press(MAIN, "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+1", "F1")
        screen.dismiss(DIALOG, "Escape")
        screen.keep_picture(f"{type(self).__name__}-{example}")
        screen.press(MAIN, "ctrl+q")
        finish(screen.process)

    def test_the_window_reads_a_folder_of_logs(self, program, display, logs):
        screen = program.open_window(display, "--logs", logs)

        def summary_has_their_bill():
            screen.press(MAIN, "ctrl+shift+c")
            return f"${731 * COST_PER_REQUEST:.2f}" in screen.clipboard()

        wait_for(summary_has_their_bill, screen.process)
        screen.keep_picture(f"{type(self).__name__}-logs")
        screen.press(MAIN, "ctrl+q")
        finish(screen.process)
        assert not program.workers()

    def test_work_is_recovered_after_a_crash_and_saved(self, program, display):
        plan = program.folder / "Büro plan.toml"
        shutil.copy(example_path(EXAMPLES[0]), plan)
        rows_before = program.run("calc", plan.name, "--json")["scenarios"]
        original = plan.read_bytes()

        screen = program.open_window(display, plan.name)
        screen.press(MAIN, "ctrl+d")
        screen.wait_for(UNSAVED)
        wait_for(lambda: list(program.home.rglob("unsaved/[!.]*.toml")), screen.process)
        screen.process.kill()
        screen.process.wait()
        assert plan.read_bytes() == original

        screen = program.open_window(display)
        screen.dismiss(DIALOG, "Return")
        screen.press(UNSAVED, "ctrl+s")
        screen.press(f"{plan.name} – Cacheworth", "ctrl+q")
        finish(screen.process)
        assert len(program.run("calc", plan.name, "--json")["scenarios"]) > len(rows_before)
        assert not list(program.home.rglob("unsaved/*.toml"))
