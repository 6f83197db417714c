"""Remembers the window's preferences. Losing them costs nothing, so faults are passed over."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from cacheworth.model.base import Frozen
from cacheworth.storage.files import user_folder, write_whole

_MOST_RECENT = 10

Appearance = Literal["System", "Light", "Dark"]


class Preferences(Frozen):
    """These choices belong to the user, and to no plan."""

    recent_plans: tuple[Path, ...] = ()
    appearance: Appearance = "System"


def _path() -> Path:
    return user_folder() / "preferences.json"


def load() -> Preferences:
    try:
        return Preferences.model_validate_json(_path().read_bytes())
    except OSError, ValueError:
        return Preferences()


def change(**changes: object) -> None:
    with suppress(OSError, ValueError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        write_whole(_path(), load().but(**changes).model_dump_json(indent=2).encode())


def remember_plan(path: Path) -> None:
    others = [recent for recent in load().recent_plans if recent != path]
    change(recent_plans=[path, *others][:_MOST_RECENT])
