"""Puts ranges, and the point where the decision flips, into words."""

from cacheworth.engine.appraisal import Option
from cacheworth.engine.drivers import CashInput, Driver
from cacheworth.engine.sensitivity import Sensitivity
from cacheworth.model.inputs import Input
from cacheworth.report.formats import CURRENCY_SIGNS, Formats
from cacheworth.report.text import Span, Table, Tone, Words, shortened
from cacheworth.report.typed import Unit

_PER = {Input.REQUESTS_PER_DAY: " requests a day", CashInput.GROWTH: " a month"}


def unit_of(which: Input | CashInput) -> Unit:
    if isinstance(which, Input):
        return Unit.of(which)
    return Unit.PERCENT if which is CashInput.GROWTH else Unit.MONEY


def net_name(option: Option) -> str:
    """A what-if, or work of unknown cost, has no first-year net to speak of."""
    if option.work is None:
        return "first-year gain"
    return "first-year net" if option.cost_known else "first-year net before its cost"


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


def driver_name(sensitivity: Sensitivity, driver: Driver, most_characters: int = 80) -> str:
    """Names the workload or the contract too, where there is more than one."""
    label = "Volume" if driver.which is Input.REQUESTS_PER_DAY else driver.which.label
    contracts = {other.contract for other in sensitivity.drivers if other.contract}
    alone = len(contracts) == 1 if driver.contract else len(sensitivity.appraisal.today_costs) == 1
    if alone or not driver.workloads:
        return label
    return f"{label} of {shortened(driver.contract or driver.workloads[0], most_characters)}"


def flip_sentence(sensitivity: Sensitivity, formats: Formats) -> str:
    option = sensitivity.option
    if not sensitivity.swings:
        return f"No input moves the {net_name(option)} within its range."
    driver, flip = sensitivity.swings[0].driver, sensitivity.leading_flip
    start = f"{driver_name(sensitivity, driver, 30)} matters most"
    if flip is None:
        return f"{start}, but no value of it alone changes the answer."
    side = "below" if flip.value < driver.value else "above"
    at, now = (driver_value(driver, value, formats) for value in (flip.value, driver.value))
    advised = any(each.name == option.name for each in sensitivity.appraisal.advised)
    if flip.rival:
        rival = f"“{shortened(flip.rival.name, 30)}”"
        turn = f"{rival} nets more" if advised else f"it nets more than {rival}"
    elif option.work is None:
        turn = "it loses money" if option.known_net > 0 else "it gains"
    else:
        turn = "the first year " + ("loses money" if advised else "pays")
    at += _PER.get(driver.which, "")
    return f"{start}. The decision flips at {at} (now {now}): {side} that, {turn}."


def range_words(sensitivity: Sensitivity, formats: Formats) -> list[Span]:
    """Gives the range that the typed ranges lead to, and says whether it includes a loss."""
    if (spread := sensitivity.spread) is None:
        return []
    gains = f"{formats.for_period(spread.least_gain)} to {formats.a_period(spread.most_gain)}"
    nets = " to ".join(formats.money(end.known_net) for end in (spread.worst, spread.best))
    text = f"Within the ranges, the gain is {gains} and the {net_name(sensitivity.option)} {nets}. "
    if spread.worst.known_net < 0:
        return [Span(text), Span("That includes a first-year loss.", Tone.BAD, bold=True)]
    if sensitivity.option.known_net < 0:
        return [Span(text), Span("The plan’s figures lie outside it, and lose.", Tone.BAD, True)]
    return [Span(text), Span("That includes no loss.", Tone.GOOD, bold=True)]


def outside_ranges(sensitivity: Sensitivity, formats: Formats) -> list[str]:
    return [
        f"{driver_name(sensitivity, driver)} is {driver_value(driver, driver.value, formats)}, "
        "outside its range."
        for driver in sensitivity.drivers
        if not driver.low - 1e-9 <= driver.value <= driver.high + 1e-9
    ]


def swings_table(sensitivity: Sensitivity, formats: Formats, most_rows: int) -> Table:
    rows: list[list[Words]] = []
    for driver, at_low, at_high in sensitivity.swings[:most_rows]:
        low, high = (driver_value(driver, end, formats) for end in (driver.low, driver.high))
        rows.append(
            [
                driver_name(sensitivity, driver),
                "engineering" if driver.engineering_moves_it else "contract or product",
                f"{low} to {high}{'' if driver.typed else ' (suggested)'}",
                f"{formats.money(at_low)} to {formats.money(at_high)}",
            ]
        )
    header = ["Input", "Moved by", "Range", net_name(sensitivity.option).capitalize()]
    return Table(header, rows, text_columns=3)
