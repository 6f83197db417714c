"""Prices one workload on every listed model, each with its best lifetime and mode."""

from dataclasses import replace
from typing import NamedTuple

from cacheworth.catalogue.all_models import Offer, offers
from cacheworth.catalogue.listing import MINIMUM
from cacheworth.catalogue.lookup import find
from cacheworth.catalogue.requests import RequestFields
from cacheworth.catalogue.switching import on_model, token_factor
from cacheworth.engine.cost import day_bill
from cacheworth.engine.evaluation import Focus
from cacheworth.engine.hit_rates import Origin
from cacheworth.engine.requests import group_requests
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.engine.set_ups import Variants, branch
from cacheworth.model.contract import Contract, Lifetime, WriteMode
from cacheworth.model.plan import Plan

_MODES: tuple[WriteMode, ...] = ("prefix", "prompt", "nothing")


class RankedModel(NamedTuple):
    """Money is for a day. The three changes add up to the change from the bill now."""

    model: str
    """This is the id that `calc --model` takes."""
    name: str
    provider: str
    lifetime: str
    lifetime_known: bool
    """If its length is not published, the present hit rate is assumed to hold."""
    writes: WriteMode
    hit_rate: float
    hit_rate_origin: Origin
    token_factor: float
    bill: float
    uncached: float
    tokens_change: float
    """Another tokenizer changes the no-cache bill by this much, at the prices now."""
    price_change: float
    caching_change: float


class UnpricedModel(NamedTuple):
    """A model that lacks a figure is set apart, and never priced as if that were zero."""

    model: str
    name: str
    provider: str
    lacking: tuple[str, ...]


class Ranking(NamedTuple):
    """The cheapest model comes first. Quality is not compared."""

    bill_now: float
    uncached_now: float
    models: list[RankedModel]
    set_apart: list[UnpricedModel]

    def matching(self, words: str = "", provider: str | None = None) -> Ranking:
        def matches(row: RankedModel | UnpricedModel) -> bool:
            names = row.provider.casefold(), row.model.partition("/")[0]
            text = f"{row.model} {row.provider}".casefold().replace(".", "-")
            wanted = words.casefold().replace(".", "-").split()
            return all(w in text for w in wanted) and (not provider or provider.casefold() in names)

        return self._replace(
            models=list(filter(matches, self.models)),
            set_apart=list(filter(matches, self.set_apart)),
        )

    @property
    def providers(self) -> list[str]:
        names = {row.provider for rows in (self.models, self.set_apart) for row in rows}
        return sorted(names, key=str.casefold)


class _Pricer:
    """Most models share their caching terms, so each hit rate is worked out only once."""

    def __init__(self, plan: Plan, focus: Focus) -> None:
        self._plan, self._variants = plan, Variants(plan, focus)
        self.now = now = self._variants.now
        self.bill_now = day_bill(now, now.hit_rate if now.caching else None).total
        self.uncached_now = day_bill(now, None).total
        self._resolved: dict[tuple[object, ...], ResolvedWorkload] = {}

    def _resolve(
        self, contract: Contract, lifetime: Lifetime, writes: WriteMode, factor: float
    ) -> ResolvedWorkload:
        terms = (contract.minimum_prefix_tokens, contract.finds_longest_prefix, writes, factor)
        key = (lifetime.name, lifetime.minutes, lifetime.read_renews, *terms)
        if (alike := self._resolved.get(key)) is None:
            # The name differs from any in the plan, so that no detached price comes along.
            unnamed = contract.but(name=f"{self.now.workload.contract[:70]} (list)")
            alike = self._resolved[key] = self._variants.on(
                unnamed, lifetime=lifetime.name, writes=writes, token_factor=factor
            )
        used = contract.model_copy(update={"lifetime": lifetime.name})
        return replace(
            alike, contract=used, groups=group_requests(alike.turns, alike.workload, used)
        )

    def best_on(self, offer: Offer, modes: tuple[WriteMode, ...]) -> RankedModel | tuple[str, ...]:
        """Gives the model's cheapest way to run, or the figures that it lacks."""
        contract, listing, workload = offer.contract, offer.listing, self.now.workload
        if contract is None:
            return offer.lacking
        if workload.batch and contract.batch is None:
            return ("Batch price",)
        factor, rules = token_factor(self._plan, workload.name, contract), RequestFields(listing)
        longest = (
            (self.now.turns.input[-1] + self.now.output_tokens) * factor / workload.token_factor
        )
        if not workload.pooled and longest > (offer.context_tokens or longest):
            return ("A context window long enough for this prompt",)
        tried = [
            self._resolve(contract, lifetime, writes, factor)
            for writes in modes
            for lifetime in (
                [contract.lifetime_in_use] if writes == "nothing" else contract.lifetimes
            )
            if rules.allows(lifetime.name, writes)
            and (workload.requests_per_day or not lifetime.storage_price_per_hour)
        ]
        if not tried:
            return ("A request count, for its storage fee",)
        bills = [day_bill(each, each.hit_rate if each.caching else None).total for each in tried]
        # Where bills tie, caching does nothing, and the last choice is to leave it off.
        bill, place = min((bill, -place) for place, bill in enumerate(bills))
        best = tried[-place]
        if best.caching and best.needs_minimum:
            return (MINIMUM.label,)
        uncached = day_bill(best, None).total
        other = workload.other_charges_per_request * self.now.requests_per_day
        tokens = (self.uncached_now - other) * (factor / workload.token_factor - 1)
        return RankedModel(
            model=listing.key,
            name=listing.model,
            provider=listing.provider,
            lifetime=best.lifetime.name,
            lifetime_known=best.lifetime.minutes is not None,
            writes=best.workload.writes,
            hit_rate=best.hit_rate,
            hit_rate_origin=best.rate.origin,
            token_factor=factor,
            bill=bill,
            uncached=uncached,
            tokens_change=tokens,
            price_change=uncached - self.uncached_now - tokens,
            caching_change=(bill - uncached) - (self.bill_now - self.uncached_now),
        )


def rank_models(plan: Plan, focus: Focus) -> Ranking:
    """Leaves out aliases, and models that are deprecated or made for one task, such as speech."""
    pricer, rate = _Pricer(plan, focus), plan.rate_from_usd()
    # Some providers do not cache in a batch.
    batched = offers(rate, batch=True) if pricer.now.workload.batch else ()
    batch_modes = {offer.listing.key: offer.listing.write_modes for offer in batched}
    ranked, set_apart = [], []
    for offer in offers(rate):
        # A name that starts with a tilde stands for whichever model is newest that day.
        if offer.general and not offer.listing.model.startswith("~"):
            listing = offer.listing
            modes = tuple(mode for mode in _MODES if mode in batch_modes.get(listing.key, _MODES))
            found = pricer.best_on(offer, modes)
            if isinstance(found, RankedModel):
                ranked.append(found)
            else:
                set_apart.append(UnpricedModel(listing.key, listing.model, listing.provider, found))
    ranked.sort(key=lambda row: (row.bill, row.model))
    return Ranking(pricer.bill_now, pricer.uncached_now, ranked, set_apart)


def load_models(currency_per_usd: float) -> None:
    """Reads the price list ahead of a ranking, which is then quick."""
    offers(currency_per_usd)


def as_scenario(plan: Plan, focus: Focus, row: RankedModel) -> Plan:
    """The new scenario is the plan's last, and the cost of its work is unknown."""
    summary = f"Move {focus.workload} to {row.name} at {row.provider}, and check its quality."
    plan, focus = branch(plan, focus, f"Move to {row.name}"[:80], summary)
    listing = find(row.model)
    assert listing is not None
    contract = listing.contract(currency_per_usd=plan.rate_from_usd())
    return on_model(plan, focus, contract, lifetime=row.lifetime, writes=row.writes)
