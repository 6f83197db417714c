"""A write either finishes or leaves the old file whole, and a failure is explained."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from cacheworth.errors import InputError


def user_folder() -> Path:
    """Returns the folder that holds recent files, kept contracts and crash copies."""
    return user_data_path("cacheworth", appauthor=False)


def failure_cause(error: OSError) -> str:
    """Says why a file could not be read or written, in words that can follow a colon."""
    # Windows denies a file that another program holds just as it denies a protected one.
    if sys.platform == "win32" and isinstance(error, PermissionError):
        denied = error.filename2 or error.filename
        if denied is None or Path(denied).is_file():
            return (
                "it is open in another program, such as Excel, or it is protected. "
                "Close it there and try again"
            )
    return error.strerror or str(error)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a scratch file that takes the place of `path` only once it is complete."""
    target = Path(os.path.realpath(path))
    scratch = target.with_name(f".cacheworth-{secrets.token_hex(4)}{target.suffix}")
    try:
        scratch.touch(exist_ok=False)
        if target.exists():
            # A rename would get past the file's own protection.
            target.open("ab").close()
            shutil.copymode(target, scratch)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(target)
    except OSError as error:
        raise InputError(f"Could not write {path}: {failure_cause(error)}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
