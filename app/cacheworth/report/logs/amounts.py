"""Writes a log's money as a rate a month, and says when an amount is a guess or a ceiling."""

from dataclasses import dataclass

from cacheworth.logs.ledger.diagnosis import Figure, Rate
from cacheworth.logs.ledger.figures import DAY
from cacheworth.logs.ledger.selection import NO_VALUE
from cacheworth.report.formats import Formats
from cacheworth.report.logs import times
from cacheworth.report.text import Span, Tone, shortened


@dataclass(frozen=True)
class Amounts:
    """Shows money for a month. A log that covers no length of time shows its own sums."""

    rate: Rate | None
    formats: Formats

    @property
    def period(self) -> str:
        if self.rate is None:
            return "in this log"
        return "a month (estimated)" if self.rate.volume.estimated else "a month"

    def scaled(self, amount: float) -> float:
        return amount / self.rate.months if self.rate else amount

    def money(self, amount: float) -> str:
        return self.formats.money(self.scaled(amount))

    def figure(self, figure: Figure, tone: Tone | None = None, *, bold: bool = False) -> Span:
        text = self.money(figure.likely)
        if figure.up_to:
            text = f"up to {text}"
        elif figure.bounds:
            text = " to ".join(map(self.money, figure.bounds))
        return Span(text, tone, bold, figure.likely)

    def basis(self) -> str:
        """Says what a month is made from."""
        if self.rate is None:
            return "The log covers no length of time, so its money is not scaled to a month."
        volume, formats = self.rate.volume, self.formats
        length = times.length(volume.days * DAY, formats)
        if volume.under_a_day:
            said = f"A month is an estimate: the log covers only {length}."
        elif volume.gap_days:
            silence = times.length(volume.gap_days * DAY, formats)
            said = f"A month is an estimate: {silence} with no records are taken to be missing."
        elif volume.working_week:
            said = "A month is 30 days, and Monday to Friday count as a whole week."
        else:
            said = f"A month is 30 days, and the log stands for {length}."
        if volume.strays:
            said += f" It leaves out {formats.plural(volume.strays, 'record')} far from the rest."
        return said


def owner(by: str, group: str) -> str:
    """Names a group inside a sentence."""
    if group == NO_VALUE:
        return f"requests with no {by}"
    # A key's last characters or a person's id mean little without their label.
    name = shortened(group, 28)
    return f"{by} {name}" if by in ("key", "user", "conversation") else name
