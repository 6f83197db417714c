"""Reads the files in `rates/`, which add sourced rules for each provider to the price list."""

import datetime
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, ValidationError, model_validator

from cacheworth.bundled import bundled
from cacheworth.catalogue.facts import Facts
from cacheworth.errors import InputError
from cacheworth.model.base import Frozen, Name, describe, require_distinct
from cacheworth.model.contract import Factor, Price, Source


def dashed(model: str) -> str:
    """Gives one spelling to ids that differ only in case, or in dots for hyphens."""
    return model.lower().replace(".", "-")


class Reference(Frozen):
    """A rule cites this page or table, which was read on that day."""

    origin: Annotated[str, Field(min_length=1)]
    as_of: datetime.date
    second_hand: bool = False

    def covering(self, covers: str) -> Source:
        origin = f"{self.origin} (second-hand)" if self.second_hand else self.origin
        return Source(covers=covers, origin=origin, as_of=self.as_of)


class Rule(Facts):
    """One source states these facts for some models over some dates."""

    source: str
    models: re.Pattern[str] = re.compile("")
    """This is searched for in the model's dashed id."""
    since: datetime.date = datetime.date.min
    before: datetime.date = datetime.date.max
    explicit: bool = False
    """The rule holds only for requests that opt in to a separately priced, explicit cache."""
    minimum_from: str | None = None
    """That provider's minimum prefix holds here too."""
    behaviour_from: str | None = None
    """That provider's write modes and request fields hold here too."""
    caveat: str | None = None


class Borrowed(Frozen):
    """The route sells these models at the prices that genai-prices lists for another provider."""

    provider: str
    models: re.Pattern[str] = re.compile("")
    prefix: str = ""
    """This route puts it before the other's ids."""
    tiers: bool = False
    """Batch, flex and priority prices carry over too."""


class OwnPrices(Frozen):
    """These prices are in dollars for a million tokens."""

    input_price: Price | None = None
    read_price: Price | None = None
    output_price: Price | None = None


class LongPrices(OwnPrices):
    """The whole of a request pays these prices when its input is over `tokens`."""

    tokens: Annotated[int, Field(gt=0)]


class OwnModel(OwnPrices):
    """genai-prices lacks this model, or prices it wrongly."""

    id: str
    source: str
    above: tuple[LongPrices, ...] = ()


class FreeModels(Frozen):
    """Any id with this ending costs nothing, whether or not it is listed."""

    source: str
    ending: Annotated[str, Field(min_length=1)]


class Deprecated(Frozen):
    """The maker has withdrawn these models, so nobody should be advised to move to them."""

    source: str
    models: re.Pattern[str]


class Tokenizer(Frozen):
    """A maker has published how many tokens these models count, against others of the family."""

    source: str
    family: str
    models: re.Pattern[str]
    relative_tokens: Factor


class RateFile(Frozen):
    """One file holds all that we add to the price list for one provider."""

    name: Name
    aliases: tuple[str, ...] = ()
    """A log means this provider when its name for one contains any of these as whole words."""
    own_ids: re.Pattern[str] | None = None
    """An id that matches belongs to this provider even when a log names none."""
    current: re.Pattern[str] | None = None
    """The picker offers these models before anything is typed."""
    sources: dict[str, Reference] = Field(default_factory=dict)
    borrowed: tuple[Borrowed, ...] = ()
    models: tuple[OwnModel, ...] = ()
    free_models: FreeModels | None = None
    deprecated: Deprecated | None = None
    tokenizers: tuple[Tokenizer, ...] = ()
    rules: tuple[Rule, ...] = ()

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        claims: list[Rule | OwnModel | Tokenizer | FreeModels | Deprecated | None] = [
            *self.rules,
            *self.models,
            *self.tokenizers,
            self.free_models,
            self.deprecated,
        ]
        cited = {claim.source for claim in claims if claim}
        if faults := sorted(cited ^ self.sources.keys()):
            raise ValueError(f"source “{faults[0]}” must be both described and cited")
        require_distinct("model", [model.id for model in self.models])
        for rule in self.rules:
            require_distinct("lifetime", [lifetime.name for lifetime in rule.lifetimes or ()])
        return self

    def rules_for(self, model: str) -> list[Rule]:
        spelling = dashed(model)
        return [rule for rule in self.rules if rule.models.search(spelling)]


@cache
def rate_paths() -> dict[str, Path]:
    """Finds each provider's file, by the provider's id."""
    return {path.stem: path for path in sorted(bundled("rates").glob("*.toml"))}


def read_rate_file(path: Path) -> RateFile:
    try:
        return RateFile.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except ValidationError as error:
        raise InputError(f"rates/{path.name}: {describe(error)}") from None
    except ValueError as error:
        raise InputError(f"rates/{path.name}: {error}") from None


@cache
def rate_file(provider: str) -> RateFile | None:
    path = rate_paths().get(provider)
    return read_rate_file(path) if path else None


def rate_files() -> dict[str, RateFile]:
    return {provider: file for provider in rate_paths() if (file := rate_file(provider))}
