"""Starting without Qt's libraries, or without a display."""

import os
import re
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from cacheworth.cli import system_libraries
from cacheworth.cli.system_libraries import BY_PLATFORM, EVERY_PLATFORM, require_qt
from cacheworth.errors import InputError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lacks these")

DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
# apt itself needs these, so no Debian lacks them.
BASE = re.compile(r"ld-linux|lib(c|dl|m|pthread|rt|gcc_s|stdc\+\+|z|zstd)\.so")
CURSORS = ["libxcb-cursor.so.0", "libwayland-cursor.so.0"]


@pytest.fixture
def machine(monkeypatch):
    def pretend(lacks=(), answers=("offscreen", "wayland", "xcb"), **environment):
        for name in DISPLAY_VARIABLES:
            monkeypatch.delenv(name, raising=False)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(system_libraries, "_loads", lambda library: library not in lacks)
        monkeypatch.setattr(system_libraries, "_display_answers", answers.__contains__)

    return pretend


def refusal(*, window=True):
    try:
        require_qt(window=window)
    except InputError as error:
        return str(error)
    return None


@pytest.mark.parametrize(
    ("environment", "packages"),
    [
        ({"DISPLAY": ":0"}, "libegl1 libxcb-cursor0"),
        ({"WAYLAND_DISPLAY": "wayland-0"}, "libegl1 libwayland-cursor0"),
        ({"DISPLAY": ":0", "QT_QPA_PLATFORM": "offscreen"}, "libegl1"),
        ({"DISPLAY": ":0", "QT_QPA_PLATFORM": "wayland-egl;xcb"}, "libegl1 libwayland-cursor0"),
        ({"DISPLAY": ":0", "QT_QPA_PLATFORM": "xcb:nograb"}, "libegl1 libxcb-cursor0"),
    ],
)
def test_only_the_platform_in_use_is_asked_for(machine, command, environment, packages):
    machine(lacks=["libEGL.so.1", *CURSORS], **environment)
    status, _, error = command()
    assert status == 2
    assert error.endswith(f"apt-get install {packages}\n")


def test_drawing_without_a_window_needs_no_display_and_no_x11(machine):
    machine(lacks=CURSORS, QT_QPA_PLATFORM="xcb")
    assert refusal(window=False) is None


def test_a_package_of_two_libraries_is_named_once(machine):
    machine(lacks=["libglib-2.0.so.0", "libgthread-2.0.so.0"])
    assert refusal(window=False).endswith("apt-get install libglib2.0-0")


@pytest.mark.parametrize("fault", [{"lacks": CURSORS[1:]}, {"answers": ("xcb",)}])
def test_x11_stands_in_for_wayland(machine, fault):
    machine(**fault, DISPLAY=":0", WAYLAND_DISPLAY="wayland-0")
    assert refusal() is None


def test_a_bare_server_hears_of_the_display_and_the_libraries(machine):
    machine(lacks=["libGL.so.1", *CURSORS])
    assert "DISPLAY is not set" in refusal()
    assert refusal().endswith("apt-get install libgl1")


def test_a_dead_display_is_named(machine):
    machine(answers=(), DISPLAY=":7")
    assert "DISPLAY=:7 does not answer" in refusal()


def test_other_systems_are_not_checked(machine, monkeypatch):
    machine(lacks=EVERY_PLATFORM)
    monkeypatch.setattr(sys, "platform", "darwin")
    assert refusal() is None


@pytest.mark.parametrize("variable", [None, "DISPLAY", "WAYLAND_DISPLAY"])
def test_the_real_program_exits_where_qt_would_abort(tmp_path, variable):
    environment = {k: v for k, v in os.environ.items() if k not in DISPLAY_VARIABLES}
    environment |= {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    if variable:
        environment[variable] = str(tmp_path / "no-socket")
    done = subprocess.run(
        [sys.executable, "-m", "cacheworth"], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert re.match("cacheworth: (there is no display|Qt needs system libraries)", done.stderr)


def linked_from_the_system(file, own):
    """What a file links directly, or through the libraries that come with Qt."""
    headers = subprocess.check_output(["objdump", "-p", file], text=True)
    return {
        library
        for name in re.findall(r"NEEDED\s+(\S+)", headers)
        for library in (linked_from_the_system(own[name], own) if name in own else [name])
        if not BASE.match(library)
    }


@pytest.mark.skipif(not shutil.which("objdump"), reason="objdump is absent")
@pytest.mark.parametrize("platform", ["offscreen", "wayland", "xcb"])
def test_the_list_covers_what_qt_links(platform):
    qt = Path(find_spec("PySide6").origin).parent / "Qt"
    own = {file.name: file for file in (qt / "lib").iterdir()}
    files = [*qt.glob(f"plugins/platforms/libq{platform}*.so"), own["libQt6Widgets.so.6"]]
    linked = set().union(*(linked_from_the_system(file, own) for file in files))
    assert "libEGL.so.1" in linked
    assert linked <= {*EVERY_PLATFORM, *BY_PLATFORM.get(platform, {})}
