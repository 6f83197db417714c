"""Every type of a plan builds on `Frozen`, and shares these limits."""

import unicodedata
from functools import lru_cache
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from cacheworth.errors import InputError

MAX_NAME_CHARACTERS = 80
MAX_NOTE_CHARACTERS = 100_000
MAX_TOKENS = 1e15
MAX_MONEY = 1e12

# Pydantic's names for a value of the wrong kind start with these.
_KINDS = {
    "float": "a number",
    "finite": "a finite number",
    "int": "a whole number",
    "string": "text",
    "bool": "true or false",
    "date": "a date, such as 2027-01-31",
    "pattern": "a regular expression",
    "tuple": "a list",
    "model": "a table",
    "dict": "a table",
}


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


def _cause(fault: ErrorDetails) -> str:
    """Puts one of pydantic's faults in our own words."""
    limits = fault.get("ctx", {})
    match fault["type"]:
        case "value_error":
            return str(limits["error"])
        case "missing":
            return "is missing"
        case "extra_forbidden":
            return "is not a known field"
        case "too_long":
            return f"can hold at most {limits['max_length']:,}"
        case "too_short":
            return f"must hold at least {limits['min_length']:,}"
        case "string_too_long":
            return f"can have at most {limits['max_length']:,} characters"
        case "greater_than_equal":
            return "must be above 0" if 0 < limits["ge"] < 1e-3 else _bound("least", limits["ge"])
        case "less_than_equal":
            return _bound("most", limits["le"]) + (", which is 100%" if limits["le"] == 1 else "")
        case "literal_error":
            return f"must be {limits['expected']}"
        case "union_tag_invalid" | "union_tag_not_found":
            return "needs a kind: counts, parts or conversation"
        case "string_pattern_mismatch":
            return "must be a three-letter code, such as USD"
    kinds = (words for start, words in _KINDS.items() if fault["type"].startswith(start))
    return f"must be {next(kinds, 'another kind of value')}"


def _bound(side: str, limit: float) -> str:
    return f"must be at {side} {limit:,.6f}".rstrip("0").rstrip(".")


def describe(error: ValidationError, *, in_file: bool = True) -> str:
    """Gives the first fault as `field: cause`. Outside a file, it gives a sentence."""
    fault = error.errors(include_url=False)[0]
    place = ""
    for step in fault["loc"]:
        if isinstance(step, int):
            place += f" {step + 1}"
        # Pydantic names the member of a union that it tried, which is no field of ours.
        elif (step.isidentifier() and step.islower()) or fault["type"] == "extra_forbidden":
            place += f", {step}" if place else step
    cause = _cause(fault)
    if not in_file:
        whole_sentence = fault["type"] == "value_error" or not place
        sentence = cause if whole_sentence else f"{place.replace('_', ' ')} {cause}"
        return sentence[:1].upper() + sentence[1:]
    if fault["type"] != "value_error" and isinstance(fault["input"], str | float | int):
        cause += f" (found {str(fault['input'])[:40]!r})"
    return f"{place}: {cause}" if place else cause[:1].upper() + cause[1:]


class Frozen(BaseModel):
    """A value cannot change, so it stays valid for as long as it exists."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, **fields: Any) -> Self:
        """Builds from what a person gave, so that a fault is an `InputError`."""
        try:
            return cls.model_validate(fields)
        except ValidationError as error:
            raise InputError(describe(error, in_file=False)) from None

    def but(self, **changes: Any) -> Self:
        """Makes a changed copy. Unlike `model_copy`, this validates it."""
        return self.checked(**{**self.__dict__, **changes})


def require_distinct(kind: str, names: list[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            raise ValueError(f"there is already a {kind} named “{name}”")
        seen.add(name.casefold())
