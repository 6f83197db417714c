"""The `run` script, with stand-ins for Python, apt and sudo that write down their calls."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it is a POSIX script")

ROOT = Path(__file__).parents[2]
TOOLS = ("cat", "cp", "dirname", "env", "mkdir", "readlink", "rm", "tee")
PYTHON = """
case $* in
    *ensurepip*) [ -z "$NO_VENV" ] || [ -e "$CALLS.installed" ] && echo "$0" ;;
    *realpath*) echo "$0" ;;
    *-venv*) echo python3.15-venv ;;
    *system_libraries) echo "$MISSING" ;;
    *"-m venv"*) echo "venv by ${0##*/}" >>"$CALLS"; mkdir "$4/bin"; cp "$0" "$4/bin/python" ;;
    *"pip install"*) shift 7; echo "pip $*" >>"$CALLS"; eval "$DURING_PIP" ;;
    *compileall*) echo compile >>"$CALLS" ;;
    *"-m cacheworth"*) shift 3; printf '%s\\n' "$PWD" "$@"; exit 7 ;;
    *"-m pytest"*) shift 2; printf '%s\\n' "$PWD" pytest "$@" ;;
esac
"""
APT_GET = """
[ "$1" = update ] && exit
shift 5; echo "apt $*" >>"$CALLS"; : >"$CALLS.installed"
"""
FIRST_SET_UP = ["venv by python3.15", "pip .", "compile"]


class Machine:
    """Its `python3` is too old, and `python3.15` is not."""

    def __init__(self, folder):
        self.folder, self.checkout, self.bin = folder, folder / "my clone", folder / "bin"
        shutil.copytree(ROOT / "app/cacheworth/cli", self.checkout / "app/cacheworth/cli")
        shutil.copy(ROOT / "run", self.checkout)
        shutil.copy(ROOT / "pyproject.toml", self.checkout)
        self.bin.mkdir()
        for tool in TOOLS:
            (self.bin / tool).symlink_to(shutil.which(tool))
        for name, script in {
            "python3": "exit 1",
            "python3.15": PYTHON,
            "apt-get": APT_GET,
            "id": 'echo "${USER_ID:-0}"',
            "sudo": 'echo sudo >>"$CALLS"; "$@"',
        }.items():
            (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
            (self.bin / name).chmod(0o755)

    def run(self, *words, terminal=None, **environment):
        calls = self.folder / "calls"
        calls.write_text("")
        done = subprocess.run(
            [self.checkout / "run", *words],
            cwd=self.folder,
            env={"PATH": str(self.bin), "CALLS": str(calls), **environment},
            stdin=terminal or subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=terminal or subprocess.PIPE,
            text=True,
            timeout=30,
        )
        self.status, self.said, self.output = done.returncode, done.stderr, done.stdout.splitlines()
        return calls.read_text().splitlines()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path.resolve())


def test_it_sets_up_once_and_passes_everything_on(machine):
    assert machine.run("calc", "my plan.toml") == FIRST_SET_UP
    assert (machine.status, machine.output) == (7, [str(machine.folder), "calc", "my plan.toml"])
    assert machine.run() == []
    assert (machine.output, machine.said) == ([str(machine.folder)], "")


def test_tests_add_their_tools_and_run_at_the_root(machine):
    machine.run()
    assert machine.run("test", "-k", "a or b") == ["pip .[test]", "compile"]
    assert machine.output == [str(machine.checkout), "pytest", "-k", "a or b"]
    assert machine.run("test") == machine.run() == []


def test_new_dependencies_are_installed(machine):
    machine.run("test")
    with (machine.checkout / "pyproject.toml").open("a") as file:
        file.write("# changed\n")
    assert machine.run() == ["pip .", "compile"]
    assert machine.run("test") == ["pip .[test]", "compile"]


def test_a_moved_checkout_is_installed_again(machine):
    machine.run()
    machine.checkout = machine.checkout.rename(machine.folder / "moved")
    assert machine.run() == ["pip .", "compile"]


def test_an_interrupted_set_up_starts_over(machine):
    machine.run()
    machine.run("test", DURING_PIP="kill -9 $PPID")
    assert machine.output == []
    assert machine.run() == FIRST_SET_UP


def test_being_offline_does_not_cost_a_working_planner(machine):
    machine.run()
    machine.run("test", DURING_PIP="exit 1")
    assert machine.status == 2
    assert machine.run() == []


def test_an_old_python_is_refused(machine):
    (machine.bin / "python3.15").unlink()
    assert machine.run() == []
    assert machine.status == 2
    assert "Python 3.15 or newer" in machine.said


def test_root_installs_venv_and_qt_libraries_unasked(machine):
    calls = machine.run(NO_VENV="yes", MISSING="libgl1 libegl1")
    assert calls == ["apt python3.15-venv", *FIRST_SET_UP, "apt libgl1 libegl1"]


def test_commands_need_no_qt_libraries(machine):
    assert machine.run("calc", MISSING="libgl1") == FIRST_SET_UP


@pytest.mark.parametrize(
    ("answer", "calls", "status"), [(b"y\n", ["sudo", "sudo", "apt libgl1"], 7), (b"\n", [], 2)]
)
def test_sudo_is_used_only_after_a_yes(machine, answer, calls, status):
    machine.run()
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    assert machine.run(terminal=terminal, USER_ID="1000", MISSING="libgl1") == calls
    assert machine.status == status
    os.close(keyboard)
    os.close(terminal)


def test_without_a_terminal_the_command_is_given(machine):
    assert machine.run(USER_ID="1000", MISSING="libgl1 libegl1") == FIRST_SET_UP
    assert machine.status == 2
    assert "sudo apt-get install libgl1 libegl1" in machine.said


def test_without_apt_the_packages_are_named(machine):
    (machine.bin / "apt-get").unlink()
    machine.run("test", MISSING="libgl1")
    assert (machine.status, machine.output) == (2, [])
    assert "libgl1" in machine.said
