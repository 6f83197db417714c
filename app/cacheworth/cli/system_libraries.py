"""Names the system libraries that Qt lacks, where Qt itself would abort and blame the wrong one."""

import ctypes
import sys

from cacheworth.errors import InputError

# Library file to Debian and Ubuntu package.
_ALWAYS = {
    "libglib-2.0.so.0": "libglib2.0-0",
    "libGL.so.1": "libgl1",
    "libEGL.so.1": "libegl1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libfontconfig.so.1": "libfontconfig1",
    "libdbus-1.so.3": "libdbus-1-3",
}
_X11 = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def missing_packages(*, window: bool) -> list[str]:
    if not sys.platform.startswith("linux"):
        return []
    needed = _ALWAYS | _X11 if window else _ALWAYS
    return [package for library, package in needed.items() if not _loads(library)]


def require_qt(*, window: bool) -> None:
    if missing := missing_packages(window=window):
        raise InputError(f"install these: {' '.join(missing)}")
