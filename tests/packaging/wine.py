"""Makes a Windows machine out of Debian's Wine, conda-forge's Python and PyPI's Windows wheels."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

# conda-forge has no newer Python for Windows.
PYTHON = "3.14"
HOME = user_cache_path("cacheworth-wine")
PREFIX = HOME / "prefix"
DRIVE = PREFIX / "drive_c"
SYSTEM = DRIVE / "windows/system32"
WHEELS = DRIVE / "wheels"
# Windows has these libraries. Wine 8 lacks them, or a part of them that Qt calls.
STAND_INS = ("bcryptprimitives", "icuuc", "mscms")
TOOLS = ("wine", "x86_64-w64-mingw32-ld", "micromamba", "Xvfb", "xdotool", "xclip", "pdftotext")


def environment(**more):
    return {
        "HOME": str(HOME),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(PREFIX),
        "WINEDEBUG": "-all",
        # Wine's own C runtime lacks functions that numpy needs. The parts that are turned off
        # would add desktop menus, wait for a click after a crash, or offer downloads.
        "WINEDLLOVERRIDES": "ucrtbase,mscms=n,b;winemenubuilder.exe,winedbg.exe,mscoree,mshtml=",
        **more,
    }


def with_python(display):
    """Puts Python on PATH, with 3.15's default encoding and a pip that uses the fetched wheels."""
    return environment(
        DISPLAY=display,
        WINEPATH=r"C:\python;C:\python\Library\bin",
        PYTHONUTF8="1",
        PIP_NO_INDEX="1",
        PIP_FIND_LINKS=r"C:\wheels",
    )


def windows_path(path):
    if path.is_relative_to(DRIVE):
        return "C:\\" + str(path.relative_to(DRIVE)).replace("/", "\\")
    return "Z:" + str(path).replace("/", "\\")


def prepare():
    """Makes the machine once. Delete `HOME` to start over."""
    if (PREFIX / "ready").exists():
        return
    shutil.rmtree(PREFIX, ignore_errors=True)
    PREFIX.mkdir(parents=True)
    for words in (["wineboot", "--init"], ["wine", "winecfg", "/v", "win10"], ["wineserver", "-w"]):
        subprocess.run(words, env=environment(), check=True)
    _install_from_conda(DRIVE / "python", f"python={PYTHON}")
    # Python asks WMI for the system's version, and that call crashes under Wine.
    (DRIVE / "python/DLLs/_wmi.pyd").unlink()
    # Wine lacks CopyFile2. Python copies files by other means when it cannot find that call.
    copying = DRIVE / "python/Lib/shutil.py"
    source = copying.read_bytes()
    # micromamba links each file to its cache, which must not change.
    copying.unlink()
    copying.write_bytes(source.replace(b'"CopyFile2"', b'"absent"'))
    shutil.copy(DRIVE / "python/ucrtbase.dll", SYSTEM)
    _stand_in("bcryptprimitives", ["ProcessPrng = advapi32.SystemFunction036"])
    _stand_in_for_icu()
    # Qt asks for the screen's colour profile, and does without one when these return 0.
    calls = "OpenColorProfileW WcsCreateIccProfile GetColorProfileFromHandle CloseColorProfile"
    _stand_in("mscms", [f"{call} = nothing" for call in calls.split()])
    (PREFIX / "ready").touch()


def download_wheels(pyproject):
    project = tomllib.loads(pyproject.read_text(encoding="utf-8"))
    wanted = [
        *project["build-system"]["requires"],
        *project["project"]["dependencies"],
        *project["project"]["optional-dependencies"]["test"],
        # pip judges markers by this system, so it would miss what only Windows needs.
        *("colorama", "editables", "pefile", "pyinstaller", "pywin32-ctypes", "tzdata"),
    ]
    target = ["--only-binary=:all:", "--platform=win_amd64", f"--python-version={PYTHON}"]
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", WHEELS]
    subprocess.run([*pip, *target, *wanted], check=True)


@contextmanager
def running(display):
    """Keeps the machine up between programs, and then ends all of them. Other prefixes run on."""
    subprocess.run(["wineserver", "--kill"], env=environment())
    subprocess.run(["wineserver", "--wait"], env=environment())
    subprocess.run(["wineserver", "--persistent"], env=environment(), check=True)
    # Wine's services outlive the program that starts them, so they must not inherit its pipes.
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    subprocess.run(["wineboot"], env=environment(DISPLAY=display), check=True, **quiet)
    try:
        yield
    finally:
        subprocess.run(["wineserver", "--kill"], env=environment())


def _install_from_conda(folder, package):
    words = ["create", "--quiet", "--yes", "--channel=conda-forge", "--platform=win-64"]
    subprocess.run(["micromamba", *words, "--prefix", folder, package], check=True)


def _stand_in_for_icu():
    """Windows has ICU under plain names. conda-forge's build adds its version to each name."""
    with tempfile.TemporaryDirectory() as scratch:
        _install_from_conda(Path(scratch, "icu"), "icu")
        libraries = Path(scratch, "icu/Library/bin")
        [common] = libraries.glob("icuuc[0-9]*.dll")
        version = common.stem.removeprefix("icuuc")
        shutil.copy(common, SYSTEM)
        shutil.copy(libraries / f"icudt{version}.dll", SYSTEM)
        listing = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", common], text=True)
    calls = set(re.findall(rf"\b(ucnv_\w+)_{version}$", listing, re.IGNORECASE | re.MULTILINE))
    _stand_in("icuuc", [f"{call} = {common.stem}.{call}_{version}" for call in calls])


def _stand_in(name, exports):
    """Builds a library whose calls go on to another one, or to `nothing`, which returns 0."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "exports.def").write_text("\n".join(["EXPORTS", *exports, ""]))
        Path(scratch, "code.s").write_text(".globl nothing\nnothing: xor %eax, %eax\nret\n")
        library = SYSTEM / f"{name}.dll"
        library.unlink(missing_ok=True)
        link = ["--shared", "--entry=0", "-o", library, "code.o", "exports.def"]
        subprocess.run(["x86_64-w64-mingw32-as", "-o", "code.o", "code.s"], cwd=scratch, check=True)
        subprocess.run(["x86_64-w64-mingw32-ld", *link], cwd=scratch, check=True)
