"""Multiplies tokens by rates. Scenarios and logs both make their bills here."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from cacheworth.model.base import Frozen

MILLION = 1_000_000


class Buckets(Frozen):
    """Every token is in exactly one bucket. Writes are split by the lifetime's name."""

    ordinary: float = 0
    write: Mapping[str, float] = {}
    read: float = 0
    output: float = 0

    @property
    def written(self) -> float:
        return sum(self.write.values())

    @property
    def input(self) -> float:
        return self.ordinary + self.written + self.read


class Rates(NamedTuple):
    """One request pays these rates for a million tokens of each bucket."""

    ordinary: float
    write: Mapping[str, float]
    read: float
    output: float


@dataclass(frozen=True, slots=True)
class Bill:
    """A bill holds money by bucket, with the charges that are not for tokens."""

    ordinary: float = 0.0
    write: float = 0.0
    read: float = 0.0
    output: float = 0.0
    storage: float = 0.0
    other: float = 0.0
    keep_alive: float = 0.0

    @property
    def input(self) -> float:
        return self.ordinary + self.write + self.read

    @property
    def total(self) -> float:
        return self.input + self.output + self.storage + self.other + self.keep_alive

    def __add__(self, more: Bill) -> Bill:
        return Bill(
            self.ordinary + more.ordinary,
            self.write + more.write,
            self.read + more.read,
            self.output + more.output,
            self.storage + more.storage,
            self.other + more.other,
            self.keep_alive + more.keep_alive,
        )


def price(
    rates: Rates, ordinary: float, write: Mapping[str, float], read: float, output: float
) -> Bill:
    """Prices each bucket at its rate. It only multiplies and adds, so numpy columns work too."""
    return Bill(
        ordinary=ordinary * rates.ordinary / MILLION,
        write=sum(tokens * rates.write[lifetime] for lifetime, tokens in write.items()) / MILLION,
        read=read * rates.read / MILLION,
        output=output * rates.output / MILLION,
    )
