"""A plan is saved as one readable, versioned TOML file."""

__lazy_modules__ = ["cacheworth.storage.comments", "cacheworth.storage.migration", "tomli_w"]

import hashlib
from pathlib import Path
from typing import NamedTuple

import tomli_w
from pydantic import ValidationError

from cacheworth.bundled import bundled
from cacheworth.errors import InputError
from cacheworth.model.base import Frozen, describe
from cacheworth.model.plan import Plan
from cacheworth.storage import toml_file
from cacheworth.storage.comments import with_comments
from cacheworth.storage.files import write_whole
from cacheworth.storage.migration import migrated

FORMAT = 2
EXAMPLES = (
    "document-qa",
    "eighty-percent-reuse",
    "three-workloads",
    "five-features",
    "support-chat",
)

# A TOML file cut between two tables is still valid TOML, so a saved plan opens with a promise
# that its last line keeps. A plan written from scratch has neither.
_FIRST_LINE = "# Cacheworth plan. Edit freely, but keep the last line: it shows the file is whole."
_LAST_LINE = "# End of plan"


class Origin(Frozen):
    """A plan came from this file, and the digest tells whether the file has changed since."""

    path: Path | None = None
    digest: str = ""

    @classmethod
    def of(cls, path: Path | None, content: bytes) -> Origin:
        return cls(path=path and path.absolute(), digest=hashlib.sha256(content).hexdigest())


def example_path(name: str) -> Path:
    return bundled("resources") / "examples" / f"{name}.toml"


def is_example(path: Path) -> bool:
    return path.resolve().parent == example_path(EXAMPLES[0]).resolve().parent


def locate(plan: str) -> Path:
    """Finds a file, or else an example of that name."""
    path = Path(plan)
    if plan in EXAMPLES and not path.is_file():
        return example_path(plan)
    if not path.suffix and not path.exists():
        raise InputError(f"“{plan}” is neither a file nor an example ({', '.join(EXAMPLES)})")
    return path


class Opened(NamedTuple):
    """A plan of an earlier format comes with a note, which the user is shown once."""

    plan: Plan
    note: str = ""


def load_plan(path: Path) -> Plan:
    return parse_plan(toml_file.read_bytes(path), path.name).plan


def parse_plan(content: bytes, file_name: str) -> Opened:
    try:
        text = toml_file.decode(content)
        fields = toml_file.parse(text)
        version = fields.pop("format", None)
        _require_known_format(version)
        if text.startswith(_FIRST_LINE) and f"\n{_LAST_LINE}" not in text:
            last = len(text.splitlines())
            raise InputError(f"it is cut off after line {last}: “{_LAST_LINE}” is missing")
        return Opened(*migrated(fields)) if version == 1 else Opened(Plan.model_validate(fields))
    except ValidationError as error:
        raise InputError(f"{file_name} cannot be opened. {describe(error)}") from None
    except InputError as error:
        raise InputError(f"{file_name} cannot be opened: {error}") from None


def _require_known_format(version: object) -> None:
    if version is None:
        raise InputError(f"“format = {FORMAT}” is missing, so it is not a Cacheworth plan")
    if type(version) is not int or version < 1:
        raise InputError(f"format must be a whole number, such as {FORMAT}")
    if version > FORMAT:
        raise InputError(f"its format is {version}, from a newer Cacheworth; this reads {FORMAT}")


def plan_bytes(plan: Plan, original: bytes = b"") -> bytes:
    """`original` is the file that the plan was opened from. Its comments are kept."""
    text = tomli_w.dumps({"format": FORMAT, **toml_file.plain(plan)})
    old_text, markers = toml_file.decode(original), (_FIRST_LINE, _LAST_LINE)
    if any("#" in line and line.strip() not in markers for line in old_text.splitlines()):
        text = with_comments(text, old_text, markers)
    content = f"{_FIRST_LINE}\n{text}\n{_LAST_LINE}\n".encode(errors="replace")
    if len(content) > toml_file.MAX_BYTES:
        raise InputError(f"The plan is over the limit of {toml_file.MAX_BYTES // 1_000_000} MB")
    return content


def save_plan(plan: Plan, path: Path, original: bytes = b"") -> bytes:
    """Returns what was written, by which a later change on disk can be noticed."""
    if is_example(path):
        raise InputError("The examples are read-only. Save a copy in another folder")
    content = plan_bytes(plan, original)
    write_whole(path, content)
    return content
