"""Names the libraries that Qt lacks on Linux, where it would abort and blame the wrong one.

Run as a module, it prints the packages to install, which is how the `run` script learns them.
Qt loads these same libraries next, so the check costs almost nothing.
"""

import ctypes
import os
import sys

from cacheworth.errors import InputError

# These map each library that Qt links to its Debian and Ubuntu package. What apt itself needs is
# left out, since it is always there.
# Releases that have libglib2.0-0t64 install it under the name below too.
EVERY_PLATFORM = {
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgthread-2.0.so.0": "libglib2.0-0",
    "libX11.so.6": "libx11-6",
    "libxkbcommon.so.0": "libxkbcommon0",
}
BY_PLATFORM = {
    "wayland": {
        "libwayland-client.so.0": "libwayland-client0",
        "libwayland-cursor.so.0": "libwayland-cursor0",
    },
    "xcb": {
        "libX11-xcb.so.1": "libx11-xcb1",
        "libxcb.so.1": "libxcb1",
        "libxcb-cursor.so.0": "libxcb-cursor0",
        "libxcb-icccm.so.4": "libxcb-icccm4",
        "libxcb-image.so.0": "libxcb-image0",
        "libxcb-keysyms.so.1": "libxcb-keysyms1",
        "libxcb-randr.so.0": "libxcb-randr0",
        "libxcb-render.so.0": "libxcb-render0",
        "libxcb-render-util.so.0": "libxcb-render-util0",
        "libxcb-shape.so.0": "libxcb-shape0",
        "libxcb-shm.so.0": "libxcb-shm0",
        "libxcb-sync.so.1": "libxcb-sync1",
        "libxcb-util.so.1": "libxcb-util1",
        "libxcb-xfixes.so.0": "libxcb-xfixes0",
        "libxcb-xkb.so.1": "libxcb-xkb1",
        "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    },
}
_DISPLAY_VARIABLES = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}


def _platforms(window: bool) -> list[str]:
    """Lists the platform plugins that Qt will try, in its order."""
    if not window:
        return ["offscreen"]
    if asked := os.environ.get("QT_QPA_PLATFORM"):
        # The variable looks like "wayland-egl;xcb:option".
        return [entry.split(":")[0].split("-")[0].lower() for entry in asked.split(";")]
    return [name for name, variable in _DISPLAY_VARIABLES.items() if os.environ.get(variable)]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _lacking(platform: str) -> dict[str, str]:
    needed = EVERY_PLATFORM | BY_PLATFORM.get(platform, {})
    return {library: package for library, package in needed.items() if not _loads(library)}


def _display_answers(platform: str) -> bool:
    # Connections stay open, since an X server resets when its only client leaves.
    if platform == "xcb":
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        return not xcb.xcb_connection_has_error(ctypes.c_void_p(xcb.xcb_connect(None, None)))
    if platform == "wayland":
        wayland = ctypes.CDLL("libwayland-client.so.0")
        wayland.wl_display_connect.restype = ctypes.c_void_p
        return bool(wayland.wl_display_connect(None))
    return True


def _packages(libraries: dict[str, str]) -> str:
    return " ".join(dict.fromkeys(libraries.values()))


def require_qt(*, window: bool) -> None:
    """Raises `InputError` unless Qt can start: with a window, or else for drawing offscreen."""
    if not sys.platform.startswith("linux"):
        return
    platforms = _platforms(window)
    missing: dict[str, str] = {}
    for platform in platforms:
        lacking = _lacking(platform)
        if not lacking and _display_answers(platform):
            return
        missing = missing or lacking
    faults = []
    if not missing:
        variables = [_DISPLAY_VARIABLES[platform] for platform in platforms or _DISPLAY_VARIABLES]
        states = [
            f"{name}={os.environ[name]} does not answer"
            if os.environ.get(name)
            else f"{name} is not set"
            for name in variables
        ]
        faults.append(
            f"there is no display to open the window on: {' and '.join(states)}. "
            "The commands in `cacheworth --help` need none"
        )
    if missing := missing or _lacking("offscreen"):
        faults.append(
            f"Qt needs system libraries that are not installed: {', '.join(missing)}\n"
            f"On Debian or Ubuntu: sudo apt-get install {_packages(missing)}"
        )
    raise InputError("\nAlso, ".join(faults))


if __name__ == "__main__" and sys.platform.startswith("linux"):
    # No display is tried here: this process ends at once, and would reset it under the window.
    lacks = [_lacking(platform) for platform in _platforms(window=True)]
    print(_packages(lacks[0]) if lacks and all(lacks) else "")
