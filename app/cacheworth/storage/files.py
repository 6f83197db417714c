"""Writes that either finish or leave the old file whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_data_path

from cacheworth.errors import InputError


def user_folder() -> Path:
    """Where recent files, kept contracts and crash copies live."""
    return user_data_path("cacheworth", appauthor=False)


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
        raise InputError(f"Could not write {path}: {error.strerror or error}") from None
    finally:
        with suppress(OSError):
            scratch.unlink()


def write_whole(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
