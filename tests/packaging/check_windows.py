"""Starts a clone with run.cmd under Wine, builds the Windows bundle there, and uses it.

It runs only by name: `./run test tests/packaging/check_windows.py`. docs/installing.md lists what
it needs. The Wine machine and the clone's .venv are kept, so a second run only builds and checks.
"""

import json
import shutil

import pytest

from cacheworth.storage.plans import EXAMPLES, example_path
from tests.packaging import wine
from tests.packaging.main_job import MAIN, MODEL, MainJob
from tests.packaging.programs import ROOT, Program, copy_sources, finish, size_bytes, wait_for

pytestmark = pytest.mark.timeout(1800)

BUILD_SECONDS = 1200
CLONE = wine.DRIVE / "my clone"
# This holds a file as Excel can, sharing it with nobody, until its input closes.
HOLD_FILE = (
    "import _winapi, sys; "
    "_winapi.CreateFile(sys.argv[1], _winapi.GENERIC_READ, 0, 0, _winapi.OPEN_EXISTING, 0, 0); "
    "print('held', flush=True); sys.stdin.read()"
)


@pytest.fixture(scope="module")
def machine(display):
    absent = [tool for tool in wine.TOOLS if not shutil.which(tool)]
    assert not absent, "docs/installing.md names the packages that hold these"
    wine.prepare()
    wine.download_wheels(ROOT / "pyproject.toml")
    with wine.running(display):
        yield


@pytest.fixture(scope="module")
def starter(machine, display):
    """Makes a program of the run.cmd in one folder, called from another with Python on PATH."""

    def make(home=CLONE, caller=CLONE):
        words = ["wine", wine.windows_path(home / "run.cmd")]
        return Program(words, words, caller, None, wine.with_python(display))

    return make


@pytest.fixture(scope="module")
def clone(starter):
    """The copy differs from the sources only in the Python version that it asks for."""
    for entry in CLONE.glob("[!.]*"):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    copy_sources(CLONE)
    for name, required, available in (
        ("pyproject.toml", '">=3.15"', f'">={wine.PYTHON}"'),
        ("run.cmd", "(3, 15)", f"({wine.PYTHON.replace('.', ', ')})"),
    ):
        content = (CLONE / name).read_bytes()
        (CLONE / name).write_bytes(content.replace(required.encode(), available.encode()))
    finish(starter().start("--version"), seconds=BUILD_SECONDS)
    return starter()


@pytest.fixture(scope="module")
def bundle(clone):
    python = r".venv\Scripts\python.exe"
    for words in (["pip", "install", "--upgrade", "pyinstaller"], ["PyInstaller", "build.spec"]):
        finish(clone.launch(["wine", python, "-m", *words]), seconds=BUILD_SECONDS)
    moved = wine.DRIVE / "Büro 7"
    shutil.rmtree(moved, ignore_errors=True)
    return (CLONE / "dist/cacheworth").rename(moved)


@pytest.fixture
def program(bundle, display, tmp_path):
    """It has no Python on its PATH, and starts with an empty user folder."""
    home = wine.DRIVE / "users"
    for user_folder in home.glob("*/AppData/Local/cacheworth"):
        shutil.rmtree(user_folder)
    console, windowed = (
        ["wine", bundle / f"{name}.exe"] for name in ("cacheworth", "Cacheworth Planner")
    )
    program = Program(console, windowed, tmp_path, home, wine.environment(DISPLAY=display))
    yield program
    program.stop()


class TestStarter:
    """run.cmd sets up once, and passes on arguments, output and the exit status."""

    def test_a_command_runs_in_the_callers_folder(self, clone, starter, tmp_path):
        shutil.copy(example_path(EXAMPLES[0]), tmp_path / "my plan.toml")
        program = starter(caller=tmp_path)
        process = program.start("calc", "my plan.toml", "--hit-rate", "0.6", "--json")
        output, said = process.communicate()
        assert (json.loads(output)["scenarios"][0]["hit_rate"], said) == (0.6, "")
        assert "absent.toml" in program.run("calc", "absent.toml", status=2)

    def test_it_opens_the_window(self, clone, display):
        screen = clone.open_window(display)
        screen.press(MAIN, "ctrl+q")
        finish(screen.process)

    def test_it_runs_the_tests(self, clone):
        process = clone.start("test", "-q", "tests/storage", "tests/cli/test_main.py")
        assert " passed" in finish(process, seconds=BUILD_SECONDS)

    def test_an_old_python_is_refused(self, starter, tmp_path):
        (tmp_path / "run.cmd").write_bytes((ROOT / "run.cmd").read_bytes().replace(b"15", b"99"))
        assert "needs Python 3.99 or newer" in starter(tmp_path).run("calc", status=2)


class TestWindows(MainJob):
    """The bundle does the main job, and copes with what only Windows does."""

    @pytest.fixture
    def double_clicked(self, program):
        """Like a double click, `start` hands the program no streams."""
        program.windowed = ["wine", "start", "/wait", wine.windows_path(program.windowed[1])]
        return program

    def test_workers_need_no_console(self, double_clicked, display, logs):
        self.test_the_window_reads_a_folder_of_logs(double_clicked, display, logs)

    def test_the_windowed_program_names_a_bad_plan(self, double_clicked, display):
        (double_clicked.folder / "bad.toml").write_text("format = [")
        screen = double_clicked.open_window(display, "bad.toml")
        screen.press("Cacheworth could not start", "ctrl+c")
        wait_for(lambda: "bad.toml cannot be opened" in screen.clipboard(), screen.process)
        screen.keep_picture("TestWindows-refusal")
        screen.press("Cacheworth could not start", "Return")
        finish(screen.process, status=2)

    def test_a_closed_pipe_ends_quietly(self, program):
        code = (
            "import subprocess, sys; "
            "writer = subprocess.Popen([sys.argv[1], 'calc'], stdout=subprocess.PIPE); "
            "writer.stdout.close(); sys.exit(writer.wait())"
        )
        words = ["wine", r"C:\python\python.exe", "-c", code, wine.windows_path(program.console[1])]
        process = program.launch(words)
        assert (*process.communicate(), process.returncode) == ("", "", 0)

    def test_wildcards_are_expanded(self, program, write_log):
        for name, requests in {"may-1": 3, "may-2": 4, "june-1": 5}.items():
            write_log(program.folder / f"logs/{name}.jsonl", requests, MODEL)
        assert program.run("usage", r"logs\may-*.jsonl", "--json")["requests"] == 7

    @pytest.mark.parametrize(
        "words",
        [("export", EXAMPLES[0], "held.xlsx"), ("usage", "held.xlsx"), ("calc", "held.toml")],
    )
    def test_a_file_that_another_program_holds_is_explained(self, program, words):
        held = program.folder / words[-1]
        held.write_bytes(b"earlier work")
        holder = program.launch(["wine", r"C:\python\python.exe", "-c", HOLD_FILE, held.name])
        assert holder.stdout.readline() == "held\n"
        complaint = program.run(*words, status=2)
        finish(holder)
        assert held.name in complaint
        assert "open in another program, such as Excel" in complaint
        assert held.read_bytes() == b"earlier work"
        assert not list(program.folder.glob(".cacheworth*"))


def test_the_bundle_is_small_and_has_its_notices(bundle):
    print(f"The bundle holds {size_bytes(bundle) / 1e6:.1f} MB.")
    assert size_bytes(bundle) < 170_000_000
    assert "no notice" not in (bundle / "licences/README.txt").read_text(encoding="utf-8")
    assert not [path for path in bundle.rglob("*.dll") if path.stem.lower() in wine.STAND_INS]
