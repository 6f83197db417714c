"""The choice of lifetime in words."""

from cacheworth.engine.lifetimes import Flip, LifetimeChoice, Option
from cacheworth.engine.resolved import ResolvedWorkload
from cacheworth.report.formats import Formats
from cacheworth.report.text import Table, Words, change_words, quoted


def _name(option: Option | None) -> str:
    return option.lifetime.name if option else "no cache"


def lifetime_verdict(choice: LifetimeChoice, formats: Formats) -> str:
    if not choice.options:
        return "No estimate can be made yet."
    now = choice.requests_per_day
    winner = choice.winner(now)
    if winner is None:
        return "Estimate: no cache is cheapest at this traffic."
    saving = winner.saving(now)
    money = formats.a_period(saving * winner.cost.uncached.total)
    share = formats.percent(saving)
    alike = [_name(one) for one in choice.options if formats.percent(one.saving(now)) == share]
    subject = (
        f"the {_name(winner)} lifetime wins" if len(alike) == 1 else f"{' and '.join(alike)} tie"
    )
    return f"Estimate: {subject}, saving {money} ({share})."


def lifetime_detail(
    resolved: ResolvedWorkload, choice: LifetimeChoice, flips: list[Flip], formats: Formats
) -> str:
    if resolved.workload.requests_per_day is None:
        return "Bucket totals need a request count first: add one on the Prompt tab."
    now, sentences = choice.requests_per_day, []
    for flip in [one for one in flips if one.requests_per_day <= now][-1:]:
        volume = formats.count(flip.requests_per_day)
        if flip.level:
            sentences.append(f"Choose {_name(flip.above)}: its cheaper write risks less.")
        sentences.append(f"Below {volume} requests a day, {_name(flip.below)} wins.")
    for flip in [one for one in flips if one.requests_per_day > now][:1]:
        volume = formats.count(flip.requests_per_day)
        ending = "saves as much" if flip.level else "wins"
        sentences.append(f"Above {volume} requests a day, {_name(flip.above)} {ending}.")
    if choice.options and not flips:
        sentences.append("The choice is the same at any traffic.")
    return " ".join(sentences)


def lifetime_caveats(resolved: ResolvedWorkload, choice: LifetimeChoice) -> str:
    sentences = []
    if choice.unknown:
        names = quoted([one.name for one in choice.unknown])
        sentences.append(
            f"The length or renewal of {names} is unknown: add it on the Contract tab."
        )
    if resolved.layout and resolved.layout.only_retries_hit(resolved.writes):
        sentences.append("This holds once the prompt’s order is mended.")
    return " ".join(sentences)


def lifetimes_table(choice: LifetimeChoice, formats: Formats) -> Table:
    now = choice.requests_per_day
    rows: list[list[Words]] = [
        [
            option.lifetime.name,
            formats.multiplier(option.lifetime.write_multiplier),
            formats.percent(option.hit_rate(now)),
            change_words(-option.saving(now), formats),
        ]
        for option in choice.options
    ]
    winner = choice.winner(now)
    best = next((row for row, one in enumerate(choice.options) if one is winner), None)
    return Table(["Lifetime", "Write", "Hit rate", "Bill"], rows, best)
