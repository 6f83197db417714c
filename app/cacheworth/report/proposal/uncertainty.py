"""Ranges and the point where the decision flips, in words."""

from cacheworth.engine.business_case import BusinessCase
from cacheworth.engine.drivers import Driver
from cacheworth.model.inputs import Input
from cacheworth.model.proposal import Work
from cacheworth.report.formats import CURRENCY_SIGNS, Formats
from cacheworth.report.proposal.verdict import net_words
from cacheworth.report.text import Span, Table, Tone, Words, shortened
from cacheworth.report.typed import Unit


def unit_of(which: Input | Work) -> Unit:
    if isinstance(which, Input):
        return Unit.of(which)
    return Unit.PERCENT if which is Work.GROWTH else Unit.MONEY


def driver_value(driver: Driver, value: float, formats: Formats, *, tight: bool = False) -> str:
    unit = unit_of(driver.which)
    if unit is Unit.PERCENT:
        return formats.percent(value, short=True)
    if tight and unit is not Unit.MULTIPLIER:
        # A three-letter currency would not fit.
        signed = unit is Unit.MONEY and formats.currency in CURRENCY_SIGNS
        return formats.compact_money(value) if signed else formats.compact(value)
    which = driver.which
    return formats.input(which, value) if isinstance(which, Input) else formats.money(value)


def driver_name(case: BusinessCase, driver: Driver, most: int = 80) -> str:
    if driver.workload is None or len(case.outcomes) == 1:
        return driver.label
    return f"{driver.label}, {shortened(driver.workload, most)}"


def flip_sentence(case: BusinessCase, formats: Formats) -> str:
    sensitivity = case.sensitivity
    if not sensitivity.swings:
        return "No input moves the first-year net within its range."
    driver, pays = sensitivity.swings[0].driver, case.cash.first_year_net > 0
    name = "Volume" if driver.which is Input.REQUESTS_PER_DAY else driver.label
    if driver.workload and len(case.outcomes) > 1:
        name += f" of {shortened(driver.workload)}"
    start = f"{name} matters most"
    flip = sensitivity.flip(driver)
    if flip is None:
        return (
            f"{start}, but no value of it alone makes the first year {'lose' if pays else 'pay'}."
        )
    side = "below" if flip < driver.value else "above"
    at, now = (driver_value(driver, value, formats) for value in (flip, driver.value))
    at += " requests a day" if driver.which is Input.REQUESTS_PER_DAY else ""
    at += " a month" if driver.which is Work.GROWTH else ""
    turn = "loses money" if pays else "pays"
    return f"{start}. The decision flips at {at} (now {now}): {side} that, the first year {turn}."


def range_words(case: BusinessCase, formats: Formats) -> tuple[str, Span]:
    """The resulting range, and whether it includes a loss."""
    spread = case.spread
    if spread is None:
        return "", Span("")
    least, most = spread.least_saving_per_day, spread.most_saving_per_day
    worst, best = spread.worst.first_year_net, spread.best.first_year_net
    text = (
        f"Within the ranges, the saving is {formats.for_period(least)} to {formats.a_period(most)} "
        f"and the first-year net {formats.money(worst)} to {formats.money(best)}."
    )
    if least < 0:
        return text, Span("That includes a loss from caching itself.", Tone.BAD, bold=True)
    if worst < 0:
        return text, Span("That includes a first-year loss.", Tone.BAD, bold=True)
    if case.cash.first_year_net < 0:
        return text, Span("Today’s figures lie outside it, and lose.", Tone.BAD, bold=True)
    return text, Span("That includes no loss.", Tone.GOOD, bold=True)


def range_table(case: BusinessCase, formats: Formats) -> Table:
    spread = case.spread
    if spread is None:
        return Table([], [])
    savings = (spread.least_saving_per_day, spread.most_saving_per_day)
    lines = {
        f"Saving a {formats.period.word}": [one * formats.period.days for one in savings],
        "First-year net": [spread.worst.first_year_net, spread.best.first_year_net],
    }
    return Table([], [[name, *(net_words(one, formats) for one in lines[name])] for name in lines])


def swings_table(case: BusinessCase, formats: Formats, most: int) -> Table:
    rows: list[list[Words]] = []
    for driver, at_low, at_high in case.sensitivity.swings[:most]:
        low, high = (driver_value(driver, end, formats) for end in (driver.low, driver.high))
        rows.append(
            [
                driver_name(case, driver),
                "engineering" if driver.engineering_moves_it else "contract or product",
                f"{low} to {high}{'' if driver.typed else ' (suggested)'}",
                f"{formats.money(at_low)} to {formats.money(at_high)}",
            ]
        )
    return Table(["Input", "Moved by", "Range", "First-year net"], rows, text_columns=3)
