"""Puts listings and contracts into words."""

from dataclasses import replace

from cacheworth.catalogue import ListedLifetime, Listing, refreshed
from cacheworth.engine.edits.contracts import replace_contract
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract, Lifetime
from cacheworth.model.plan import Plan
from cacheworth.report.formats import UNKNOWN, Formats
from cacheworth.report.inputs import WRITES_WORDS, factor_words
from cacheworth.report.text import Table, Words

_MODE_WORDS = {"prefix": "up to a breakpoint", "prompt": "the whole prompt", "nothing": "nothing"}


def price_words(price: float | None, formats: Formats) -> str:
    return "unpriced" if price is None else formats.exact_money(price)


def _lifetime_words(lifetime: Lifetime | ListedLifetime, formats: Formats) -> str:
    write, storage = lifetime.write_multiplier, lifetime.storage_price_per_hour
    words = [f"write {UNKNOWN if write is None else formats.multiplier(write)}"]
    if lifetime.minutes is None:
        words.append("length unknown")
    else:
        renewal = {True: "renewed by a read", False: "not renewed", None: "renewal unknown"}
        words += [formats.plural(lifetime.minutes, "minute"), renewal[lifetime.read_renews]]
    if storage is None:
        words.append("storage unpriced")
    elif storage:
        words.append(f"storage {price_words(storage, formats)} a million an hour")
    return ", ".join(words)


def terms(priced: Contract | Listing, formats: Formats) -> dict[str, str]:
    """Words each term, by its label. A listing's prices are always dollars."""
    if isinstance(priced, Listing):
        formats, read_price = replace(formats, currency="USD"), priced.read_price
    else:
        read_price = priced.rates().read
    minimum = priced.minimum_prefix_tokens
    found = {
        "Input, a million": price_words(priced.input_price, formats),
        "Read, a million": price_words(read_price, formats),
        "Output, a million": price_words(priced.output_price, formats),
        **{
            f"Lifetime {lifetime.name}": _lifetime_words(lifetime, formats)
            for lifetime in priced.lifetimes
        },
        "Minimum prefix": UNKNOWN if minimum is None else formats.plural(minimum, "token"),
        "Batch": factor_words(priced.batch, formats) if priced.batch else "unpriced",
    }
    for tier in priced.long_context:
        found[f"Over {formats.count(tier.above_tokens)} tokens"] = factor_words(tier, formats)
    if priced.default_writes:
        found["Written by default"] = WRITES_WORDS[priced.default_writes].lower()
    if isinstance(priced, Listing) and priced.behaviour.write_modes:
        found["A request can write"] = ", ".join(_MODE_WORDS[mode] for mode in priced.write_modes)
    return found


def refresh_rates(plan: Plan, formats: Formats) -> tuple[Plan, Table]:
    """Gives the plan at today's list prices, and a row for each term that would change."""
    rows: list[list[Words]] = []
    for old in plan.contracts:
        try:
            new = refreshed(old, plan.rate_from_usd()) if old.model and not old.negotiated else None
            if new is None:
                continue
            plan = replace_contract(plan, old.name, new)
        except InputError as error:
            rows.append([old.name, "Not refreshed", str(error), ""])
            continue
        before, after = terms(old, formats), terms(new, formats)
        for label in before | after:
            if before.get(label) != after.get(label):
                rows.append([old.name, label, before.get(label, "none"), after.get(label, "none")])
    return plan, Table(["Contract", "Term", "In the plan", "Today"], rows, text_columns=4)
