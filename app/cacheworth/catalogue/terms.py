"""Applies a provider's rules to one model on one day."""

import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from cacheworth.catalogue.facts import Behaviour, Facts
from cacheworth.catalogue.rate_files import Reference, Rule, rate_file
from cacheworth.model.contract import Source

_TITLES = {fact: field.title or fact for fact, field in Facts.model_fields.items()}
_BEHAVIOUR = tuple(Behaviour.model_fields)


class Terms(NamedTuple):
    """The rules state these facts, on the word of these sources."""

    facts: Facts
    sources: tuple[Source, ...]
    caveats: tuple[str, ...]


_UNKNOWN = Terms(Facts(), (), ())


def _holding(
    route: str, model: str, day: datetime.date, explicit: bool
) -> list[tuple[Rule, Reference]]:
    file = rate_file(route)
    if file is None:
        return []
    return [
        (rule, file.sources[rule.source])
        for rule in file.rules_for(model)
        if rule.since <= day < rule.before and (explicit or not rule.explicit)
    ]


def _stated(
    rules: list[tuple[Rule, Reference]], model: str, day: datetime.date
) -> dict[str, tuple[Any, Reference]]:
    """Gives each fact with its source. A later rule's fact replaces an earlier one's."""
    stated: dict[str, tuple[Any, Reference]] = {}
    for rule, reference in rules:
        loans = (rule.minimum_from, ("minimum_prefix_tokens",)), (rule.behaviour_from, _BEHAVIOUR)
        for maker, facts in loans:
            if maker:
                # A reseller puts the maker's name first, as in openai.gpt-6 and openai/gpt-6.
                name = model.removeprefix("global.").removeprefix("regional.")
                name = name[len(maker) + 1 :] if name.startswith(maker) else name
                theirs = _stated(_holding(maker, name, day, explicit=False), name, day)
                stated |= {fact: theirs[fact] for fact in facts if fact in theirs}
        given = rule.model_fields_set
        stated |= {fact: (getattr(rule, fact), reference) for fact in _TITLES if fact in given}
    return stated


@lru_cache(maxsize=8192)
def terms_of(route: str, model: str, day: datetime.date, *, explicit: bool = False) -> Terms:
    rules = _holding(route, model, day, explicit)
    if not rules:
        return _UNKNOWN
    stated = _stated(rules, model, day)
    covered: dict[Reference, dict[str, None]] = {}
    for fact, (_, reference) in stated.items():
        covered.setdefault(reference, {})[_TITLES[fact]] = None
    for rule, reference in rules:
        if rule.caveat:
            covered.setdefault(reference, {"caveats": None})
    return Terms(
        Facts(**{fact: value for fact, (value, _) in stated.items()}),
        tuple(source.covering(", ".join(facts).capitalize()) for source, facts in covered.items()),
        tuple(rule.caveat for rule, _ in rules if rule.caveat),
    )


def has_explicit_cache(route: str, model: str) -> bool:
    """Tells whether a request can opt in to a cache with other prices than the automatic one."""
    file = rate_file(route)
    return file is not None and any(rule.explicit for rule in file.rules_for(model))


def writes_charged_from(route: str, model: str) -> datetime.date | None:
    """Gives the day on which a cache that wrote for free began to charge, if it ever did."""
    file = rate_file(route)
    charging = [
        rule.since
        for rule in (file.rules_for(model) if file else ())
        if rule.lifetimes and rule.lifetimes[0].write_multiplier != 1 and not rule.explicit
    ]
    return min(charging, default=None)
