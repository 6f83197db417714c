"""`pyinstaller build.spec` makes dist/cacheworth, a folder that runs without Python.

It needs the project's dependencies and PyInstaller, and builds for the system that it runs on.
"""

import json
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
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import copy_metadata
from PyInstaller.utils.hooks.qt import pyside6_library_info

ROOT = Path(CONF["specpath"])
PACKAGE = ROOT / "app" / "cacheworth"
RESOURCES = ROOT / "resources"
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
VERSION = runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]
WINDOWS, MACOS, LINUX = (sys.platform == name for name in ("win32", "darwin", "linux"))

# These are the Qt plugins to keep, by folder. The rest would bring GTK and QML along.
QT_PLUGINS = {
    "platforms": ("qcocoa", "qoffscreen", "qwayland", "qwindows", "qxcb"),
    "platforminputcontexts": ("compose", "ibus"),
    "platformthemes": ("qxdgdesktopportal",),
    "imageformats": ("qsvg",),
    "wayland-decoration-client": ("adwaita", "bradient"),
    "wayland-shell-integration": ("xdg-shell",),
}
UNUSED_FILES = (
    "PySide6/*translations/*",
    "*/opengl32sw.dll",
    "pyqtgraph/colors/maps/*",
    "pyqtgraph/icons/peegee/*",
)
UNUSED_MODULES = [
    # Cacheworth uses no network. hashlib has its own SHA-2, so OpenSSL can go altogether.
    *("PySide6.QtNetwork", "_hashlib", "anyio", "h11", "httpcore2", "ssl", "truststore"),
    # Libraries reach these only from their own tests, tools and old interfaces.
    *("PySide6.QtTest", "PySide6.QtUiTools", "numpy.f2py", "numpy.testing", "pydantic.v1"),
    *("curses", "doctest", "pdb", "pydoc_data", "readline", "tkinter", "unittest"),
]
# Qt needs these on X11, but many desktops lack some of them. The two xkbcommon ones must match.
X11_HELPERS = ("libxcb-*", "libxkbcommon*")


def dependencies():
    """Returns the distributions that a plain install brings, by name."""
    found, waiting = {}, list(PYPROJECT["project"]["dependencies"])
    while waiting:
        wanted = Requirement(waiting.pop())
        name = canonicalize_name(wanted.name)
        if name not in found and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or []
    return found


def other_modules():
    """Lists what else is installed, since optional imports would pull the test tools in."""
    kept = {*installed, "cacheworth", "pyinstaller"}
    return [
        module
        for module, owners in metadata.packages_distributions().items()
        if kept.isdisjoint(map(canonicalize_name, owners))
    ]


def unused_parts_of_numpy():
    """numpy loads its random numbers only on demand, and they weigh 3 MB."""
    wanted = re.compile(rb"(np|numpy)\.random")
    return (
        []
        if any(wanted.search(path.read_bytes()) for path in PACKAGE.rglob("*.py"))
        else ["numpy.random"]
    )


def own_modules():
    """Lists every module of ours, since commands are imported by name."""
    paths = (path.relative_to(PACKAGE.parent).with_suffix("") for path in PACKAGE.rglob("*.py"))
    return [".".join(path.parts) for path in paths if not path.name.startswith("__")]


def own_data():
    """Yields the files that the wheel has beside the code, for the same places."""
    wheel = PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    for folder, destination in wheel["sources"].items():
        for path in (ROOT / folder).rglob("*") if folder != "app" else ():
            name = path.relative_to(ROOT).as_posix()
            if path.is_file() and not any(fnmatch(name, pattern) for pattern in wheel["exclude"]):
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
        if not any(fnmatch(Path(entry[0]).as_posix(), pattern) for pattern in UNUSED_FILES)
    ]


def outside_wheels(binaries):
    """Yields the binaries that came from Python itself or from the system."""
    wheels = {Path(package.locate_file("")).resolve() for package in installed.values()}
    for name, source, kind in binaries:
        if kind != "SYMLINK" and wheels.isdisjoint(Path(source).resolve().parents):
            yield name, Path(source), kind


def without_desktop_libraries(binaries):
    """Leaves out what every Linux desktop has. A copy would clash with its drivers and fonts."""
    outside = {name: source for name, source, _ in outside_wheels(binaries)}
    kept = {name: source for name, source in outside.items() if "python" in name}
    # Where Python brings its own copy of a library, its modules need that copy.
    for part_of_python in list(kept.values()):
        kept |= dict(get_imports(part_of_python))
    return [
        (name, str(kept.get(name) or source), kind)
        for name, source, kind in binaries
        if name not in outside
        or name in kept
        or any(fnmatch(name, pattern) for pattern in X11_HELPERS)
    ]


def output_of(*command):
    """Returns nothing if the tool is absent or fails."""
    if not shutil.which(command[0]):
        return ""
    done = subprocess.run(command, capture_output=True, text=True)
    return "" if done.returncode else done.stdout


def notices_of_distribution(distribution):
    """Finds a wheel's licence files, and its lists of the code compiled into it."""
    wanted = re.compile(r"\.dist-info/.*(licen[cs]e|copying|notice|cyclonedx)", re.IGNORECASE)
    return {
        file.as_posix().split(".dist-info/")[1].removeprefix("licenses/"): Path(file.locate())
        for file in distribution.files
        if wanted.search(file.as_posix())
    }


def notices_of_conda_library(library):
    """Returns the title and the notices of the conda package that holds a library, if one does."""
    for record in Path(sys.base_prefix, "conda-meta").glob("*.json"):
        package = json.loads(record.read_bytes())
        paths = [Path(sys.base_prefix, file) for file in package["files"]]
        if library in paths:
            files = [path for path in paths if "licenses" in path.parts]
            files += Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
            title = f"conda-{package['name']} {package['version']}"
            return title, {file.name: file for file in files if file.is_file()}
    return None


def notices_of_system_library(library):
    """Returns the title and the notices of a library's package, from dpkg or rpm."""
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
    """Maps the title of each component to its notices, by file name."""
    homes = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    python = [file for home in homes for file in home.glob("LICENSE*.txt")]
    qt = {file.name: file for file in (RESOURCES / "licences").iterdir()}
    found = {
        f"Python {sys.version.split()[0]}": {file.name: file for file in python},
        f"Qt {installed['pyside6-essentials'].version} with PySide6 and Shiboken": qt,
        "Inter font": {"OFL.txt": RESOURCES / "fonts" / "OFL.txt"},
    }
    # PyInstaller's launcher is part of the program.
    packages = installed | {"pyinstaller": metadata.distribution("pyinstaller")}
    for name, package in packages.items():
        if name not in ("pyside6-essentials", "shiboken6", *UNUSED_MODULES):
            found[f"{name} {package.version}"] = notices_of_distribution(package)
    for _, library, kind in outside_wheels(binaries):
        if kind == "BINARY":
            title, files = notices_of_conda_library(library) or notices_of_system_library(library)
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

    numbers = tuple(int(number) for number in [*re.findall(r"\d+", VERSION), 0, 0, 0][:4])
    fields = {
        "FileDescription": "Cacheworth",
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
        "ProductName": "Cacheworth",
        "ProductVersion": VERSION,
    }
    # The codes 0x0409 and 1200 mean US English and Unicode.
    table = info.StringTable("040904B0", [info.StringStruct(*field) for field in fields.items()])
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
        # Python 3.15 reads and writes UTF-8 by default. A bundle frozen with 3.14 must match it.
        [("X utf8", None, "OPTION")],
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
    # pyqtgraph imports these two by name, even when it draws without OpenGL.
    hiddenimports=[*own_modules(), "PySide6.QtOpenGL", "PySide6.QtOpenGLWidgets"],
    excludes=[*UNUSED_MODULES, *unused_parts_of_numpy(), *other_modules()],
    # genai-prices reads its own version when it is imported.
    datas=[*own_data(), *copy_metadata("genai-prices")],
)
archive = PYZ(analysis.pure)

# Only Windows has two kinds of program. A windowed one on macOS still prints to a terminal.
programs = [program("cacheworth", console=not MACOS)]
if WINDOWS:
    programs.append(program("Cacheworth Planner", console=False))
binaries, data = in_use(analysis.binaries), in_use(analysis.datas)
if LINUX:
    binaries = without_desktop_libraries(binaries)
bundle = COLLECT(*programs, binaries, data, name="cacheworth", upx=False)

# The notices go beside the program, where people look for them.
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
elif LINUX:
    # Symbols for debuggers weigh many megabytes. Stripping would break numpy's patched libraries.
    for name, _, kind in binaries:
        if kind != "SYMLINK" and (name.startswith(("lib", "python")) or "/libicu" in name):
            output_of("strip", "--strip-unneeded", Path(bundle.name, "_internal", name))
    # A Linux program holds no icon, so a desktop entry needs a file to point at.
    shutil.copy(RESOURCES / "icons" / "cacheworth.png", bundle.name)
