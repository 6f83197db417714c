"""The wheel, the git URL and the bundle, each built and then used away from the sources.

This takes minutes, downloads packages and needs Xvfb and xdotool, so it runs only by name:
`./run test tests/packaging/check_installs.py`. The git URL installs the last commit.
"""

import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import psutil
import pytest
from PySide6.QtGui import QImage

from cacheworth import __version__
from cacheworth.cli.main import COMMANDS
from cacheworth.logs.read.reading import WORKERS_FROM_BYTES
from cacheworth.storage.plans import EXAMPLES, example_path, load_plan

ROOT = Path(__file__).parents[2]
MODEL = "claude-sonnet-4-6"
PATIENCE_SECONDS = 120


def python(*words, cwd):
    subprocess.run([sys.executable, "-m", *words], cwd=cwd, check=True)


def install(source, folder):
    python("venv", "venv", cwd=folder)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", source], check=True)
    return folder / "venv/bin/cacheworth"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    python("pip", "wheel", "--quiet", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """Built from a copy that is then deleted, and moved to an awkward path."""
    folder = tmp_path_factory.mktemp("bundle")
    sources = folder / "sources"
    shutil.copytree(ROOT, sources, ignore=shutil.ignore_patterns(".*", "build", "dist"))
    python("PyInstaller", "--log-level=WARN", "build.spec", cwd=sources)
    moved = (sources / "dist/cacheworth").rename(folder / "Büro 7")
    shutil.rmtree(sources)
    return moved


@pytest.fixture(scope="module", params=["wheel", "git", "bundle"])
def program(request, tmp_path_factory):
    if request.param == "bundle":
        return request.getfixturevalue("bundle") / "cacheworth"
    source = request.getfixturevalue("wheel") if request.param == "wheel" else None
    return install(source or f"git+{ROOT.as_uri()}", tmp_path_factory.mktemp("installed"))


@pytest.fixture
def start(program, tmp_path):
    """Starts it in an empty folder, with nothing on PATH and no display but one that is given."""
    started = []

    def launch(*words, **environment):
        environment |= {"HOME": str(tmp_path), "PATH": str(tmp_path), "LANG": "C.UTF-8"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(
            psutil.Popen([program, *words], cwd=tmp_path, env=environment, text=True, **pipes)
        )
        return started[-1]

    yield launch
    for process in started:
        if process.poll() is None:
            process.kill()


def finish(process, status=0):
    output, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == status, errors
    assert "Traceback" not in errors, errors
    return output if status == 0 else errors


@pytest.fixture(scope="module")
def display():
    words = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp"]
    with subprocess.Popen([*words, "-screen", "0", "1600x900x24"], stdout=subprocess.PIPE) as xvfb:
        yield f":{int(xvfb.stdout.readline())}"
        xvfb.terminate()


@pytest.fixture(scope="module")
def large_log(tmp_path_factory):
    """(file, requests), each of 10 ordinary, 200 written, 3,000 read and 40 output tokens."""
    usage = {
        "input_tokens": 10,
        "cache_creation_input_tokens": 200,
        "cache_read_input_tokens": 3000,
        "output_tokens": 40,
    }
    content = [{"type": "text", "text": "word " * 200}]
    record = {"type": "message", "role": "assistant", "model": MODEL, "content": content}
    requests = 2 * WORKERS_FROM_BYTES // 1000
    path = tmp_path_factory.mktemp("log") / "usage.jsonl"
    with path.open("w") as file:
        for number in range(requests):
            print(json.dumps({"id": f"msg_{number}", **record, "usage": usage}), file=file)
    return path, requests


def test_version(start):
    assert finish(start("--version")) == f"Cacheworth {__version__}\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_loads(start, name):
    assert f"usage: cacheworth {name}" in finish(start(name, "--help"))


def test_calc_gives_the_worked_example(start):
    scenarios = json.loads(finish(start("calc", "--json")))["scenarios"]
    assert [round(one["bill_per_day"]) for one in scenarios[:3]] == [1059, 875, 795]


def test_rates_and_models_are_listed(start):
    assert MODEL in finish(start("rates", MODEL))
    priced = json.loads(finish(start("calc", "--model", MODEL, "--lifetime", "1h", "--json")))
    assert priced["scenarios"][0]["write_multiplier"] == pytest.approx(2)


def test_a_large_log_is_read_in_workers(start, large_log):
    path, requests = large_log
    process, workers = start("usage", path, "--json"), set()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not workers and process.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):
            workers = {
                one for one in process.children() if "--multiprocessing-fork" in one.cmdline()
            }
        time.sleep(0.01)
    found = json.loads(finish(process))
    assert workers
    assert (found["requests"], found["tokens"]["read"]) == (requests, requests * 3000)
    assert found["cost"] == pytest.approx(
        requests * (10 * 3 + 200 * 3.75 + 3000 * 0.3 + 40 * 15) / 1e6
    )


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_tables_are_read(start, tmp_path, suffix):
    rows = [
        ["timestamp", "model", "ordinary_tokens", "cache_read_tokens", "output_tokens"],
        ["5 March 2026 10:00", MODEL, 10, 3000, 40],
    ]
    path = tmp_path / f"usage{suffix}"
    if suffix == ".csv":
        path.write_text("\n".join(";".join(map(str, row)) for row in rows), encoding="utf-16")
    else:
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(path)
    assert json.loads(finish(start("usage", path, "--json")))["tokens"]["read"] == 3000


def test_every_export(start, tmp_path):
    for suffix in ("md", "pdf", "png", "xlsx"):
        finish(start("export", "document-qa", f"out.{suffix}"))
    assert "21.7%" in (tmp_path / "out.md").read_text(encoding="utf-8")
    assert "21.7%" in subprocess.check_output(["pdftotext", tmp_path / "out.pdf", "-"], text=True)
    assert QImage(str(tmp_path / "out.png")).width() > 500
    sheets = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert any("Document QA" in str(row) for sheet in sheets for row in sheet.values)


def test_no_display_is_named(start):
    assert "no display" in finish(start(), status=2)


@pytest.mark.parametrize("example", EXAMPLES)
def test_the_window_opens_each_page_and_the_manual(start, display, example):
    def xdotool(*words):
        environment = os.environ | {"DISPLAY": display, "LC_ALL": "C.UTF-8"}
        return subprocess.run(
            ["xdotool", *words], env=environment, capture_output=True, text=True, timeout=60
        ).stdout.split()

    def wait_for(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            assert process.poll() is None, process.stderr.read()
            assert time.monotonic() < deadline
            time.sleep(0.1)
        return result

    def windows(title):
        return xdotool(
            "search", "--all", "--onlyvisible", "--pid", f"{process.pid}", "--name", title
        )

    def press(window, *keys):
        xdotool("windowfocus", "--sync", window, "sleep", "0.3", "key", *keys)

    process = start(example, DISPLAY=display)
    window = wait_for(lambda: windows(f"^{load_plan(example_path(example)).name} "))[0]
    press(window, "ctrl+2", "ctrl+3", "ctrl+4", "ctrl+1", "F1")
    press(wait_for(lambda: windows("^Cacheworth$"))[0], "Escape")
    wait_for(lambda: not windows("^Cacheworth$"))
    press(window, "ctrl+q")
    finish(process)


def test_the_wheel_has_the_manual_without_screenshots(wheel):
    with zipfile.ZipFile(wheel) as archive:
        docs = [name for name in archive.namelist() if name.startswith("cacheworth/docs/")]
    assert "cacheworth/docs/rates.md" in docs
    assert not [name for name in docs if name.endswith(".png")]


def test_the_bundle_is_small(bundle):
    assert sum(path.lstat().st_size for path in bundle.rglob("*")) < 200_000_000
    assert not list(bundle.glob("_internal/cacheworth/docs/**/*.png"))


def test_the_bundle_has_its_notices(bundle):
    licences = bundle / "licences"
    index = (licences / "README.txt").read_text(encoding="utf-8").splitlines()
    assert __version__ in index[0]
    assert not [line for line in index if "no notice" in line]
    for component, phrase in {
        "Python": "PYTHON SOFTWARE FOUNDATION LICENSE",
        "Qt": "GNU LESSER GENERAL PUBLIC LICENSE",
        "Inter": "SIL Open Font License",
        "numpy": "OpenBLAS",
        "genai-prices": "MIT License",
        "libfreetype6": "FreeType",
    }.items():
        files = [path for path in (licences / component).rglob("*") if path.is_file()]
        assert any(phrase in path.read_text(encoding="utf-8") for path in files), component
