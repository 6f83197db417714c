"""The wheel, the git URL and the bundle, each built and then used away from the sources.

This takes minutes, downloads packages and needs the tools that .ci/run installs, so it runs only
by name: `./run test tests/packaging/check_installs.py`. The git URL installs the last commit.
"""

import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from cacheworth import __version__
from tests.packaging.main_job import MainJob
from tests.packaging.programs import ROOT, Program, copy_sources, size_bytes

pytestmark = pytest.mark.timeout(1200)


def run(*words, cwd):
    subprocess.run(words, cwd=cwd, check=True)


def make_venv(folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    return folder / "venv/bin/python"


def make_freezing_python(folder):
    """PyInstaller needs Python's shared library. Without one, conda-forge's 3.14 stands in."""
    if any(Path(sysconfig.get_config_var("LIBDIR")).glob("libpython3.*.so*")):
        return make_venv(folder)
    words = ["create", "--quiet", "--yes", "--channel=conda-forge", "--prefix", folder / "conda"]
    run("micromamba", *words, "python=3.14", "libpython", "pip", cwd=folder)
    return folder / "conda/bin/python"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", ROOT, cwd=folder)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """It is built from a copy and moved to an awkward path. The copy and its Python then go."""
    folder = tmp_path_factory.mktemp("bundle")
    sources = folder / "sources"
    copy_sources(sources)
    python = make_freezing_python(sources)
    install = ["install", "--quiet", "--ignore-requires-python", ".", "pyinstaller"]
    run(python, "-m", "pip", *install, cwd=sources)
    run(python, "-m", "PyInstaller", "--log-level=WARN", "build.spec", cwd=sources)
    moved = (sources / "dist/cacheworth").rename(folder / "Büro 7")
    shutil.rmtree(sources)
    return moved


@pytest.fixture(scope="module", params=["wheel", "git", "bundle"])
def executable(request, tmp_path_factory):
    if request.param == "bundle":
        return request.getfixturevalue("bundle") / "cacheworth"
    source = request.getfixturevalue("wheel") if request.param == "wheel" else None
    folder = tmp_path_factory.mktemp("installed")
    python = make_venv(folder)
    run(python, "-m", "pip", "install", "--quiet", source or f"git+{ROOT.as_uri()}", cwd=folder)
    return python.with_name("cacheworth")


@pytest.fixture
def program(executable, tmp_path):
    """It has nothing on PATH, and no display unless a test gives it one."""
    environment = {"HOME": str(tmp_path), "PATH": str(tmp_path), "LANG": "C.UTF-8"}
    program = Program([executable], [executable], tmp_path, tmp_path, environment)
    yield program
    program.stop()


class TestLinux(MainJob):
    """Each install does the main job on Linux."""

    def test_no_display_is_named(self, program):
        assert "no display" in program.run(status=2)


def test_the_wheel_has_the_manual_without_screenshots(wheel):
    with zipfile.ZipFile(wheel) as archive:
        docs = [name for name in archive.namelist() if name.startswith("cacheworth/docs/")]
    assert "cacheworth/docs/rates.md" in docs
    assert not [name for name in docs if name.endswith(".png")]


def test_the_bundle_is_small(bundle):
    print(f"The bundle holds {size_bytes(bundle) / 1e6:.1f} MB.")
    assert size_bytes(bundle) < 170_000_000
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
        "pyqtgraph": "MIT License",
        "libxcb-cursor0": "Permission is hereby granted",
    }.items():
        files = [path for path in (licences / component).rglob("*") if path.is_file()]
        assert any(phrase in path.read_text(encoding="utf-8") for path in files), component
