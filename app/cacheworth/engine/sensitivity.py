"""Finds how far a scenario's first-year net moves with each input, and where the advice flips."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from cacheworth.engine.appraisal import Appraisal, Option
from cacheworth.engine.drivers import CashInput, Driver, drivers_of
from cacheworth.engine.extremes import possible_gains
from cacheworth.engine.gain import WorkloadGain
from cacheworth.engine.payback import MONTHS_A_YEAR, Cash, monthly_gains
from cacheworth.model.inputs import Input
from cacheworth.model.scenario import Work

_HALF_A_CENT = 0.005
_MOST_STEPS = 80


class Swing(NamedTuple):
    """The first-year net takes these values with one input at each end of its range."""

    driver: Driver
    at_low: float
    at_high: float

    @property
    def size(self) -> float:
        return abs(self.at_high - self.at_low)


class Flip(NamedTuple):
    """The advice about a scenario changes where a driver reaches this value."""

    value: float
    rival: Option | None
    """This option draws level there. Without one, the first year nets nothing there."""


class Spread(NamedTuple):
    """These are the worst and the best of every typed range at once. Gains are for a day."""

    worst: Option
    best: Option
    least_gain: float
    most_gain: float


def _with_cash_input(option: Option, which: CashInput, value: float) -> Option:
    if which is CashInput.GROWTH:
        return replace(option, monthly_growth=value)
    work = (option.work or Work()).but(**{which.value: value})
    return replace(option, scenario=option.scenario.model_copy(update={"work": work}))


def _first_year_gain(option: Option, gains: list[WorkloadGain]) -> float:
    """Gives what some workloads gain between shipping and the end of the first year."""
    work = Work(weeks_to_ship=option.work.weeks_to_ship if option.work else 0)
    return Cash.of(monthly_gains(gains, option.monthly_growth, MONTHS_A_YEAR), work).first_year_net


def _net_at(option: Option, driver: Driver, value: float) -> float:
    if isinstance(driver.which, CashInput):
        return _with_cash_input(option, driver.which, value).known_net
    gains = [gain for gain in option.gains if gain.name in driver.workloads]
    if not gains:
        return option.known_net
    moved = [driver.moved(gain, value) for gain in gains]
    return option.known_net + _first_year_gain(option, moved) - _first_year_gain(option, gains)


def _rival_net(rival: Option | None, driver: Driver, value: float) -> float:
    """A rival that makes the same assumption moves with it, but it has its own costs."""
    if rival is None:
        return 0.0
    own_cost = driver.which in (CashInput.ONE_OFF, CashInput.UPKEEP)
    return rival.known_net if own_cost else _net_at(rival, driver, value)


def _crossing(height: Callable[[float], float], near: float, far: float) -> float:
    """Finds where a curve changes sign. Most are straight, so most guesses assume that."""
    at_near, at_far = height(near), height(far)
    for step in range(_MOST_STEPS):
        share = 0.5 if step % 3 == 2 or at_near == at_far else at_near / (at_near - at_far)
        guess = near + (far - near) * share
        at_guess = height(guess)
        if abs(at_guess) < _HALF_A_CENT and 0 < share < 1:
            return guess
        if (at_guess > 0) == (at_near > 0):
            near, at_near = guess, at_guess
        else:
            far, at_far = guess, at_guess
        if abs(far - near) <= 1e-7 * abs(far):
            break
    return far


@dataclass(frozen=True)
class Sensitivity:
    """This asks how sure one option's gain is. Each answer is worked out when it is first used."""

    appraisal: Appraisal
    option: Option

    @cached_property
    def drivers(self) -> list[Driver]:
        return drivers_of(self.appraisal.plan, self.option)

    @cached_property
    def swings(self) -> list[Swing]:
        """The largest comes first. An input that moves nothing is left out."""
        swings = (
            Swing(driver, self.net_at(driver, driver.low), self.net_at(driver, driver.high))
            for driver in self.drivers
        )
        return sorted((s for s in swings if s.size > _HALF_A_CENT), key=lambda swing: -swing.size)

    def net_at(self, driver: Driver, value: float) -> float:
        return _net_at(self.option, driver, value)

    def _highest_bar(self, driver: Driver, value: float) -> tuple[float, Option | None]:
        """Gives the net that the option must beat, and whose it is. Doing nothing nets nothing."""
        nets = ((_rival_net(rival, driver, value), rival) for rival in (None, *self._rivals))
        return max(nets, key=lambda pair: pair[0])

    @cached_property
    def _rivals(self) -> list[Option]:
        """Only the advised options stand in the way of one that is passed over."""
        if not self.option.work:
            return []
        advised = [option.name for option in self.appraisal.advised]
        rivals = self.appraisal.rivals(self.option)
        if advised[:1] == [self.option.name]:
            return rivals
        if self.option.name not in advised:
            return [rival for rival in rivals if rival.name in advised]
        return [rival for rival in rivals if rival.known_net < self.option.known_net]

    def flip(self, driver: Driver) -> Flip | None:
        """Finds the value that changes the advice, if this input alone can do that."""

        def lead(rival: Option | None, value: float) -> float:
            return self.net_at(driver, value) - _rival_net(rival, driver, value)

        bars_now = [(0.0, None), *((rival.known_net, rival) for rival in self._rivals)]
        bar_now, rival_now = max(bars_now, key=lambda pair: pair[0])
        ahead = self.option.known_net > bar_now
        for end in dict.fromkeys((driver.low, driver.high, *driver.limits)):
            bar, rival = self._highest_bar(driver, end)
            if (self.net_at(driver, end) > bar) != ahead:
                break
        else:
            return None
        # Pricing every rival at every guess would be slow, so the search follows one at a time.
        near, far, rival = driver.value, end, rival if ahead else rival_now
        for _ in bars_now:
            value, crossed = _crossing(partial(lead, rival), near, far), rival
            bar, rival = self._highest_bar(driver, value)
            if rival is crossed or self.net_at(driver, value) > bar - _HALF_A_CENT:
                break
            near, far = (near, value) if ahead else (value, far)
        return Flip(value, crossed)

    @cached_property
    def leading_flip(self) -> Flip | None:
        """This is the flip of the input that matters most."""
        return self.flip(self.swings[0].driver) if self.swings else None

    @cached_property
    def spread(self) -> Spread | None:
        typed = [driver for driver in self.drivers if driver.typed]
        if not typed:
            return None
        inputs = [driver for driver in typed if isinstance(driver.which, Input)]
        possible = [possible_gains(gain, inputs) for gain in self.option.gains]

        def extreme(*, best: bool) -> Option:
            pick, option, growths = max if best else min, self.option, [self.option.monthly_growth]
            for driver in typed:
                if driver.which is CashInput.GROWTH:
                    # Growth multiplies a loss as it does a gain, so either end may be the worst.
                    growths = [driver.low, driver.high]
                elif isinstance(driver.which, CashInput):
                    cost = driver.low if best else driver.high
                    option = _with_cash_input(option, driver.which, cost)

            def at_growth(growth: float) -> Option:
                grown = replace(option, monthly_growth=growth)
                gains = (
                    pick(each, key=lambda gain: _first_year_gain(grown, [gain]))
                    for each in possible
                )
                return replace(grown, gains=tuple(gains))

            return pick(map(at_growth, growths), key=lambda each: each.known_net)

        least, most = (sum(pick(g.gain for g in each) for each in possible) for pick in (min, max))
        return Spread(extreme(best=False), extreme(best=True), least, most)
