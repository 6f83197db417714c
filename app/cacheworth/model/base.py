"""The frozen base type and the limits that every field shares."""

import re
import unicodedata
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from cacheworth.errors import InputError

MAX_NAME_CHARACTERS = 80
MAX_NOTE_CHARACTERS = 100_000
MAX_TOKENS = 1e15
MAX_MONEY = 1e12


@lru_cache(maxsize=4096)
def _one_line(text: str) -> str:
    name = unicodedata.normalize("NFC", text).strip()
    if not name:
        raise ValueError("a name cannot be empty")
    if len(name) > MAX_NAME_CHARACTERS:
        raise ValueError(f"a name has at most {MAX_NAME_CHARACTERS} characters")
    if any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in name):
        raise ValueError("a name is one line of text, with no control characters")
    return name


def _not_boolean(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("it must be a number, not true or false")
    return value


NUMBER = BeforeValidator(_not_boolean)

Name = Annotated[str, AfterValidator(_one_line)]
Notes = Annotated[str, Field(max_length=MAX_NOTE_CHARACTERS)]
Share = Annotated[float, Field(ge=0, le=1), NUMBER]
Tokens = Annotated[float, Field(ge=0, le=MAX_TOKENS), NUMBER]
Money = Annotated[float, Field(ge=0, le=MAX_MONEY), NUMBER]
Count = Annotated[float, Field(ge=1e-6, le=1e12), NUMBER]


def describe(error: ValidationError, *, in_file: bool = True) -> str:
    """The first fault as `field: cause`. Outside a file, the field is put in words."""
    fault = error.errors(include_url=False)[0]
    place = ""
    for step in fault["loc"]:
        if isinstance(step, int):
            place += f" {step + 1}"
        # Pydantic names the member of a union that it tried, which is no field of ours.
        elif step.isidentifier() or fault["type"] == "extra_forbidden":
            place += f", {step}" if place else step
    cause = {
        "missing": "is missing",
        "extra_forbidden": "is not a known field",
        "union_tag_invalid": "kind must be counts, parts or conversation",
        "union_tag_not_found": "kind is missing",
    }.get(fault["type"], fault["msg"].removeprefix("Value error, "))
    cause = cause.replace("Input should", "must").replace("greater than or equal to", "at least")
    cause = re.sub(
        r"at most 1$", "at most 1, which is 100%", cause.replace("less than or equal to", "at most")
    )
    if not in_file:
        whole_sentence = fault["type"] == "value_error" or not place
        sentence = cause if whole_sentence else f"{place.replace('_', ' ')} {cause}"
        return sentence[:1].upper() + sentence[1:]
    if fault["type"] != "value_error" and isinstance(fault["input"], str | float | int):
        cause += f" (found {str(fault['input'])[:40]!r})"
    return f"{place}: {cause}" if place else cause[:1].upper() + cause[1:]


class Frozen(BaseModel):
    """An immutable value that is valid for as long as it exists."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """Builds from what a person gave, so that a fault is an `InputError`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe(error, in_file=False)) from None

    def but(self, **changes: Any) -> Self:
        """A changed copy. Unlike `model_copy`, it is validated."""
        return self.checked(**{**self.__dict__, **changes})


def require_distinct(kind: str, names: list[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            raise ValueError(f"there is already a {kind} named “{name}”")
        seen.add(name.casefold())
