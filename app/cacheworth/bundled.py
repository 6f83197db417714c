"""Finds the files that ship with the program."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["rates", "resources", "docs"]) -> Path:
    """The folder, beside the package when installed, else at the checkout's root."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent.parent / folder
