"""`pyinstaller build.spec` makes dist/cacheworth, a folder that runs without Python.

It needs the project's dependencies and PyInstaller, and builds for the system that it runs on.
"""

import os
import re
import runpy
import shutil
import subprocess
import sys
import sysconfig
import tomllib
from fnmatch import fnmatch
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import copy_metadata
from PyInstaller.utils.hooks.qt import pyside6_library_info

ROOT = Path(CONF["specpath"])
PACKAGE = ROOT / "app" / "cacheworth"
RESOURCES = ROOT / "resources"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION = runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]
WINDOWS, MACOS = sys.platform == "win32", sys.platform == "darwin"

# Plugin folder to the plugins kept from it. The rest would bring GTK, QML and OpenGL along.
QT_PLUGINS = {
    "platforms": ("qcocoa", "qoffscreen", "qwayland", "qwindows", "qxcb"),
    "platforminputcontexts": ("compose", "ibus"),
    "platformthemes": ("qxdgdesktopportal",),
    "imageformats": ("qsvg",),
    "wayland-decoration-client": ("adwaita", "bradient"),
    "wayland-shell-integration": ("xdg-shell",),
}
UNUSED_FILES = ("PySide6/*translations/*", "*/opengl32sw.dll")
UNUSED_MODULES = ["PySide6.QtNetwork", "curses", "readline", "tkinter"]


def dependencies():
    """The distributions that a plain install brings, by name."""
    found, waiting = {}, list(PYPROJECT["project"]["dependencies"])
    while waiting:
        wanted = Requirement(waiting.pop())
        name = canonicalize_name(wanted.name)
        if name not in found and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or []
    return found


def other_modules():
    """What else is installed. Optional imports would pull in the test and lint tools."""
    kept = {*installed, "cacheworth", "pyinstaller"}
    return [
        module
        for module, owners in metadata.packages_distributions().items()
        if kept.isdisjoint(map(canonicalize_name, owners))
    ]


def own_modules():
    """All of them, since commands and pages are imported by name."""
    paths = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
    return [".".join(path.parts) for path in paths if not path.name.startswith("__")]


def own_data():
    """The files that the wheel has beside the code, in the same places."""
    wheel = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    for folder, destination in wheel["sources"].items():
        for path in (ROOT / folder).rglob("*") if folder != "app" else ():
            name = path.relative_to(ROOT).as_posix()
            if path.is_file() and not any(fnmatch(name, one) for one in wheel["exclude"]):
                yield str(path), str(destination / path.parent.relative_to(ROOT / folder))


def keep_only_listed_plugins():
    """Filters before the analysis, so that a dropped plugin's libraries are never collected."""
    collect = pyside6_library_info.collect_plugins
    pyside6_library_info.collect_plugins = lambda folder: [
        (source, destination)
        for source, destination in (collect(folder) if folder in QT_PLUGINS else [])
        if any(name in Path(source).name for name in QT_PLUGINS[folder])
    ]


def in_use(entries):
    return [
        entry
        for entry in entries
        if not any(fnmatch(Path(entry[0]).as_posix(), one) for one in UNUSED_FILES)
    ]


def outside_wheels(binaries):
    """Those that came from Python itself or from the system."""
    wheels = {Path(one.locate_file("")).resolve() for one in installed.values()}
    for name, source, kind in binaries:
        if kind != "SYMLINK" and wheels.isdisjoint(Path(source).resolve().parents):
            yield name, Path(source), kind


def output_of(*command):
    """Empty if the tool is absent or fails."""
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, capture_output=True, text=True)
    return "" if done.returncode else done.stdout


def notices_of_distribution(distribution):
    """Its licence files, and its lists of the code compiled into it."""
    wanted = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice|cyclonedx)", re.IGNORECASE)
    return {
        file.as_posix().split(".dist-info/")[1].removeprefix("licenses/"): Path(file.locate())
        for file in distribution.files
        if wanted.search(file.as_posix())
    }


def notices_of_library(library):
    """(package and version, its notices) of a system library, from dpkg or rpm."""
    real = library.resolve()
    # dpkg may know a file under /lib that resolves to /usr/lib.
    if owner := output_of("dpkg-query", "--search", "*" + str(real).removeprefix("/usr")):
        package = owner.split(": ")[0]
        title = output_of("dpkg-query", "--show", "--showformat=${Package} ${Version}", package)
        files = [Path("/usr/share/doc", package.split(":")[0], "copyright")]
        if files[0].is_file():
            cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", files[0].read_text("utf-8"))
            files += map(Path, cited)
    else:
        title = output_of("rpm", "-qf", "--queryformat=%{NAME} %{VERSION}", str(real))
        files = map(Path, output_of("rpm", "-qfL", str(real)).splitlines())
    return title or library.name, {file.name: file for file in files if file.is_file()}


def notices(binaries):
    """Component and version to its notices, by file name."""
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = [home / "LICENSE.txt" for home in homes if (home / "LICENSE.txt").is_file()]
    qt = {file.name: file for file in (RESOURCES / "licences").iterdir()}
    found = {
        f"Python {sys.version.split()[0]}": {file.name: file for file in python},
        f"Qt {installed['pyside6-essentials'].version} with PySide6 and Shiboken": qt,
        "Inter font": {"OFL.txt": RESOURCES / "fonts" / "OFL.txt"},
    }
    # PyInstaller's launcher is part of the program.
    packages = installed | {"pyinstaller": metadata.distribution("pyinstaller")}
    for name, one in packages.items():
        if name not in ("pyside6-essentials", "shiboken6"):
            found[f"{name} {one.version}"] = notices_of_distribution(one)
    for _, library, kind in outside_wheels(binaries):
        if kind == "BINARY":
            title, files = notices_of_library(library)
            # Python's own notice covers the libraries in a folder that it has to itself.
            if files or sys.base_prefix == "/usr" or not library.is_relative_to(sys.base_prefix):
                found[title] = files
    return found


def write_notices(found, folder):
    index = [
        f"Cacheworth {VERSION} contains the following. Each one's notices are in its folder.\n"
    ]
    for title in sorted(found, key=str.lower):
        for name, source in found[title].items():
            copy = folder / title.split()[0] / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, copy)
        if not found[title]:
            print(f"WARNING: found no licence notice for {title}", file=sys.stderr)
        index.append(title if found[title] else f"{title} (no notice found)")
    (folder / "README.txt").write_text("\n".join(index) + "\n", encoding="utf-8")


def windows_version(name):
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = tuple(int(one) for one in [*re.findall(r"\d+", VERSION), 0, 0, 0][:4])
    fields = {
        "FileDescription": "Cacheworth",
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "Cacheworth",
        "ProductVersion": VERSION,
    }
    # 0x0409 and 1200 are US English in Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*one) for one in fields.items()])
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[
            info.StringFileInfo([table]),
            info.VarFileInfo([info.VarStruct("Translation", [0x0409, 1200])]),
        ],
    )


def program(name, *, console):
    return EXE(
        archive,
        analysis.scripts,
        name=name,
        console=console,
        exclude_binaries=True,
        upx=False,
        icon=str(RESOURCES / "icons" / "cacheworth.ico") if WINDOWS else None,
        version=windows_version(name) if WINDOWS else None,
    )


installed = dependencies()
keep_only_listed_plugins()
analysis = Analysis(
    [str(PACKAGE / "__main__.py")],
    pathex=[str(PACKAGE.parent)],
    hiddenimports=own_modules(),
    excludes=UNUSED_MODULES + other_modules(),
    # genai-prices reads its own version when it is imported.
    datas=[*own_data(), *copy_metadata("genai-prices")],
)
archive = PYZ(analysis.pure)

# Only Windows has two kinds of program. A windowed one on macOS still prints to a terminal.
programs = [program("cacheworth", console=not MACOS)]
if WINDOWS:
    programs.append(program("Cacheworth Planner", console=False))
binaries, data = in_use(analysis.binaries), in_use(analysis.datas)
bundle = COLLECT(*programs, binaries, data, name="cacheworth", upx=False)

# Beside the program, where people look, and not among its libraries.
licences = Path(bundle.name, "licences")
write_notices(notices(binaries), licences)

if MACOS:
    files = [path for path in licences.rglob("*") if path.is_file()]
    BUNDLE(
        bundle,
        [(os.path.relpath(path, bundle.name), str(path), "DATA") for path in files],
        name="Cacheworth.app",
        icon=str(RESOURCES / "icons" / "cacheworth.icns"),
        version=VERSION,
    )
elif not WINDOWS:
    # A self-built Python carries 30 MB of debugging data. Stripping would break numpy's libraries.
    for name, _, _ in outside_wheels(binaries):
        if "python" in name:
            output_of("strip", "--strip-debug", Path(bundle.name, "_internal", name))
    # A Linux program holds no icon, so a desktop entry needs a file to point at.
    shutil.copy(RESOURCES / "icons" / "cacheworth.png", bundle.name)
