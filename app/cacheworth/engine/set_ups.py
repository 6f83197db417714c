"""Prices other ways to run one workload: lifetimes, pings, breakpoints, orders and no cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple, Protocol

from cacheworth.engine.cost import WorkloadCost, cost_of, day_bill
from cacheworth.engine.edits.inputs import set_fields
from cacheworth.engine.edits.scenarios import add_scenario
from cacheworth.engine.evaluation import Focus, resolve
from cacheworth.engine.layout import REQUEST, scopes_of
from cacheworth.engine.resolved import ResolvedWorkload, resolve_change
from cacheworth.model.contract import Contract, Lifetime, WriteMode, Writes
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import MAX_BREAKPOINTS, SHARED_BY, Part
from cacheworth.model.scenario import Change, Scenario, Work
from cacheworth.model.traffic import MAX_KEEP_ALIVE_MINUTES
from cacheworth.model.workload import CarriedRate

_PING_COUNTS = (1, 2, 3, 4, 6, 8, 11, 16, 23)
# A set-up that saves less than this share of the bill over a simpler one is not worth the change.
NEGLIGIBLE = 0.0005


class Rules(Protocol):
    """Advice offers only what a provider allows."""

    def allows(self, lifetime: str, writes: WriteMode) -> bool: ...

    def can_ping(self, lifetime: str) -> bool: ...


class ContractRules(NamedTuple):
    """A contract that is not a listed model's allows what its own terms say."""

    contract: Contract

    def allows(self, lifetime: str, writes: WriteMode) -> bool:
        return writes in self.contract.write_modes

    def can_ping(self, lifetime: str) -> bool:
        terms = self.contract.lifetime_named(lifetime)
        return bool(terms.minutes and terms.read_renews)


@dataclass(frozen=True)
class Candidate:
    """This is one way to run the workload. `fields` holds only what differs from now."""

    fields: dict[str, Any]
    resolved: ResolvedWorkload

    @cached_property
    def cost(self) -> WorkloadCost:
        return cost_of(self.resolved)

    @cached_property
    def bill(self) -> float:
        """A day's bill is priced at the lower end of the hit rate's bounds."""
        resolved = self.resolved
        return day_bill(resolved, resolved.hit_rate if resolved.caching else None).total

    @cached_property
    def bill_at_best(self) -> float:
        bounds = self.resolved.caching and self.resolved.rate.bounds
        return day_bill(self.resolved, bounds[1]).total if bounds else self.bill


class Variants:
    """Tries changes on a workload as it runs in the focus, without editing the plan."""

    def __init__(self, plan: Plan, focus: Focus) -> None:
        self.today = resolve(plan, focus.workload)
        change = plan.change(*focus) or Change(workload=focus.workload)
        self.now = resolve(plan, focus.workload, change)
        if isinstance(change.hit_rate, float):
            change = change.but(
                hit_rate=CarriedRate(rate=change.hit_rate, given_for=self.now.set_up)
            )
        self._change = change

    def on(self, contract: Contract, **fields: Any) -> ResolvedWorkload:
        """Another contract, lifetime or layout lets go of the values detached from the old one."""
        change, now = self._change, self.now
        if contract is not now.named_contract:
            fields |= {"contract": contract.name, "read_discount": None, "write_multiplier": None}
        if fields.get("lifetime", now.lifetime.name) != now.lifetime.name:
            fields["write_multiplier"] = None
        if "order" in fields or "breakpoints" in fields:
            fields["prefix_tokens"] = None
        return resolve_change(self.today, change.but(**fields), contract)

    def candidate(self, **fields: Any) -> Candidate:
        workload = self.now.workload
        current = workload.__dict__ | {
            "lifetime": self.now.lifetime.name,
            "order": workload.part_names,
        }
        new = {field: value for field, value in fields.items() if value != current[field]}
        return Candidate(new, self.on(self.now.named_contract, **new) if new else self.now)

    def mode_for(self, lifetime: Lifetime, rules: Rules) -> Writes:
        """The present mode holds, unless another lifetime can only be had with the other."""
        mode = self.now.writes
        other: Writes = "prefix" if mode == "prompt" else "prompt"
        if lifetime.name == self.now.lifetime.name or rules.allows(lifetime.name, mode):
            return mode
        return other if rules.allows(lifetime.name, other) else mode

    def with_pings(self, lifetime: Lifetime, **fields: Any) -> Candidate | None:
        """Finds how long pings are worth sending. It gives one ping even if that does not pay."""
        best = None
        # Nobody can say when a batch's requests run, so no ping can be timed to follow them.
        if self.now.workload.batch:
            return None
        for pings in _PING_COUNTS:
            minutes = pings * (lifetime.minutes or 0)
            if minutes > MAX_KEEP_ALIVE_MINUTES:
                break
            tried = self.candidate(lifetime=lifetime.name, keep_alive_minutes=minutes, **fields)
            if best and tried.bill >= best.bill:
                break
            best = tried
        return best


def _simplest_of_cheapest(candidates: list[Candidate], bills: list[float]) -> Candidate:
    def effort(candidate: Candidate) -> tuple[bool, bool, int, int, float]:
        workload, changes = candidate.resolved.workload, len(candidate.fields)
        pinged = bool(workload.keep_alive_minutes)
        return changes > 0, pinged, changes, len(workload.breakpoints), candidate.bill

    enough = min(bills) * (1 + NEGLIGIBLE)
    return min((c for c, bill in zip(candidates, bills, strict=True) if bill <= enough), key=effort)


class Search(NamedTuple):
    """A search compares some set-ups with the one in use."""

    now: Candidate
    best: Candidate
    """This has no fields if nothing is cheaper than now."""
    contender: Candidate | None
    """This one would be cheaper at the top of its hit rate's bounds. Traffic or a log can tell."""
    tried: list[Candidate]

    @classmethod
    def among(cls, now: Candidate, tried: list[Candidate]) -> Search:
        best = _simplest_of_cheapest(tried, [candidate.bill for candidate in tried])
        hopeful = _simplest_of_cheapest(tried, [candidate.bill_at_best for candidate in tried])
        contends = hopeful.bill_at_best < best.bill_at_best * (1 - NEGLIGIBLE)
        return cls(now, best, hopeful if contends else None, tried)

    @property
    def flip_hit_rate(self) -> float | None:
        """Above this hit rate, the contender is cheaper than the best is certain to be."""
        if self.contender is None:
            return None
        return self.contender.cost.hit_rate_for(self.best.cost.saving)


def compare_lifetimes(variants: Variants, rules: Rules) -> Search:
    """Prices each lifetime without pings and with them, and then caching off."""
    now, found = variants.candidate(), []
    for lifetime in variants.now.named_contract.lifetimes:
        in_use = lifetime.name == variants.now.lifetime.name
        writes = variants.mode_for(lifetime, rules)
        found.append(
            variants.candidate(lifetime=lifetime.name, keep_alive_minutes=0, writes=writes)
        )
        pinged = rules.can_ping(lifetime.name) and variants.with_pings(lifetime, writes=writes)
        if in_use and now.resolved.caching and now.resolved.workload.keep_alive_minutes:
            found.append(now)
        if pinged and pinged.fields:
            found.append(pinged)
    if rules.allows(variants.now.lifetime.name, "nothing") or not now.resolved.caching:
        found.append(variants.candidate(writes="nothing"))
    return Search.among(now, found)


def widest_first(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """Puts widely shared text first. Parts that may not move keep their order among themselves."""

    def rank(part: Part) -> tuple[int, bool]:
        return SHARED_BY.index(part.shared_by), bool(part.growth_tokens)

    arranged = [part for part in parts if not part.movable]
    for part in sorted((part for part in parts if part.movable), key=rank):
        narrower = (place for place, other in enumerate(arranged) if rank(other) > rank(part))
        arranged.insert(next(narrower, len(arranged)), part)
    return tuple(arranged)


def _breakpoint_sets(parts: tuple[Part, ...], turns: int) -> Iterator[tuple[str, ...]]:
    """A breakpoint is useful only where the text stops being shared so widely."""
    ends = {
        scope: part.name
        for part, scope in zip(parts, scopes_of(parts, turns), strict=True)
        if scope != REQUEST
    }
    for size in range(min(len(ends), MAX_BREAKPOINTS) + 1):
        yield from combinations(ends.values(), size)


def _layouts(now: ResolvedWorkload, rules: Rules, lifetime: str) -> Iterator[dict[str, Any]]:
    workload = now.workload
    # Measured totals and a detached prefix do not say where the parts end.
    fixed = workload.pooled or workload.prefix_tokens is not None or not workload.prefix_known
    for writes in ("prefix", "prompt"):
        if not rules.allows(lifetime, writes):
            continue
        yield {"writes": writes}
        orders = () if fixed else (workload.ordered_parts, widest_first(workload.ordered_parts))
        for parts in dict.fromkeys(orders):
            order = tuple(part.name for part in parts)
            for breakpoints in _breakpoint_sets(parts, workload.turns):
                # The automatic entry takes one of the places that a request has.
                room = (
                    MAX_BREAKPOINTS - (writes == "prompt")
                    if rules.allows(lifetime, "prefix")
                    else 0
                )
                if len(breakpoints) <= room and (breakpoints or writes == "prompt"):
                    yield {"writes": writes, "order": order, "breakpoints": breakpoints}


def find_best(variants: Variants, rules: Rules) -> Search:
    """Tries every lifetime, mode, order and set of breakpoints, with pings and without."""
    now = variants.candidate()
    allowed = rules.allows(now.resolved.lifetime.name, now.resolved.workload.writes)
    found = [now] if allowed else []
    for lifetime in now.resolved.named_contract.lifetimes:
        for fields in _layouts(now.resolved, rules, lifetime.name):
            plain = variants.candidate(lifetime=lifetime.name, keep_alive_minutes=0, **fields)
            if plain.resolved.needs_minimum and not now.resolved.needs_minimum:
                continue
            found.append(plain)
            if rules.can_ping(lifetime.name) and (
                pinged := variants.with_pings(lifetime, **fields)
            ):
                found.append(pinged)
    if rules.allows(now.resolved.lifetime.name, "nothing"):
        found.append(variants.candidate(writes="nothing"))
    return Search.among(now, found or [now])


def best_order(variants: Variants, rules: Rules) -> Search:
    """Tries orders and breakpoints alone. The lifetime, the mode and any pings stay as they are."""
    now = variants.candidate()
    layouts = _layouts(now.resolved, rules, now.resolved.lifetime.name)
    mode = now.resolved.workload.writes
    found = [variants.candidate(**fields) for fields in layouts if fields["writes"] == mode]
    return Search.among(now, [now, *found])


def branch(
    plan: Plan, focus: Focus, name: str, summary: str, notes: str = ""
) -> tuple[Plan, Focus]:
    """Adds a scenario of unknown cost, which starts from the workload as it runs in the focus."""
    change = plan.change(*focus)
    changes = [change] if change else []
    scenario = Scenario.checked(name=name, notes=notes, work=Work(summary=summary), changes=changes)
    plan = add_scenario(plan, scenario)
    return plan, Focus(plan.scenarios[-1].name, focus.workload)


def as_scenario(
    plan: Plan, focus: Focus, candidate: Candidate, name: str, summary: str, notes: str = ""
) -> Plan:
    """The new scenario is the plan's last."""
    return set_fields(*branch(plan, focus, name, summary, notes), **candidate.fields)
