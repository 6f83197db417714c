"""Opens a plan of format 1 as Today and scenarios, with every scenario's name and figures."""

from itertools import count
from typing import Any

from cacheworth.errors import InputError
from cacheworth.model.inputs import Input, Range
from cacheworth.model.plan import Plan
from cacheworth.model.scenario import Change, Scenario, Work
from cacheworth.storage.format_1 import Edits, OldPlan, OldWorkload, Pairing, Proposal
from cacheworth.storage.old_workloads import Run, change_between, run_of, today_of

_TERMS = ("lifetime", "read_discount", "write_multiplier")
_TERM_INPUTS = (Input.READ_DISCOUNT, Input.WRITE_MULTIPLIER)
_MOST_NAMED = 5


def _some(phrases: list[str]) -> str:
    more = len(phrases) - _MOST_NAMED
    return ", ".join(phrases[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def _free(wanted: str, taken: list[str]) -> str:
    used = {name.casefold() for name in taken}
    names = (f"{wanted} {number}" if number > 1 else wanted for number in count(1))
    return next(name for name in names if name.casefold() not in used)


class _Migration:
    """This holds one old plan's look-ups, and collects what had to be assumed."""

    def __init__(self, old: OldPlan) -> None:
        self.old = old
        self.workloads = {workload.name: workload for workload in old.workloads}
        self.contracts = {contract.name: contract for contract in old.contracts}
        self.pairings: dict[str, list[Pairing]] = {name: [] for name in self.workloads}
        for pairing in old.scenarios:
            self.pairings[pairing.workload].append(pairing)
        opened = old.opens_first or old.scenarios[0].name
        self.opened = next(pairing for pairing in old.scenarios if pairing.name == opened)
        self.proposed_contract = old.proposal.contract or self.opened.contract
        self.assumed: dict[str, list[str]] = {}
        self.today_pairings: dict[str, Pairing] = {}
        self.today = {workload.name: self._today_run(workload) for workload in old.workloads}

    def _run(self, pairing: Pairing) -> Run:
        workload, contract = self.workloads[pairing.workload], self.contracts[pairing.contract]
        try:
            return run_of(workload, contract, pairing.edits)
        except InputError as error:
            raise InputError(f"scenario “{pairing.name}”: {error}") from None

    def _old_estimate(self, workload_name: str, run: Run) -> float | None:
        lifetime = self.contracts[run.fields["contract"]].lifetime_named(run.fields["lifetime"])
        traffic = self.workloads[workload_name].traffic
        return traffic.hit_rate(run.fields["requests_per_day"], lifetime)

    def _today_run(self, workload: OldWorkload) -> Run:
        pairings = self.pairings[workload.name]
        chosen = [each for each in pairings if each.name == self.old.reference]
        chosen += [each for each in pairings if each.name.casefold() == "today"]
        if chosen:
            self.today_pairings[workload.name], basis = (
                chosen[0],
                f"its scenario “{chosen[0].name}”",
            )
            run = self._run(chosen[0])
        else:
            measured = bool(workload.measured_from)
            basis = "as it was measured" if measured else "no cache"
            own = pairings and (measured or not workload.proposed)
            contract = self.contracts[pairings[0].contract if own else self.proposed_contract]
            run = run_of(workload, contract, Edits(writes=None if measured else "nothing"))
            if (
                run.fields["hit_rate"] == "traffic"
                and self._old_estimate(workload.name, run) is None
            ):
                # No rate can be estimated on this contract. With caching off, none is priced.
                run = run_of(workload, contract, Edits(writes="nothing", hit_rate=0))
                basis = "no cache"
        self.assumed.setdefault(basis, []).append(f"“{workload.name}”")
        return run

    def today_name(self) -> tuple[str, Pairing | None]:
        """Gives Today's name, and the scenario that it replaces, if one has that name."""
        standing = list(self.today_pairings.values())
        if len(self.workloads) > 1:
            standing = [each for each in standing if each.name.casefold() == "today"]
        if standing:
            return standing[0].name, standing[0]
        return _free("Today", [each.name for each in self.old.scenarios]), None

    def change(self, pairing: Pairing) -> Change:
        change = change_between(pairing.workload, self.today[pairing.workload], self._run(pairing))
        return change.but(ranges=pairing.ranges)

    def _leader(self, pairings: list[Pairing]) -> Pairing | None:
        """The old proposal took its edits from the open scenario, else from the first one."""
        others = (each for each in pairings if each.name != self.old.reference)
        return self.opened if self.opened in pairings else next(others, None)

    def proposed_changes(self) -> list[Change]:
        contract = self.proposed_contract
        column = self._leader([each for each in self.old.scenarios if each.contract == contract])
        terms = {field: getattr(column.edits, field) if column else None for field in _TERMS}
        term_ranges = [r for r in column.ranges if r.input in _TERM_INPUTS] if column else []
        changes = []
        for name in (workload.name for workload in self.old.workloads if workload.proposed):
            row = self._leader(self.pairings[name])
            ranges: list[Range] = (
                [r for r in row.ranges if r.input not in _TERM_INPUTS] if row else []
            )
            pairing = Pairing(
                name=name,
                workload=name,
                contract=contract,
                edits=(row.edits if row else Edits()).but(**terms),
                ranges=(*ranges, *term_ranges),
            )
            changes.append(self.change(pairing))
        return changes

    def uses_traffic(self, workload: OldWorkload) -> bool:
        edited = (each.edits.hit_rate for each in self.pairings[workload.name])
        return "traffic" in (workload.hit_rate, *edited)

    def moved(self) -> list[str]:
        runs = ((pairing, self._run(pairing)) for pairing in self.old.scenarios)
        return [
            f"“{pairing.name}” (it was {was:.1%})"
            for pairing, run in runs
            if run.fields["hit_rate"] == "traffic"
            and (was := self._old_estimate(pairing.workload, run)) is not None
        ]


def _real(changes: tuple[Change, ...] | list[Change]) -> dict[str, dict[str, Any]]:
    return {change.workload: change.fields for change in changes if change.fields}


def _with_work(
    scenarios: list[Scenario], changes: list[Change], proposal: Proposal, today_name: str
) -> tuple[list[Scenario], str | None]:
    """The old proposal becomes one scenario that carries the work. An equal one is reused."""
    work = Work.checked(
        **proposal.model_dump(exclude={"monthly_growth", "growth_range", "contract"})
    )
    wanted = _real(changes)
    for place, scenario in enumerate(scenarios):
        if wanted and _real(scenario.changes) == wanted:
            ranges = {change.workload: change.ranges for change in changes}
            kept = [c.but(ranges=c.ranges or ranges[c.workload]) for c in scenario.changes]
            reused = scenario.but(work=work, changes=kept)
            return [*scenarios[:place], reused, *scenarios[place + 1 :]], reused.name
    kept = [change for change in changes if change.fields or change.ranges]
    if not kept and work == Work():
        return scenarios, None
    name = _free("Proposal", [today_name, *(scenario.name for scenario in scenarios)])
    return [*scenarios, Scenario(name=name, work=work, changes=tuple(kept))], name


def migrated(fields: dict[str, Any]) -> tuple[Plan, str]:
    """Gives the plan, and a note of what was assumed and which figures have moved."""
    old = OldPlan.model_validate(fields)
    migration = _Migration(old)
    today_name, replaced = migration.today_name()
    workloads = []
    for each in old.workloads:
        today = today_of(
            each, migration.today[each.name], uses_traffic=migration.uses_traffic(each)
        )
        if replaced and replaced.workload == each.name:
            notes = "\n\n".join(filter(None, (today.notes, replaced.notes)))
            today = today.but(notes=notes, ranges=replaced.ranges)
        workloads.append(today)
    scenarios = [
        Scenario(name=pairing.name, notes=pairing.notes, changes=(migration.change(pairing),))
        for pairing in old.scenarios
        if pairing is not replaced
    ]
    changes = migration.proposed_changes()
    scenarios, proposal_name = _with_work(scenarios, changes, old.proposal, today_name)
    kept = ("name", "currency", "currency_per_usd", "decimals", "notes", "findings", "contracts")
    plan = Plan.model_validate(
        {field: getattr(old, field) for field in kept}
        | {
            "today": today_name,
            "opens_first": None if migration.opened is replaced else migration.opened.name,
            "monthly_growth": old.proposal.monthly_growth,
            "growth_range": old.proposal.growth_range,
            "workloads": workloads,
            "scenarios": scenarios,
        }
    )
    bases = [f"{basis} for {_some(names)}" for basis, names in migration.assumed.items()]
    lines = [
        "This plan is from an earlier Cacheworth. Its file changes only when you save.",
        f"Today is taken to be {'; '.join(bases)}.",
    ]
    if proposal_name:
        lines.append(
            f"The work now belongs to “{proposal_name}”. Its payback and net count only what it "
            "gains over Today, so they are lower than before if Today already saves by caching."
        )
        if old.proposal.one_off_cost is None:
            lines.append("The plan gave no cost for the work, so that cost is unknown.")
    if moved := migration.moved():
        lines.append(f"The hit rate is estimated afresh from traffic in {_some(moved)}.")
    return plan, "\n".join(lines)
