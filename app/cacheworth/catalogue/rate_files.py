"""The files in `rates/`: what a price list lacks, as sourced rules for each provider."""

import datetime
import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, ValidationError, model_validator

from cacheworth.bundled import bundled
from cacheworth.errors import InputError
from cacheworth.model.base import Frozen, Name, describe, require_distinct
from cacheworth.model.contract import Factor, Price, Source, WriteMultiplier, Writes

Weekday = Literal["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def dashed(model: str) -> str:
    """One spelling for ids that differ only in case, or in dots for hyphens."""
    return model.lower().replace(".", "-")


class Reference(Frozen):
    origin: Annotated[str, Field(min_length=1)]
    as_of: datetime.date
    second_hand: bool = False

    def covering(self, covers: str) -> Source:
        origin = f"{self.origin} (second-hand)" if self.second_hand else self.origin
        return Source(covers=covers, origin=origin, as_of=self.as_of)


class LifetimeTerms(Frozen):
    name: Name
    listed_price: Literal["cache_write_mtok", "cache_write_1h_mtok"] | None = None
    """The write price in genai-prices, which comes before `write_multiplier` where it is listed."""
    write_multiplier: WriteMultiplier | None = None
    minutes: Annotated[float, Field(gt=0)] | None = None
    read_renews: bool | None = None
    charges_storage: bool = False


class Facts(Frozen):
    """What is known of one model on one route."""

    lifetimes: Annotated[tuple[LifetimeTerms, ...], Field(min_length=1)] | None = None
    minimum_prefix_tokens: Annotated[int, Field(ge=0)] | None = None
    default_writes: Writes | None = None
    storage_price_per_hour: Price | None = None
    batch_factor: Factor | None = None
    """For models and dates with no listed batch price."""
    region_factors: dict[str, Factor] | None = None
    """By where inference is pinned; `any` stands for every region."""
    peak_days: tuple[Weekday, ...] | None = None
    """The days on which listed peak hours apply, if not all."""
    peak_factor: Factor | None = None
    """Replaces the listed peak price, which has no history, by a multiple of the off-peak one."""
    standard_tiers: tuple[str, ...] | None = None
    """Tiers that this route reports but bills at the standard price."""
    prices_as_of: datetime.date | None = None
    """Later changes in a borrowed price list do not reach this route."""


COVERS = {
    "lifetimes": "lifetimes and writes",
    "minimum_prefix_tokens": "minimum prefix",
    "default_writes": "what is written by default",
    "storage_price_per_hour": "storage fee",
    "batch_factor": "batch",
    "region_factors": "regional prices",
    "peak_days": "peak days",
    "peak_factor": "peak prices",
    "standard_tiers": "tiers",
    "prices_as_of": "price history",
}


class Rule(Facts):
    source: str
    models: re.Pattern[str] = re.compile("")
    """Searched for in the model's dashed id."""
    since: datetime.date = datetime.date.min
    before: datetime.date = datetime.date.max
    minimum_from: str | None = None
    """The provider whose minimum prefix holds here too."""
    caveat: str | None = None


class Borrowed(Frozen):
    """Models that are sold at the prices which genai-prices lists under another provider."""

    provider: str
    models: re.Pattern[str] = re.compile("")
    prefix: str = ""
    """What this route puts before the other's ids."""
    tiers: bool = False
    """Whether batch, flex and priority prices carry over too."""


class OwnModel(Frozen):
    """A model that genai-prices lacks."""

    id: str
    source: str
    input_price: Price | None = None
    read_price: Price | None = None
    output_price: Price | None = None


class Terms(NamedTuple):
    facts: Facts
    sources: tuple[Source, ...]
    caveats: tuple[str, ...]


class RateFile(Frozen):
    name: Name
    aliases: tuple[str, ...] = ()
    current: re.Pattern[str] | None = None
    """The ids of a maker's current models, which are offered before anything is typed."""
    sources: dict[str, Reference]
    borrowed: tuple[Borrowed, ...] = ()
    models: tuple[OwnModel, ...] = ()
    rules: tuple[Rule, ...]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        cited = {one.source for one in self.rules} | {one.source for one in self.models}
        if faults := sorted(cited ^ self.sources.keys()):
            raise ValueError(f"source “{faults[0]}” must be both described and cited")
        require_distinct("model", [model.id for model in self.models])
        for rule in self.rules:
            require_distinct("lifetime", [one.name for one in rule.lifetimes or ()])
        return self

    def rules_for(self, model: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.models.search(dashed(model))]

    def terms(self, model: str, day: datetime.date) -> Terms:
        """The rules that hold on that day, a later rule's fact replacing an earlier one's."""
        stated = self._stated(model, day)
        covered: dict[Reference, list[str]] = {}
        for fact, (_, reference) in stated.items():
            covered.setdefault(reference, []).append(COVERS[fact])
        caveats = []
        for rule in self._holding(model, day):
            if rule.caveat:
                caveats.append(rule.caveat)
                covered.setdefault(self.sources[rule.source], ["caveats"])
        return Terms(
            Facts(**{fact: value for fact, (value, _) in stated.items()}),
            tuple(one.covering(", ".join(facts).capitalize()) for one, facts in covered.items()),
            tuple(caveats),
        )

    def _holding(self, model: str, day: datetime.date) -> list[Rule]:
        return [rule for rule in self.rules_for(model) if rule.since <= day < rule.before]

    def _stated(self, model: str, day: datetime.date) -> dict[str, tuple[Any, Reference]]:
        stated: dict[str, tuple[Any, Reference]] = {}
        for rule in self._holding(model, day):
            if rule.minimum_from and (other := rate_file(rule.minimum_from)):
                theirs = other._stated(model, day)
                stated |= {fact: theirs[fact] for fact in theirs.keys() & {"minimum_prefix_tokens"}}
            for fact in COVERS:
                if (value := getattr(rule, fact)) is not None:
                    stated[fact] = value, self.sources[rule.source]
        return stated


@cache
def rate_paths() -> dict[str, Path]:
    """Each provider's file, by the provider's id."""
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
