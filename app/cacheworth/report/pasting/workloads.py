"""Makes a workload of each pasted row, and says what had to be assumed."""

__lazy_modules__ = ["cacheworth.catalogue"]

from typing import NamedTuple

from cacheworth.catalogue import find
from cacheworth.engine.edits.describing import add_workloads, described
from cacheworth.engine.edits.names import free_name
from cacheworth.errors import InputError
from cacheworth.model.contract import Contract
from cacheworth.model.period import Period
from cacheworth.model.plan import Plan
from cacheworth.model.prompt import simple_parts
from cacheworth.model.workload import Workload
from cacheworth.report.formats import Formats
from cacheworth.report.pasting.headings import Meaning
from cacheworth.report.pasting.sheet import Cells, Sheet, read_sheet
from cacheworth.report.text import quoted

_YES = ("yes", "y", "on", "true", "1", "enabled", "x", "✓")
_NO = ("no", "n", "off", "false", "0", "disabled", "none")


class Pasted(NamedTuple):
    """The plan ends with the new workloads. The user reads the notes before accepting them."""

    plan: Plan
    added: int
    notes: list[str]


def paste_workloads(plan: Plan, usual: Contract, text: str, formats: Formats) -> Pasted:
    """A row that names no model runs on the `usual` contract."""
    sheet = read_sheet(text, formats)
    for meaning in (Meaning.REQUESTS, Meaning.BILL):
        heading = sheet.headings.get(meaning)
        needed = meaning is Meaning.REQUESTS or Meaning.REQUESTS not in sheet.headings
        if heading and heading.days is None and needed:
            raise InputError(f"Say what period “{heading.text}” covers: add “a day” or “a month”")
    reader = _RowReader(plan, usual, sheet)
    workloads = []
    for number, row in enumerate(sheet.rows, 1):
        name = free_name(row.get(Meaning.NAME, f"Workload {number}"), ())
        try:
            workloads.append(reader.workload(name, row))
        except InputError as error:
            raise InputError(f"{name}: {error}") from None
    notes = [f"{quoted(names)}: {note}" for note, names in reader.assumed.items()]
    if sheet.unused:
        notes.append(f"These columns are not used: {quoted(sheet.unused, 8)}.")
    added = add_workloads(plan, workloads, list(reader.contracts.values()))
    return Pasted(added, len(workloads), notes)


class _RowReader:
    """It gathers the contracts that the rows need, and the assumptions that they force."""

    def __init__(self, plan: Plan, usual: Contract, sheet: Sheet) -> None:
        self._plan, self._usual, self._sheet = plan, usual, sheet
        self.contracts = {contract.name.casefold(): contract for contract in plan.contracts}
        self.assumed: dict[str, list[str]] = {}

    def _figure(self, row: Cells, meaning: Meaning) -> float | None:
        """Applies the heading's scale, and turns a period's figure into a day's."""
        number = self._sheet.number(row, meaning)
        if number is None:
            return None
        heading = self._sheet.headings[meaning]
        return number * (heading.scale or 1) / (heading.days or 1)

    def _tokens(self, row: Cells, meaning: Meaning) -> float | None:
        tokens = self._figure(row, meaning)
        if tokens is None or self._sheet.headings[meaning].days is None:
            return tokens
        if not (requests := self._figure(row, Meaning.REQUESTS)):
            raise InputError(f"Its {meaning} are a total, so it needs its number of requests")
        return tokens / requests

    def _price(self, row: Cells, meaning: Meaning, listed: float) -> float:
        price = self._sheet.number(row, meaning)
        if price is None:
            return listed
        return price * 1e6 / (self._sheet.headings[meaning].scale or 1e6)

    def _named_contract(self, name: str) -> Contract:
        if known := self.contracts.get(name.casefold()):
            return known
        listing = find(name) or find("-".join(name.lower().split()))
        if listing is None or listing.missing():
            raise InputError(
                f"No full list prices are known for “{name[:60]}”. Give a contract that name "
                "first, or leave the model out"
            )
        known = self.contracts.get(listing.name.casefold())
        return known or listing.contract(currency_per_usd=self._plan.rate_from_usd())

    def _contract(self, row: Cells) -> Contract:
        base = self._named_contract(row[Meaning.MODEL]) if Meaning.MODEL in row else self._usual
        prices = {
            "input_price": self._price(row, Meaning.INPUT_PRICE, base.input_price),
            "output_price": self._price(row, Meaning.OUTPUT_PRICE, base.output_price),
        }
        contract = base.but(**prices)
        if contract != base:
            figures = " / ".join(map(self._sheet.formats.exact_money, prices.values()))
            contract = contract.but(
                name=f"{base.name[:40]}, {figures}", negotiated=bool(base.model)
            )
        return self.contracts.setdefault(contract.name.casefold(), contract)

    def _caching(self, row: Cells) -> bool | None:
        word = row.get(Meaning.CACHING, "").casefold()
        if word and word not in (*_YES, *_NO):
            raise InputError(f"Caching must be yes or no, not “{word[:40]}”")
        return word in _YES if word else None

    def _prefix_and_rest(self, row: Cells, read: float | None) -> tuple[float | None, float]:
        whole, prefix, rest = (
            self._tokens(row, meaning) for meaning in (Meaning.INPUT, Meaning.PREFIX, Meaning.REST)
        )
        if whole is None:
            if rest is None:
                raise InputError("It needs its input tokens")
            whole = rest + (prefix or read or 0)
        elif prefix is None and rest is not None and read is None:
            prefix = whole - rest
        if prefix is None and (share := self._sheet.number(row, Meaning.PREFIX_SHARE)) is not None:
            prefix = whole * share
        if max(prefix or 0, read or 0) > whole or (prefix or 0) < 0:
            raise InputError(
                "A part of its prompt is longer than its input tokens, which count all"
            )
        return prefix, whole - (prefix or 0)

    def workload(self, name: str, row: Cells) -> Workload:
        requests, output = self._figure(row, Meaning.REQUESTS), self._tokens(row, Meaning.OUTPUT)
        bill = self._figure(row, Meaning.BILL) if requests is None else None
        if requests is None and (bill is None or self._sheet.headings[Meaning.BILL].days is None):
            raise InputError("It needs its requests a day, or its monthly bill")
        if output is None:
            raise InputError("It needs its output tokens")
        read, hit_rate = self._tokens(row, Meaning.READ), self._sheet.number(row, Meaning.HIT_RATE)
        prefix, rest = self._prefix_and_rest(row, read)
        prefix_known, caveats = prefix is not None, []
        if read and prefix is None:
            prefix, rest, prefix_known = read, rest - read, hit_rate is not None
            caveats.append(
                "The cached tokens are taken to be the prefix."
                if prefix_known
                else "The cached tokens are taken to be reads, and what misses cost is not known."
            )
        if read is not None and prefix and hit_rate is None:
            hit_rate = read / prefix
        caching = self._caching(row)
        if caching is None:
            caching = bool(hit_rate)
            if not caching:
                caveats.append("No hits were given, so caching is taken to be off Today.")
        if prefix is None and caching:
            raise InputError("It caches, so it needs its prefix tokens or its prefix share")
        contract = self._contract(row)
        notes = list(caveats)
        if prefix is None:
            notes.append("No prefix was given. Set Prefix share to see what a cache would save.")
        if not row.keys() & {Meaning.MODEL, Meaning.INPUT_PRICE}:
            notes.append(f"No model was given, so the prices are those of “{contract.name}”.")
        if bill is None and Meaning.BILL in row:
            notes.append("The requests set the volume, so the pasted bill is not used.")
        for note in notes:
            self.assumed.setdefault(note, []).append(name)
        workload = Workload.checked(
            name=name,
            contract=contract.name,
            requests_per_day=1 if requests is None else requests,
            output_tokens=output,
            hit_rate=0,
            parts=simple_parts(prefix or 0, rest),
            breakpoints=("Prefix",),
            prefix_known=prefix_known,
            caveats=caveats,
        )
        return described(
            workload,
            contract,
            caching=caching,
            hit_rate=hit_rate if caching else hit_rate or None,
            monthly_bill=None if bill is None else bill * Period.MONTH.days,
        )
