"""Writes out one proposed set-up for the engineer who will make it."""

from typing import NamedTuple

from cacheworth.catalogue.best_set_up import BestSetUp
from cacheworth.engine.set_ups import Candidate, Search
from cacheworth.report import set_ups
from cacheworth.report.formats import Formats
from cacheworth.report.notices import padding_advice
from cacheworth.report.text import Table, Words, change_words

_NO_PROVIDER = "Pick a listed model to see its provider’s request fields."


class Instructions(NamedTuple):
    """There are no steps if the set-up is the one in use."""

    title: str
    bill: str
    steps: list[str]
    request_fields: str
    basis: str

    @property
    def notes(self) -> str:
        """A scenario keeps these beside its steps."""
        return "\n\n".join(filter(None, (self.request_fields, self.basis)))

    def as_text(self) -> str:
        steps = "\n".join(f"{number}. {step}" for number, step in enumerate(self.steps, 1))
        return f"{self.title}: {self.bill}\n\n{steps}\n\n{self.notes}"


def instructions(found: BestSetUp, place: int, formats: Formats) -> Instructions:
    search, (candidate, fields) = found.search, found.proposals[place]
    title = "Cheapest"
    if search.contender:
        title = f"Cheapest {set_ups.flip_words(search, formats)}" if place else "Until you know"
    if not candidate.fields:
        title += ": change nothing"
    basis = set_ups.rests_on(candidate, formats)
    if padding := padding_advice(search.now.cost, formats):
        basis += f"\n\nThe present prefix is under the minimum. {padding}"
    elif found.provider is None and candidate.fields and candidate.resolved.caching:
        basis += f" {_NO_PROVIDER}" * (candidate.resolved.contract.model is None)
    return Instructions(
        title=title,
        bill=f"{set_ups.bill_words(candidate, formats).text} a {formats.period.word}",
        steps=set_ups.steps(candidate, search.now, formats),
        request_fields="\n".join([f"On {found.provider}:", *fields]) if fields else "",
        basis=basis,
    )


def before_and_after(search: Search, formats: Formats) -> Table:
    def figures(candidate: Candidate) -> list[Words]:
        resolved, caching = candidate.resolved, candidate.resolved.caching
        shares = (resolved.prefix_share, resolved.hit_rate, candidate.cost.token_hit_rate)
        return [
            resolved.lifetime.name if caching else "off",
            *(formats.percent(share) if caching else "" for share in shares),
            formats.for_period(candidate.bill),
            change_words(-candidate.cost.saving, formats),
        ]

    labels = ["Lifetime", "Prefix share", "Hit rate", "Token hit rate"]
    labels += [f"Bill a {formats.period.word}", "Against no cache"]
    rows = zip(labels, figures(search.now), figures(search.best), strict=True)
    return Table(["", "Now", "Best"], [list(row) for row in rows], highlighted_row=4)
