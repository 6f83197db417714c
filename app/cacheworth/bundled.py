"""Finds the files that ship with the program."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["rates", "resources", "docs"]) -> Path:
    """Finds the folder beside an installed package, or else at the checkout's root."""
    package = Path(__file__).parent
    return package / folder if (package / folder).is_dir() else package.parent.parent / folder
