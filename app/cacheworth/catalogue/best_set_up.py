"""Searches for a workload's cheapest set-up, among those that its provider allows."""

from typing import NamedTuple

from cacheworth.catalogue.requests import request_fields
from cacheworth.catalogue.switching import rules_for
from cacheworth.engine.evaluation import Focus
from cacheworth.engine.set_ups import Candidate, Search, Variants, find_best
from cacheworth.model.plan import Plan


class Proposal(NamedTuple):
    """A set-up comes with the request fields that make it, where the provider is known."""

    candidate: Candidate
    request_fields: list[str]


class BestSetUp(NamedTuple):
    """The cheapest certain set-up comes first, and then any contender."""

    search: Search
    tried: int
    provider: str | None
    proposals: list[Proposal]


def best_set_up(plan: Plan, focus: Focus) -> BestSetUp:
    variants = Variants(plan, focus)
    contract = variants.now.named_contract
    search, fields = find_best(variants, rules_for(contract)), request_fields(contract)

    def proposal(candidate: Candidate) -> Proposal:
        resolved = candidate.resolved
        if fields is None:
            return Proposal(candidate, [])
        lifetime, writes = resolved.lifetime.name, resolved.workload.writes
        steps = fields.steps(lifetime, writes, keep_alive=resolved.set_up.pings > 0)
        if writes == "prompt" and resolved.workload.breakpoints:
            steps += fields.steps(lifetime, "prefix")
        return Proposal(candidate, list(dict.fromkeys(steps)))

    proposals = [proposal(each) for each in (search.best, search.contender) if each]
    provider = fields.listing.provider if fields else None
    # The answer crosses from another process, so the losers stay behind.
    return BestSetUp(search._replace(tried=[]), len(search.tried), provider, proposals)
